import type { Caller } from '../access/caller.ts';
import { stopOf } from '../access/standing.ts';
import type { Grant } from '../contract/grant.ts';
import type { Transport } from '../contract/permission.ts';
import type { StoredConnection } from '../state/clients.ts';
import type { Context } from '../state/context.ts';
import { clientNameOf, findConnection } from './lookup.ts';
import { Refusal } from './refusal.ts';

export function assertActive(connection: StoredConnection | undefined, { store, now }: Context): void {
  const stop = stopOf(connection, store.state, now());
  if (stop) throw new Refusal(stop);
}

/** For a request whose connection is not known yet. */
export function assertNotPaused(context: Context): void {
  assertActive(undefined, context);
}

export function transportOf(connection: StoredConnection | undefined): Transport {
  return connection?.approvedBy === 'local' ? 'stdio' : 'oauth';
}

/** What an access token adds to its connection. */
interface Token {
  expiresAt: number;
  cap: (grant: Grant) => Grant;
}

/** The one way to become a caller, for an app, a machine client and a local agent alike. */
export function admit(connectionId: string, context: Context, token?: Token): Caller {
  const { state } = context.store;
  const connection = findConnection(state, connectionId);
  if (!connection) throw new Refusal('connection_revoked');
  assertActive(connection, context);
  return {
    transport: transportOf(connection),
    clientId: connection.clientId,
    clientName: clientNameOf(state, connection),
    connectionId,
    redirectHost: connection.redirectHost,
    person: connection.person,
    grant: token?.cap(connection.grant) ?? connection.grant,
    tokenExpiresAt: token?.expiresAt ?? null,
    connectionEndsAt: connection.endsAt,
    current: () => admit(connectionId, context, token),
  };
}
