import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findInstance } from '../../../server/platform/instance.ts';
import { startServer } from '../../../server/start.ts';
import { recordChild } from '../../../server/tunnel/process/orphan.ts';
import { serveCli } from '../../support/cli.ts';
import { scratchFolder } from '../../support/disk.ts';
import { noticesOf } from '../../support/oauth.ts';
import { standInTunnels, startTunnelAlone, startTunnelApp } from '../../support/tunnels/app.ts';

test(
  'killing the child 50 times recovers each time, with the client’s token still good',
  { timeout: 240_000 },
  async () => {
    const app = await startTunnelApp();
    const { tailscale, fetch } = app.tunnels;
    const { url } = await app.expose('funnel');
    const { token } = await app.connect();

    for (let kills = 0; kills < 50; kills++) {
      const { pid, ended } = tailscale.serving;
      process.kill(pid, 'SIGKILL');
      await ended;
      await expect.poll(() => tailscale.serving, { interval: 10 }).toBeDefined();
      await app.reaches({ state: 'online', url });
      const response = await fetch(url, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${token}`,
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'whoami' } }),
      });
      expect(await response.text()).toContain('Test client');
    }
    const alive = app.tunnels.programs.runs.filter((run) => run.alive);
    expect(alive.map(({ args }) => args[0]).sort()).toEqual(['debug', 'funnel']);
  },
);

test('a program that says nothing for 30 seconds is shown as not connected, and left running', async () => {
  const { tunnels, tunnel, choices } = await startTunnelAlone();
  let started;
  const running = new Promise((resolve) => (started = resolve));
  await tunnels.programs.install('ngrok', started);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await tunnel.start(choices.ngrok);
  await running;

  vi.advanceTimersByTime(29_999);
  expect(tunnel.status().state).toBe('starting');
  vi.advanceTimersByTime(1);
  expect(tunnel.status()).toMatchObject({ state: 'reconnecting', message: 'ngrok has not connected yet.' });
  expect(tunnels.programs.runs).toMatchObject([{ alive: true }]);
});

test('quitting ends the tunnel, and the next launch brings it back', async () => {
  const app = await startTunnelApp();
  const { url } = await app.expose('funnel');
  const { pid } = app.tunnels.tailscale.serving;
  await app.restart(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'));
  await app.reaches({ state: 'online', url });
});

test('a child that ignores SIGTERM is still ended by turning exposure off', async () => {
  const app = await startTunnelApp();
  await app.tunnels.programs.install('ngrok', (run) => {
    run.ignore('SIGTERM');
    app.tunnels.ngrok.behave(run);
  });
  await app.expose('ngrok');
  const { pid } = app.tunnels.ngrok.serving;
  await app.owner.call('exposure.stop');
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

test('starts and stops sent at once leave exactly what was asked for last', async () => {
  const app = await startTunnelApp();
  await Promise.all([
    ...Object.values(app.choices).map((choice) =>
      app.owner.call('exposure.start', { ...choice, acceptUrlChange: true }),
    ),
    app.owner.call('exposure.stop'),
  ]);
  await app.expose('ngrok', { mode: 'ngrok', state: 'online' });
  await expect
    .poll(() => app.tunnels.programs.runs.filter(({ alive }) => alive).map(({ program }) => program))
    .toEqual(['ngrok']);
});

test.each(['heeds', 'ignores'])('SIGKILL of the app ends a child that %s SIGTERM', async (manner) => {
  const tunnels = await standInTunnels();
  await tunnels.programs.install('tailscale', (run) => {
    if (manner === 'ignores') run.ignore('SIGTERM');
    tunnels.tailscale.behave(run);
  });
  const home = join(scratchFolder(), 'home');
  const { child } = await serveCli(home, [], { env: tunnels.env });
  const { owner } = await findInstance(home);
  await owner.call('exposure.start', {});
  await expect.poll(() => owner.call('exposure.status')).toMatchObject({ state: 'unverified' });

  child.kill('SIGKILL');
  await expect.poll(() => tunnels.tailscale.serving).toBeUndefined();
});

/** An ngrok that an earlier run left behind, with no guard. */
async function leaveOrphan(app) {
  const path = join(app.tunnels.folder, 'bin/ngrok');
  const env = { ...app.tunnels.env, NGROK_AUTHTOKEN: app.tunnels.ngrok.token };
  const orphan = spawn(path, ['http', '127.0.0.1:0'], { env, detached: true, stdio: 'ignore' });
  onTestFinished(() => void orphan.kill());
  await expect.poll(() => app.tunnels.ngrok.serving?.pid).toBe(orphan.pid);
  return { path, pid: orphan.pid, exited: once(orphan, 'exit') };
}

test('our own orphan, which would cause ERR_NGROK_334, is reaped at the next launch', async () => {
  const app = await startTunnelApp();
  await app.expose('ngrok');
  let orphan;
  await app.restart(async () => {
    orphan = await leaveOrphan(app);
    await recordChild(app.home, orphan.pid, orphan.path);
  });
  expect(await orphan.exited).toEqual([null, 'SIGKILL']);
  await app.reaches({ state: 'online' });
});

test.each([
  ['another program', (record) => ({ ...record, path: '/opt/other/ngrok' })],
  ['another start time', (record) => ({ ...record, startedAt: 'Mon Jan  1 00:00:00 2001' })],
])('a process with the recorded id and %s is left alone, and explained', async (_, alter) => {
  const app = await startTunnelApp();
  await app.expose('ngrok');
  let other;
  await app.restart(async () => {
    other = await leaveOrphan(app);
    await recordChild(app.home, other.pid, other.path);
    const file = join(app.home, 'tunnel-child.json');
    await writeFile(file, JSON.stringify(alter(JSON.parse(await readFile(file, 'utf8')))));
  });
  expect((await app.reaches({ reason: 'url_in_use' })).remedy).toContain('Stop the other agent');
  expect(app.tunnels.ngrok.serving.pid).toBe(other.pid);
});

test('a server with no public listener starts no tunnel', async () => {
  const tunnels = await standInTunnels();
  const server = await startServer({
    home: join(scratchFolder(), 'home'),
    borrowedBy: 'agent',
    env: tunnels.env,
  });
  onTestFinished(server.close);
  await expect(server.owner.call('exposure.start', {})).rejects.toMatchObject({ code: 'not_running' });
  expect(tunnels.programs.runs).toEqual([]);
});

test('a program that prints its URL and panics every time is diagnosed until it stays up', async () => {
  const app = await startTunnelApp();
  const { programs, ngrok } = app.tunnels;
  await app.expose('ngrok');
  await programs.install('ngrok', (run) => {
    ngrok.behave(run);
    run.stderr(
      `panic: cannot use ${ngrok.token}\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:12 +0x1d\n`,
    );
    run.exit(2);
  });
  ngrok.serving.exit(2);

  const diagnosis = await app.reaches({ state: 'blocked', reason: 'keeps_stopping' });
  expect(diagnosis).toMatchObject({
    message: 'ngrok keeps stopping (exit code 2). It said: “panic: cannot use [secret]”',
    remedy: expect.stringContaining('Update ngrok'),
  });
  expect(noticesOf(app, 'exposure').at(-1).body).toContain('keeps stopping');

  const changes = () => app.events.filter(({ topic }) => topic === 'exposure').length;
  const [changesBefore, runsBefore] = [changes(), programs.runs.length];
  await expect.poll(() => programs.runs.length).toBeGreaterThan(runsBefore + 1);
  expect(changes()).toBe(changesBefore);
  const { ok, checks } = await app.owner.call('doctor.run');
  expect([ok, checks.find(({ id }) => id === 'tunnel').detail]).toEqual([false, diagnosis.message]);

  await programs.install('ngrok', (run) => ngrok.behave(run));
  await app.reaches({ state: 'online' });
});
