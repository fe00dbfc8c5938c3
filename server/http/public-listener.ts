import { createServer, type Server } from 'node:http';
import { Router } from '@koa/router';
import Koa from 'koa';
import type { EditorLink } from '../contract/calls/pages.ts';
import { SECOND_MS } from '../contract/limits.ts';
import type { Mcp } from '../mcp/mcp.ts';
import type { Authority } from '../oauth/authority.ts';
import { Refusal } from '../oauth/refusal.ts';
import type { Listening } from '../platform/listen.ts';
import type { Tunnel } from '../tunnel/tunnel.ts';
import { sendJson } from '../platform/send-json.ts';
import { asPage } from './browser.ts';
import type { ExchangeState, PublicRouter, Step } from './exchange.ts';
import { answerFailures, sendRefusal } from './failures.ts';
import { limited } from './allowance.ts';
import { listenWithLoopback } from './bind.ts';
import { pinHost, unlessWithdrawn } from './host.ts';
import { showPage } from './pages/layout.ts';
import { citationPage } from './pages/notices.ts';
import { addConsentRoutes } from './routes/consent.ts';
import { mcpSteps } from './routes/mcp.ts';
import { addOAuthRoutes } from './routes/oauth.ts';
import { addSignInRoutes } from './routes/sign-in.ts';
import { boundedSockets, type Sockets } from './sockets.ts';

export const TIMEOUTS = {
  headersTimeout: 10 * SECOND_MS,
  requestTimeout: 60 * SECOND_MS,
  connectionsCheckingInterval: 10 * SECOND_MS,
  // Longer than a tunnel keeps an idle connection (90 s), so it never sends into one that we just closed.
  keepAliveTimeout: 95 * SECOND_MS,
};

interface PublicParts {
  oauth: Authority;
  mcp: Mcp;
  tunnel: Pick<Tunnel, 'callerAddress' | 'answerProbe' | 'isWithdrawn'>;
  /** Where a citation leads. `atDesk` lacks only the ref. */
  citations: { atDesk: string; inEditor: (ref: string) => Promise<EditorLink | null> };
}

export interface PublicListener extends Listening {
  /** Each route's path. */
  routes: string[];
}

function begin({ oauth, tunnel }: PublicParts): Step {
  return (ctx, next) => {
    ctx.set({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    // Our own connection check must not look like a client, nor be shut out by a flood.
    const proof = tunnel.answerProbe(ctx.headers);
    if (proof) ctx.set('brainstem-proof', proof);
    Object.assign(ctx.state, {
      trace: { event: 'request' },
      record: proof ? () => {} : oauth.record,
      counted: Boolean(proof),
      address: () => tunnel.callerAddress(ctx.req),
    } satisfies Partial<ExchangeState>);
    return next();
  };
}

function publicRouter({ oauth, mcp, citations }: PublicParts, sockets: Sockets): PublicRouter {
  const router: PublicRouter = new Router({ sensitive: true });
  router.all('/mcp', ...mcpSteps(oauth, mcp, sockets));
  addOAuthRoutes(router, oauth);
  addConsentRoutes(router, oauth);
  addSignInRoutes(router, oauth);
  router.get('/p/:ref', asPage, limited(oauth), async (ctx) => {
    const { ref = '' } = ctx.params;
    showPage(ctx, citationPage(citations.atDesk + encodeURIComponent(ref), await citations.inEditor(ref)));
  });
  router.get('/health', limited(oauth), (ctx) => sendJson(ctx, { status: 'ok' }));
  return router;
}

/** Only an MCP client at the wrong path is worth the owner's notice. Scanners and searches for metadata are not. */
function notFound(oauth: Authority): Step {
  return (ctx) => {
    const refusal = new Refusal('route_unknown');
    if (ctx.get('accept').includes('text/event-stream')) throw refusal;
    sendRefusal(ctx, refusal, oauth);
  };
}

/** The one surface that the internet meets. It has no owner call. */
export async function listenPublic(parts: PublicParts, bind: string, port: number): Promise<PublicListener> {
  const { oauth } = parts;
  const sockets = boundedSockets();
  const router = publicRouter(parts, sockets);
  const app = new Koa<ExchangeState>()
    .use(begin(parts))
    .use(answerFailures(oauth))
    .use(pinHost(oauth))
    .use(unlessWithdrawn(parts.tunnel))
    .use(router.routes())
    .use(limited(oauth))
    .use(notFound(oauth));
  app.silent = true;

  const handle = app.callback();
  function newServer(): Server {
    const server = createServer(TIMEOUTS, (request, response) => void handle(request, response));
    sockets.watch(server);
    return server;
  }
  return {
    ...(await listenWithLoopback(newServer, bind, port)),
    routes: router.stack.map(({ path }) => String(path)),
  };
}
