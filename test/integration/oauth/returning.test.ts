import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../../server/contract/limits.ts';
import { startApp } from '../../support/brain.ts';
import { admin, adminWords, runCli } from '../../support/cli.ts';
import {
  type App,
  beginAuthorization,
  callTool,
  CHATGPT_CALLBACK,
  fakeBrowser,
  registerClient,
  registerItself,
  send,
  signIn,
} from '../../support/oauth.ts';

const NOTES = { 'Health/scan.md': 'A scan of the left knee.\n', 'Work/plan.md': 'A plan.\n' };
const NARROW = { profile: 'memory-reader', hiddenFolders: [{ source: null, path: 'Health' }] } as const;
const AS_CHATGPT = { client_name: 'ChatGPT', redirect_uris: [CHATGPT_CALLBACK] };

const slugsFor = async (app: App, token: string) =>
  (await callTool(app, token, 'list_pages')).result.results.map(({ slug }) => slug);

async function narrowedApp(metadata: object = AS_CHATGPT) {
  const app = await startApp(NOTES, { enableDcr: true });
  const first = await signIn(app, { client: (await registerItself(app, metadata)).json });
  await app.owner.call('connections.rescope', { id: first.connectionId, grant: NARROW });
  return { app, first };
}

const ENDINGS = {
  'a change of URL': (app: App) => app.restart(undefined, { publicUrl: 'https://brain.example.com' }),
  'its end date': (app: App) => app.clock.advance(91 * DAY_MS),
  'the owner revokes it': (app: App, { connectionId: id }) => app.owner.call('connections.revoke', { id }),
  'the owner removes the app': (app: App, { client }) =>
    app.owner.call('clients.remove', { id: client.client_id }),
  'the app signs out': (app: App, { client, token }) =>
    send(app, '/revoke', { form: { token, client_id: client.client_id } }),
  'the last good state is restored': (app: App) =>
    app.restart(() => writeFileSync(join(app.home, 'state.json'), '{'), { restoreState: true }),
};

test.for(Object.keys(ENDINGS))('after %s, an app that registers anew keeps its limits', async (ending) => {
  const { app, first } = await narrowedApp();
  await ENDINGS[ending](app, first);
  await app.restart();

  const callback = 'https://chatgpt.com/connector/oauth/another';
  const client = (await registerItself(app, { client_name: 'My notes', redirect_uris: [callback] })).json;
  const { code } = await beginAuthorization(app, client);
  expect(await app.owner.call('consent.select', { code })).toMatchObject({
    returning: expect.stringContaining('narrowest rights'),
    requestedScopes: ['read', 'write'],
  });
  const { token, connectionId } = await signIn(app, { client });
  expect(await slugsFor(app, token)).toEqual(['Work/plan']);
  expect(await app.owner.call('connections.list')).toMatchObject([
    { id: connectionId, grant: { scopes: ['read'] } },
  ]);
});

test('a live connection lends its limits and stays, and another app gets none of them', async () => {
  const { app, first } = await narrowedApp({});
  const again = await signIn(app, { client: (await registerItself(app)).json });
  const other = await signIn(app, { client: (await registerItself(app, { client_name: 'Other' })).json });
  expect(await slugsFor(app, first.token)).toEqual(['Work/plan']);
  expect(await slugsFor(app, again.token)).toEqual(['Work/plan']);
  expect(await slugsFor(app, other.token)).toHaveLength(2);
});

test('a second client by hand does not use up the limits of the first', async () => {
  const app = await startApp(NOTES);
  const work = await signIn(app, { client: await registerClient(app, { name: 'At work' }), grant: NARROW });
  await app.owner.call('connections.revoke', { id: work.connectionId });
  await signIn(app, { client: await registerClient(app, { name: 'At home' }), grant: { hiddenFolders: [] } });
  expect(await slugsFor(app, (await signIn(app, { client: work.client })).token)).toEqual(['Work/plan']);
});

test('a limit that the owner lifts at approval does not come back', async () => {
  const { app, first } = await narrowedApp();
  await app.owner.call('connections.revoke', { id: first.connectionId });
  const second = await signIn(app, { client: first.client, grant: { hiddenFolders: [] } });
  await app.owner.call('connections.revoke', { id: second.connectionId });
  expect(await slugsFor(app, (await signIn(app, { client: first.client })).token)).toHaveLength(2);
});

test('a folder that is renamed while the app is away is still hidden when it returns', async () => {
  const { app, first } = await narrowedApp();
  await app.owner.call('connections.revoke', { id: first.connectionId });
  await app.restart(() => renameSync(join(app.disk.folder, 'Health'), join(app.disk.folder, 'Body')));
  await app.indexed();
  expect(await slugsFor(app, (await signIn(app, { client: first.client })).token)).toEqual(['Work/plan']);
});

test('the command and a login link start from the same limits, and say so', async () => {
  const { app, first } = await narrowedApp();
  const typed = await beginAuthorization(app, first.client);
  const { stderr } = await runCli(app.home, adminWords(`approve ${typed.code} --yes`));
  expect(stderr).toContain('narrowest rights');

  const { id } = await beginAuthorization(app, first.client);
  const phone = fakeBrowser(app);
  const page = await phone.go((await app.owner.call('consent.loginLink', { id })).url);
  expect(page.text).toContain('narrowest rights');
  await phone.submit(page, { decision: 'approve', confirmed: 'yes' });
  const limited = { grant: { scopes: ['read'], hiddenFolders: NARROW.hiddenFolders } };
  expect(await app.owner.call('connections.list')).toMatchObject([limited, limited, limited]);

  const replacing = await runCli(app.home, adminWords(`rescope ${first.connectionId} --hide-folder Work`));
  expect(replacing.stderr).toContain('leaves out: Health');
});

test('a request cannot be approved while its app could not connect, and can be afterwards', async () => {
  const app = await startApp({}, { publicUrl: 'https://brain.example.com' });
  const { code } = await beginAuthorization(app, await registerClient(app));
  const approve = () => app.owner.call('consent.approve', { code, confirmed: true });

  await app.owner.call('exposure.pause', { paused: true });
  await expect(approve()).rejects.toMatchObject({ code: 'server_paused' });
  await app.owner.call('exposure.pause', { paused: false });
  await app.owner.call('exposure.stop');
  await expect(approve()).rejects.toMatchObject({ code: 'not_exposed' });
  expect(await app.owner.call('connections.list')).toEqual([]);

  await app.owner.call('exposure.start', { mode: 'own', url: 'https://brain.example.com' });
  expect(await approve()).toHaveProperty('connectionId');
});

test.for([
  ['https://chatgtp.com/connector_platform_oauth_redirect', CHATGPT_CALLBACK],
  ['https://chatgpt.com/connector_platform_oauth_redirec', CHATGPT_CALLBACK],
  [`${CHATGPT_CALLBACK}/`, CHATGPT_CALLBACK],
  [CHATGPT_CALLBACK.slice(1), CHATGPT_CALLBACK],
  ['https://chatgpt.com/conector/oauth/Ab_1', 'https://chatgpt.com/connector/oauth/Ab_1'],
  ['https://claude.ai/api/mcp/auth-callback', 'https://claude.ai/api/mcp/auth_callback'],
  [CHATGPT_CALLBACK, null],
  ['https://example.com/callback', null],
])('the redirect URI %s is taken for a slip of %s', async ([pasted, meant]) => {
  const { owner } = await startApp();
  expect(await owner.call('clients.checkRedirect', { pasted })).toMatchObject({ meant });
});

test('adding a listed person again, in another letter case, changes nothing', async () => {
  const app = await startApp();
  await admin(app, 'people add ann@example.com --owner --profile memory-writer');
  expect(await admin(app, 'people add Ann@Example.com')).toMatchObject({ error: 'already_listed' });
  expect(await app.owner.call('people.list')).toMatchObject([{ profile: 'memory-writer', isOwner: true }]);
});

test('the owner is told when an app that may only read asks to write', async () => {
  const { app, first } = await narrowedApp();
  const told = async (scope: string) => {
    const { code } = await beginAuthorization(app, first.client, { scope });
    return (await app.owner.call('consent.select', { code })).returning;
  };
  expect(await told('read write')).toContain('asks to write');
  expect(await told('read')).not.toContain('asks to write');
});
