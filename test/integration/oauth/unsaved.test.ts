import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../server/contract/limits.ts';
import { openStore } from '../../../server/state/store.ts';
import { startApp } from '../../support/brain.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { breakDisk } from '../../support/broken-disk.ts';
import { startIdentityProvider } from '../../support/identity-provider.ts';
import {
  beginAuthorization,
  callTool,
  noticesOf,
  refreshWith,
  registerClient,
  registerMachine,
  signIn,
} from '../../support/oauth.ts';

const NOT_SAVED = { code: 'state_not_saved' };

/** Makes owner calls that each fail to be saved. The disk then works again. */
async function unsaved(app, ...calls: [name: string, input?: unknown][]) {
  const mend = breakDisk(app.home);
  try {
    for (const [name, input] of calls)
      await expect(app.owner.call(name, input)).rejects.toMatchObject(NOT_SAVED);
  } finally {
    mend();
  }
}

/** What holds in memory must also be what a restart finds. */
async function nowAndAfterRestart(app, check: () => Promise<void>) {
  await check();
  await app.restart();
  await check();
}

test('nothing that the owner was told had failed is added or widened', async () => {
  const app = await startApp();
  const idp = await startIdentityProvider((await app.owner.call('signIn.get')).redirectUri);
  await app.owner.call('signIn.configure', idp.settings);
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'] });
  await app.owner.call('people.put', { email: 'ann@example.com', profile: null, isOwner: false });
  const { connectionId: id, client } = await signIn(app, { grant: { profile: 'memory-reader' } });
  await unsaved(app, ['local.list', { agent: 'Codex' }]);
  expect(await app.owner.call('clients.list')).toHaveLength(1);
  await app.owner.call('connections.pause', { id, paused: true });
  await app.owner.call('exposure.pause', { paused: true });
  const saved = () => JSON.parse(readFileSync(join(app.home, 'state.json'), 'utf8'));
  const before = saved();

  await unsaved(
    app,
    ['connections.rescope', { id: client.client_id, grant: { profile: 'operator' } }],
    ['connections.extend', { id, days: 30 }],
    ['connections.pause', { id, paused: false }],
    ['exposure.pause', { paused: false }],
    ['exposure.start', { mode: 'own', url: 'https://brain.example.com', acceptUrlChange: true }],
    ['clients.register', { name: 'Other', redirectUris: client.redirect_uris }],
    ['clients.acceptRedirect', { id, uri: 'https://chatgpt.com/connector/oauth/new' }],
    ['sources.add', { folder: (await makeDisk()).folder }],
    ['sources.update', { id: 'default', hiddenFolders: [], inboxFolder: 'Elsewhere' }],
    ['people.put', { email: 'ann@example.com', profile: 'operator', isOwner: true }],
    ['people.put', { email: 'other@example.com', profile: 'operator', isOwner: false }],
    ['signIn.allowHosted', { hours: 8 }],
    ['settings.update', { allowedOrigins: ['https://app.example.com'], writeLimitPages: 900, guide: 'New' }],
  );
  await app.restart();
  expect(saved()).toEqual(before);
});

test('of an edit that both widens and narrows, only the narrowing holds', async () => {
  const app = await startApp({ 'Health/a.md': 'A', 'Diary/b.md': 'B', 'c.md': 'C' });
  const { connectionId: id, token } = await signIn(app, { grant: { profile: 'memory-reader' } });
  const grant = { profile: 'operator', hiddenFolders: [{ source: null, path: 'Health' }] };
  await unsaved(
    app,
    ['connections.rescope', { id, grant }],
    ['sources.update', { id: 'default', hiddenFolders: ['Diary'] }],
  );
  await nowAndAfterRestart(app, async () => {
    await app.indexed();
    expect((await callTool(app, token)).result.scopes).toEqual(['read']);
    expect((await callTool(app, token, 'list_pages')).result.results).toMatchObject([{ slug: 'c' }]);
  });
});

test.for([
  ['connections.revoke', 401],
  ['clients.remove', 401],
  ['connections.pause', 503],
  ['exposure.pause', 503],
] as const)('%s holds though it was not saved', async ([call, status]) => {
  const app = await startApp();
  const { client, token } = await signIn(app);
  await unsaved(app, [call, { id: client.client_id, paused: true }]);
  await nowAndAfterRestart(app, async () => expect((await callTool(app, token)).status).toBe(status));
});

test('whatever else the owner takes away holds, even when giving it back fails too', async () => {
  const app = await startApp({}, { publicUrl: 'https://brain.example.com' });
  const idp = await startIdentityProvider((await app.owner.call('signIn.get')).redirectUri);
  await app.owner.call('signIn.configure', idp.settings);
  await app.owner.call('settings.update', { allowedOrigins: ['https://app.example.com'] });
  for (const email of ['ann@example.com', 'other@example.com'])
    await app.owner.call('people.put', { email, profile: 'operator', isOwner: true });
  const limits = { allowedOrigins: [], writeLimitPages: 1, writeLimitMegabytes: 1, refreshRetrySeconds: 0 };
  const ann = { email: 'ann@example.com', profile: 'memory-reader', isOwner: false };
  await unsaved(
    app,
    ['exposure.stop'],
    ['exposure.start', {}],
    ['sources.remove', { id: 'default' }],
    ['settings.update', limits],
    ['people.put', ann],
    ['people.remove', { email: 'other@example.com' }],
    ['signIn.configure', null],
  );
  expect(await app.owner.call('app.status')).toMatchObject({ sources: 0, exposure: { mode: 'off' } });
  expect(await app.owner.call('settings.get')).toMatchObject(limits);
  expect(await app.owner.call('people.list')).toMatchObject([ann]);
  expect((await app.owner.call('signIn.get')).provider).toBeNull();
});

test('an approval that was not saved makes no connection, and the app is told', async () => {
  const app = await startApp();
  const waiting = await beginAuthorization(app, await registerClient(app));
  await unsaved(app, ['consent.approve', { code: waiting.code, confirmed: true }]);
  expect((await waiting.reload()).redirected).toMatchObject({ error: 'server_error', state: 'our-state' });
  expect(await app.owner.call('connections.list')).toEqual([]);
  expect(noticesOf(app, 'connected')).toEqual([]);
  expect(noticesOf(app, 'storage')).toHaveLength(1);
});

test('a code or a refresh token whose use was not saved is not spent', async () => {
  const app = await startApp();
  const { client, tokens } = await signIn(app);
  const waiting = await beginAuthorization(app, client);
  await app.owner.call('consent.approve', { code: waiting.code, confirmed: true });
  const { code } = (await waiting.reload()).redirected;
  const exchange = async () => (await waiting.exchange(code)).status;
  const refresh = async () => (await refreshWith(app, client, tokens.refresh_token)).status;

  const mend = breakDisk(app.home);
  expect([await exchange(), await refresh()]).toEqual([500, 500]);
  mend();
  expect(await exchange()).toBe(200);
  app.clock.advance(HOUR_MS);
  expect(await refresh()).toBe(200);
  expect(noticesOf(app, 'token_reused')).toEqual([]);
});

test("a machine client's revoked tokens stay dead while the disk fails, and it still gets new ones", async () => {
  const app = await startApp();
  const machine = await registerMachine(app);
  const token = (await machine.token()).json.access_token;
  const { client_id, client_secret } = machine;
  const body = new URLSearchParams({ client_id, client_secret, token });
  onTestFinished(breakDisk(app.home));
  expect((await fetch(`${app.server.localUrl}/revoke`, { method: 'POST', body })).status).toBe(500);
  expect((await callTool(app, token)).status).toBe(401);
  expect((await callTool(app, (await machine.token()).json.access_token)).status).toBe(200);
});

test('a warning of the end that cannot be saved is given once', async () => {
  const app = await startApp();
  const { connectionId: id } = await signIn(app);
  app.clock.advance(85 * DAY_MS);
  onTestFinished(breakDisk(app.home));
  const narrow = (profile) =>
    expect(app.owner.call('connections.rescope', { id, grant: { profile } })).rejects.toThrow('save');
  await narrow('inbox-writer');
  await expect.poll(() => noticesOf(app, 'ending_soon')).toHaveLength(1);
  await narrow('memory-reader');
  await narrow('operator');
  expect(noticesOf(app, 'ending_soon')).toHaveLength(1);
});

test('updates that wait behind a failed save fail with it, and one that was saved does not', async () => {
  const home = scratchFolder();
  const store = await openStore(home);
  const setGuide = (guide) => store.update(({ settings }) => (settings.guide = guide));
  const [first, second] = [setGuide('first'), setGuide('second')];
  await first;
  const mend = breakDisk(home);
  const failing = setGuide('third');
  await Promise.resolve();
  const settled = await Promise.allSettled([second, failing, store.update((state) => (state.port = 7))]);
  expect(settled.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected']);
  expect(store.state).toMatchObject({ port: null, settings: { guide: 'second' } });
  mend();
  await store.close();
});

test('the owner is told once, and what holds is saved by itself when the disk works again', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const [home, emit] = [scratchFolder(), vi.fn()];
  const store = await openStore(home, emit);
  // Only the copy fails, so the first file is left with a change that was reported as lost.
  const mend = breakDisk(home, 'state.last-good.json');
  await expect(store.update(({ exposure }) => (exposure.paused = true))).rejects.toMatchObject(NOT_SAVED);
  await expect(store.update((state) => (state.port = 7))).rejects.toMatchObject(NOT_SAVED);
  expect(emit.mock.calls).toMatchObject([[{ notice: { kind: 'storage' } }]]);

  mend();
  vi.advanceTimersByTime(MINUTE_MS);
  await expect
    .poll(() => JSON.parse(readFileSync(join(home, 'state.last-good.json'), 'utf8')))
    .toMatchObject({ port: null, exposure: { paused: true } });
  expect((await openStore(home)).state.port).toBeNull();

  breakDisk(home);
  await expect(store.update((state) => (state.port = 7))).rejects.toMatchObject(NOT_SAVED);
  await expect(store.close()).rejects.toMatchObject(NOT_SAVED);
  expect([emit.mock.calls.length, vi.getTimerCount()]).toEqual([2, 0]);
});
