import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { locate } from '../../../server/tunnel/programs.ts';
import { funnel } from '../../../server/tunnel/providers/tailscale.ts';
import { lacks } from '../../support/needs.ts';
import { startTunnelAlone, startTunnelApp } from '../../support/tunnels/app.ts';
import { ENABLE_LINK, servedOn443, TAILSCALE_FAILURES } from '../../support/tunnels/tailscale.ts';

const commandsOf = ({ tunnels }) =>
  [...new Set(tunnels.programs.runs.map(({ args }) => args.join(' ')))].sort((a: string, b: string) =>
    a.localeCompare(b),
  );

test('Funnel runs in the foreground on 443, and is online once the probe has come back through it', async () => {
  const app = await startTunnelApp();
  const { origin } = app.tunnels.tailscale;

  expect(await app.expose('funnel')).toEqual({
    mode: 'funnel',
    state: 'online',
    url: `${origin}/mcp`,
    paused: false,
    urlChange: null,
  });
  expect(commandsOf(app)).toEqual([
    'debug watch-ipn',
    `funnel --https=443 ${app.server.localUrl}`,
    'serve status --json',
    'status --json --peers=false',
  ]);
  expect(app.tunnels.internet.requests).toEqual([{ host: new URL(origin).hostname, path: '/health' }]);
});

const REMEDIES: Record<keyof typeof TAILSCALE_FAILURES, [reason: string, remedy: string]> = {
  loggedOut: ['signed_out', 'tailscale login'],
  loggedOutWithLink: ['signed_out', 'Sign in at https://login.tailscale.com/a/1a2b3c4d'],
  stopped: ['tailscale_stopped', 'tailscale up'],
  unapproved: ['machine_not_approved', 'Ask an admin'],
  noDaemonLinux: ['tailscale_not_running', 'systemctl start tailscaled'],
  noDaemonMac: ['tailscale_not_running', 'Open the Tailscale app'],
  noDaemonWindows: ['tailscale_not_running', 'Open the Tailscale app'],
  noHttps: ['https_not_enabled', 'https://tailscale.com/s/https'],
  noAttribute: ['funnel_not_enabled', 'https://tailscale.com/s/no-funnel'],
  portNotAllowed: ['port_not_allowed', 'allow that port'],
  notOperator: ['not_operator', 'sudo tailscale set --operator=$USER'],
  portTaken: ['port_taken', 'tailscale serve status --json'],
  portTakenOldForeground: ['port_taken', 'tailscale serve status --json'],
  portTakenOldBackground: ['port_taken', 'tailscale serve status --json'],
  shieldsUp: ['shields_up', '--shields-up=false'],
  race: ['tailscale_busy', 'keeps trying'],
  otherUser: ['tailscale_other_user', 'quit Tailscale'],
};

test.each(Object.entries(REMEDIES))('the failure %s shows its remedy', async (failure, [reason, remedy]) => {
  const app = await startTunnelAlone();
  app.tunnels.tailscale.failure = failure;
  expect(await app.expose('funnel', { reason })).toMatchObject({
    url: null,
    remedy: expect.stringContaining(remedy),
  });
});

test.each([
  [{ backendState: 'NeedsLogin' }, 'signed_out', 'https://login.tailscale.com/a/1a2b3c4d'],
  [{ backendState: 'NeedsMachineAuth' }, 'machine_not_approved', 'approve it'],
  [{ backendState: 'Stopped' }, 'tailscale_stopped', 'tailscale up'],
  [{ backendState: 'InUseOtherUser' }, 'tailscale_other_user', 'quit Tailscale'],
  [{ backendState: 'Starting' }, 'tailscale_busy', 'Wait'],
  [{ backendState: 'NoState' }, 'tailscale_busy', 'Wait'],
  [{ daemonRunning: false }, 'tailscale_not_running', 'Open the Tailscale app'],
  [{ opensGui: 'always' }, 'tailscale_unreadable', '`tailscale status` works'],
])('with %j Funnel is not started, and the remedy is shown', async (condition, reason, remedy) => {
  const app = await startTunnelAlone();
  Object.assign(app.tunnels.tailscale, condition);
  expect((await app.expose('funnel', { reason })).remedy).toContain(remedy);
  expect(commandsOf(app)).toEqual(['serve status --json', 'status --json --peers=false']);
});

test('the macOS binary is told to be the CLI', async () => {
  const app = await startTunnelApp();
  app.tunnels.tailscale.opensGui = 'unlessCli';
  expect((await app.expose('funnel')).state).toBe('online');
});

test('after the owner signs in, it goes on by itself', async () => {
  const app = await startTunnelApp();
  app.tunnels.tailscale.backendState = 'NeedsLogin';
  await app.expose('funnel', { reason: 'signed_out' });
  app.tunnels.tailscale.backendState = 'Running';
  expect(await app.reaches({ state: 'online' })).not.toHaveProperty('remedy');
});

test('a sign-in link that is not Tailscale’s is not offered', async () => {
  const app = await startTunnelAlone();
  Object.assign(app.tunnels.tailscale, {
    backendState: 'NeedsLogin',
    authUrl: 'https://login.tailscale.com.example.com/a',
  });
  expect(JSON.stringify(await app.expose('funnel', { reason: 'signed_out', link: null }))).not.toContain(
    'example.com',
  );
});

describe.each(['waits', 'exits'] as const)('when Funnel is not enabled and the command %s', (notEnabled) => {
  test('the enable link is shown, and it goes on once that is done', async () => {
    const app = await startTunnelApp();
    app.tunnels.tailscale.notEnabled = notEnabled;
    const blocked = await app.expose('funnel', {
      state: 'blocked',
      reason: 'funnel_not_enabled',
      link: ENABLE_LINK,
    });
    expect(blocked.remedy).toContain(ENABLE_LINK);
    app.tunnels.tailscale.enable();
    await app.reaches({ state: 'online' });
  });
});

test.each([
  [
    'waits',
    'Funnel is enabled, but the list of allowed nodes in the tailnet policy file does not include this one.',
  ],
  ['exits', 'Words that the server has never sent before.'],
])('a command that %s with no enable link still gets a remedy', async (notEnabled, enableText) => {
  const app = await startTunnelAlone();
  Object.assign(app.tunnels.tailscale, { notEnabled, enableText });
  expect((await app.expose('funnel', { reason: 'funnel_not_enabled' })).remedy).toContain(
    'https://tailscale.com/s/no-funnel',
  );
});

test.each([
  [
    'foreground Funnel',
    { Foreground: { s1: servedOn443('http://127.0.0.1:3000', true) } },
    'Stop the `tailscale funnel` command',
  ],
  ['background Serve', servedOn443('http://127.0.0.1:3000', false), '`tailscale serve --https=443 off`'],
])(
  'another %s on 443 is named and left alone, and no other port is tried',
  async (_, serveConfig, remedy) => {
    const app = await startTunnelApp();
    app.tunnels.tailscale.serveConfig = serveConfig;
    const blocked = await app.expose('funnel', { state: 'blocked', reason: 'port_taken' });
    expect(blocked.message).toContain('http://127.0.0.1:3000');
    expect(blocked.remedy).toContain(remedy);
    await app.owner.call('exposure.stop');
    expect(commandsOf(app)).toEqual(['serve status --json', 'status --json --peers=false']);
  },
);

test('the owner’s Serve on another port is no obstacle', async () => {
  const app = await startTunnelApp();
  app.tunnels.tailscale.serveConfig = { TCP: { 8443: { HTTPS: true } } };
  expect((await app.expose('funnel')).state).toBe('online');
});

test('tailnet-only Serve of our own port is told apart from Funnel', async () => {
  const app = await startTunnelApp();
  app.tunnels.tailscale.serveConfig = servedOn443(app.server.localUrl, false);
  expect(await app.expose('funnel', { reason: 'tailnet_only' })).toMatchObject({
    message: expect.stringContaining('tailnet only'),
    remedy: expect.stringContaining('tailscale serve --https=443 off'),
  });
});

test('a failure in words that we do not know is quoted', async () => {
  const app = await startTunnelAlone();
  await app.tunnels.programs.install('tailscale', (run) => {
    if (run.args[0] !== 'funnel') return app.tunnels.tailscale.behave(run);
    run.stderr('the moon is \u001B[31mfull\n');
    run.exit(3);
  });
  expect(await app.expose('funnel', { reason: 'program_failed' })).toMatchObject({
    message: 'Tailscale could not start (exit code 3). It said: “the moon is [31mfull”',
    remedy: expect.stringContaining('Update Tailscale'),
  });
});

// With a real Tailscale on this computer, taking the stand-in away would start a real Funnel.
const real = await locate(funnel.program, { PATH: process.env.PATH });

describe.skipIf(lacks(!real, 'a computer without Tailscale'))('with Tailscale not on PATH', () => {
  test('the owner is sent to its download page, and it is then found where installers put it', async () => {
    const app = await startTunnelApp();
    const { programs, tailscale, env } = app.tunnels;
    await programs.uninstall('tailscale');
    expect(await app.expose('funnel', { reason: 'not_installed' })).toMatchObject({
      link: 'https://tailscale.com/download',
      remedy: expect.stringContaining('https://tailscale.com/download'),
    });
    expect(await app.owner.call('exposure.programs')).toMatchObject([
      { program: { installed: false } },
      { program: { installed: true } },
      { program: { installed: true } },
      { mode: 'own' },
    ]);

    await mkdir(join(env.HOME, '.local/bin'), { recursive: true });
    await programs.install('tailscale', tailscale.behave, join(env.HOME, '.local/bin'));
    await app.reaches({ state: 'online' });
  });
});
