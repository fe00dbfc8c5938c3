import { createServer } from 'node:http';
import { Router } from '@koa/router';
import Koa from 'koa';
import { AppError } from '../contract/errors.ts';
import { listen, type Listening } from '../platform/listen.ts';
import { sendJson } from '../platform/send-json.ts';
import { serveCalls } from './calls.ts';
import { createOwnerAccess } from './credential.ts';
import { serveDashboard } from './dashboard.ts';
import { serveFeed } from './feed.ts';
import { answerFailures, bearerOf, onlyFromItself, onlyOwner } from './guards.ts';
import { ownerHandlers } from './handlers/index.ts';
import type { Parts } from './parts.ts';

export interface OwnerListener extends Listening {
  origin: string;
  routes: string[];
}

/** The second port, always on loopback, and never behind the tunnel. */
export async function listenOwner(parts: Parts, credential: string, port: number): Promise<OwnerListener> {
  const server = createServer();
  const listening = await listen(server, '127.0.0.1', port, '--admin-port');
  const origin = `http://127.0.0.1:${listening.port}`;
  const access = createOwnerAccess(credential, parts.context.now);

  const router = new Router()
    .get('/admin', serveDashboard)
    .get('/admin/assets/:asset', serveDashboard)
    .post('/login', (ctx) => {
      const token = access.redeem(bearerOf(ctx));
      if (!token)
        throw new AppError(
          'unauthorized',
          'This link has been used, or has expired.',
          'For a new one, run: brainstem mcp admin login-link',
        );
      sendJson(ctx, { token });
    })
    .get('/events', onlyOwner(access), serveFeed(parts, access))
    .post(
      '/calls/:name',
      onlyOwner(access),
      serveCalls(ownerHandlers(parts, { access, adminUrl: `${origin}/admin` })),
    );

  const app = new Koa().use(answerFailures).use(onlyFromItself).use(router.routes());
  app.silent = true;
  const handle = app.callback();
  server.on('request', (request, response) => void handle(request, response));
  const routes = router.stack.flatMap(({ methods, path }) =>
    methods.map((method) => `${method} ${String(path)}`),
  );
  return { ...listening, origin, routes };
}
