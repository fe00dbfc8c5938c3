import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { standIn } from '../../support/accounts/stand-in.ts';
import { startApp, startBrain } from '../../support/brain.ts';
import { admin, adminWords, runCli, spawnCli } from '../../support/cli.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { connectMcp, machineToken } from '../../support/mcp-client.ts';
import {
  beginAuthorization,
  callTool,
  CHATGPT_CALLBACK,
  registerClient,
  signIn,
} from '../../support/oauth.ts';

test("the commands of GBrain's ChatGPT guide work with the program's name swapped", async () => {
  const app = await startApp({}, { publicUrl: 'https://brain.example.com' });
  const target = `--url https://brain.example.com/mcp --admin-token-file ${join(app.home, 'admin-token')}`;
  const register = `register chatgpt-example --redirect-uri ${CHATGPT_CALLBACK} --token-endpoint-auth-method none --profile memory-writer --source default ${target}`;
  expect(await admin(app, `${register} --dry-run`)).toMatchObject({ dry_run: true, scope: 'read write' });
  expect(await admin(app, 'clients')).toEqual([]);

  const client = await admin(app, register);
  expect(client).toMatchObject({
    client_name: 'chatgpt-example',
    grant_types: ['authorization_code', 'refresh_token'],
  });
  const { steps } = await admin(
    app,
    `setup ${client.client_id} --harness chatgpt --flow authorization-code ${target}`,
  );
  expect(steps.join('\n')).toContain(`https://brain.example.com/mcp and the client id ${client.client_id}`);
  expect(await admin(app, `client ${client.client_id}`)).toMatchObject({
    redirect_uris: [CHATGPT_CALLBACK],
    connections: [],
  });

  const { id } = await beginAuthorization(app, client);
  expect((await admin(app, `login-link --oauth-request ${id}`)).url).toMatch(
    /^https:\/\/brain\.example\.com\//,
  );
});

test("a machine client's secret goes only to a new 0600 file", async () => {
  const app = await startApp({ 'Work/a.md': 'plan', 'Home/b.md': 'plan' });
  const file = join(scratchFolder(), 'secret');
  const register =
    'register bot --grant-types client_credentials --profile memory-reader --read-folder default:work/';
  expect(await admin(app, register)).toMatchObject({ error: 'usage', remedy: 'Add --secret-file PATH.' });
  expect(await admin(app, `${register} --source nope --secret-file ${file}`)).toMatchObject({
    error: 'unknown_source',
  });
  expect(existsSync(file)).toBe(false);

  const client = await admin(app, `${register} --secret-file ${file}`);
  const [secret, rest] = readFileSync(file, 'utf8').split('\n');
  expect([statSync(file).mode & 0o777, rest]).toEqual([0o600, '']);
  expect(JSON.stringify(client)).not.toContain(secret);
  expect(await admin(app, `${register} --secret-file ${file}`)).toMatchObject({ error: 'bad_secret_file' });
  expect(await admin(app, 'clients')).toHaveLength(1);

  const bot = await connectMcp(
    app.server.mcpUrl,
    await machineToken(app.server.localUrl, { ...client, client_secret: secret }),
  );
  expect((await bot.call('search', { query: 'plan' })).results).toMatchObject([{ slug: 'Work/a' }]);
  expect(await admin(app, `setup ${client.client_id} --harness chatgpt`)).toMatchObject({
    error: 'wrong_flow',
  });
});

test('approve shows what it would grant, and asks', async () => {
  const app = await startApp();
  const waiting = await beginAuthorization(app, await registerClient(app));
  const listed = await runCli(app.home, adminWords('pending'));
  expect(listed.stdout).toContain(waiting.id);
  expect(listed.stdout).not.toContain(waiting.code);

  const approve = adminWords(`approve ${waiting.code} --profile memory-reader`);
  const declined = await runCli(app.home, approve, { input: 'n\n' });
  expect(declined.stderr).toMatch(/Returns to +chatgpt\.com\n.*Profile +memory-reader/s);
  expect(declined.code).toBe(1);
  expect(await admin(app, `approve ${waiting.code}`)).toMatchObject({ error: 'not_confirmed' });
  expect((await waiting.reload()).status).toBe(200);

  expect((await runCli(app.home, approve, { input: 'y\n' })).code).toBe(0);
  expect((await waiting.exchange((await waiting.reload()).redirected.code)).json).toMatchObject({
    scope: 'read',
  });
});

test('open lets apps register, and deny tells the client', async () => {
  const app = await startApp();
  await admin(app, 'open');
  expect(await app.owner.call('app.status')).toMatchObject({ registrationOpen: true });
  const waiting = await beginAuthorization(app, await registerClient(app));
  await admin(app, `deny ${waiting.id}`);
  expect((await waiting.reload()).redirected).toMatchObject({ error: 'access_denied' });
});

test('rescope and extend act at once, and revoke works while Brainstem is not running', async () => {
  const app = await startApp();
  const { token, connectionId, client } = await signIn(app);
  const [before] = await admin(app, 'connections');
  expect(await admin(app, `rescope ${connectionId}`)).toMatchObject({ error: 'usage' });
  await admin(app, `rescope ${connectionId} --profile memory-reader --read-folder Work`);
  expect((await callTool(app, token)).result).toMatchObject({ scopes: ['read'], read_folders: ['Work'] });
  expect(await admin(app, `extend ${connectionId} --days 1`)).toMatchObject([
    { endsAt: before.endsAt + 86_400_000 },
  ]);
  await app.restart(() => admin(app, `revoke ${client.client_id}`));
  expect((await callTool(app, token)).status).toBe(401);
});

test('the owner credential goes only to an owner listener', async () => {
  const [app, elsewhere, stranger] = [
    await startBrain(),
    { home: scratchFolder() },
    await standIn(() => ({ body: {} })),
  ];
  const tokenFile = `--admin-token-file ${join(app.home, 'admin-token')}`;
  expect(await admin(elsewhere, `connections --url ${app.server.origin} ${tokenFile}`)).toHaveLength(1);
  expect(await admin(elsewhere, `connections --url ${app.server.origin}`)).toMatchObject({
    remedy: 'Add --admin-token-file.',
  });
  expect(await admin(app, `connections --url ${app.server.mcpUrl}`)).toHaveLength(1);
  for (const url of [`${stranger.origin}/mcp`, stranger.origin, 'https://other.example/mcp']) {
    expect(await admin(app, `connections --url ${url} ${tokenFile}`)).toMatchObject({
      error: 'wrong_server',
    });
  }
  expect(stranger.requests).toMatchObject([{ method: 'HEAD', bearer: undefined }]);
});

test("log follows new events, and a client's name cannot drive the terminal", async () => {
  const app = await startApp();
  const client = await app.connect({ profile: 'memory-reader' }, 'Evil\u001b[2J');
  const { child } = spawnCli(app.home, adminWords('log --follow'));
  let printed = '';
  child.stdout.on('data', (chunk) => (printed += chunk));
  await expect.poll(() => printed).toContain('token');
  await client.refusal('fetch', { id: 'none' });
  await expect.poll(() => printed).toMatch(/fetch +refused .* page_not_found: /);
  expect(printed + (await runCli(app.home, adminWords('clients'))).stdout).not.toContain('\u001b');
});

test('undo --since takes back all that a connection did from then on', async () => {
  const app = await startBrain({ 'a.md': 'A\n' });
  await app.client.call('edit_page', { slug: 'a', append: { text: 'kept' } });
  const kept = await app.disk.read('a.md');
  await app.client.call('edit_page', { slug: 'a', append: { text: 'undone' } });
  await app.client.call('move_page', { slug: 'a', to: 'b' });
  const [, second] = await admin(app, 'changes');
  expect((await admin(app, `undo ${second.id} --since`)).undone).toHaveLength(2);
  expect([await app.disk.read('a.md'), app.disk.has('b.md')]).toEqual([kept, false]);
});

test('people and the sign-in provider are set from the terminal', async () => {
  const app = await startApp();
  expect(await admin(app, 'people add ann@example.com --owner --profile memory-reader')).toMatchObject([
    { email: 'ann@example.com', isOwner: true, profile: 'memory-reader' },
  ]);
  expect(await admin(app, 'people remove ann@example.com')).toEqual([]);

  const provider = await standIn(({ url: { origin } }) => ({
    body: {
      issuer: origin,
      authorization_endpoint: `${origin}/auth`,
      token_endpoint: `${origin}/token`,
      jwks_uri: `${origin}/keys`,
    },
  }));
  const file = join(scratchFolder(), 'secret');
  writeFileSync(file, 'hunter2\r\n');
  expect(
    await admin(
      app,
      `sign-in --issuer ${provider.origin} --client-id mine --secret-file ${file} --hosted-hours 1`,
    ),
  ).toMatchObject({ provider: { clientId: 'mine' }, hostedUntil: expect.any(Number) });
  expect(await admin(app, 'sign-in --off')).toMatchObject({ provider: null });
});

test('sources are added and removed while Brainstem is not running', async () => {
  const [home, disk] = [scratchFolder(), await makeDisk({ 'a.md': 'A' })];
  expect((await runCli(home, ['sources', 'add', 'work', disk.folder])).code).toBe(0);
  expect((await runCli(home, ['sources', 'list'])).stdout).toMatch(/^ID +KIND +PAGES +FOLDER\nwork /);
  await runCli(home, ['sources', 'remove', 'work']);
  expect([(await runCli(home, ['sources', 'list', '--json'])).json, disk.has('a.md')]).toEqual([[], true]);
});

test('a mistake in the words is a failure like any other', async () => {
  const { code, json } = await runCli(scratchFolder(), [
    ...adminWords('register x --profile boss'),
    '--json',
  ]);
  expect([code, json]).toEqual([
    2,
    {
      error: 'usage',
      message: expect.stringContaining('memory-reader'),
      remedy: expect.stringContaining('--help'),
    },
  ]);
});

test('approve and rescope warn when a connection would both read mail and write', async () => {
  const app = await startApp();
  const { code } = await beginAuthorization(app, await registerClient(app));
  const warns = async (line: string) =>
    (await runCli(app.home, adminWords(line))).stderr.includes('both read your mail');
  expect(await warns(`approve ${code} --accounts gmail --profile memory-reader`)).toBe(false);
  expect(await warns(`approve ${code} --accounts gmail --profile inbox-writer`)).toBe(true);
  expect(await warns(`rescope ${(await app.connect()).connectionId} --accounts gmail`)).toBe(true);
});

test('following the log ends when Brainstem quits', async () => {
  const { home, server } = await startBrain();
  const { child, exited } = spawnCli(home, adminWords('log --follow'));
  await once(child.stdout, 'data');
  await server.close();
  expect(await text(child.stderr)).toContain('stopped sending events');
  expect(await exited).toBe(1);
});

test("a forwarded port that is down is not blamed on the other server's credential", async () => {
  const [here, there] = [await startApp(), await startApp()];
  const target = `--url ${there.server.mcpUrl} --admin-token-file ${join(there.home, 'admin-token')}`;
  expect(await admin(here, `connections ${target}`)).toMatchObject({ error: 'wrong_server' });
});

test('an id of the wrong kind, or of nothing, is named', async () => {
  const app = await startBrain();
  const { clientId, connectionId } = app.client;
  expect(await admin(app, 'allow-writes nope')).toMatchObject({ error: 'not_found' });
  expect(await admin(app, 'changes --connection nope')).toMatchObject({ error: 'not_found' });
  expect((await admin(app, `changes --connection ${clientId}`)).remedy).toContain(connectionId);
  expect(await admin(app, `changes --connection ${connectionId}`)).toEqual([]);
  expect((await admin(app, `remove ${connectionId}`)).remedy).toContain(clientId);
  expect(await admin(app, 'clients')).toHaveLength(1);
});

test("allow-writes takes a client's id for its connections", async () => {
  const app = await startBrain({ 'a.md': 'A\n', 'b.md': 'B\n' });
  await app.owner.call('settings.update', { writeLimitPages: 1 });
  await app.client.call('delete_page', { slug: 'a' });
  expect(await app.client.refusal('delete_page', { slug: 'b' })).toMatchObject({ error: 'writes_paused' });
  expect((await runCli(app.home, adminWords('connections'))).stdout).toContain('writes paused');
  await admin(app, `allow-writes ${app.client.clientId}`);
  expect(await app.owner.call('changes.paused')).toEqual([]);
});

test('the log tells a proposed write from one that happened', async () => {
  const app = await startBrain(
    { 'a.md': 'A\n' },
    { grant: { profile: 'memory-writer', inboxOnly: true, ask: true } },
  );
  await app.client.call('delete_page', { slug: 'a' });
  expect((await runCli(app.home, adminWords('log'))).stdout).toMatch(/delete_page +proposed/);
});

test("one connection's own rights are shown, not its client's", async () => {
  const app = await startBrain({ 'Health/a.md': 'A' });
  const { connectionId } = app.client;
  for (const line of [`rescope ${connectionId} --hide-folder Health`, `client ${connectionId}`])
    expect((await runCli(app.home, adminWords(line))).stdout).toMatch(/Hidden +Health/);
});

test('a diff keeps the tabs of a page', async () => {
  const app = await startBrain({ 'a.md': '- one\n\t- two\n' });
  await app.client.call('delete_page', { slug: 'a' });
  const [{ id }] = await admin(app, 'changes');
  expect((await runCli(app.home, adminWords(`diff ${id}`))).stdout).toContain('-\t- two');
});

test('a count of pages that is not complete says so', async () => {
  const pages = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`${n}.md`, 'A']));
  const [home, { folder }] = [scratchFolder(), await makeDisk(pages)];
  await runCli(home, ['sources', 'add', 'work', folder]);
  expect((await runCli(home, ['sources', 'list'])).stdout).toMatch(/markdown +(2000|\d+ so far) /);
});
