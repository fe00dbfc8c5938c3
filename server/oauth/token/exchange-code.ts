import type { StoredClient } from '../../state/clients.ts';
import { assertActive } from '../admit.ts';
import type { Authority } from '../authority.ts';
import type { ClientRequest } from '../clients/authenticate.ts';
import type { Asked } from '../consent/request.ts';
import { sameSecret, sha256 } from '../keys.ts';
import { findConnection } from '../lookup.ts';
import { required } from '../params.ts';
import { Refusal } from '../refusal.ts';
import { assertOurResource } from '../resource.ts';
import { endForReuse, newSession, saveSession, type Tokens } from '../sessions.ts';

function assertIssuedTo(asked: Asked, client: StoredClient, redirectUri: string | undefined): void {
  const sameRedirect = redirectUri === undefined ? !asked.redirectNamed : redirectUri === asked.redirectUri;
  if (asked.clientId !== client.id || !sameRedirect) throw new Refusal('code_mismatch');
}

/** RFC 7636 section 4.6. */
function assertVerifierMatches({ challenge }: Asked, verifier = ''): void {
  if (!/^[\w.~-]{43,128}$/.test(verifier) || !sameSecret(sha256(verifier), challenge))
    throw new Refusal('verifier_wrong');
}

export async function exchangeCode(
  { params, trace }: ClientRequest,
  client: StoredClient,
  authority: Authority,
): Promise<Tokens> {
  const { store, codes, now } = authority;
  const code = codes.find(required(params, 'code'));
  if (!code) throw new Refusal('code_invalid');
  // These come first, so that someone who has only seen a code can neither spend it nor end its session.
  assertIssuedTo(code.asked, client, params.redirect_uri);
  assertVerifierMatches(code.asked, params.code_verifier);

  trace.connectionId = code.connectionId;
  const connection = findConnection(store.state, code.connectionId);
  if (!connection) throw new Refusal('connection_revoked');
  if (code.spent) return endForReuse(connection, 'code_reused', authority);
  // Twin tabs each bring a code for the same session. They share its first tokens, and no later ones.
  const session = connection.session ?? newSession(now());
  if (now() >= code.expiresAt || session.generation > 0) throw new Refusal('code_invalid');
  assertActive(connection, authority);
  assertOurResource(params.resource, store.state);

  code.spent = true;
  return saveSession(connection, session, authority).catch((failure: unknown) => {
    // No token was given for it, so the client's retry is no second use.
    code.spent = false;
    throw failure;
  });
}
