import { intersect, widens } from '../access/narrow-grant.ts';
import { type Grant, Profile } from '../contract/grant.ts';
import type { Settings } from '../contract/settings.ts';
import type { StoredClient, StoredConnection, StoredPerson } from './clients.ts';
import type { StoredExposure } from './exposure.ts';
import type { State } from './schema.ts';
import type { StoredSource } from './sources.ts';

/** Drops what was added and what was removed. */
function inBoth<Item>(
  saved: Item[],
  unsaved: Item[],
  keyOf: (item: Item) => string,
  stricter: (saved: Item, unsaved: Item) => Item = (item) => item,
): Item[] {
  const changed = new Map(unsaved.map((item) => [keyOf(item), item]));
  return saved.flatMap((item) => {
    const other = changed.get(keyOf(item));
    return other === undefined ? [] : [stricter(item, other)];
  });
}

function grant(saved: Grant, unsaved: Grant): Grant {
  if (!widens(saved, unsaved)) return unsaved;
  return widens(unsaved, saved) ? intersect(saved, unsaved) : saved;
}

function client(saved: StoredClient, unsaved: StoredClient): StoredClient {
  return { ...saved, grant: grant(saved.grant, unsaved.grant) };
}

function connection(saved: StoredConnection, unsaved: StoredConnection): StoredConnection {
  const revoked = saved.session !== null && saved.session.id !== unsaved.session?.id;
  const claimed =
    saved.session?.generation === unsaved.session?.generation && unsaved.session?.unclaimed === false;
  return {
    ...saved,
    grant: grant(saved.grant, unsaved.grant),
    paused: saved.paused || unsaved.paused,
    // No token of an unsaved refresh was sent, so the client's own is still the current one.
    session: revoked || claimed ? unsaved.session : saved.session,
    // A warning that was given stays given.
    warnAt: unsaved.warnAt && saved.warnAt,
  };
}

function person(saved: StoredPerson, unsaved: StoredPerson): StoredPerson {
  const narrowestFirst = [null, ...Profile.options];
  const narrowed = narrowestFirst.indexOf(unsaved.profile) < narrowestFirst.indexOf(saved.profile);
  return {
    ...saved,
    profile: (narrowed ? unsaved : saved).profile,
    isOwner: saved.isOwner && unsaved.isOwner,
  };
}

function source(saved: StoredSource, unsaved: StoredSource): StoredSource {
  return {
    ...saved,
    hiddenFolders: [...new Set([...saved.hiddenFolders, ...unsaved.hiddenFolders])],
    formats: saved.formats.filter((name) => unsaved.formats.includes(name)),
    released: inBoth(saved.released, unsaved.released, (release) => JSON.stringify(release)),
  };
}

function exposure(saved: StoredExposure, unsaved: StoredExposure): StoredExposure {
  // The name that a tunnel has published is a fact, and under any other nothing would be served.
  const kept = saved.publicOrigin === unsaved.publicOrigin ? saved : unsaved;
  return {
    ...kept,
    mode: unsaved.mode === 'off' ? 'off' : saved.mode,
    paused: saved.paused || unsaved.paused,
  };
}

function settings(saved: Settings, unsaved: Settings): Settings {
  return {
    ...saved,
    allowedOrigins: inBoth(saved.allowedOrigins, unsaved.allowedOrigins, String),
    refreshRetrySeconds: Math.min(saved.refreshRetrySeconds, unsaved.refreshRetrySeconds),
    writeLimitPages: Math.min(saved.writeLimitPages, unsaved.writeLimitPages),
    writeLimitMegabytes: Math.min(saved.writeLimitMegabytes, unsaved.writeLimitMegabytes),
  };
}

function signIn(saved: State['signIn'], unsaved: State['signIn']): State['signIn'] {
  // A new provider's secret has already replaced the old one's, and must not be sent to the old.
  if (!saved || saved.issuer !== unsaved?.issuer || saved.clientId !== unsaved.clientId) return null;
  return { ...saved, hostedUntil: Math.min(saved.hostedUntil ?? 0, unsaved.hostedUntil ?? 0) || null };
}

/** What holds after a save has failed: the saved state, less all access that the unsaved one took away. */
export function stricterState(saved: State, unsaved: State): State {
  return {
    ...saved,
    settings: settings(saved.settings, unsaved.settings),
    sources: inBoth(saved.sources, unsaved.sources, ({ id, key }) => `${id} ${key}`, source),
    formerSources: unsaved.formerSources,
    exposure: exposure(saved.exposure, unsaved.exposure),
    clients: inBoth(saved.clients, unsaved.clients, ({ id }) => id, client),
    connections: inBoth(saved.connections, unsaved.connections, ({ id }) => id, connection),
    pastGrants: [...new Set([...saved.pastGrants, ...unsaved.pastGrants])],
    spentAssertions: unsaved.spentAssertions,
    people: inBoth(saved.people, unsaved.people, ({ email }) => email, person),
    signIn: signIn(saved.signIn, unsaved.signIn),
  };
}
