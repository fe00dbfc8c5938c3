import { expect, test } from 'vitest';
import { startApp } from '../../support/brain.ts';
import { callTool, noticesOf, registerClient, signIn } from '../../support/oauth.ts';
import { startTunnelApp } from '../../support/tunnels/app.ts';

async function issuerOf({ server }) {
  return (await (await fetch(`${server.localUrl}/.well-known/oauth-authorization-server`)).json()).issuer;
}

test('the URL is loopback until a tunnel publishes, and is then pinned through off and restarts', async () => {
  const app = await startTunnelApp();
  const { origin } = app.tunnels.tailscale;
  expect(await issuerOf(app)).toBe(app.server.localUrl);
  await app.expose('funnel');
  const { token } = await signIn(app);

  expect(await app.owner.call('exposure.stop')).toMatchObject({
    mode: 'off',
    state: 'off',
    url: `${origin}/mcp`,
  });
  await app.restart();
  expect(await app.owner.call('exposure.status')).toMatchObject({ state: 'off', url: `${origin}/mcp` });
  expect(await issuerOf(app)).toBe(origin);
  expect((await callTool(app, token)).status).toBe(200);
  expect(app.tunnels.tailscale.serving).toBeUndefined();
});

test('when the URL changes, the owner is told which clients broke and what to paste', async () => {
  const app = await startTunnelApp();
  const { url: from } = await app.expose('funnel');
  const { token } = await signIn(app);
  const { url: to, urlChange } = await app.expose('ngrok', { mode: 'ngrok', state: 'online' });

  expect(urlChange).toEqual({ from, to, brokenClients: ['ChatGPT'] });
  expect((await callTool(app, token)).status).toBe(401);
  expect(noticesOf(app, 'exposure')[0].body).toBe(
    `The MCP URL changed from ${from} to ${to}. In ChatGPT, remove the connector and add it again with the new URL.`,
  );
  await app.restart();
  expect((await app.owner.call('exposure.status')).urlChange).toEqual(urlChange);
  await app.owner.call('exposure.dismissUrlChange');
  expect((await app.owner.call('exposure.status')).urlChange).toBeNull();
});

test('going back to the old URL mends its connections', async () => {
  const app = await startTunnelApp();
  await app.expose('funnel');
  const { token } = await signIn(app);
  await app.expose('ngrok', { mode: 'ngrok', state: 'online' });
  expect((await app.expose('funnel', { mode: 'funnel', state: 'online' })).urlChange.brokenClients).toEqual(
    [],
  );
  expect((await callTool(app, token)).status).toBe(200);
});

test('a provider that fails to start leaves the pinned URL alone', async () => {
  const app = await startTunnelApp();
  const { url } = await app.expose('funnel');
  app.tunnels.ngrok.failure = 108;
  expect(await app.expose('ngrok', { state: 'blocked' })).toMatchObject({ url, urlChange: null });
});

test('the first public name is news only to a client that used the loopback URL', async () => {
  const app = await startTunnelApp();
  await signIn(app);
  await app.connect(undefined, 'A script, which follows the URL');
  expect((await app.expose('funnel')).urlChange).toMatchObject({
    from: `${app.server.localUrl}/mcp`,
    brokenClients: ['ChatGPT'],
  });
});

test('--public-url is normalised once, and is the identity from the first answer', async () => {
  const app = await startApp({}, { publicUrl: ' HTTPS://Brain.Example.com.:443/mcp/ ' });
  expect(app.server.mcpUrl).toBe('https://brain.example.com/mcp');
  expect(await issuerOf(app)).toBe('https://brain.example.com');
});

test('a URL that cannot be used is refused, and the tunnel stays as it was', async () => {
  const app = await startTunnelApp();
  const before = await app.expose('funnel');
  await expect(
    app.owner.call('exposure.start', { mode: 'own', url: 'http://brain.example.com' }),
  ).rejects.toMatchObject({
    code: 'bad_public_url',
    message: 'The public URL must start with https://.',
  });
  await expect(app.owner.call('exposure.start', { mode: 'own' })).rejects.toMatchObject({
    code: 'url_needed',
  });
  expect(await app.owner.call('exposure.status')).toEqual(before);
});

test('Pause refuses every client at once, lasts through a restart, and keeps their connections', async () => {
  const app = await startTunnelApp();
  await app.expose('funnel');
  const { token } = await signIn(app);

  expect(await app.owner.call('exposure.pause', { paused: true })).toMatchObject({
    state: 'online',
    paused: true,
  });
  expect((await callTool(app, token)).status).toBe(503);
  await app.restart();
  expect((await callTool(app, token)).status).toBe(503);
  await app.owner.call('exposure.pause', { paused: false });
  expect((await callTool(app, token)).status).toBe(200);
});

test('the list of broken apps follows the facts, and dismissing the news mends none', async () => {
  const app = await startTunnelApp();
  const urlCheck = async () => (await app.owner.call('doctor.run')).checks.find(({ id }) => id === 'url');
  const news = async () => (await app.owner.call('exposure.status')).urlChange;
  await app.expose('funnel');
  const { token } = await signIn(app);
  const claude = await signIn(app, { client: await registerClient(app, { name: 'Claude' }) });
  await app.expose('ngrok', { mode: 'ngrok', state: 'online' });
  await callTool(app, token);
  expect((await news()).brokenClients).toEqual(['ChatGPT', 'Claude']);

  // Added again, it registers as a new client.
  await signIn(app);
  expect((await news()).brokenClients).toEqual(['Claude']);
  expect(JSON.stringify(await app.owner.call('doctor.attempts'))).not.toContain('url_changed');
  await app.owner.call('connections.revoke', { id: claude.connectionId });
  expect([await news(), (await urlCheck()).status]).toEqual([null, 'ok']);

  await app.expose('named', { mode: 'cloudflare', state: 'online' });
  await app.owner.call('exposure.dismissUrlChange');
  expect(await urlCheck()).toMatchObject({ status: 'failed', detail: expect.stringContaining('ChatGPT') });
});

test('the last provider is remembered, and only a choice that changes the URL is warned of', async () => {
  const app = await startTunnelApp();
  const warnings = (choice) => app.owner.call('exposure.warnings', choice);
  expect(await warnings({ mode: 'funnel' })).toEqual([]);
  const { url } = await app.expose('ngrok');
  await signIn(app);
  await app.owner.call('exposure.stop');
  await app.restart();

  expect((await app.owner.call('exposure.programs')).filter(({ usedLast }) => usedLast)).toMatchObject([
    { mode: 'ngrok', token: { saved: true }, url: { saved: new URL(url).host } },
  ]);
  for (const same of [{}, { mode: 'ngrok' }, { mode: 'own', url }]) expect(await warnings(same)).toEqual([]);
  expect(await warnings({ mode: 'funnel' })).toMatchObject([
    {
      message: `The MCP URL will change from ${url} to https://box.tail1234.ts.net/mcp.`,
      remedy: expect.stringContaining('ChatGPT will then stop working'),
    },
  ]);
  expect(await warnings({ mode: 'ngrok', url: '' })).toMatchObject([
    { message: `The MCP URL may change from ${url}.` },
  ]);
  expect(await warnings({ mode: 'cloudflare' })).toMatchObject([
    { reason: 'unstable_url' },
    { reason: 'url_change' },
  ]);
  await expect(app.owner.call('exposure.start', { mode: 'funnel' })).rejects.toMatchObject({
    code: 'url_change',
  });
  expect(await app.owner.call('exposure.status')).toMatchObject({ state: 'off', url });
  await expect(warnings({ mode: 'pigeon' })).rejects.toMatchObject({ code: 'unknown_provider' });

  await app.expose('funnel');
  await app.owner.call('exposure.stop');
  expect(await warnings({})).toEqual([]);
  app.tunnels.tailscale.rename('attic');
  expect(await warnings({})).toMatchObject([{ message: expect.stringContaining('to https://attic.') }]);
});
