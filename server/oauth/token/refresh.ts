import { SECOND_MS } from '../../contract/limits.ts';
import type { StoredClient } from '../../state/clients.ts';
import { assertActive } from '../admit.ts';
import type { Authority } from '../authority.ts';
import type { ClientRequest } from '../clients/authenticate.ts';
import { required } from '../params.ts';
import { Refusal } from '../refusal.ts';
import { assertOurResource } from '../resource.ts';
import { endForReuse, saveSession, sessionOf, type Tokens } from '../sessions.ts';

export async function refresh(
  { params, trace }: ClientRequest,
  client: StoredClient,
  authority: Authority,
): Promise<Tokens> {
  const { store, keys, now } = authority;
  const token = await keys.read(required(params, 'refresh_token'));
  if (token?.type !== 'rt+jwt' || token.claims.client_id !== client.id) throw new Refusal('token_invalid');

  // Nothing is awaited from here to the save, so two refreshes at once cannot both rotate.
  const { connection, session } = sessionOf(token.claims, trace, authority);
  assertActive(connection, authority);
  assertOurResource(params.resource, store.state);

  // A client that lost our reply retries with the old token; that is not theft.
  const retry =
    token.claims.gen === session.generation - 1 &&
    now() - session.issuedAt < store.state.settings.refreshRetrySeconds * SECOND_MS;
  if (!retry && token.claims.gen !== session.generation)
    return endForReuse(connection, 'refresh_reused', authority);

  trace.facts = { retry };
  const next = retry ? session : { ...session, generation: session.generation + 1, issuedAt: now() };
  return saveSession(connection, next, authority);
}
