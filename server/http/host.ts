import type { Authority } from '../oauth/authority.ts';
import { isLoopbackHost } from '../oauth/redirect-uri.ts';
import { Refusal } from '../oauth/refusal.ts';
import { publicOrigin } from '../state/schema.ts';
import type { Tunnel } from '../tunnel/tunnel.ts';
import type { Step } from './exchange.ts';

const isLoopback = (host: string): boolean => isLoopbackHost(host.toLowerCase().replace(/:\d{1,5}$/, ''));

/** The origin that a Host header stands for, if it is the public one or loopback. */
function originOf(host: string, ours: string): string | null {
  const [scheme, defaultPort] = ours.startsWith('https:') ? ['https', 443] : ['http', 80];
  if ([ours, `${ours}:${defaultPort}`].includes(`${scheme}://${host}`)) return ours;
  return isLoopback(host) ? `http://${host}` : null;
}

/** Stops DNS rebinding. Passing proves nothing else: a tunnel's requests come from loopback too. */
export function pinHost({ store }: Authority): Step {
  return (ctx, next) => {
    const host = ctx.get('host').toLowerCase();
    const origin = originOf(host, publicOrigin(store.state));
    if (origin === null) {
      ctx.state.trace.facts = { host };
      throw new Refusal('host_not_allowed');
    }
    ctx.state.origin = origin;
    return next();
  };
}

/** We cannot stop a proxy or a connector that the owner runs, so what it forwards unasked is turned away. */
export function unlessWithdrawn(tunnel: Pick<Tunnel, 'isWithdrawn'>): Step {
  return (ctx, next) => {
    const proxied = (): boolean => 'x-forwarded-for' in ctx.headers || !isLoopback(ctx.get('host'));
    if (tunnel.isWithdrawn() && proxied()) throw new Refusal('not_exposed');
    return next();
  };
}
