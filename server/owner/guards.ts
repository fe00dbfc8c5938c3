import type { Context, Middleware } from 'koa';
import { failureFacts } from '../audit/failure-facts.ts';
import { AppError } from '../contract/errors.ts';
import { sendJson } from '../platform/send-json.ts';
import type { OwnerAccess } from './credential.ts';

// Any port, since ssh may forward another one here.
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

const STATUS_OF: Record<string, number> = {
  unauthorized: 401,
  forbidden: 403,
  unknown_call: 404,
  too_large: 413,
};

const HEADERS = {
  // The CLI looks for this before it sends the credential to an address that it was given.
  'brainstem-listener': 'owner',
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

/** The one place where a thrown error becomes an answer. */
export const answerFailures: Middleware = async (ctx, next) => {
  ctx.set(HEADERS);
  try {
    await next();
  } catch (thrown) {
    if (thrown instanceof AppError) {
      ctx.status = STATUS_OF[thrown.code] ?? 400;
      return sendJson(ctx, thrown);
    }
    const { type, place } = failureFacts(thrown);
    ctx.status = 500;
    const failure = new AppError(
      'internal_error',
      `Brainstem failed (${type} at ${place}).`,
      'Try again, and report it if it keeps failing.',
    );
    sendJson(ctx, failure);
  }
};

/** Keeps out web pages, also those that point their own name at loopback. */
export const onlyFromItself: Middleware = (ctx, next) => {
  const host = ctx.get('host');
  const origin = ctx.get('origin');
  if (!LOOPBACK_HOST.test(host) || (origin !== '' && origin !== `http://${host}`)) {
    throw new AppError(
      'forbidden',
      'The dashboard answers only on this computer.',
      'From another one, forward its port over ssh.',
    );
  }
  return next();
};

export function bearerOf(ctx: Context): string {
  return /^Bearer (\S+)$/i.exec(ctx.get('authorization'))?.[1] ?? '';
}

export function onlyOwner(access: OwnerAccess): Middleware {
  return (ctx, next) => {
    if (!access.admits(bearerOf(ctx))) {
      throw new AppError(
        'unauthorized',
        'The owner credential is missing, wrong or expired.',
        'For a new dashboard link, run: brainstem mcp admin login-link',
      );
    }
    return next();
  };
}
