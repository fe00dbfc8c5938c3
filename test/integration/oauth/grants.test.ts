import { expect, test } from 'vitest';
import { startApp } from '../../support/brain.ts';
import { makeDisk } from '../../support/disk.ts';
import {
  beginSlowCall,
  callTool,
  expectRefusal,
  registerClient,
  registerItself,
  signIn,
} from '../../support/oauth.ts';

const whoami = async (app, { token }) => (await callTool(app, token)).result;
const rescope = (app, id, grant) => app.owner.call('connections.rescope', { id, grant });

test('narrowing, widening and revoking act on the next call with the same token', async () => {
  const app = await startApp();
  const session = await signIn(app);
  const id = session.connectionId;
  expect((await rescope(app, id, { profile: 'memory-reader' })).widened).toBe(false);
  expect(await whoami(app, session)).toMatchObject({ transport: 'oauth', scopes: ['read'] });
  expect((await rescope(app, id, { profile: 'operator' })).widened).toBe(true);
  expect((await whoami(app, session)).scopes).toEqual(['read', 'write', 'admin']);
  expect(await app.owner.call('connections.revoke', { id })).toEqual({ revoked: 1 });
  await expectRefusal(app, await callTool(app, session.token), 401, 'invalid_token', 'connection_revoked');
  await expect(rescope(app, id, {})).rejects.toMatchObject({ code: 'not_found' });
});

test('the admin scope alone means all of an operator, with no inbox limit', async () => {
  const app = await startApp();
  const { grant } = await registerClient(app, { grant: { scopes: ['admin'] } });
  expect(grant).toMatchObject({ scopes: ['read', 'write', 'admin'], inboxOnly: false });
});

test('widening one connection, at consent or later, widens neither the others nor what the next one gets', async () => {
  const app = await startApp({}, { enableDcr: true });
  const client = (await registerItself(app)).json;
  const first = await signIn(app, { client, grant: { profile: 'operator', accounts: ['gmail'] } });
  const second = await signIn(app, { client });
  await rescope(app, first.connectionId, { activeContent: true });
  const third = await signIn(app, { client });
  for (const { connectionId: id } of [second, third])
    expect((await app.owner.call('clients.get', { id })).connections).toMatchObject([
      { grant: { scopes: ['read', 'write'], inboxOnly: true, accounts: [], activeContent: false } },
    ]);
});

test('editing a client edits all its connections, but narrowing it widens none', async () => {
  const app = await startApp();
  const writer = await signIn(app);
  const { client } = writer;
  const reader = await signIn(app, {
    client,
    grant: { profile: 'memory-reader', hiddenFolders: [{ source: null, path: 'Health' }] },
  });

  const { connections, widened } = await rescope(app, client.client_id, {
    profile: 'inbox-writer',
    hiddenFolders: [{ source: null, path: 'Diary' }],
  });
  expect(widened).toBe(false);
  expect(connections.map(({ grant }) => [grant.scopes, grant.hiddenFolders.map(({ path }) => path)])).toEqual(
    [
      [['read', 'write'], ['Diary']],
      [['read'], ['Diary', 'Health']],
    ],
  );
  await rescope(app, client.client_id, { profile: 'memory-writer' });
  expect(await whoami(app, reader)).toMatchObject({ scopes: ['read', 'write'], inbox_only: false });
  expect(await app.owner.call('connections.revoke', { id: client.client_id })).toEqual({ revoked: 2 });
});

test('accounts are never in the default of a sign-in', async () => {
  const app = await startApp();
  const { client } = await signIn(app);
  await rescope(app, client.client_id, { accounts: ['gmail'] });
  await signIn(app, { client });
  const connections = await app.owner.call('connections.list');
  expect(connections.map(({ grant }) => grant.accounts)).toEqual([['gmail'], []]);
});

test('a grant gains no source by itself, not even a new one under the id of a removed one', async () => {
  const app = await startApp();
  const before = await signIn(app);
  const add = async () => app.owner.call('sources.add', { id: 'work', folder: (await makeDisk()).folder });
  await add();
  const both = await signIn(app);
  const fenced = await signIn(app, { grant: { readFolders: [{ source: 'work', path: 'Plans' }] } });
  expect((await whoami(app, before)).sources).toEqual(['default']);
  expect((await whoami(app, both)).sources).toEqual(['default', 'work']);

  await app.owner.call('sources.remove', { id: 'work' });
  await app.restart();
  await add();
  expect((await whoami(app, both)).sources).toEqual(['default']);
  expect((await whoami(app, await signIn(app, { client: both.client }))).sources).toEqual(['default']);
  // It could read nothing in the other source, and losing its only folder must not open that.
  expect((await whoami(app, fenced)).sources).toEqual([]);
});

test.for([
  ['connections.revoke', 401],
  ['exposure.pause', 503],
] as const)('a call whose body is still arriving at %s does not run', async ([ownerCall, status]) => {
  const app = await startApp();
  const { token, connectionId } = await signIn(app);
  // Once its signature is known, a token is accepted before the body is asked for.
  await callTool(app, token);
  const call = await beginSlowCall(app, token);
  await app.owner.call(ownerCall, { id: connectionId, paused: true });
  expect(await call.finish()).toBe(status);
});

test('a revoked local agent is let back with the grant that it last had', async () => {
  const app = await startApp();
  await app.owner.call('local.list', { agent: 'Codex' });
  const [{ id, clientId }] = await app.owner.call('connections.list');
  const narrow = { scopes: ['read'], hiddenFolders: [{ source: null, path: 'Health' }] };
  await rescope(app, id, narrow);
  await app.owner.call('connections.revoke', { id });
  expect((await rescope(app, clientId, {})).connections).toMatchObject([{ grant: narrow }]);
});

test("a client's edit is what its next connection gets, and reaches a connection that had less", async () => {
  const app = await startApp();
  const reader = await signIn(app, { grant: { profile: 'memory-reader' } });
  const { client } = reader;
  expect((await rescope(app, client.client_id, { profile: 'memory-writer' })).widened).toBe(true);
  await app.owner.call('connections.revoke', { id: client.client_id });
  expect(
    (await rescope(app, client.client_id, { profile: 'memory-reader', tools: ['search'] })).connections,
  ).toEqual([]);
  expect((await signIn(app, { client })).tokens.scope).toBe('read');
});

test('each local agent has a connection of its own, even with the name of an app', async () => {
  const app = await startApp();
  await signIn(app);
  const whoIs = async (agent) =>
    (await app.owner.call('local.call', { agent, name: 'whoami', arguments: {} })).structuredContent;
  const agents = [await whoIs('ChatGPT'), await whoIs('Codex')];
  expect(agents).toMatchObject(
    ['ChatGPT', 'Codex'].map((client_name) => ({ client_name, transport: 'stdio' })),
  );
  expect((await rescope(app, agents[0].client_id, { profile: 'memory-reader' })).connections).toHaveLength(1);
});
