import { statSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../server/contract/limits.ts';
import { startApp } from '../../support/brain.ts';
import {
  beginAuthorization,
  callTool,
  expectRefusal,
  lastRefusal,
  noticesOf,
  refreshWith,
  registerClient,
  registerMachine,
  send,
  signIn,
} from '../../support/oauth.ts';

const expectDead = async (app, token, reason) =>
  expectRefusal(app, await callTool(app, token), 401, 'invalid_token', reason);

test('an access token lasts an hour, and a session survives a restart', async () => {
  const app = await startApp();
  const { client, tokens } = await signIn(app);
  expect(tokens).toMatchObject({ token_type: 'Bearer', expires_in: 3600 });
  await app.restart();
  app.clock.advance(58 * MINUTE_MS);
  expect((await callTool(app, tokens.access_token)).status).toBe(200);
  app.clock.advance(2 * MINUTE_MS);
  const expired = await callTool(app, tokens.access_token);
  await expectRefusal(app, expired, 401, 'invalid_token', 'token_expired');
  expect(expired.headers['www-authenticate']).toMatch(/^Bearer error="invalid_token", .*resource_metadata=/);
  expect(
    (await callTool(app, (await refreshWith(app, client, tokens.refresh_token)).json.access_token)).status,
  ).toBe(200);
});

test('only our signature counts, and each token only for its own use and client', async () => {
  const app = await startApp();
  const { client, tokens } = await signIn(app);
  const [header, claims, signature] = tokens.access_token.split('.');
  const encoded = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');
  const longer = encoded({ ...JSON.parse(Buffer.from(claims, 'base64url')), exp: 9e9 });
  for (const token of [
    `${header}.${longer}.${signature}`,
    `${encoded({ alg: 'none', typ: 'at+jwt' })}.${claims}.`,
    tokens.refresh_token,
    'é',
    app.server.credential.reveal(),
  ])
    await expectDead(app, token, 'token_invalid');
  const statusWith = async (authorization) =>
    (await callTool(app, '', 'whoami', {}, { authorization })).status;
  const token = tokens.access_token;
  expect([
    await statusWith(`bearer  ${token}`),
    await statusWith(`Not Bearer ${token}`),
    await statusWith(`Bearer ${token} more`),
  ]).toEqual([200, 401, 401]);
  expect((await send(app, `/mcp?access_token=${tokens.access_token}`, { json: {} })).status).toBe(401);

  for (const wrong of [tokens.access_token, 'guess'])
    await expectRefusal(app, await refreshWith(app, client, wrong), 400, 'invalid_grant', 'token_invalid');
  await expectRefusal(
    app,
    await refreshWith(app, await registerClient(app), tokens.refresh_token),
    400,
    'invalid_grant',
    'token_invalid',
  );
});

test('the signing key is generated and private, and one that was typed in is replaced', async () => {
  const app = await startApp();
  const { client, token } = await signIn(app);
  const path = join(app.home, 'signing-key');
  await app.restart(() => writeFile(path, 'correct horse battery staple'));
  expect(await readFile(path, 'utf8')).toMatch(/^[\w-]{43}\n$/);
  expect(process.platform === 'win32' || (statSync(path).mode & 0o777) === 0o600).toBe(true);
  await expectDead(app, token, 'token_invalid');
  expect(await app.owner.call('connections.list')).toEqual([]);
  expect((await signIn(app, { client })).token).toBeTruthy();
});

test('a token that is newer than a restored backup ends its connection, and the notice names the backup', async () => {
  const app = await startApp();
  const { client, tokens } = await signIn(app);
  const path = join(app.home, 'state.json');
  const backup = await readFile(path);
  const { json } = await refreshWith(app, client, tokens.refresh_token);
  await app.restart(() => writeFile(path, backup));
  expect((await refreshWith(app, client, json.refresh_token)).status).toBe(400);
  expect(noticesOf(app, 'token_reused')).toMatchObject([{ body: expect.stringContaining('backup') }]);
});

test('a connection whose token was never collected cannot be extended', async () => {
  const app = await startApp();
  const { code } = await beginAuthorization(app, await registerClient(app));
  const { connectionId: id } = await app.owner.call('consent.approve', { code, confirmed: true });
  app.clock.advance(HOUR_MS);
  await expect(app.owner.call('connections.extend', { id, days: 5 })).rejects.toMatchObject({
    code: 'no_end_date',
  });
});

test('a retry of the latest refresh gets the same answer, at once or after a restart', async () => {
  const app = await startApp();
  const { client, tokens } = await signIn(app);
  const refresh = async () => (await refreshWith(app, client, tokens.refresh_token)).json;
  const [first, ...concurrent] = await Promise.all(Array.from({ length: 5 }, refresh));
  await app.restart();
  app.clock.advance(30_000);

  expect(first.refresh_token).not.toBe(tokens.refresh_token);
  expect([...concurrent, await refresh()]).toEqual(Array(5).fill(first));
  const refreshes = (await app.owner.call('activity.list', {})).filter(({ event }) => event === 'refresh');
  expect(refreshes.filter(({ facts }) => facts.retry)).toHaveLength(refreshes.length - 1);
});

test.each([
  [
    'a minute after its successor was used, and after a restart',
    async (app, _client, next) => {
      await callTool(app, next.access_token);
      await app.restart();
      app.clock.advance(MINUTE_MS);
    },
  ],
  [
    'at all, when retries are set to none',
    (app) => app.owner.call('settings.update', { refreshRetrySeconds: 0 }),
  ],
  ['after the next refresh', (app, client, next) => refreshWith(app, client, next.refresh_token)],
])('using a refresh token again %s ends the session and tells the owner', async (_when, meanwhile) => {
  const app = await startApp();
  const { client, tokens } = await signIn(app);
  const sibling = await signIn(app, { client });
  const next = (await refreshWith(app, client, tokens.refresh_token)).json;
  await meanwhile(app, client, next);

  await expectRefusal(
    app,
    await refreshWith(app, client, tokens.refresh_token),
    400,
    'invalid_grant',
    'refresh_reused',
  );
  expect(noticesOf(app, 'token_reused')).toHaveLength(1);
  await app.restart();
  await expectDead(app, next.access_token, 'connection_revoked');
  expect((await refreshWith(app, client, next.refresh_token)).json.error).toBe('invalid_grant');
  expect((await callTool(app, sibling.token)).status).toBe(200);
});

test.for([76_000, 9 * HOUR_MS])(
  'a refresh whose reply was lost can be retried %i ms later',
  async (sleptMs) => {
    const app = await startApp();
    const { client, tokens } = await signIn(app);
    await refreshWith(app, client, tokens.refresh_token);
    // The token from before the refresh says nothing of whether its reply arrived.
    await callTool(app, tokens.access_token);
    await app.restart();
    app.clock.advance(sleptMs);

    const retried = (await refreshWith(app, client, tokens.refresh_token)).json;
    expect((await refreshWith(app, client, tokens.refresh_token)).json).toEqual(retried);
    app.clock.advance(59 * MINUTE_MS);
    expect((await callTool(app, retried.access_token)).status).toBe(200);
    expect((await refreshWith(app, client, retried.refresh_token)).status).toBe(200);
    expect(noticesOf(app, 'token_reused')).toEqual([]);
  },
);

test('the retry window is a setting', async () => {
  const app = await startApp();
  await app.owner.call('settings.update', { refreshRetrySeconds: 300 });
  const { client, tokens } = await signIn(app);
  const { json } = await refreshWith(app, client, tokens.refresh_token);
  app.clock.advance(4 * MINUTE_MS);
  expect((await refreshWith(app, client, tokens.refresh_token)).json).toEqual(json);
});

test('a session ends after 90 days, with one warning before, and the owner can extend it', async () => {
  const app = await startApp();
  const { client, tokens, connectionId } = await signIn(app);
  app.clock.advance(90 * DAY_MS - 20 * MINUTE_MS);
  const last = (await refreshWith(app, client, tokens.refresh_token)).json;
  expect(last.expires_in).toBeLessThanOrEqual(20 * 60);
  await expect
    .poll(() => noticesOf(app, 'ending_soon'))
    .toMatchObject([{ connectionId, title: 'ChatGPT disconnects within a day' }]);

  app.clock.advance(20 * MINUTE_MS);
  await expectDead(app, last.access_token, 'connection_ended');
  await expectRefusal(
    app,
    await refreshWith(app, client, last.refresh_token),
    400,
    'invalid_grant',
    'connection_ended',
  );
  expect(await app.owner.call('connections.extend', { id: connectionId, days: 30 })).toMatchObject([
    { status: 'active' },
  ]);
  expect(await app.owner.call('activity.list', { limit: 1 })).toMatchObject([
    { event: 'extend', connectionId },
  ]);
  expect((await refreshWith(app, client, last.refresh_token)).json.expires_in).toBe(3600);
  expect(noticesOf(app, 'ending_soon')).toHaveLength(1);
});

test('a server that only a command or an agent borrowed does not spend the warning', async () => {
  const app = await startApp();
  const { client, tokens, connectionId: id } = await signIn(app);
  app.clock.advance(85 * DAY_MS);
  await app.restart(undefined, { borrowedBy: 'agent' });
  await app.owner.call('connections.rescope', { id, grant: { profile: 'memory-reader' } });
  await app.restart();
  expect(noticesOf(app, 'ending_soon')).toEqual([]);
  await refreshWith(app, client, tokens.refresh_token);
  await expect
    .poll(() => noticesOf(app, 'ending_soon'))
    .toMatchObject([{ title: 'ChatGPT disconnects in 5 days' }]);
});

test('the end can be chosen at consent', async () => {
  const app = await startApp();
  const { client, tokens } = await signIn(app, { days: 1 });
  app.clock.advance(DAY_MS);
  await expectRefusal(
    app,
    await refreshWith(app, client, tokens.refresh_token),
    400,
    'invalid_grant',
    'connection_ended',
  );
});

test.each(['access_token', 'refresh_token'])(
  'a public client revokes its lapsed session for good by its %s',
  async (which) => {
    const app = await startApp();
    const { client, tokens } = await signIn(app);
    app.clock.advance(2 * HOUR_MS);
    const latest = (await refreshWith(app, client, tokens.refresh_token)).json;
    const revoke = () =>
      send(app, '/revoke', { form: { client_id: client.client_id, token: tokens[which] } });
    expect([(await revoke()).status, (await revoke()).status]).toEqual([200, 200]);
    expect(JSON.parse(await readFile(join(app.home, 'state.json'), 'utf8')).connections).toEqual([]);
    await expectDead(app, latest.access_token, 'connection_revoked');
    await expectRefusal(
      app,
      await refreshWith(app, client, latest.refresh_token),
      400,
      'invalid_grant',
      'connection_revoked',
    );
  },
);

test('a token is revoked only by its own client, and an unknown one is no error', async () => {
  const app = await startApp();
  const client = await registerClient(app, { authMethod: 'client_secret_post' });
  const { token } = await signIn(app, { client });
  const { client_id } = await registerClient(app);
  await expectRefusal(
    app,
    await send(app, '/revoke', { form: { client_id, token } }),
    400,
    'invalid_grant',
    'token_invalid',
  );
  await expectRefusal(
    app,
    await send(app, '/revoke', { form: { token } }),
    401,
    'invalid_client',
    'auth_method_wrong',
  );
  expect((await send(app, '/revoke', { form: { client_id, token: 'unknown' } })).status).toBe(200);
  expect((await callTool(app, token)).status).toBe(200);
});

test('restoring the last good state ends every session and keeps the clients', async () => {
  const app = await startApp();
  const { client, token } = await signIn(app);
  const [machine, revoked] = [await registerMachine(app), await registerMachine(app)];
  const machineToken = (await machine.token()).json.access_token;
  await app.owner.call('connections.revoke', { id: revoked.client_id });
  const asAgent = () => app.owner.call('local.call', { agent: 'Codex', name: 'whoami', arguments: {} });
  const agent = (await asAgent()).structuredContent;

  await app.restart(() => writeFile(join(app.home, 'state.json'), '{'), { restoreState: true });
  await expectDead(app, token, 'connection_revoked');
  expect((await signIn(app, { client })).token).toBeTruthy();
  expect([(await machine.token()).status, (await revoked.token()).status]).toEqual([200, 401]);
  await expectDead(app, machineToken, 'connection_revoked');
  expect((await asAgent()).structuredContent).toEqual(agent);
});

test.each([
  ['the server', 'server_paused', (app, _id, paused) => app.owner.call('exposure.pause', { paused })],
  [
    'one connection',
    'connection_paused',
    (app, id, paused) => app.owner.call('connections.pause', { id, paused }),
  ],
])(
  'while %s is paused, calls and refreshes are put off and nothing is spent',
  async (_what, reason, pause) => {
    const app = await startApp();
    const { client, tokens, connectionId } = await signIn(app);
    await pause(app, connectionId, true);
    for (const answer of [
      await callTool(app, tokens.access_token),
      await refreshWith(app, client, tokens.refresh_token),
    ]) {
      await expectRefusal(app, answer, 503, 'temporarily_unavailable', reason);
      expect(answer.headers['retry-after']).toBe('60');
    }
    await callTool(app, tokens.access_token);
    expect(await lastRefusal(app)).toMatchObject({ connectionId, clientName: 'ChatGPT' });
    app.clock.advance(5 * MINUTE_MS);
    await pause(app, connectionId, false);
    expect((await refreshWith(app, client, tokens.refresh_token)).status).toBe(200);
  },
);

test('only a connection that is in use and near its own end is warned of', async () => {
  const app = await startApp();
  const [near, paused] = [await signIn(app, { days: 4 }), await signIn(app, { days: 4 })];
  await Promise.all([signIn(app, { days: 8 }), signIn(app), registerMachine(app)]);
  app.clock.advance(3 * DAY_MS);
  await app.owner.call('connections.pause', { id: paused.connectionId, paused: true });
  await expect.poll(() => noticesOf(app, 'ending_soon')).toMatchObject([{ connectionId: near.connectionId }]);
});

test('an ended connection is listed for thirty days', async () => {
  const app = await startApp();
  const { connectionId } = await signIn(app, { days: 1 });
  const client = await registerClient(app, { name: 'Other', redirectUris: ['https://example.com/back'] });
  const listedAfter = async (days) => {
    app.clock.advance(days * DAY_MS);
    await signIn(app, { client });
    return (await app.owner.call('connections.list')).some(({ id }) => id === connectionId);
  };
  expect([await listedAfter(30), await listedAfter(1)]).toEqual([true, false]);
  expect(await app.owner.call('clients.list')).toHaveLength(2);
  await app.owner.call('connections.revoke', { id: client.client_id });
  expect(await app.owner.call('connections.list')).toEqual([]);
});
