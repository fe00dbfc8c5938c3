import { expect, test } from 'vitest';
import { startApp } from '../../support/brain.ts';
import { adminWords, runCli } from '../../support/cli.ts';
import { makeDisk } from '../../support/disk.ts';
import { connectMcp } from '../../support/mcp-client.ts';
import { callTool, signIn } from '../../support/oauth.ts';

const NOTES = { 'Books/a.md': 'A', 'Movies/b.md': 'B', 'Health/c.md': 'C' };

/** An app whose connection has these limits, and whose client has none. */
async function limitedBy(flags: string) {
  const app = await startApp(NOTES);
  const { client, connectionId, token } = await signIn(app);
  const rescope = (line: string) => runCli(app.home, adminWords(`rescope ${line}`));
  await rescope(`${client.client_id} --profile memory-writer`);
  await rescope(`${connectionId} ${flags}`);
  const whoami = async () => (await callTool(app, token)).result;
  return { app, client, clientId: client.client_id, connectionId, rescope, whoami };
}

test.for([
  ['--read-folder', '--source default', { sources: ['default'], read_folders: ['Movies'] }],
  ['--write-folder', '--profile memory-writer', { scopes: ['read', 'write'], write_folders: ['Movies'] }],
] as const)('a connection left with no %s is still limited after %s', async ([flag, repair, rights]) => {
  const { clientId, connectionId, rescope, whoami } = await limitedBy(`${flag} Books`);
  await rescope(`${clientId} ${flag} Movies`);
  await rescope(`${connectionId} ${repair}`);
  expect(await whoami()).toMatchObject(rights);
});

test.for([
  [
    '--read-folder Books',
    '--read-folder Movies',
    /Sources +none/,
    { sources: ['default'], readFolders: [{ path: 'Movies' }] },
  ],
  [
    '--write-folder Books',
    '--write-folder Movies',
    /memory-reader/,
    { scopes: ['read', 'write'], writeFolders: [{ path: 'Movies' }] },
  ],
  ['--tools search', '--tools grep,get_page', /Tools +none/, { tools: ['grep', 'get_page'] }],
] as const)(
  'with %s, rescoping its client to %s names the command that does it',
  async ([had, flags, shown, grant]) => {
    const { app, clientId, connectionId, rescope } = await limitedBy(had);
    const { stdout, stderr } = await rescope(`${clientId} ${flags}`);
    expect(stdout).toMatch(shown);
    const [, line] = new RegExp(`brainstem mcp admin rescope (${connectionId} .*)`).exec(stderr);
    expect(await rescope(line.replace(/ --home (".*"|\S+)/, ''))).toMatchObject({ code: 0, stderr: '' });
    expect(await app.owner.call('connections.list')).toMatchObject([{ grant }]);
  },
);

test('a folder that a connection keeps hidden is not said to be left out, nor printed twice', async () => {
  const { clientId, rescope } = await limitedBy('--hide-folder Health --hide-folder default:books');
  const { stdout, stderr } = await rescope(`${clientId} --hide-folder Books`);
  expect(stdout).toMatch(/Hidden +Books, Health\n/);
  expect(stderr).not.toContain('leaves out');
});

test('an app that returns with no folder in common is still limited once it is given a source', async () => {
  const { app, client, clientId, rescope } = await limitedBy('--read-folder Books');
  await rescope(`${(await signIn(app, { client })).connectionId} --read-folder Movies`);
  await app.owner.call('connections.revoke', { id: clientId });
  const { token } = await signIn(app, { client, grant: { sources: ['default'] } });
  expect((await callTool(app, token, 'list_pages')).result.results).toMatchObject([{ slug: 'Books/a' }]);
});

test('a limit whose source was removed is no place to write', async () => {
  const app = await startApp(NOTES);
  await app.owner.call('sources.add', { id: 'work', folder: (await makeDisk({ 'HR/a.md': 'A' })).folder });
  const client = await app.connect({
    profile: 'memory-writer',
    writeFolders: [{ source: 'work', path: 'HR' }],
  });
  await app.owner.call('sources.remove', { id: 'work' });
  await app.owner.call('connections.rescope', {
    id: client.connectionId,
    grant: { profile: 'memory-writer' },
  });
  const again = await connectMcp(`${app.server.localUrl}/mcp`, client.token);
  const [limit] = (await again.call('whoami')).write_folders;
  expect((await again.refusal('put_page', { slug: 'a', content: 'A' })).suggestion).toContain(
    'no place to write',
  );
  await again.refusal('put_page', { slug: `${limit}/a`, content: 'A' });
});
