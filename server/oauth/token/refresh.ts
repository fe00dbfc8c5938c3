import { SECOND_MS } from '../../contract/limits.ts';
import type { Session, StoredClient } from '../../state/clients.ts';
import { assertActive } from '../admit.ts';
import type { Authority } from '../authority.ts';
import type { ClientRequest } from '../clients/authenticate.ts';
import { required } from '../params.ts';
import { Refusal } from '../refusal.ts';
import { assertOurResource } from '../resource.ts';
import { endForReuse, saveSession, sessionOf, type Tokens } from '../sessions.ts';

const ROLLED_BACK =
  'Its token is newer than the data folder, as after a backup is restored. Review Connections: what you have revoked or narrowed since is back.';

/** The session after a refresh token of this generation is presented, or null if that is a reuse. */
function nextSession(
  generation: number,
  session: Session,
  retrySeconds: number,
  now: number,
): Session | null {
  if (generation === session.generation)
    return { ...session, generation: generation + 1, issuedAt: now, unclaimed: true };
  if (generation !== session.generation - 1 || retrySeconds === 0) return null;
  // A client that lost our reply retries with the old token; that is not theft.
  if (now - session.issuedAt < retrySeconds * SECOND_MS) return session;
  // A laptop may sleep before it retries. If nobody has used the reply, it was indeed lost.
  return session.unclaimed ? { ...session, issuedAt: now } : null;
}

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

  if (token.claims.gen > session.generation)
    return endForReuse(connection, 'refresh_reused', authority, ROLLED_BACK);
  const next = nextSession(token.claims.gen, session, store.state.settings.refreshRetrySeconds, now());
  if (!next) return endForReuse(connection, 'refresh_reused', authority);
  trace.facts = { retry: next.generation === session.generation };
  return saveSession(connection, next, authority);
}
