import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { DAY_MS } from '../../../server/contract/limits.ts';
import { ngrok as provider } from '../../../server/tunnel/providers/ngrok.ts';
import { startApp } from '../../support/brain.ts';
import { standInTunnels, startTunnelAlone, startTunnelApp } from '../../support/tunnels/app.ts';
import { flagValue } from '../../support/tunnels/programs.ts';

test('ngrok runs with its inspector off and its token only in the environment', async () => {
  const app = await startTunnelApp();
  const { ngrok } = app.tunnels;
  expect((await app.expose('ngrok')).url).toBe(`${ngrok.origin}/mcp`);

  const config = await readFile(flagValue(ngrok.serving, '--config'), 'utf8');
  expect(parse(config).agent).toMatchObject({ web_addr: false, inspect_db_size: -1 });
  expect(ngrok.serving.args).toContain('--inspect=false');
  expect(ngrok.serving.env.NGROK_AUTHTOKEN).toBe(ngrok.token);
  expect(
    [ngrok.serving.args, config, await readFile(join(app.home, 'state.json'), 'utf8')].join(),
  ).not.toContain(ngrok.token);
});

test('the name that ngrok first gave is asked for on every later run', async () => {
  const app = await startTunnelApp();
  await app.expose('ngrok');
  expect(app.tunnels.ngrok.serving.args).not.toContain('--url');
  await app.restart();
  await app.reaches({ state: 'online', urlChange: null });
  expect(flagValue(app.tunnels.ngrok.serving, '--url')).toBe(app.tunnels.ngrok.origin);
});

test.each([
  ' ngrok config add-authtoken $T\r\n',
  'NGROK_AUTHTOKEN=$T',
  'export NGROK_AUTHTOKEN="$T"',
  '$T\n# for work, from https://dashboard.ngrok.com/get-started/your-authtoken\n',
  '# old: a-token-that-is-longer-than-the-one-in-use-and-was-revoked-last-year\n$T',
  '# NGROK_AUTHTOKEN=revoked\nNGROK_AUTHTOKEN=$T # work\nOTHER_KEY=a-secret-that-is-longer-than-the-token-and-belongs-elsewhere',
  'TWILIO_AUTHTOKEN=another\n$env:NGROK_AUTHTOKEN = "$T"',
  '"$T"',
  'ngrok config add-authtoken \\\r\n  $T',
  'version: "2"\nauthtoken: $T\nregion: eu\n',
])('the token is found in %j', async (pasted) => {
  const app = await startTunnelApp();
  await app.owner.call('exposure.start', {
    mode: 'ngrok',
    token: pasted.replace('$T', app.tunnels.ngrok.token),
  });
  expect((await app.reaches({ state: 'online' })).mode).toBe('ngrok');
});

test.each(['version: "3"\nagent:\n  authtoken: TOKEN\n', 'version: "2"\r\nauthtoken: TOKEN\r\n'])(
  'a token that the owner already gave ngrok is used (%j)',
  async (config) => {
    const app = await startTunnelApp();
    const folder = join(
      app.tunnels.env.HOME,
      process.platform === 'darwin' ? 'Library/Application Support' : '.config',
      'ngrok',
    );
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, 'ngrok.yml'), config.replace('TOKEN', app.tunnels.ngrok.token));
    expect(await app.owner.call('exposure.programs')).toContainEqual(
      expect.objectContaining({ mode: 'ngrok', token: expect.objectContaining({ saved: true }) }),
    );
    await app.owner.call('exposure.start', { mode: 'ngrok' });
    await app.reaches({ state: 'online' });
  },
);

test.each([
  [4018, 'token_missing', 'your-authtoken'],
  [105, 'bad_token', 'your-authtoken'],
  [107, 'bad_token', 'your-authtoken'],
  [300, 'bad_token', 'your-authtoken'],
  [108, 'too_many_agents', 'Stop one'],
  [18021, 'too_many_agents', 'Stop one'],
  [334, 'url_in_use', 'Stop the other agent'],
  [313, 'bad_domain', 'dev domain'],
  [314, 'bad_domain', 'dev domain'],
  [319, 'bad_domain', 'dev domain'],
  [320, 'bad_domain', 'dev domain'],
  [15013, 'no_domain', 'Claim'],
  [120, 'program_too_old', 'ngrok update'],
  [121, 'program_too_old', 'ngrok update'],
  [9009, 'proxy_not_allowed', 'http_proxy'],
  [8014, 'provider_refused', 'switch to Tailscale Funnel'],
  [9040, 'provider_refused', 'switch to Tailscale Funnel'],
  [4242, 'ngrok_error', 'https://ngrok.com/docs/errors/err_ngrok_4242'],
])('ERR_NGROK_%i shows its remedy, and never the token', async (code, reason, remedy) => {
  const app = await startTunnelAlone();
  app.tunnels.ngrok.failure = code;
  const blocked = await app.expose('ngrok', { state: 'blocked', reason });
  expect(blocked.remedy).toContain(remedy);
  expect(JSON.stringify(blocked)).not.toContain(app.tunnels.ngrok.token);
});

test.each([
  [725, 'blocked', 'quota_spent', 'upgrade the plan'],
  [727, 'blocked', 'quota_spent', 'upgrade the plan'],
  [3200, 'unreachable', 'endpoint_offline', 'internet connection'],
  [8012, 'unreachable', 'listener_unreached', 'no firewall'],
])('ERR_NGROK_%i from the edge shows its remedy', async (code, state, reason, remedy) => {
  const app = await startTunnelApp();
  app.tunnels.ngrok.edgeFailure = code;
  expect((await app.expose('ngrok', { state, reason })).remedy).toContain(remedy);
});

test('a token echoed in a failure that we do not know is cut out', async () => {
  const app = await startTunnelAlone();
  await app.tunnels.programs.install('ngrok', (run) => {
    run.stderr(`cannot use ${run.env.NGROK_AUTHTOKEN} today\n`);
    run.exit(1);
  });
  expect((await app.expose('ngrok', { reason: 'program_failed' })).message).toContain(
    'cannot use [secret] today',
  );
});

test('a wrong token is mended by entering the right one', async () => {
  const app = await startTunnelApp();
  await app.owner.call('exposure.start', { mode: 'ngrok', token: 'wrong' });
  await app.reaches({ reason: 'bad_token' });
  expect((await app.expose('ngrok')).state).toBe('online');
});

test('a URL that is still online elsewhere is retried, and never pooled', async () => {
  const app = await startTunnelApp();
  app.tunnels.ngrok.failure = 334;
  await app.expose('ngrok', { reason: 'url_in_use' });
  app.tunnels.ngrok.failure = null;
  await app.reaches({ state: 'online' });
  expect(app.tunnels.programs.runs.flatMap(({ args }) => args).join()).not.toContain('pooling');
});

test('a dropped session is shown, and its return is proved, with the same agent', async () => {
  const app = await startTunnelApp();
  await app.expose('ngrok');
  app.tunnels.ngrok.drop();
  expect((await app.reaches({ state: 'reconnecting' })).remedy).toContain('internet connection');
  app.tunnels.ngrok.reconnect();
  await app.reaches({ state: 'online' });
  expect(app.tunnels.programs.runs).toHaveLength(1);
  expect(app.tunnels.internet.requests).toHaveLength(2);
});

test('however often it is woken, a day’s probes stay far inside the free quota', async () => {
  const app = await startTunnelApp();
  app.clock.advance(DAY_MS - (app.clock.now() % DAY_MS));
  await app.expose('ngrok');
  for (let wakes = 0; wakes < provider.probes.perDay + 5; wakes++) await app.owner.call('exposure.start', {});

  expect((await app.reaches({ state: 'unverified', reason: 'probes_spent' })).remedy).toContain(
    'connection check',
  );
  expect(app.tunnels.internet.requests.length * 31).toBeLessThanOrEqual(20_000 / 8);
  app.clock.advance(DAY_MS);
  await app.owner.call('app.woke');
  await app.reaches({ state: 'online' });
});

test('a token with characters that no token has is refused, and nothing is started', async () => {
  const app = await startTunnelApp();
  await expect(app.owner.call('exposure.start', { mode: 'ngrok', token: '2abc…' })).rejects.toMatchObject({
    code: 'bad_token',
  });
  expect((await app.owner.call('exposure.status')).mode).toBe('off');
});

test('the cause that ngrok named still stands while it retries', async () => {
  const app = await startTunnelAlone();
  await app.tunnels.programs.install('ngrok', (run) => {
    run.stdout('{"msg":"failed to reconnect session","err":"ERR_NGROK_108"}\n');
    run.stdout('{"msg":"session closed, starting reconnect loop"}\n');
  });
  expect((await app.expose('ngrok', { reason: expect.any(String) })).reason).toBe('too_many_agents');
});

test('an emptied domain is forgotten, and the one that ngrok assigns is kept', async () => {
  const app = await startTunnelApp();
  const { url } = await app.expose('ngrok');
  await app.owner.call('exposure.start', { mode: 'ngrok', url: 'wrong.example.com', acceptUrlChange: true });
  await app.reaches({ reason: 'bad_domain' });
  await app.owner.call('exposure.start', { mode: 'ngrok', url: '', acceptUrlChange: true });
  await app.reaches({ state: 'online', url });
  const providers = await app.owner.call('exposure.programs');
  expect(providers.find(({ mode }) => mode === 'ngrok').url.saved).toBe(new URL(url).host);
});

test('the snap, which may read only its own folder, gets its configuration and its token there', async () => {
  const tunnels = await standInTunnels();
  const { env, programs, ngrok } = tunnels;
  const [bin, own] = [join(env.HOME, 'root/snap/bin'), join(env.HOME, 'snap/ngrok')];
  await mkdir(bin, { recursive: true });
  await mkdir(join(own, 'current/.config/ngrok'), { recursive: true });
  await writeFile(join(own, 'current/.config/ngrok/ngrok.yml'), `agent:\n  authtoken: ${ngrok.token}\n`);
  const confined = (run) => (flagValue(run, '--config').startsWith(own) ? ngrok.behave(run) : run.exit(1));
  await programs.install('ngrok', confined, bin);

  const { owner } = await startApp({}, { env: { ...env, PATH: bin + delimiter + env.PATH } });
  await tunnels.pointProbe(owner);
  await owner.call('exposure.start', { mode: 'ngrok' });
  await expect.poll(() => owner.call('exposure.status')).toMatchObject({ state: 'online' });
  expect(await readFile(flagValue(ngrok.serving, '--config'), 'utf8')).toContain('web_addr: false');
});

test.each([
  'OTHER_KEY=secret',
  'MY_NGROK_AUTHTOKEN=secret',
  'NGROK_AUTHTOKEN=',
  'one two',
  'authtoken: one\nauthtoken: two',
  'authtoken:\nkey: secret',
  '# none',
])('no word of %j is sent as the token', async (token) => {
  const app = await startTunnelApp();
  await expect(app.owner.call('exposure.start', { mode: 'ngrok', token })).rejects.toMatchObject({
    code: 'bad_token',
    remedy: expect.stringContaining('NGROK_AUTHTOKEN='),
  });
  expect(app.tunnels.programs.runs).toEqual([]);
});
