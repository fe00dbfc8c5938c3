import { rename } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { HOUR_MS, MINUTE_MS } from '../../../server/contract/limits.ts';
import { startApp } from '../../support/brain.ts';
import { runCli } from '../../support/cli.ts';
import {
  approveUrl,
  authorization,
  beginAuthorization,
  callTool,
  CHATGPT_CALLBACK,
  encode,
  refreshWith,
  registerClient,
  send,
  signIn,
  tokenRequest,
} from '../../support/oauth.ts';
import { startTunnelApp } from '../../support/tunnels/app.ts';
import { forward } from '../../support/tunnels/internet.ts';

const holding = (text: string) => expect.stringContaining(text);
const byId = (steps) => Object.fromEntries(steps.map((step) => [step.id, step]));
const statuses = (steps) => steps.map(({ id, status }) => `${id} ${status}`).join(', ');
const checksOf = async (app) => byId((await app.owner.call('doctor.run')).checks);

/** The rung at which the newest attempt stopped. */
async function stop(app) {
  const [{ steps }] = await app.owner.call('doctor.attempts');
  return steps.find(({ status }) => status !== 'ok');
}

describe('the checks', () => {
  test('all pass through a working tunnel, and leave no trace that looks like a client', async () => {
    const app = await startTunnelApp();
    await app.expose('funnel');
    const { ok, checks, attempts } = await app.owner.call('doctor.run');
    expect(statuses(checks)).toBe(
      'sources ok, listener ok, tunnel ok, dns ok, tls ok, answer ok, discovery ok, challenge ok, url ok',
    );
    expect(byId(checks).challenge.detail).toContain('at the public URL');
    expect([ok, attempts, await app.owner.call('activity.list', {})]).toEqual([true, [], []]);
  });

  test('say how to expose a brain that is not, and still check the server’s own part', async () => {
    const checks = await checksOf(await startApp({ 'a.md': 'A' }));
    expect(checks).toMatchObject({
      sources: { detail: '1 page.' },
      tunnel: { status: 'unknown', remedy: holding('mcp expose --funnel') },
      dns: { status: 'not_reached' },
      discovery: { status: 'ok', detail: holding('on this computer') },
    });
  });

  test('stop at the step that is wrong, and bring the shown state up to date', async () => {
    const app = await startTunnelApp();
    const { internet, tailscale } = app.tunnels;
    await app.expose('funnel');

    tailscale.relayDead = true;
    expect(await checksOf(app)).toMatchObject({
      tunnel: { status: 'ok' },
      dns: { status: 'ok' },
      tls: { status: 'failed' },
      answer: { status: 'not_reached' },
    });
    expect((await app.owner.call('exposure.status')).state).toBe('unreachable');

    internet.dns.clear();
    expect(await checksOf(app)).toMatchObject({
      dns: { status: 'failed', remedy: holding('ten minutes') },
      tls: { status: 'not_reached' },
    });

    internet.resolverDown = true;
    expect(await app.owner.call('doctor.run')).toMatchObject({ ok: true });
    expect((await checksOf(app)).dns).toMatchObject({
      status: 'unknown',
      detail: holding('Could not check'),
    });
  });

  test('name a blocked tunnel, a pause, a lost folder and a changed URL', async () => {
    const app = await startTunnelApp();
    await signIn(app);
    const { url } = await app.expose('funnel');
    app.tunnels.ngrok.failure = 121;
    await app.expose('ngrok', { state: 'blocked' });
    await app.owner.call('exposure.pause', { paused: true });
    await rename(app.disk.folder, `${app.disk.folder} moved`);

    expect(await checksOf(app)).toMatchObject({
      sources: { status: 'failed', detail: holding(app.disk.folder) },
      tunnel: { status: 'failed', remedy: holding('ngrok update') },
      challenge: { status: 'failed', detail: 'Brainstem is paused.' },
      url: { status: 'failed', detail: holding('In ChatGPT'), remedy: holding(url) },
    });
  });

  test.each([
    ['discovery', '/.well-known/', '/.well-known/'],
    ['challenge', '/mcp', 'WWW-Authenticate'],
  ])('fail at %s when a proxy keeps %s for itself', async (id, kept, remedy) => {
    const app = await startTunnelApp();
    const { internet } = app.tunnels;
    internet.publish('notes.example.com', (request, response) =>
      request.url.startsWith(kept)
        ? // As a cache of an earlier URL, or a login of the proxy's own, would answer.
          response
            .writeHead(id === 'discovery' ? 200 : 401, { 'www-authenticate': 'Basic realm="proxy"' })
            .end('{"resource":"https://old.example.com/mcp","issuer":"https://old.example.com"}')
        : forward(request, response, app.server.localUrl, request.headers),
    );
    await app.owner.call('exposure.start', { mode: 'own', url: internet.originOf('notes.example.com') });
    const { checks } = await app.owner.call('doctor.run');
    expect(checks.filter(({ status }) => status !== 'ok')).toMatchObject([
      { id, status: 'failed', remedy: holding(remedy) },
    ]);
  });
});

describe('a client’s ladder', () => {
  test('climbs a rung at a time, and says at each what is awaited', async () => {
    const app = await startApp();
    const client = await registerClient(app);
    expect(await stop(app)).toMatchObject({
      id: 'discovery',
      status: 'unknown',
      remedy: holding('not reaching the public URL'),
    });

    const asking = await beginAuthorization(app, client);
    expect(await stop(app)).toMatchObject({
      id: 'consent',
      status: 'unknown',
      remedy: holding('Type the code'),
    });
    await app.owner.call('consent.approve', { code: asking.code, confirmed: true });
    expect(await stop(app)).toMatchObject({ id: 'token', status: 'unknown' });
    const { json: tokens } = await asking.exchange((await asking.reload()).redirected.code);
    expect(await stop(app)).toMatchObject({ id: 'call', status: 'unknown' });
    await callTool(app, tokens.access_token, 'get_page', { slug: 'missing' });
    expect(await stop(app)).toBeUndefined();

    await refreshWith(app, client, tokens.refresh_token);
    await app.restart();
    expect(await stop(app)).toBeUndefined();
  });

  test('a token with no call after it names bot filters as the likely cause', async () => {
    const app = await startTunnelApp();
    const { url } = await app.expose('named');
    app.tunnels.cloudflared.blocksAgents = /openai-mcp/;
    const { token } = await signIn(app);
    const headers = { authorization: `Bearer ${token}`, 'user-agent': 'openai-mcp/1.0.0' };
    expect((await app.tunnels.fetch(url, { method: 'POST', headers })).status).toBe(403);
    app.clock.advance(MINUTE_MS);

    expect((await app.owner.call('doctor.run')).ok).toBe(true);
    expect(await stop(app)).toMatchObject({
      id: 'call',
      status: 'failed',
      detail: 'A token was issued, and no call followed.',
      remedy: expect.stringMatching(/likely cause is a bot filter.*Bot Fight Mode/),
    });
  });

  test('with no tunnel no bot filter is blamed, and a revoked client is not waited for', async () => {
    const app = await startApp();
    const { connectionId: id } = await signIn(app);
    app.clock.advance(MINUTE_MS);
    expect((await stop(app)).remedy).toMatch(/^Refresh the connector[^.]*\.$/);
    await app.owner.call('connections.revoke', { id });
    expect(await app.owner.call('doctor.attempts')).toEqual([]);
  });

  const REFUSALS = {
    'a redirect URI that does not match': {
      act: async (app) =>
        send(
          app,
          authorization(app, await registerClient(app), { redirect_uri: `${CHATGPT_CALLBACK}/x` }).path,
        ),
      shows: { id: 'consent', detail: holding('redirect_mismatch'), remedy: holding('compare') },
    },
    'another resource': {
      act: async (app) =>
        send(
          app,
          authorization(app, await registerClient(app), { resource: 'https://old.example.com/mcp' }).path,
        ),
      shows: {
        id: 'consent',
        detail: holding('resource_wrong'),
        remedy: expect.stringMatching(/The MCP URL is http:.*\/mcp$/),
      },
    },
    'a grant type that it is not registered for': {
      async act(app) {
        const machine = await registerClient(app, {
          authMethod: 'client_secret_post',
          grantTypes: ['client_credentials'],
          redirectUris: [],
        });
        await tokenRequest(app, machine, { grant_type: 'authorization_code', code: 'x' });
      },
      shows: { id: 'token', remedy: holding('authorization_code') },
    },
    'a URL without /mcp': {
      act: (app) => send(app, '/', { json: {}, headers: { accept: 'application/json, text/event-stream' } }),
      shows: { id: 'discovery', detail: holding('route_unknown'), remedy: holding('The MCP URL is') },
    },
    'a wrong secret': {
      async act(app) {
        const client = await registerClient(app, { authMethod: 'client_secret_post' });
        await refreshWith(app, { ...client, client_secret: 'wrong' }, 'x');
      },
      shows: { id: 'token', detail: holding('client_secret_wrong') },
    },
    'a client id that is not registered': {
      act: (app) => send(app, `/authorize?${encode({ client_id: 'nobody', response_type: 'code' })}`),
      shows: { id: 'registration', detail: holding('client_unknown') },
    },
    'registering itself for admin': {
      async act(app) {
        await app.owner.call('registration.open');
        await send(app, '/register', { json: { redirect_uris: [CHATGPT_CALLBACK], scope: 'admin' } });
      },
      shows: { id: 'registration', remedy: holding('read and write') },
    },
    'registering itself while that is closed': {
      async act(app) {
        const { json } = await send(app, '/register', { json: { redirect_uris: [CHATGPT_CALLBACK] } });
        if (json.client_id) await send(app, authorization(app, json).path);
      },
      shows: { id: 'registration', remedy: holding('mcp admin open') },
    },
    'a declined request': {
      act: async (app) =>
        app.owner.call('consent.deny', { id: (await beginAuthorization(app, await registerClient(app))).id }),
      shows: { id: 'consent', detail: holding('declined') },
    },
    'a request from before a restart': {
      async act(app) {
        const waiting = await beginAuthorization(app, await registerClient(app));
        await app.restart();
        await waiting.reload();
      },
      shows: { id: 'consent', detail: holding('restarted'), remedy: holding('Start the connection again') },
    },
    'a wrong PKCE verifier': {
      async act(app) {
        const asking = authorization(app, await registerClient(app));
        const { callback } = await approveUrl(app, asking.path);
        await asking.exchange(callback.searchParams.get('code'), { code_verifier: 'x'.repeat(43) });
      },
      shows: { id: 'token', detail: holding('verifier_wrong') },
    },
    'a token for an old URL': {
      async act(app) {
        const { token } = await signIn(app);
        await app.owner.call('exposure.start', {
          mode: 'own',
          url: 'new.example.com',
          acceptUrlChange: true,
        });
        await callTool(app, token);
      },
      shows: { id: 'call', detail: holding('url_changed'), remedy: holding('https://new.example.com/mcp') },
    },
    'too little scope': {
      async act(app) {
        const { token } = await signIn(app, { grant: { profile: 'memory-reader' } });
        await callTool(app, token, 'put_page', { slug: 'a', content: 'A' });
      },
      shows: { id: 'call', detail: holding('insufficient_scope'), remedy: holding('Widen') },
    },
  };

  test.each(Object.entries(REFUSALS))(
    'after %s it shows the step, the error and the fix',
    async (_, refusal) => {
      const app = await startApp();
      await refusal.act(app);
      expect(await stop(app)).toMatchObject({ status: 'failed', ...refusal.shows });
    },
  );

  test('each client keeps its own, and a stranger’s knock disturbs none and is forgotten', async () => {
    const app = await startApp();
    await callTool(app, (await signIn(app)).token);
    await beginAuthorization(app, await registerClient(app, { name: 'Claude' }));
    await send(app, '/mcp', { method: 'POST' });
    const names = async () =>
      (await app.owner.call('doctor.attempts')).map(({ clientName, steps }) => [
        clientName,
        steps.at(-1).status,
      ]);
    const known = [
      ['Claude', 'not_reached'],
      ['ChatGPT', 'ok'],
    ];

    expect(await names()).toEqual([['Unknown client', 'not_reached'], ...known]);
    app.clock.advance(HOUR_MS);
    expect(await names()).toEqual(known);
  });

  test('once a tool has worked, one that is not granted does not fail the ladder', async () => {
    const app = await startApp();
    const { token } = await signIn(app, { grant: { profile: 'inbox-writer' } });
    await callTool(app, token);
    await callTool(app, token, 'delete_page', { slug: 'a' });
    expect(await stop(app)).toBeUndefined();
  });

  test('a mistyped consent code, and a call during a pause, leave an app’s ticks as they were', async () => {
    const app = await startApp();
    const { token, tokens, client, connectionId } = await signIn(app);
    await callTool(app, token);
    const before = await app.owner.call('doctor.attempts');

    await expect(app.owner.call('consent.approve', { code: '000000' })).rejects.toMatchObject({
      code: 'consent_code_wrong',
    });
    await app.owner.call('exposure.pause', { paused: true });
    expect((await callTool(app, token)).status).toBe(503);
    expect((await refreshWith(app, client, tokens.refresh_token)).status).toBe(503);
    await app.owner.call('exposure.pause', { paused: false });
    await app.restart();
    expect(await app.owner.call('doctor.attempts')).toEqual(before);

    await app.owner.call('connections.pause', { id: connectionId, paused: true });
    await callTool(app, token);
    expect((await stop(app)).detail).toContain('connection_paused');
    await app.owner.call('connections.pause', { id: connectionId, paused: false });
    expect(await app.owner.call('doctor.attempts')).toEqual([]);
  });

  test('only the latest 100 clients are kept', async () => {
    const app = await startApp();
    for (let n = 0; n <= 100; n++)
      await app.owner.call('clients.register', { name: `App ${n}`, redirectUris: [CHATGPT_CALLBACK] });
    const names = (await app.owner.call('doctor.attempts')).map(({ clientName }) => clientName);
    expect([names.length, names[0], names.at(-1)]).toEqual([100, 'App 100', 'App 1']);
  });

  test('a revoked client is no longer shown as working', async () => {
    const app = await startApp();
    const { token, connectionId } = await signIn(app);
    await callTool(app, token);
    await app.owner.call('connections.revoke', { id: connectionId });
    expect(await app.owner.call('doctor.attempts')).toEqual([]);
  });
});

test('diagnostics hold the codes, and no secret, page name, folder or public name', async () => {
  const app = await startTunnelApp();
  await app.expose('ngrok');
  const { token, tokens } = await signIn(app);
  await callTool(app, token, 'get_page', { slug: 'zebra-plan' });
  await callTool(app, token, 'get_page', { slug: 'zebra-missing' });
  await app.disk.write('zebra-broken.md', new Uint8Array([0, 0xff, 0]));
  app.tunnels.ngrok.failure = 107;
  app.tunnels.ngrok.serving.exit(1);
  await app.reaches({ reason: 'bad_token' });

  const text = await app.owner.call('doctor.diagnostics');
  expect(text).toMatch(/ngrok, blocked \(bad_token\).*tunnel failed.*tool_called get_page/s);
  const secrets = [token, tokens.refresh_token, app.tunnels.ngrok.token, app.server.credential.reveal()];
  for (const kept of [...secrets, 'zebra', app.disk.folder, app.home, 'calm-otter'])
    expect(text).not.toContain(kept);
});

test('`brainstem doctor` prints each step with its fix, and fails when one does', async () => {
  const app = await startTunnelApp();
  await app.expose('funnel');
  await signIn(app);
  const healthy = await runCli(app.home, ['doctor']);
  expect(healthy.code).toBe(0);
  expect(healthy.stdout).toMatch(/^ok +TLS .*ChatGPT, .*First call +A token was issued.*Fix: /ms);

  await app.owner.call('exposure.stop');
  expect(await runCli(app.home, ['doctor', '--json'])).toMatchObject({
    code: 1,
    json: { ok: false, error: 'tunnel_failed', remedy: holding('mcp expose --funnel') },
  });
  expect((await runCli(app.home, ['doctor', '--diagnostics'])).stdout).toContain('Exposure: off');
});
