import { wasNeverCollected } from '../access/standing.ts';
import { DAY_MS, WARN_BEFORE_END_MS } from '../contract/limits.ts';
import { dropConnections, type StoredClient, type StoredConnection } from '../state/clients.ts';
import type { State } from '../state/schema.ts';
import type { Authority } from './authority.ts';
import { randomId } from './keys.ts';
import { clientNameOf, findClient, findConnection } from './lookup.ts';

const ENDED_KEPT_MS = 30 * DAY_MS;

/** A connection with no end and no sign-in: a machine client's or a local agent's. */
export function standingConnection(client: StoredClient, now: number): StoredConnection {
  return {
    id: randomId('conn', 8),
    clientId: client.id,
    grant: client.grant,
    resource: null,
    redirectHost: null,
    approvedBy: client.registration === 'local' ? 'local' : 'machine',
    person: null,
    createdAt: now,
    endsAt: null,
    warnAt: null,
    paused: false,
    session: null,
  };
}

/** An end date, with a warning a week ahead, or in the last quarter of a shorter span. */
export function endingAt(endsAt: number, now: number): Pick<StoredConnection, 'endsAt' | 'warnAt'> {
  return { endsAt, warnAt: endsAt - Math.min(WARN_BEFORE_END_MS, (endsAt - now) / 4) };
}

/** Whether a connection is past being of any use, even to extend. */
export function isForgotten(connection: StoredConnection, now: number): boolean {
  return wasNeverCollected(connection, now) || now >= (connection.endsAt ?? Infinity) + ENDED_KEPT_MS;
}

/** Who an event about this connection names. */
export function whoIs(
  connection: StoredConnection,
  state: State,
): { clientId: string; clientName: string; connectionId: string } {
  const { id: connectionId, clientId } = connection;
  return { clientId, clientName: clientNameOf(state, connection), connectionId };
}

export function changeConnection(
  id: string,
  change: Partial<StoredConnection>,
  { store }: Authority,
): Promise<void> {
  return store.update((draft) => Object.assign(findConnection(draft, id) ?? {}, change));
}

/** Ends connections for good. Their tokens are dead at once, and stay so when this resolves. */
export async function endConnections(
  ending: StoredConnection[],
  by: 'owner' | 'client' | 'reuse',
  { store, record }: Authority,
): Promise<void> {
  for (const connection of ending)
    record({ event: 'revocation', outcome: 'ok', ...whoIs(connection, store.state), facts: { by } });
  await store.update((draft) => {
    dropConnections(draft, ({ id }) => ending.some((each) => each.id === id));
    // A local agent can be let back with no consent, so its client remembers what it was last allowed.
    for (const { clientId, grant } of ending.filter(({ approvedBy }) => approvedBy === 'local'))
      Object.assign(findClient(draft, clientId) ?? {}, { grant });
  });
}

export function announceConnection(connection: StoredConnection, { store, emit }: Authority): void {
  const { id, person, redirectHost } = connection;
  const how = [person && `${person} signed in`, redirectHost && `through ${redirectHost}`].filter(Boolean);
  emit({
    type: 'notice',
    notice: {
      kind: 'connected',
      title: `${clientNameOf(store.state, connection)} is connected`,
      body: `A new connection${how.length > 0 ? ` (${how.join(' ')})` : ''}. If you did not expect it, revoke it.`,
      connectionId: id,
    },
  });
}
