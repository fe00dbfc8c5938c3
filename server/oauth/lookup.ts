import { AppError } from '../contract/errors.ts';
import type { StoredClient, StoredConnection } from '../state/clients.ts';
import type { State } from '../state/schema.ts';

export function findClient({ clients }: State, id: string): StoredClient | undefined {
  return clients.find((client) => client.id === id);
}

export function findConnection({ connections }: State, id: string): StoredConnection | undefined {
  return connections.find((connection) => connection.id === id);
}

export function connectionsOf({ connections }: State, clientId: string): StoredConnection[] {
  return connections.filter((connection) => connection.clientId === clientId);
}

export function clientNameOf(state: State, { clientId }: StoredConnection): string {
  return findClient(state, clientId)?.name ?? clientId;
}

/** The email of whoever signed in, unless that is the owner. */
export function guestOf({ person }: Pick<StoredConnection, 'person'>, { people }: State): string | null {
  return people.some(({ email, isOwner }) => email === person && isOwner) ? null : person;
}

export interface Target {
  client: StoredClient;
  connections: StoredConnection[];
  /** Whether the id named the client rather than one of its connections. */
  whole: boolean;
}

/** What an id from the owner names: a client with all its connections, or one connection. */
export function findTarget(state: State, id: string): Target {
  const connection = findConnection(state, id);
  const client = findClient(state, connection?.clientId ?? id);
  if (!client)
    throw new AppError(
      'not_found',
      `No client or connection has the id "${id}".`,
      'List them with `brainstem mcp admin clients` or `brainstem mcp admin connections`.',
    );
  return { client, connections: connection ? [connection] : connectionsOf(state, id), whole: !connection };
}
