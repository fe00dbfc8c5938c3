import { createHash, createHmac, randomBytes, subtle, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import { CompactSign, compactVerify } from 'jose';
import { readOrMakeKey } from '../platform/files.ts';
import { endSessions } from '../state/clients.ts';
import type { Context } from '../state/context.ts';

export interface TokenClaims {
  iss: string;
  aud: string;
  /** The connection. */
  sub: string;
  client_id: string;
  sid: string;
  /** The session's generation. */
  gen: number;
  iat: number;
  /** A refresh token has none: it lasts as long as its connection, which the owner can extend. */
  exp?: number;
  /** Set only when a machine client asked for less than it holds. */
  scope?: string;
}

export type TokenType = 'at+jwt' | 'rt+jwt';

/** All that is done with the signing key, which never leaves this closure. */
export interface Keys {
  /** The same claims always give the same token. */
  sign(type: TokenType, claims: TokenClaims): Promise<string>;
  /** Checks the signature alone. Null for anything that we did not sign. */
  read(token: string): Promise<{ type: TokenType; claims: TokenClaims } | null>;
  /** A tag for `text` that is no good for any other purpose. */
  tag(purpose: 'client_id' | 'client_secret' | 'form', text: string): string;
}

export async function openKeys({ home, store }: Context): Promise<Keys> {
  const secret = await readOrMakeKey(join(home, 'signing-key'), () => store.update(endSessions));
  const derive = (purpose: string, text: string) =>
    createHmac('sha256', secret).update(`${purpose}\n${text}`).digest();
  const algorithm = { name: 'HMAC', hash: 'SHA-256' };
  const key = await subtle.importKey('raw', derive('tokens', ''), algorithm, false, ['sign', 'verify']);

  return {
    sign: (typ, claims) =>
      new CompactSign(Buffer.from(JSON.stringify(claims)))
        .setProtectedHeader({ alg: 'HS256', typ })
        .sign(key),
    async read(token) {
      const verified = await compactVerify(token, key, { algorithms: ['HS256'] }).catch(() => null);
      if (!verified) return null;
      const claims = JSON.parse(Buffer.from(verified.payload).toString());
      return { type: verified.protectedHeader.typ as TokenType, claims };
    },
    tag: (purpose, text) => derive(purpose, text).toString('base64url'),
  };
}

/** Every secret that we hash is 256 random bits, so a fast hash is enough. */
export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}

export function sameSecret(one: string, other: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(one)), Buffer.from(sha256(other)));
}

/** Hexadecimal after a prefix, so that an id is never taken for a command-line flag. */
export function randomId(prefix: string, bytes = 12): string {
  return `${prefix}_${randomBytes(bytes).toString('hex')}`;
}
