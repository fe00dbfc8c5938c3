import type { StoredClient } from '../../state/clients.ts';
import { assertActive } from '../admit.ts';
import type { Authority } from '../authority.ts';
import type { ClientRequest } from '../clients/authenticate.ts';
import { announceConnection, changeConnection } from '../connections.ts';
import { connectionsOf } from '../lookup.ts';
import { Refusal } from '../refusal.ts';
import { assertOurResource } from '../resource.ts';
import { namedScopes, scopesWithin } from '../scopes.ts';
import { newSession, type Tokens, tokensOf } from '../sessions.ts';

/** All of a machine client's tokens share one connection, so asking for another writes nothing. */
export async function issueToMachine(
  { params, trace }: ClientRequest,
  client: StoredClient,
  authority: Authority,
): Promise<Tokens> {
  const { store, now } = authority;
  const connection = connectionsOf(store.state, client.id).find(({ approvedBy }) => approvedBy === 'machine');
  if (!connection) throw new Refusal('client_revoked');
  trace.connectionId = connection.id;
  assertActive(connection, authority);
  assertOurResource(params.resource, store.state);

  const held = connection.grant.scopes;
  const scopes = scopesWithin(held, namedScopes(params.scope));
  const session = connection.session ?? newSession(now());
  if (!connection.session) {
    await changeConnection(connection.id, { session }, authority);
    announceConnection(connection, authority);
  }
  const cap = scopes.length < held.length ? scopes : undefined;
  return tokensOf(connection, { ...session, issuedAt: now() }, authority, cap);
}
