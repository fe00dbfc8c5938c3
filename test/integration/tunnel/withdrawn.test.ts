import { expect, test } from 'vitest';
import { send } from '../../support/oauth.ts';
import { startTunnelApp } from '../../support/tunnels/app.ts';

const forwarded = async (app, origin: string) =>
  (await send(app, '/health', { headers: { host: new URL(origin).host } })).status;

test('the owner’s proxy is turned away while another tunnel fails to start, and after it is stopped', async () => {
  const app = await startTunnelApp();
  const url = app.tunnels.cloudflared.namedOrigin;
  await app.owner.call('exposure.start', { mode: 'own', url });
  expect(await forwarded(app, url)).toBe(200);

  app.tunnels.ngrok.failure = 105;
  await app.expose('ngrok', { state: 'blocked' });
  expect(await forwarded(app, url)).toBe(503);
  await app.owner.call('exposure.stop');
  await app.restart();
  expect(await forwarded(app, url)).toBe(503);
});

test('another connector of a named tunnel is turned away once the owner stops exposing', async () => {
  const app = await startTunnelApp();
  const { url } = await app.expose('named');
  expect(await forwarded(app, url)).toBe(200);
  await app.owner.call('exposure.stop');
  expect(await forwarded(app, url)).toBe(503);
});

test('doctor forgets that a client was turned away once the brain is exposed again', async () => {
  const app = await startTunnelApp();
  const { url } = await app.expose('named');
  await app.owner.call('exposure.stop');
  await send(app, '/.well-known/oauth-authorization-server', { headers: { host: new URL(url).host } });
  expect(JSON.stringify(await app.owner.call('doctor.attempts'))).toContain('not exposed');
  await app.expose('named');
  expect(await app.owner.call('doctor.attempts')).toEqual([]);
});
