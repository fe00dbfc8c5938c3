import type { EventName } from '../contract/calls/activity.ts';
import { Refusal } from '../oauth/refusal.ts';
import type { Step } from './exchange.ts';

export function only(method: 'GET' | 'POST'): Step {
  const allowed = method === 'GET' ? ['GET', 'HEAD'] : [method];
  return (ctx, next) => {
    if (allowed.includes(ctx.method)) return next();
    ctx.set('allow', allowed.join(', '));
    throw new Refusal('method_not_allowed');
  };
}

/** Names the event that a refusal of this request is recorded as. */
export function asEvent(event: EventName): Step {
  return (ctx, next) => {
    ctx.state.trace.event = event;
    return next();
  };
}

/** Like `asEvent`, and records a success too. */
export function recordedAs(event: EventName): Step {
  return async (ctx, next) => {
    ctx.state.trace.event = event;
    await next();
    ctx.state.record({ ...ctx.state.trace, outcome: 'ok' });
  };
}
