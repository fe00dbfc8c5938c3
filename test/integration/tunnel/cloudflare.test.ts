import { expect, test, vi } from 'vitest';
import { runCli } from '../../support/cli.ts';
import { startApp } from '../../support/brain.ts';
import { standInTunnels, startTunnelAlone, startTunnelApp } from '../../support/tunnels/app.ts';

test('a quick tunnel is refused, with the warning, until the owner accepts a URL that changes', async () => {
  const app = await startTunnelApp();
  await expect(app.owner.call('exposure.start', { mode: 'cloudflare' })).rejects.toMatchObject({
    code: 'unstable_url',
    message: expect.stringContaining('new URL every time'),
  });
  expect(await app.owner.call('exposure.status')).toMatchObject({ mode: 'off', state: 'off' });
  expect((await app.expose('quick')).url).toMatch(
    /^https:\/\/plain-words-number-1\.trycloudflare\.com:\d+\/mcp$/,
  );
});

test('asking for the quick tunnel again keeps its URL, also while it reconnects', async () => {
  const app = await startTunnelApp();
  const { url } = await app.expose('quick');
  expect((await app.expose('quick')).url).toBe(url);
  app.tunnels.cloudflared.drop();
  await app.reaches({ state: 'reconnecting' });
  await app.expose('quick', { state: 'reconnecting' });
  app.tunnels.cloudflared.reconnect();
  await app.reaches({ state: 'online', url });
  expect(app.tunnels.programs.runs).toHaveLength(1);
});

test.each([
  ['noNetwork', 'quick_tunnel_unavailable', 'internet connection'],
  ['tooManyRequests', 'quick_tunnel_limited', 'Wait a few minutes'],
  ['status429', 'quick_tunnel_limited', 'Wait a few minutes'],
])(
  'the quick tunnel failure %s shows its remedy, and no URL is taken from it',
  async (failure, reason, remedy) => {
    const app = await startTunnelAlone();
    app.tunnels.cloudflared.quickFailure = failure;
    expect(await app.expose('quick', { reason })).toMatchObject({
      url: null,
      remedy: expect.stringContaining(remedy),
    });
  },
);

test('a named tunnel runs on our own configuration, with its token only in the environment', async () => {
  const app = await startTunnelApp();
  const { cloudflared } = app.tunnels;
  expect((await app.expose('named')).url).toBe(`${cloudflared.namedOrigin}/mcp`);
  expect(cloudflared.serving.args.join(' ')).toBe(
    `tunnel --no-autoupdate --config ${app.home}/cloudflared.yml --grace-period 1s run`,
  );
});

test.each([
  [undefined, 'token_missing'],
  ['wrong', 'bad_token'],
])('a named tunnel with the token %s asks for the right one', async (token, reason) => {
  const app = await startTunnelApp();
  await app.owner.call('exposure.start', { ...app.choices.named, token });
  expect((await app.reaches({ state: 'blocked', reason })).remedy).toContain('Copy the tunnel’s token');
});

test('a token with no host name is refused, and is not taken for a quick tunnel', async () => {
  const app = await startTunnelApp();
  const choice = { mode: 'cloudflare', token: app.tunnels.cloudflared.token, acceptUnstableUrl: true };
  await expect(app.owner.call('exposure.start', choice)).rejects.toMatchObject({ code: 'url_needed' });
});

test('a named tunnel that the dashboard sends to another port is told which to use', async () => {
  const app = await startTunnelApp();
  app.tunnels.cloudflared.namedService = app.server.origin;
  expect((await app.expose('named', { state: 'unreachable' })).remedy).toContain(app.server.localUrl);
});

test('a named tunnel is not run after a change of port, since it would publish the old one', async () => {
  const app = await startTunnelApp();
  const { cloudflared, programs } = app.tunnels;
  await app.expose('named');
  await app.restart();
  await app.reaches({ state: 'online' });

  await app.restart(undefined, { port: 0 });
  await app.restart();
  const { remedy } = await app.reaches({ state: 'blocked', reason: 'port_change' });
  expect(remedy).toContain(`Route that host name to ${app.server.localUrl}`);
  await expect(app.owner.call('exposure.start', {})).rejects.toMatchObject({ code: 'port_change' });
  expect(programs.runs).toHaveLength(2);

  cloudflared.namedService = app.server.localUrl;
  await app.owner.call('exposure.start', { acceptUrlChange: true });
  await app.reaches({ state: 'online', url: `${cloudflared.namedOrigin}/mcp` });
  await app.restart();
  await app.reaches({ state: 'online' });
});

test('a change of port while exposure is off is asked about, unless the old port is back', async () => {
  const app = await startTunnelApp();
  await app.expose('named');
  await app.owner.call('exposure.stop');
  const port = Number(new URL(app.server.localUrl).port);
  await app.restart(undefined, { port: 0 });
  expect(await app.owner.call('exposure.warnings', {})).toMatchObject([{ reason: 'port_change' }]);
  await app.restart(undefined, { port });
  expect(await app.owner.call('exposure.warnings', {})).toEqual([]);
});

test('a script that goes back to a named tunnel after a change of port needs --yes', async () => {
  const app = await startTunnelApp();
  await app.expose('named');
  await app.expose('quick');
  await app.restart(undefined, { port: 0 });
  const words = ['mcp', 'expose', '--cloudflare', '--url', app.tunnels.cloudflared.namedOrigin, '--json'];
  expect(await runCli(app.home, words)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has left port'),
  });
  expect((await app.owner.call('exposure.status')).warning).toContain('quick tunnel');
});

test('asking for a quick tunnel whose program has died starts it afresh', async () => {
  const app = await startTunnelApp();
  const { cloudflared, programs } = app.tunnels;
  await app.expose('quick');
  cloudflared.quickFailure = 'noNetwork';
  programs.runs[0].exit(1);
  await app.reaches({ reason: 'quick_tunnel_unavailable' });
  cloudflared.quickFailure = null;
  expect((await app.owner.call('exposure.start', {})).state).toBe('starting');
  await app.reaches({ state: 'online' });
});

test('a quick tunnel follows a change of port', async () => {
  const app = await startTunnelApp();
  await app.expose('quick');
  await app.restart(undefined, { port: 0 });
  expect((await app.reaches({ state: 'online' })).mode).toBe('cloudflare');
});

test('losing every connection is shown with the port to open, and it recovers', async () => {
  const app = await startTunnelApp();
  await app.expose('named');
  app.tunnels.cloudflared.drop();
  expect((await app.reaches({ state: 'reconnecting' })).remedy).toContain('7844');
  app.tunnels.cloudflared.reconnect();
  await app.reaches({ state: 'online' });
});

test('a filter that stops even the probe is named', async () => {
  const app = await startTunnelApp();
  app.tunnels.cloudflared.blocksAgents = /./;
  expect((await app.expose('named', { state: 'unreachable', reason: 'filtered' })).remedy).toContain(
    'bot protection',
  );
});

test('a quick tunnel whose path dies is not restarted, which would change its URL', async () => {
  const app = await startTunnelApp();
  const { url } = await app.expose('quick');
  const { dns } = app.tunnels.internet;
  const { hostname } = new URL(url);
  dns.delete(hostname);
  const lookUps = vi.spyOn(dns, 'has');
  await app.owner.call('app.woke');
  // Each probe asks for two kinds of record, and a restart would follow the third.
  await expect.poll(() => lookUps.mock.calls.length).toBeGreaterThan(2 * 3);
  expect(app.tunnels.programs.runs).toMatchObject([{ alive: true }]);
});

test('the owner’s own log settings do not hide cloudflared’s lines', async () => {
  const tunnels = await standInTunnels();
  const { owner } = await startApp(
    {},
    { env: { ...tunnels.env, TUNNEL_LOGLEVEL: 'error', TUNNEL_LOG_OUTPUT: 'json' } },
  );
  await owner.call('exposure.start', { mode: 'cloudflare', acceptUnstableUrl: true });
  await expect.poll(() => tunnels.programs.runs).toHaveLength(1);
  const [{ env }] = tunnels.programs.runs;
  expect([env.TUNNEL_LOGLEVEL, env.TUNNEL_LOG_OUTPUT]).toEqual(['info', undefined]);
});

test('an emptied host name asks for a quick tunnel, and does not start the saved one', async () => {
  const app = await startTunnelApp();
  await app.expose('named');
  await expect(app.owner.call('exposure.start', { mode: 'cloudflare', url: '' })).rejects.toMatchObject({
    code: 'unstable_url',
  });
});

test('a quick tunnel comes up where UDP is blocked', async () => {
  const app = await startTunnelAlone();
  app.tunnels.cloudflared.blocksUdp = true;
  expect((await app.expose('quick', { url: expect.any(String) })).url).toContain('trycloudflare.com');
});

test('a named tunnel that starts before the network blames the network, and then goes on', async () => {
  const app = await startTunnelApp();
  app.tunnels.cloudflared.offline = true;
  expect((await app.expose('named', { state: 'reconnecting' })).remedy).toContain('internet connection');
  app.tunnels.cloudflared.offline = false;
  await app.reaches({ state: 'online' });
});
