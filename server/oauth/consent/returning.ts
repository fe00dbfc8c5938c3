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
  live: StoredConnection[];
  /** Ended, or approved for an earlier URL. A new approval takes their place. */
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
  return {
    // The owner who registers a second client by hand, beside one that works, means it to have its own rights.
    live: live.filter(({ clientId }) => clientId === client.id || client.registration !== 'by_hand'),
    dead: connections.filter((each) => !live.includes(each)),
    past: state.pastGrants.filter(counts),
  };
}

export const grantsIn = ({ live, dead, past }: History): Grant[] =>
  [...live, ...dead, ...past].map(({ grant }) => grant);

/** Folders stay hidden even in a source that is left out, since the owner may tick that source again. */
export function narrowest(grant: Grant, history: History): Grant {
  const earlier = grantsIn(history);
  const hidden = [grant, ...earlier].flatMap(({ hiddenFolders }) => hiddenFolders);
  const hiddenFolders = [...new Map(hidden.map((rule) => [spellFolderRule(rule), rule])).values()];
  return { ...earlier.reduce(intersect, grant), hiddenFolders };
}
