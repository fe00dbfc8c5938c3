import { statusOf } from '../access/standing.ts';
import type { Client, Connection } from '../contract/calls/clients.ts';
import { SECOND_MS } from '../contract/limits.ts';
import type { StoredClient, StoredConnection } from '../state/clients.ts';
import type { Authority } from './authority.ts';
import { refusedRedirectOf } from './clients/refused-redirects.ts';
import { clientNameOf, connectionsOf } from './lookup.ts';

/** A client in RFC 7591's fields. */
export function clientMetadata(
  client: StoredClient,
): Omit<Client, 'registration' | 'grant' | 'connections' | 'refused_redirect'> {
  return {
    client_id: client.id,
    client_name: client.name,
    redirect_uris: client.redirectUris,
    token_endpoint_auth_method: client.authMethods[0],
    grant_types: client.grantTypes,
    scope: client.grant.scopes.join(' '),
    client_id_issued_at: Math.floor(client.createdAt / SECOND_MS),
  };
}

export function describeClient(client: StoredClient, authority: Authority): Client {
  return {
    ...clientMetadata(client),
    registration: client.registration,
    grant: client.grant,
    connections: connectionsOf(authority.store.state, client.id).length,
    refused_redirect: refusedRedirectOf(client, authority),
  };
}

export function describeConnection(
  connection: StoredConnection,
  lastUsedAt: number | null,
  { store: { state }, now }: Authority,
): Connection {
  const { id, clientId, redirectHost, grant, approvedBy, person, createdAt, endsAt } = connection;
  return {
    id,
    clientId,
    clientName: clientNameOf(state, connection),
    redirectHost,
    grant,
    approvedBy,
    person,
    createdAt,
    lastUsedAt,
    endsAt,
    status: statusOf(connection, state, now()),
  };
}
