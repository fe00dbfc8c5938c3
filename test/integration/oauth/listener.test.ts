import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { ownerCalls } from '../../../server/contract/owner-calls.ts';
import { TIMEOUTS } from '../../../server/http/public-listener.ts';
import { startApp, startBrain } from '../../support/brain.ts';
import {
  beginAuthorization,
  beginSlowCall,
  callTool,
  expectRefusal,
  lastRefusal,
  registerClient,
  send,
  signIn,
} from '../../support/oauth.ts';

const H = 'https://brain.example.com';

test('only the public host and loopback are served', async () => {
  const app = await startApp({}, { publicUrl: H });
  for (const host of ['brain.example.com', 'localhost:1234', '127.0.0.1', '[::1]:80'])
    expect([host, (await send(app, '/health', { headers: { host } })).status]).toEqual([host, 200]);
  for (const host of [
    'example.com',
    'brain.example.com:8443',
    'brain.example.com.example.org',
    'localhost.example.com',
    '127.0.0.1@example.com',
  ])
    await expectRefusal(
      app,
      await send(app, '/health', { headers: { host, 'x-forwarded-host': 'brain.example.com' } }),
      403,
      'access_denied',
      'host_not_allowed',
    );
});

test('once the owner stops exposing, what their own proxy still forwards is turned away', async () => {
  const app = await startApp({}, { publicUrl: H });
  const { token } = await signIn(app);
  await app.owner.call('exposure.stop');
  for (const headers of [{ host: 'brain.example.com' }, { 'x-forwarded-for': '203.0.113.1' }])
    await expectRefusal(
      app,
      await callTool(app, token, 'whoami', {}, headers),
      503,
      'temporarily_unavailable',
      'not_exposed',
    );
  expect((await callTool(app, token)).status).toBe(200);
});

test("/mcp takes our own origin, ChatGPT's, Claude's and those that the owner adds", async () => {
  const app = await startApp({}, { publicUrl: H });
  const { token } = await signIn(app);
  const from = (origin) => callTool(app, token, 'whoami', {}, { origin });
  for (const origin of [undefined, H, 'https://chatgpt.com', 'https://claude.ai'])
    expect((await from(origin)).status).toBe(200);
  for (const origin of ['https://app.example.com', 'null', 'http://chatgpt.com', 'http://localhost:3000'])
    await expectRefusal(app, await from(origin), 403, 'access_denied', 'origin_not_allowed');

  const origin = 'https://app.example.com';
  await app.owner.call('settings.update', { allowedOrigins: [origin] });
  expect((await send(app, '/mcp', { method: 'OPTIONS', headers: { origin } })).status).toBe(204);
  expect(await from(origin)).toMatchObject({
    status: 200,
    headers: { 'access-control-allow-origin': origin },
  });
});

test('the endpoints for clients allow any page without cookies, and pages allow none', async () => {
  const app = await startApp();
  const headers = { origin: 'https://app.example.com', 'access-control-request-method': 'POST' };
  for (const path of [
    '/token',
    '/register',
    '/revoke',
    '/.well-known/oauth-authorization-server',
    '/.well-known/oauth-protected-resource/mcp',
  ]) {
    expect((await send(app, path, { method: 'OPTIONS', headers })).status).toBe(204);
    const answer = await send(app, path, { method: path.includes('well-known') ? 'GET' : 'POST', headers });
    expect(answer.headers).toMatchObject({ 'access-control-allow-origin': '*', 'cache-control': 'no-store' });
    expect(answer.headers['access-control-allow-credentials']).toBeUndefined();
  }
  expect((await send(app, '/authorize', { headers })).headers['access-control-allow-origin']).toBeUndefined();
});

test('no page can be framed, cached or run a script', async () => {
  const app = await startApp();
  const { id, page } = await beginAuthorization(app, await registerClient(app));
  const link = await app.owner.call('consent.loginLink', { id });
  for (const { headers, text } of [
    page,
    await send(app, link.url),
    await send(app, '/authorize'),
    await send(app, '/p/ref'),
  ]) {
    expect(headers).toMatchObject({
      'x-frame-options': 'DENY',
      'cache-control': 'no-store',
      'referrer-policy': 'same-origin',
    });
    expect(headers['content-security-policy']).toMatch(/^default-src 'none';.*frame-ancestors 'none'$/);
    expect(text).not.toContain('<script');
  }
});

test('a citation link reveals nothing and opens the app', async () => {
  const { client, ...app } = await startBrain({ 'plan.md': '# Zebra plan\n' }, { hasWindow: true });
  const [{ url }] = (await client.call('search', { query: 'zebra' })).results;
  const ref = url.split('/p/')[1];
  const { text } = await send(app, url);
  expect(text).toContain(`href="brainstem://page/${ref}"`);
  expect(text.replace(ref, 'other')).toBe((await send(app, '/p/other')).text);
  expect((await send(app, '/p/%22%3E%3Cb%3E')).text).toContain('href="brainstem://page/%22%3E%3Cb%3E"');
});

test('a trailing slash is served, not redirected, and health says only that it is up', async () => {
  const app = await startApp();
  expect((await send(app, '/mcp/', { method: 'POST' })).status).toBe(401);
  expect((await send(app, '/health/')).json).toEqual({ status: 'ok' });
});

describe('every route', () => {
  const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
  const concrete = (path: string) => path.replaceAll(/:\w+/g, 'x');

  test('on the public listener, only a short list answers a stranger, and none is an owner call', async () => {
    const app = await startApp();
    const ownerPaths = app.server.ownerRoutes.map((route) => route.split(' ')[1]);
    const headers = {
      origin: app.server.localUrl,
      'x-forwarded-for': '127.0.0.1',
      authorization: `Bearer ${app.server.credential.reveal()}`,
    };
    const open = [];
    for (const path of new Set([...app.server.publicRoutes, ...ownerPaths, '/calls/clients.list']))
      for (const method of METHODS) {
        const { status } = await send(app, concrete(path), { method, headers });
        expect(status, `${method} ${path}`).toBeLessThan(500);
        if (status < 400) open.push(`${method} ${path}`);
      }
    expect(open).toEqual([
      'GET /.well-known/oauth-authorization-server',
      'GET /.well-known/oauth-authorization-server/mcp',
      'GET /.well-known/oauth-protected-resource',
      'GET /.well-known/oauth-protected-resource/mcp',
      'GET /p/:ref',
      'GET /health',
    ]);
    // These check their own input, so an empty request says nothing of them: a new one must be added here on purpose.
    expect([...new Set(app.server.publicRoutes)].filter((path) => !open.includes(`GET ${path}`))).toEqual([
      '/mcp',
      '/register',
      '/token',
      '/revoke',
      '/authorize',
      '/consent',
      '/approve',
      '/sign-in',
      '/sign-in/callback',
    ]);
  });

  test('on the owner listener, all but the dashboard files need the owner, and an admin token is not the owner', async () => {
    const app = await startApp();
    const { token } = await signIn(app, { grant: { profile: 'operator' } });
    const calls = Object.keys(ownerCalls).map((name) => `POST /calls/${name}`);
    const guarded = [...app.server.ownerRoutes, ...calls].filter(
      (route) => !/^(GET|HEAD) \/admin(\/assets\/:asset)?$/.test(route),
    );
    for (const [method, path] of guarded.map((route) => route.split(' ')))
      for (const headers of [{}, { authorization: `Bearer ${token}` }])
        expect(
          (await fetch(app.server.origin + concrete(path), { method, headers })).status,
          `${method} ${path}`,
        ).toBe(401);
  });
});

test('a body over its limit is refused with the limit, before it is read if its length is declared', async () => {
  const app = await startApp({}, { enableDcr: true });
  const { token } = await signIn(app);
  const headers = { authorization: `Bearer ${token}`, origin: app.server.localUrl };
  const limits = {
    '/token': 64,
    '/register': 64,
    '/revoke': 64,
    '/approve': 64,
    '/consent': 64,
    '/sign-in': 64,
    '/mcp': 8192,
  };
  for (const [path, kb] of Object.entries(limits)) {
    const { status, text } = await send(app, path, {
      method: 'POST',
      headers: { ...headers, 'content-length': String(kb * 1024 + 1) },
    });
    expect([path, status, /The limit is (\d+ .B)/.exec(text)[1]]).toEqual([
      path,
      413,
      path === '/mcp' ? '8 MB' : '64 KB',
    ]);
  }
  const chunked = await send(app, '/token', {
    form: `a=${'b'.repeat(70_000)}`,
    headers: { 'transfer-encoding': 'chunked' },
  });
  await expectRefusal(app, chunked, 413, 'invalid_request', 'body_too_large');
});

test('a body that is cut short is recorded as that, not as too large', async () => {
  const app = await startApp();
  const headers = { 'content-length': '10', expect: '100-continue' };
  const outgoing = request(`${app.server.localUrl}/token`, { method: 'POST', headers }).on('error', () => {});
  await once(outgoing, 'continue');
  outgoing.destroy();
  await expect.poll(async () => (await lastRefusal(app))?.error).toBe('request_malformed');
});

test('odd forms and addresses are refused, never a crash', async () => {
  const app = await startApp();
  for (const form of ['grant_type=a&grant_type=b', 'grant_type=%E9', 'grant_type=%00', '__proto__=a', '=&&%'])
    await expectRefusal(
      app,
      await send(app, '/token', { form }),
      400,
      'invalid_request',
      'request_malformed',
    );
  await expectRefusal(
    app,
    await send(app, '/token', { json: { grant_type: 'refresh_token' } }),
    400,
    'invalid_request',
    'request_malformed',
  );
  await expectRefusal(
    app,
    await send(app, '/token', {
      form: 'grant_type=refresh_token',
      headers: { authorization: 'Basic JUU5OiU=' },
    }),
    401,
    'invalid_client',
    'client_unknown',
  );
  for (const path of [
    '/%',
    '//',
    '/p/%E0%A4%A',
    '/consent?oauth_request=%FF',
    '/sign-in/callback?state=a&state=b',
    '/authorize?client_id=https://[/x',
  ])
    expect((await send(app, path)).status).toBeLessThan(500);
});

test('a request that never finishes is timed out', async () => {
  const usual = { ...TIMEOUTS };
  Object.assign(TIMEOUTS, { headersTimeout: 50, requestTimeout: 50, connectionsCheckingInterval: 10 });
  const app = await startApp().finally(() => Object.assign(TIMEOUTS, usual));
  expect((await send(app, '/token', { method: 'POST', headers: { 'content-length': '10' } })).status).toBe(
    408,
  );
});

test('one connection may have 64 calls in flight, and takes no room from another', async () => {
  const app = await startApp();
  const [busy, other] = [await signIn(app), await signIn(app)];
  expect((await send(app, '/mcp', { headers: { authorization: `Bearer ${busy.token}` } })).status).toBe(405);
  const calls = await Promise.all(Array.from({ length: 64 }, () => beginSlowCall(app, busy.token)));
  await expectRefusal(app, await callTool(app, busy.token), 429, 'too_many_requests', 'too_many_calls');
  expect((await callTool(app, other.token)).status).toBe(200);
  expect(await Promise.all(calls.map((call) => call.finish()))).toEqual(Array(64).fill(200));
  expect((await callTool(app, busy.token)).status).toBe(200);
});

// macOS has only the one loopback address.
test.skipIf(process.platform === 'darwin')(
  'bound to one address, it also answers at the loopback URL that it announces',
  async () => {
    const app = await startApp({}, { bind: '127.0.0.2', publicUrl: H });
    const { port } = new URL(app.server.localUrl);
    const statusAt = async (host: string) => {
      const asking = request({
        host,
        port,
        path: '/health',
        headers: { host: new URL(H).host },
        agent: false,
      });
      return (await once(asking.end(), 'response'))[0].resume().statusCode;
    };
    expect([await statusAt('127.0.0.2'), (await send(app, '/health')).status]).toEqual([200, 200]);

    await app.restart(undefined, { bind: undefined });
    await expect(statusAt('127.0.0.2')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
    await expect(startApp({}, { bind: '127.0.0.2', port: Number(port) })).rejects.toMatchObject({
      code: 'port_in_use',
    });
    await expect(statusAt('127.0.0.2')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  },
);
