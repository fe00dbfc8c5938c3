import type { Scope } from '../contract/grant.ts';
import { HOUR_MS, SECOND_MS } from '../contract/limits.ts';
import type { Session, StoredConnection } from '../state/clients.ts';
import { mcpUrl, publicOrigin } from '../state/schema.ts';
import type { Authority } from './authority.ts';
import { changeConnection, endConnections } from './connections.ts';
import { randomId, type TokenClaims } from './keys.ts';
import { clientNameOf, findClient, findConnection } from './lookup.ts';
import type { Trace } from './recorder.ts';
import { Refusal } from './refusal.ts';

const ACCESS_TOKEN_MS = HOUR_MS;

export interface Tokens {
  access_token: string;
  token_type: 'Bearer';
  expires_in: number;
  scope: string;
  refresh_token?: string;
}

const seconds = (ms: number): number => Math.floor(ms / SECOND_MS);

export function newSession(now: number): Session {
  return { id: randomId('s'), generation: 0, issuedAt: now, unclaimed: false };
}

/** The tokens of a session's current generation: the same each time. `cap` narrows the access token. */
export async function tokensOf(
  connection: StoredConnection,
  session: Session,
  { store, keys }: Authority,
  cap?: Scope[],
): Promise<Tokens> {
  const claims: TokenClaims = {
    iss: publicOrigin(store.state),
    aud: mcpUrl(store.state),
    sub: connection.id,
    client_id: connection.clientId,
    sid: session.id,
    gen: session.generation,
    iat: seconds(session.issuedAt),
  };
  const exp = seconds(Math.min(session.issuedAt + ACCESS_TOKEN_MS, connection.endsAt ?? Infinity));
  const refreshes =
    connection.approvedBy !== 'machine' &&
    findClient(store.state, connection.clientId)?.grantTypes.includes('refresh_token');
  return {
    access_token: await keys.sign('at+jwt', { ...claims, exp, scope: cap?.join(' ') }),
    token_type: 'Bearer',
    expires_in: exp - claims.iat,
    scope: (cap ?? connection.grant.scopes).join(' '),
    ...(refreshes && { refresh_token: await keys.sign('rt+jwt', claims) }),
  };
}

/** Makes `session` the connection's, and gives its tokens once that is on disk. */
export async function saveSession(
  connection: StoredConnection,
  session: Session,
  authority: Authority,
): Promise<Tokens> {
  await changeConnection(connection.id, { session }, authority);
  return tokensOf(connection, session, authority);
}

/** A signature is not enough: the session that a token names must still be its connection's. */
export function sessionOf(
  claims: TokenClaims,
  trace: Trace,
  { store: { state } }: Authority,
): { connection: StoredConnection; session: Session } {
  trace.clientId = claims.client_id;
  trace.clientName = findClient(state, claims.client_id)?.name;
  trace.connectionId = claims.sub;
  const connection = findConnection(state, claims.sub);
  if (connection?.session?.id !== claims.sid) throw new Refusal('connection_revoked');
  return { connection, session: connection.session };
}

/** Two parties hold what only one should, and we cannot tell which is the thief. */
export async function endForReuse(
  connection: StoredConnection,
  reason: 'code_reused' | 'refresh_reused',
  authority: Authority,
  cause = 'One of its tokens was used twice, which can mean that it was stolen.',
): Promise<never> {
  const name = clientNameOf(authority.store.state, connection);
  authority.emit({
    type: 'notice',
    notice: {
      kind: 'token_reused',
      title: `${name} was disconnected`,
      body: `${cause} Connect it again from the app.`,
    },
  });
  await endConnections([connection], 'reuse', authority);
  throw new Refusal(reason);
}
