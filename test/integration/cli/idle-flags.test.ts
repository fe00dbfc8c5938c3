import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startApp, startBrain } from '../../support/brain.ts';
import { admin, adminWords, runCli } from '../../support/cli.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { beginAuthorization, CHATGPT_CALLBACK } from '../../support/oauth.ts';

const NOTES = { 'Work/a.md': 'A', 'Health/Lab/b.md': 'B', 'inbox/c.md': 'C' };
const REGISTER = `register x --redirect-uri ${CHATGPT_CALLBACK}`;

async function withTwoSources() {
  const app = await startApp(NOTES);
  const { folder } = await makeDisk({ 'Old/d.md': 'D' });
  await app.owner.call('sources.add', { id: 'other', folder, hiddenFolders: ['Old'] });
  return app;
}

test.for([
  ['--write-folder Work', /Work.*only in the inbox.*--profile coding-agent/],
  ['--profile memory-reader --write-folder Work', /Work.*may not write/],
  ['--profile coding-agent --write-folder Work --read-folder Health', /Work.*outside.*--read-folder/],
  ['--profile coding-agent --write-folder Health/Lab --hide-folder health', /Health\/Lab.*hidden/],
  ['--read-folder other:Old', /other:Old.*hidden/],
  ['--source default --read-folder other:New', /other:New.*--source/],
  ['--hide-folder othr:Old', /no source called "othr"/],
  ['--profile memory-reader --active-content', /--active-content.*may not write/],
  ['--profile memory-reader --tools search,put_page', /put_page.*write scope/],
  ['--no-ask --tools delete_page', /delete_page.*inbox/],
  ['--no-ask --tick-tasks', /--tick-tasks.*does not ask/],
  ['--tools gmail_search', /gmail_search.*--accounts gmail/],
  ['--profile memory-writer --tools sync_brain', /sync_brain.*local agent/],
  ['--profile operator --scopes read', /--profile operator.*--scopes/],
  ['--accounts gmail', /--accounts.*approve/],
  ['--accounts none,gmail', /none.*gmail/],
] as const)('register %s is refused with the cause', async ([flags, cause]) => {
  const app = await withTwoSources();
  const { message, remedy } = await admin(app, `${REGISTER} ${flags}`);
  expect(`${message} ${remedy}`).toMatch(cause);
  expect(await app.owner.call('clients.list')).toEqual([]);
});

test.for([
  '--write-folder inbox/Bot',
  '--profile coding-agent --write-folder Health/Lab --read-folder Health',
  '--profile coding-agent --write-folder Health --read-folder health/lab',
  '--profile memory-writer --scopes write --tools put_page --active-content',
  '--read-folder Old --profile memory-reader',
])('register %s allows something, and is taken', async (flags) => {
  expect(await admin(await withTwoSources(), `${REGISTER} ${flags}`)).toHaveProperty('client_id');
});

test('approve and rescope judge a flag by the grant that it is added to', async () => {
  const app = await startApp(NOTES);
  const { code } = await beginAuthorization(app, await admin(app, REGISTER));
  const [adder, writer] = [await app.connect({ profile: 'inbox-writer' }), await app.connect()];
  for (const command of [
    `approve ${code} --yes`,
    `rescope ${adder.connectionId}`,
    `rescope ${adder.clientId}`,
  ])
    expect(await admin(app, `${command} --write-folder Work`)).toMatchObject({ error: 'no_effect' });
  await admin(app, `rescope ${writer.connectionId} --write-folder Work`);
  expect(await writer.call('whoami')).toMatchObject({ write_folders: ['Work'] });
});

test('a folder given by its full path, as a shell completes it, is hidden', async () => {
  const app = await startBrain(NOTES);
  const link = join(scratchFolder(), 'Notes');
  symlinkSync(app.disk.folder, link);
  await admin(app, `rescope ${app.client.connectionId} --hide-folder ${link}/Health/`);
  await runCli(app.home, ['sources', 'add', 'default', link, '--hide-folder', join(link, 'Work')]);
  expect((await app.client.call('list_pages')).results).toMatchObject([{ slug: 'inbox/c' }]);
});

test.for([
  ['--hide-folder Helth', 'no folder "Helth"'],
  ['--read-folder Work', 'can write nowhere'],
  ['--secret-file unused', '--secret-file was not used'],
  ['--grant-types client_credentials --dry-run', '--redirect-uri'],
])('register %s goes ahead, and says what it will not do', async ([flags, said]) => {
  const { home } = await startApp(NOTES);
  expect(await runCli(home, adminWords(`${REGISTER} ${flags}`))).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(said),
  });
});

test('a folder in another letter case draws no remark', async () => {
  const { home } = await startApp(NOTES);
  const { code, stderr } = await runCli(home, adminWords(`${REGISTER} --hide-folder health/LAB`));
  expect([code, stderr]).toEqual([0, '']);
});

test.for(['serve --http --agent Bot', 'mcp admin sign-in --off --client-id x', 'mcp admin log --limit 0'])(
  '%s is a usage error',
  async (line) => {
    expect((await runCli(scratchFolder(), [...line.split(' '), '--json'])).json.error).toBe('usage');
  },
);
