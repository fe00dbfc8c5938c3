import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startService, userService } from '../../../server/cli/service/user-service.ts';
import { findInstance } from '../../../server/platform/instance.ts';
import { findProgram } from '../../../server/tunnel/process/find-program.ts';
import { runCli } from '../../support/cli.ts';
import { scratchFolder } from '../../support/disk.ts';
import { signIn } from '../../support/oauth.ts';
import { standInTunnels, startTunnelApp } from '../../support/tunnels/app.ts';
import { standInServiceManagers } from '../../support/tunnels/service-manager.ts';
import { ENABLE_LINK } from '../../support/tunnels/tailscale.ts';

const exposeIn = (home: string, env) => (words: string, input?: string) =>
  runCli(home, ['mcp', 'expose', ...words.split(' ')], { env, input });

async function running() {
  const app = await startTunnelApp();
  const managers = await standInServiceManagers(app.tunnels);
  return { app, managers, ...app.tunnels, expose: exposeIn(app.home, app.tunnels.env) };
}

async function nothingRunning() {
  const tunnels = await standInTunnels();
  const managers = await standInServiceManagers(tunnels);
  const home = join(scratchFolder(), 'Ann’s "100%" $HOME <&> \\n');
  const installed = async () =>
    (await readdir(tunnels.folder, { recursive: true })).filter((path) => /\.(service|plist)$/.test(path));
  return { ...tunnels, managers, home, installed, expose: exposeIn(home, tunnels.env) };
}

describe('with Brainstem running', () => {
  test('--funnel, --pause, --resume, --status and --off act on it, and install nothing', async () => {
    const { expose, tailscale, managers } = await running();
    const url = `${tailscale.origin}/mcp`;
    expect(await expose('--funnel --json')).toMatchObject({
      code: 0,
      json: { mode: 'funnel', state: 'online', url },
    });
    expect((await expose('--pause --json')).json.paused).toBe(true);
    expect((await expose('--status')).stdout).toContain('every client is refused');
    expect((await expose('--resume --json')).json.paused).toBe(false);
    expect((await expose('--off --json')).json).toMatchObject({ mode: 'off', state: 'off', url });
    expect(managers.commands).toEqual([]);
  });

  test('a blocked tunnel fails with its remedy and does not wait for the owner', async () => {
    const { expose, tailscale } = await running();
    tailscale.notEnabled = 'waits';
    const remedy = expect.stringContaining(ENABLE_LINK);
    expect(await expose('--funnel --json')).toMatchObject({
      code: 1,
      json: { state: 'blocked', error: 'funnel_not_enabled', remedy },
    });
    expect(await expose('--status --json')).toMatchObject({
      code: 0,
      json: { mode: 'funnel', state: 'blocked', url: null, remedy },
    });
    expect((await expose('--status')).stdout).toMatch(/Fix +Enable Funnel at https:/);
  });

  test('a token comes from a file or from the shell, and is never printed', async () => {
    const { app, expose, ngrok, cloudflared, folder, env } = await running();
    await writeFile(join(folder, 'token'), `${cloudflared.token}\n`);
    const named = await expose(`--cloudflare --url ${cloudflared.namedOrigin} --token-file ${folder}/token`);
    expect(named.stdout).toContain('online');
    expect(named.stderr).toContain(`to ${app.server.localUrl}`);
    expect(named.stdout + named.stderr).not.toContain(cloudflared.token);

    const { json } = await exposeIn(app.home, { ...env, NGROK_AUTHTOKEN: ngrok.token })('--ngrok --json');
    expect(json).toMatchObject({ mode: 'ngrok', state: 'online' });
  });

  test('a token file may be UTF-16, and a token may end in =', async () => {
    const { app, expose, cloudflared, folder } = await running();
    cloudflared.token += '==';
    await writeFile(join(folder, 'token'), `\uFEFF--token=${cloudflared.token}\r\n`, 'utf16le');
    const url = `${cloudflared.namedOrigin}/mcp/`;
    expect(await expose(`--cloudflare --url ${url} --token-file ${folder}/token --json`)).toMatchObject({
      json: { state: 'online' },
      stderr: expect.stringContaining(`Forward ${cloudflared.namedOrigin} to ${app.server.localUrl}`),
    });
  });

  test('the same command again gives the verdict of a new probe', async () => {
    const { app, expose, ngrok } = await running();
    await app.expose('ngrok');
    ngrok.edgeFailure = 725;
    expect((await expose('--ngrok --json')).json.reason).toBe('quota_spent');
    ngrok.edgeFailure = null;
    expect(await expose('--ngrok --json')).toMatchObject({ code: 0, json: { state: 'online' } });
  });

  test('a token file that is not there is named', async () => {
    const { expose, folder } = await running();
    expect((await expose(`--ngrok --token-file ${folder}/missing --json`)).json.error).toBe('bad_token_file');
  });

  test('a quick tunnel is started only after the warning is answered', async () => {
    const { expose, programs } = await running();
    expect(await expose('--cloudflare', 'n\n')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('new URL every time'),
    });
    expect(programs.runs).toEqual([]);
    expect((await expose('--cloudflare', 'y\n')).stdout).toContain('trycloudflare.com');
  });

  test('a provider that would break a connected app is started only after a yes', async () => {
    const { app, expose, tailscale } = await running();
    await app.expose('ngrok');
    await signIn(app);
    const warning = expect.stringMatching(/will change from .*ngrok.* to .*ts\.net.*ChatGPT will then stop/s);
    expect(await expose('--funnel', 'n\n')).toMatchObject({ code: 1, stderr: warning });
    expect(tailscale.serving).toBeUndefined();
    expect(await expose('--funnel --json')).toMatchObject({ stderr: warning, json: { mode: 'funnel' } });
  });

  test('a script gets the quick tunnel that it names, with the warning', async () => {
    const { expose } = await running();
    const warning = expect.stringContaining('new URL every time');
    expect(await expose('--cloudflare --json')).toMatchObject({
      code: 0,
      stderr: warning,
      json: { mode: 'cloudflare', state: 'online', warning },
    });
    expect((await expose('--off --json')).json).not.toHaveProperty('warning');
  });
});

test.each([
  '--funnel --off',
  '--funnel --url a.example.com',
  '--quick',
  '--token-file x',
  '--url a.example.com --token-file x',
])('%s is a usage error', async (words) => {
  const { expose } = await nothingRunning();
  expect(await expose(`${words} --json`)).toMatchObject({ code: 2, json: { error: 'usage' } });
});

describe('with nothing running', () => {
  test('--funnel asks, installs and starts a service, and --off removes it', async () => {
    const { expose, tailscale, managers, installed, home } = await nothingRunning();
    expect((await expose('--funnel --json')).json.error).toBe('not_confirmed');
    expect((await expose('--funnel', '\n')).code).toBe(1);
    expect(managers.commands).toEqual([]);

    expect(await expose('--funnel', 'yes\n')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`${tailscale.origin}/mcp`),
    });
    expect(await installed()).toHaveLength(1);
    expect((await (await findInstance(home)).owner.call('app.status')).home).toBe(home);

    expect((await expose('--off --json')).json).toMatchObject({
      mode: 'off',
      url: `${tailscale.origin}/mcp`,
    });
    expect([await installed(), managers.running, tailscale.serving]).toEqual([[], false, undefined]);
  });

  test('a program that is not installed is named before any service is', async ({ skip }) => {
    const { env, home, folder, programs, managers } = await nothingRunning();
    await programs.uninstall('ngrok');
    const bare = { ...env, PATH: join(folder, 'bin') };
    skip((await findProgram('ngrok', bare)) !== null, 'This computer has a real ngrok.');
    expect((await exposeIn(home, bare)('--ngrok --yes --json')).json).toMatchObject({
      error: 'not_installed',
      remedy: expect.stringContaining('https://ngrok.com/download'),
    });
    expect(managers.commands).toEqual([]);
  });

  test('a service manager that refuses is quoted, and nothing is left behind', async () => {
    const { expose, managers, installed } = await nothingRunning();
    managers.complaint = 'Failed to connect to bus: No medium found';
    expect((await expose('--funnel --yes --json')).json).toEqual({
      error: 'service_failed',
      message: expect.stringContaining('No medium found'),
      remedy: expect.stringContaining('brainstem serve --http'),
    });
    expect(await installed()).toEqual([]);
  });

  test('a bad URL starts no service', async () => {
    const { expose, managers } = await nothingRunning();
    expect((await expose('--url ftp://example.com --yes --json')).json.error).toBe('bad_public_url');
    expect(managers.commands).toEqual([]);
  });

  test('a choice that is refused leaves no service', async () => {
    const { expose, managers, installed } = await nothingRunning();
    expect((await expose('--url= --yes --json')).json.error).toBe('url_needed');
    expect([await installed(), managers.running]).toEqual([[], false]);
  });

  test('a choice that is refused leaves a service that was there before', async () => {
    const { expose, env, home, managers, installed } = await nothingRunning();
    managers.complaint = 'It is installed, and has stopped.';
    await expect(userService(home, env).install()).rejects.toMatchObject({ code: 'service_failed' });
    managers.complaint = null;
    expect((await expose('--url= --yes --json')).json.error).toBe('url_needed');
    expect(await installed()).toHaveLength(1);
  });

  test('--status says that a tunnel which is on is not running, and starts nothing', async () => {
    const { app, expose, tailscale } = await running();
    await app.expose('funnel');
    await app.restart(async () => {
      expect((await expose('--status --json')).json).toMatchObject({
        mode: 'funnel',
        state: 'blocked',
        reason: 'not_running',
      });
      expect(tailscale.serving).toBeUndefined();
    });
  });

  test('no token from the shell is written into the service', async () => {
    const { env, home, folder, managers, installed } = await nothingRunning();
    managers.complaint = 'It need not start.';
    const service = userService(home, { ...env, NGROK_AUTHTOKEN: 'hush', TUNNEL_TOKEN: 'hush' });
    await expect(service.install()).rejects.toMatchObject({ code: 'service_failed' });
    const [file] = await installed();
    expect(await readFile(join(folder, file), 'utf8')).not.toContain('hush');
  });

  test.each(['linux', 'darwin'] as const)(
    'on %s the service runs with the data folder exactly as named',
    async (platform) => {
      const { env, home, managers, installed } = await nothingRunning();
      const service = userService(home, env, platform);
      const { owner } = await startService(service, home);
      expect((await owner.call('app.status')).home).toBe(home);
      expect([await service.remove(), await service.remove()]).toEqual([true, false]);
      expect([await installed(), managers.running]).toEqual([[], false]);
    },
  );
});
