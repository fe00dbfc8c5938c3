import { intersect } from '../../access/narrow-grant.ts';
import { isLive } from '../../access/standing.ts';
import { type Grant, spellFolderRule } from '../../contract/grant.ts';
import type { PastGrant, StoredClient, StoredConnection } from '../../state/clients.ts';
import type { Authority } from '../authority.ts';
import { appOfCallback } from '../known-apps.ts';
import { findClient, guestOf } from '../lookup.ts';
import { redirectHost } from '../redirect-uri.ts';

/** What one person has had with an app before. */
export interface History {
  /** Where a new approval starts from. */
  held: PastGrant[];
  isConnected: boolean;
  /** A new approval takes the place of these: connections that ended or have an earlier URL, and past grants. */
  dead: StoredConnection[];
  past: PastGrant[];
}

interface Returning {
  client: StoredClient;
  redirectUri: string;
  /** Null for the owner at the desk. */
  person: string | null;
}

/**
 * An app that is added again often registers again, under a new id. So it is also known by where it returns to:
 * a known vendor by that alone, and any other app together with its name.
 */
export function historyOf({ client, redirectUri, person }: Returning, { store, now }: Authority): History {
  const { state } = store;
  const nameOf = (held: PastGrant): string | undefined =>
    findClient(state, held.clientId)?.name ?? held.clientName;
  const isSameApp = (held: PastGrant): boolean =>
    held.clientId === client.id ||
    (held.redirectHost === redirectHost(redirectUri) &&
      (appOfCallback(redirectUri) !== null || nameOf(held) === client.name));
  const counts = (held: PastGrant): boolean =>
    isSameApp(held) && guestOf(held, state) === guestOf({ person }, state);

  const connections = state.connections.filter((each) => each.endsAt !== null && counts(each));
  const live = connections.filter((each) => isLive(each, state, now()));
  const dead = connections.filter((each) => !live.includes(each));
  const past = state.pastGrants.filter(counts);

  // The owner who registers a second client by hand means it to have its own rights, beside one that works.
  const isSecond = ({ clientId }: PastGrant): boolean =>
    client.registration === 'by_hand' && clientId !== client.id;
  // Under another name it may be for another account, whose own return needs its connection's limits.
  const isReplaced = (held: PastGrant): boolean => !isSecond(held) || nameOf(held) === client.name;
  return {
    held: [...live.filter((each) => !isSecond(each)), ...dead, ...past],
    isConnected: live.some((each) => !isSecond(each)),
    dead: dead.filter(isReplaced),
    past: past.filter(isReplaced),
  };
}

/** Folders stay hidden even in a source that is left out, since the owner may tick that source again. */
export function narrowest(grant: Grant, { held }: History): Grant {
  const earlier = held.map((each) => each.grant);
  const hidden = [grant, ...earlier].flatMap(({ hiddenFolders }) => hiddenFolders);
  const hiddenFolders = [...new Map(hidden.map((rule) => [spellFolderRule(rule), rule])).values()];
  return { ...earlier.reduce(intersect, grant), hiddenFolders };
}
