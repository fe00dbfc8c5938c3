import { LRUCache } from 'lru-cache';
import type { Caller } from '../access/caller.ts';
import { capScopes } from '../access/narrow-grant.ts';
import type { Grant } from '../contract/grant.ts';
import { SECOND_MS } from '../contract/limits.ts';
import type { Session } from '../state/clients.ts';
import { mcpUrl } from '../state/schema.ts';
import { admit } from './admit.ts';
import type { Authority } from './authority.ts';
import { changeConnection } from './connections.ts';
import type { TokenClaims } from './keys.ts';
import type { Trace } from './recorder.ts';
import { Refusal } from './refusal.ts';
import { namedScopes } from './scopes.ts';
import { sessionOf } from './sessions.ts';

const REMEMBERED_TOKENS = 1000;

interface Verified {
  claims: TokenClaims;
  /** Others key caches on a grant's identity, so a narrowed one is made once. */
  capped?: { from: Grant; grant: Grant };
}

export type BearerCheck = (authorization: string | undefined, trace: Trace) => Promise<Caller>;

function grantFor(token: Verified, live: Grant): Grant {
  if (token.claims.scope === undefined) return live;
  if (token.capped?.from !== live)
    token.capped = { from: live, grant: capScopes(live, namedScopes(token.claims.scope)) };
  return token.capped.grant;
}

/** A signature is checked once. The session, the URL and the grant are read at every call. */
export function createBearerCheck(authority: Authority): BearerCheck {
  const { store, keys, now } = authority;
  const verified = new LRUCache<string, Verified>({ max: REMEMBERED_TOKENS });

  async function verify(authorization: string): Promise<Verified> {
    const read = await keys.read(/^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '');
    if (read?.type !== 'at+jwt') throw new Refusal('token_invalid');
    const token = { claims: read.claims };
    verified.set(authorization, token);
    return token;
  }

  /** The reply to the latest refresh did arrive, so a late retry of that refresh is now a reuse. */
  function claim(connectionId: string, session: Session): void {
    const saving = changeConnection(connectionId, { session: { ...session, unclaimed: false } }, authority);
    // It holds at once, and the store keeps trying to save it. A full disk must not stop reads.
    saving.catch(() => {});
  }

  return async (authorization, trace) => {
    if (!authorization) throw new Refusal('token_missing');
    const token = verified.get(authorization) ?? (await verify(authorization));
    const { connection, session } = sessionOf(token.claims, trace, authority);
    if (session.unclaimed && token.claims.gen === session.generation) claim(connection.id, session);
    if (token.claims.aud !== mcpUrl(store.state)) throw new Refusal('url_changed');
    const expiresAt = (token.claims.exp ?? 0) * SECOND_MS;
    const caller = admit(connection.id, authority, { expiresAt, cap: (grant) => grantFor(token, grant) });
    if (now() >= expiresAt) throw new Refusal('token_expired');
    return caller;
  };
}
