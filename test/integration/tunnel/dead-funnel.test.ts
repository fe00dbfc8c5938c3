import { expect, test } from 'vitest';
import { noticesOf, signIn } from '../../support/oauth.ts';
import { startTunnelApp } from '../../support/tunnels/app.ts';

const funnelsAlive = ({ tunnels }) =>
  tunnels.programs.runs.filter(({ alive, args }) => alive && args[0] === 'funnel');

test('a sign-out is noticed and told with no probe, and a sign-in brings Funnel back', async () => {
  const app = await startTunnelApp();
  const { tailscale, internet } = app.tunnels;
  const { url } = await app.expose('funnel');
  tailscale.logout();
  expect(funnelsAlive(app)).toHaveLength(1);

  await app.reaches({ state: 'blocked', reason: 'signed_out' });
  expect(internet.requests).toHaveLength(1);
  expect(noticesOf(app, 'exposure')).toMatchObject([{ body: expect.stringContaining('signed out') }]);
  tailscale.up();
  await app.reaches({ state: 'online', url, urlChange: null });
  expect(funnelsAlive(app)).toHaveLength(1);
});

test.each([
  ['`tailscale down`', (tailscale) => tailscale.down(), 'Tailscale is switched off.'],
  ['`tailscale logout`', (tailscale) => tailscale.logout(), 'Tailscale is signed out.'],
  ['an expired key', (tailscale) => tailscale.expireKey(), 'Tailscale is signed out.'],
  [
    'an admin taking Funnel away',
    (tailscale) => (tailscale.notEnabled = 'waits'),
    'Funnel is not enabled for this computer.',
  ],
])('after %s the check names the true cause', async (_, happen, detail) => {
  const app = await startTunnelApp();
  const { tailscale } = app.tunnels;
  await app.expose('funnel');
  happen(tailscale);

  const { checks } = await app.owner.call('doctor.run');
  expect(checks.filter(({ status }) => status === 'failed')).toMatchObject([{ id: 'tunnel', detail }]);
  expect(noticesOf(app, 'exposure')).toMatchObject([{ body: expect.stringContaining(detail) }]);
  tailscale.up();
  tailscale.enable();
  await app.reaches({ state: 'online' });
});

test('a sign-out and sign-in before any probe has passed starts Funnel afresh', async () => {
  const app = await startTunnelApp();
  const { tailscale } = app.tunnels;
  tailscale.relayDead = true;
  await app.expose('funnel', { state: 'unreachable' });
  tailscale.logout();
  tailscale.up();
  tailscale.relayDead = false;
  await app.reaches({ state: 'online' });
  expect(funnelsAlive(app)).toHaveLength(1);
});

test('after a rename, Funnel moves to the new name, and the owner is told what that broke', async () => {
  const app = await startTunnelApp();
  const { tailscale } = app.tunnels;
  const { url: from } = await app.expose('funnel');
  await signIn(app);
  tailscale.rename('attic');
  await app.owner.call('app.woke');
  const to = `${tailscale.origin}/mcp`;
  expect((await app.reaches({ state: 'online', url: to })).urlChange).toEqual({
    from,
    to,
    brokenClients: ['ChatGPT'],
  });
});

test('a lost network is named, and the same Funnel is proved again when it is back', async () => {
  const app = await startTunnelApp();
  const { tailscale } = app.tunnels;
  await app.expose('funnel');
  const { pid } = tailscale.serving;
  tailscale.online = false;
  await app.owner.call('app.woke');
  await app.reaches({ state: 'reconnecting', message: 'Tailscale has no connection to its service.' });
  tailscale.online = true;
  await app.reaches({ state: 'online' });
  expect(tailscale.serving.pid).toBe(pid);
});

test('a status that cannot be read does not end the Funnel', async () => {
  const app = await startTunnelApp();
  const { tailscale } = app.tunnels;
  await app.expose('funnel');
  const { pid } = tailscale.serving;
  Object.assign(tailscale, { opensGui: 'always', relayDead: true });
  await app.owner.call('doctor.run');
  expect(await app.owner.call('exposure.status')).toMatchObject({ reason: 'path_dead' });
  expect(tailscale.serving.pid).toBe(pid);
});

test('`tailscale funnel reset` ends exposure, also past a restart, and the owner is told', async () => {
  const app = await startTunnelApp();
  await app.expose('funnel');
  app.tunnels.tailscale.reset();
  await app.reaches({ mode: 'off', state: 'off' });
  expect(noticesOf(app, 'exposure')).toMatchObject([{ title: 'Your brain is no longer exposed' }]);
  await expect.poll(() => app.tunnels.programs.runs.filter(({ alive }) => alive)).toEqual([]);
  await app.restart();
  expect(await app.owner.call('exposure.status')).toMatchObject({ state: 'off' });
});

test('a restart of the daemon brings Funnel back, with no notice', async () => {
  const app = await startTunnelApp();
  const { tailscale } = app.tunnels;
  await app.expose('funnel');
  const { pid } = tailscale.serving;
  tailscale.restartDaemon();
  await expect.poll(() => tailscale.serving?.pid ?? pid).not.toBe(pid);
  await app.reaches({ state: 'online' });
  expect(noticesOf(app, 'exposure')).toEqual([]);
});

test('where a reset cannot be told from a restart, the owner hears that the brain is still exposed', async () => {
  const app = await startTunnelApp();
  app.tunnels.tailscale.canWatch = false;
  await app.expose('funnel');
  app.tunnels.tailscale.reset();
  await expect
    .poll(() => noticesOf(app, 'exposure'))
    .toMatchObject([
      { title: 'Your brain is still exposed', body: expect.stringContaining('Stop exposing') },
    ]);
  await app.reaches({ state: 'online' });
});
