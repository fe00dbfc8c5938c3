import type { Caller } from '../../access/caller.ts';
import { LIMITS } from '../../contract/limits.ts';
import { messagesIn } from '../../mcp/batch.ts';
import type { Mcp } from '../../mcp/mcp.ts';
import { assertNotPaused } from '../../oauth/admit.ts';
import type { Authority } from '../../oauth/authority.ts';
import { createBearerCheck } from '../../oauth/bearer.ts';
import { challengeHint } from '../../oauth/metadata.ts';
import { Refusal } from '../../oauth/refusal.ts';
import { whenAbandoned } from '../../platform/abandoned.ts';
import { parseJson } from '../../platform/json.ts';
import { freeWhileConnecting } from '../allowance.ts';
import { readBody } from '../body.ts';
import type { Exchange, Step } from '../exchange.ts';
import { allowOrigin, isOurOrigin, refuseOrigin } from '../origin.ts';
import type { Sockets } from '../sockets.ts';

const VENDOR_ORIGINS = ['https://chatgpt.com', 'https://claude.ai', 'https://claude.com'];

function checkOrigin(authority: Authority): Step {
  return (ctx, next) => {
    const { origin } = ctx.headers;
    if (origin === undefined) return next();
    const others = [...VENDOR_ORIGINS, ...authority.store.state.settings.allowedOrigins];
    if (!isOurOrigin(ctx, authority) && !others.includes(origin)) refuseOrigin(ctx);
    return allowOrigin(ctx, origin) || next();
  };
}

/** RFC 6750 section 3. Only a 401 makes a client refresh or sign in, so each fault of a token is one. */
function challenge(refusal: Refusal, ctx: Exchange, { store }: Authority): Refusal {
  if (refusal.status === 503) return refusal;
  const fault =
    refusal.code === 'token_missing'
      ? ''
      : `error="invalid_token", error_description="${refusal.description}", `;
  ctx.set('www-authenticate', `Bearer ${fault}${challengeHint(store.state)}`);
  return Object.assign(refusal, { status: 401, error: 'invalid_token' });
}

/** Counts each connection's calls in flight, from before the body is read until the answer is ready. */
function createCallLimit(): <Result>(
  caller: Caller,
  calls: number,
  work: () => Promise<Result>,
) => Promise<Result> {
  const inFlight = new Map<string, number>();
  return async ({ connectionId }, calls, work) => {
    const count = (): number => inFlight.get(connectionId) ?? 0;
    if (count() + calls > LIMITS.callsInFlight)
      throw new Refusal('too_many_calls', `The limit is ${LIMITS.callsInFlight}.`);
    inFlight.set(connectionId, count() + calls);
    try {
      return await work();
    } finally {
      if (count() > calls) inFlight.set(connectionId, count() - calls);
      else inFlight.delete(connectionId);
    }
  };
}

export function mcpSteps(authority: Authority, mcp: Mcp, sockets: Sockets): Step[] {
  const checkBearer = createBearerCheck(authority);
  const withinCallLimit = createCallLimit();

  async function callerOf(ctx: Exchange): Promise<Caller> {
    try {
      return await checkBearer(ctx.headers.authorization, ctx.state.trace);
    } catch (failure) {
      // After the token, so that Activity names the app. A 401 would start a sign-in that cannot succeed.
      assertNotPaused(authority);
      throw failure instanceof Refusal ? challenge(failure, ctx, authority) : failure;
    }
  }

  async function serve(ctx: Exchange): Promise<void> {
    const abandoned = whenAbandoned(ctx.res);
    const message = parseJson(await readBody(ctx, LIMITS.mcpBodyBytes));
    // A body can take its time, and the owner may narrow, revoke or pause meanwhile.
    const caller = await callerOf(ctx);
    const restOfBatch = messagesIn(message).slice(1).length;
    const answer = await withinCallLimit(caller, restOfBatch, () =>
      mcp.respond({ headers: ctx.headers, message, signal: abandoned }, caller),
    );
    ctx.body = answer.body || null;
    ctx.status = answer.status;
    ctx.set(answer.headers);
  }

  return [
    checkOrigin(authority),
    freeWhileConnecting(authority),
    async (ctx) => {
      const caller = await callerOf(ctx);
      sockets.spare(ctx.socket);
      if (ctx.method === 'POST') return withinCallLimit(caller, 1, () => serve(ctx));
      // Clients of older revisions ask for an event stream as a matter of course, so this is not recorded.
      ctx.set('allow', 'POST');
      ctx.status = 405;
    },
  ];
}
