import { failureFacts } from '../audit/failure-facts.ts';
import type { Authority } from '../oauth/authority.ts';
import { Refusal } from '../oauth/refusal.ts';
import { answerUrl } from '../oauth/way-back.ts';
import { sendJson } from '../platform/send-json.ts';
import { seeOther } from './browser.ts';
import type { Exchange, Step } from './exchange.ts';
import { withinAllowance } from './allowance.ts';
import { showPage } from './pages/layout.ts';
import { refusalPage } from './pages/notices.ts';

const RETRY_AFTER_SECONDS: Record<number, string> = { 429: '1', 503: '60' };

function refusalFor(failure: unknown, ctx: Exchange, authority: Authority): Refusal {
  const { trace } = ctx.state;
  if (!(failure instanceof Refusal)) {
    trace.facts = failureFacts(failure);
    return new Refusal('server_failed');
  }
  // Whoever holds a code or token of ours, even a lapsed one, is always told what is wrong with it.
  const anonymous = trace.connectionId === undefined && failure.status !== 503;
  return anonymous && !withinAllowance(ctx, authority) ? new Refusal('rate_limited') : failure;
}

export function sendRefusal(ctx: Exchange, refusal: Refusal, { store }: Authority): void {
  const { redirectTo, linkTo } = ctx.state.refusal ?? {};
  if (redirectTo) return seeOther(ctx, answerUrl(redirectTo, refusal, store.state));

  const retryAfter = RETRY_AFTER_SECONDS[refusal.status];
  if (retryAfter) ctx.set('retry-after', retryAfter);
  ctx.status = refusal.status;
  const back = linkTo && { name: linkTo.clientName, url: answerUrl(linkTo, refusal, store.state) };
  if (ctx.state.isPage) showPage(ctx, refusalPage(refusal, back));
  else sendJson(ctx, { error: refusal.error, error_description: refusal.description });
}

/** The one place where a failure on the public listener is recorded and becomes an answer. */
export function answerFailures(authority: Authority): Step {
  return async (ctx, next) => {
    try {
      await next();
    } catch (failure) {
      const refusal = refusalFor(failure, ctx, authority);
      const outcome = refusal.status === 500 ? 'failed' : 'refused';
      ctx.state.record({ ...ctx.state.trace, outcome, error: refusal.code });
      sendRefusal(ctx, refusal, authority);
    }
  };
}
