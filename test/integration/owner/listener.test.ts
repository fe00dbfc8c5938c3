import { statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { HOUR_MS, MINUTE_MS } from '../../../server/contract/limits.ts';
import { createOwnerClient, redeemLoginCode } from '../../../server/contract/owner-client.ts';
import { findHolder } from '../../../server/platform/instance.ts';
import { startApp, startBrain } from '../../support/brain.ts';
import { postMcp } from '../../support/raw-mcp.ts';

const statusOf = (url: string, headers: Record<string, string>) =>
  new Promise((resolve) => get(url, { headers }, (response) => resolve(response.resume().statusCode)));

const loginCode = async ({ owner }) =>
  new URL((await owner.call('app.loginLink')).url).hash.replace('#login=', '');

test('an admin token is no owner credential, and the owner credential is no MCP token', async () => {
  const { server, client } = await startBrain({}, { grant: { profile: 'operator' } });
  await expect(createOwnerClient(server.origin, client.token).call('app.status')).rejects.toMatchObject({
    code: 'unauthorized',
  });
  expect(await statusOf(`${server.origin}/events`, { authorization: `Bearer ${client.token}` })).toBe(401);
  expect((await postMcp(server, server.credential.reveal(), 'tools/list')).status).toBe(401);
});

test('only loopback names and its own pages get an answer', async () => {
  const { server } = await startApp();
  expect(await statusOf(server.adminUrl, { host: 'localhost:7000', origin: 'http://localhost:7000' })).toBe(
    200,
  );
  for (const headers of [
    { host: 'rebound.example' },
    { host: '127.0.0.1.example' },
    { origin: 'https://example.com' },
    { origin: server.localUrl },
    { origin: 'null' },
  ]) {
    expect(await statusOf(server.adminUrl, headers)).toBe(403);
  }
});

test('a login link works once, and its token lapses', async () => {
  const app = await startApp();
  const code = await loginCode(app);
  await expect(createOwnerClient(app.server.origin, code).call('app.status')).rejects.toMatchObject({
    code: 'unauthorized',
  });
  const browser = createOwnerClient(app.server.origin, await redeemLoginCode(app.server.origin, code));
  expect(await browser.call('app.status')).toMatchObject({ sources: 1 });
  await expect(redeemLoginCode(app.server.origin, code)).rejects.toMatchObject({ code: 'unauthorized' });
  app.clock.advance(12 * HOUR_MS);
  await expect(browser.call('app.status')).rejects.toMatchObject({
    remedy: expect.stringContaining('login-link'),
  });
});

test('a login link lapses in five minutes', async () => {
  const app = await startApp();
  const code = await loginCode(app);
  app.clock.advance(5 * MINUTE_MS);
  await expect(redeemLoginCode(app.server.origin, code)).rejects.toMatchObject({ code: 'unauthorized' });
});

test('the dashboard cannot be framed, runs only its own scripts, and serves only its own files', async () => {
  const { server } = await startApp();
  const { headers } = await fetch(server.adminUrl);
  expect(headers.get('content-security-policy')).toMatch(
    /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  );
  for (const name of ['..%2F..%2Fcli.js', 'a'.repeat(300)])
    expect((await fetch(`${server.adminUrl}/assets/${name}`)).status).toBe(404);
});

test('a call with bad input names the field, and changes nothing', async () => {
  const { owner } = await startApp();
  await expect(owner.call('settings.update', { guide: 'Mine', writeLimitPages: 0 })).rejects.toMatchObject({
    message: expect.stringMatching(/^Write limit pages /),
  });
  await expect(owner.call('toString')).rejects.toMatchObject({ code: 'unknown_call' });
  expect(await owner.call('settings.get')).toMatchObject({ guide: '', writeLimitPages: 50 });
});

test("the data folder and the credential are the owner's alone", async () => {
  const { home } = await startApp();
  expect(['', 'admin-token', 'state.json'].map((name) => statSync(join(home, name)).mode & 0o777)).toEqual([
    0o700, 0o600, 0o600,
  ]);
});

test('a server that is printed or serialised does not show its credential', async () => {
  const { server, home } = await startApp();
  const holders = [server, await findHolder(home)];
  expect(inspect(holders, { depth: null }) + JSON.stringify(holders)).not.toContain(
    server.credential.reveal(),
  );
});

test('the live feed is cut off when its token lapses', async () => {
  const app = await startApp();
  const token = await redeemLoginCode(app.server.origin, await loginCode(app));
  const feed = await fetch(`${app.server.origin}/events`, { headers: { authorization: `Bearer ${token}` } });
  app.clock.advance(12 * HOUR_MS);
  await app.owner.call('settings.update', { guide: 'Mine' });
  await expect(feed.body.getReader().read()).rejects.toThrow('terminated');
});
