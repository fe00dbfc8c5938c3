import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listen } from '../../../server/platform/listen.ts';
import { startWithAccounts } from '../../support/accounts/connected.ts';
import { startApp } from '../../support/brain.ts';
import { runCli, serveCli, spawnCli } from '../../support/cli.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { localAgent } from '../../support/local-agent.ts';

async function agentWithSlowGitHub() {
  const { home, owner, github, server } = await startWithAccounts();
  const agent = await localAgent(home);
  const { id } = (await owner.call('connections.list')).find(
    ({ clientName }) => clientName === 'Local agent',
  );
  await owner.call('connections.rescope', { id, grant: { accounts: ['github'] } });
  github.service.instead = 'hang';
  return { agent, id, owner, github, server };
}

test('a local agent has a grant like any client: private pages stay hidden, calls are logged, changes can be undone', async () => {
  const { home, owner, disk } = await startApp({ 'a.md': 'Hello\n', 'diary.md': 'Hello #private\n' });
  const agent = await localAgent(home, '--agent', 'Claude Code');
  expect(await agent.toolNames()).toEqual(
    expect.arrayContaining(['search', 'put_page', 'sync_brain', 'file_list']),
  );
  expect((await agent.call('search', { query: 'hello' })).results).toMatchObject([{ slug: 'a' }]);
  expect(await agent.refusal('fetch', { id: 'diary' })).toMatchObject({ error: 'page_not_found' });
  await agent.call('edit_page', { slug: 'a', append: { text: 'More' } });
  expect(await owner.call('activity.list', { limit: 1 })).toMatchObject([
    { clientName: 'Claude Code', tool: 'edit_page' },
  ]);

  const [change] = (await runCli(home, ['mcp', 'admin', 'changes', '--json'])).json;
  expect((await runCli(home, ['mcp', 'admin', 'diff', change.id])).stdout).toContain('+More');
  await runCli(home, ['mcp', 'admin', 'undo', change.id]);
  expect(await disk.read('a.md')).toBe('Hello\n');

  await owner.call('connections.rescope', { id: change.connectionId, grant: { profile: 'memory-reader' } });
  expect(await agent.refusal('capture', { content: 'x' })).toMatchObject({ error: 'insufficient_scope' });
});

test('a source that an earlier agent cannot see is named, with the command that grants it', async () => {
  const [{ home }, other] = [await startApp({ 'a.md': 'Hello\n' }), await makeDisk({ 'b.md': 'Other\n' })];
  const agent = await localAgent(home);
  const serve = () => runCli(home, ['serve', '--source', `other=${other.folder}`]);
  const [, command] = (await serve()).stderr.match(/cannot see other\..* brainstem (.*) --home/);
  await runCli(home, command.split(' '));
  for (const slug of ['a', 'b']) await agent.call('get_page', { slug });
  expect((await serve()).stderr).toBe('');
});

test('with nothing running it serves alone, gives way to the app, and takes over when the app quits', async () => {
  const [home, disk] = [scratchFolder(), await makeDisk({ 'a.md': 'Hello\n' })];
  const agent = await localAgent(home, '--source', disk.folder);
  const expectServed = async () =>
    expect(await agent.call('fetch', { id: 'a' })).toMatchObject({ text: 'Hello\n' });
  await expectServed();
  const { localUrl } = (await runCli(home, ['status', '--json'])).json;
  await expect(fetch(`${localUrl}/health`)).rejects.toThrow('fetch failed');

  const app = await serveCli(home);
  await expectServed();
  app.child.kill();
  await app.exited;
  await expectServed();
});

test('when its input ends it answers what was asked, and exits', async () => {
  const opening = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 't', version: '1' },
  };
  const input = [
    { id: 0, method: 'initialize', params: opening },
    { id: 1, method: 'tools/list' },
    { id: 2, method: 'tools/call', params: { name: 'search', arguments: { query: 'x' } } },
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const { code, stdout } = await runCli(scratchFolder(), ['serve'], { input: input.join('') });
  const answered = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ result }) => result);
  expect([code, new Set(answered.map(({ id }) => id))]).toEqual([0, new Set([0, 1, 2])]);
});

test('a call over the limit is refused by name, and the agent goes on', async () => {
  const agent = await localAgent((await startApp()).home);
  const { message } = await agent.refusal('put_page', { slug: 'a', content: 'x'.repeat(9e6) });
  expect(message).toContain('8 MB');
  expect(await agent.call('whoami')).toMatchObject({ transport: 'stdio' });
});

test('input that never ends its line ends the process, with the reason', async () => {
  const { child, exited } = spawnCli(scratchFolder(), ['serve']);
  child.stdin.on('error', () => undefined).write('x'.repeat(11 * 1024 * 1024));
  expect(await text(child.stderr)).toContain('maximum size');
  await exited;
});

test('a call that the agent abandons, or makes once revoked, is recorded', async () => {
  const { agent, github, owner, id } = await agentWithSlowGitHub();
  const giveUp = new AbortController();
  const call = agent.sdk.callTool(
    { name: 'github_search', arguments: { query: 'x' } },
    { signal: giveUp.signal },
  );
  await expect.poll(() => github.service.requests.at(-1).url.pathname).toBe('/search/issues');
  giveUp.abort();
  await expect(call).rejects.toThrow('abort');
  const latest = () => owner.call('activity.list', { limit: 1 });
  await expect.poll(latest).toMatchObject([{ tool: 'github_search', outcome: 'cancelled' }]);

  await owner.call('connections.revoke', { id });
  expect(await agent.refusal('search', { query: 'x' })).toMatchObject({ error: 'connection_revoked' });
  expect(await latest()).toMatchObject([{ clientName: 'Local agent', error: 'connection_revoked' }]);
});

test('a removed agent stays out, and is let back in with the limits that it had', async () => {
  const app = await startApp({ 'Health/a.md': 'A', 'Work/b.md': 'B' });
  const agent = await localAgent(app.home);
  const [{ id, clientId }] = await app.owner.call('connections.list');
  const grant = { profile: 'memory-reader', hiddenFolders: [{ source: null, path: 'Health' }] } as const;
  await app.owner.call('connections.rescope', { id, grant });
  await app.owner.call('clients.remove', { id: clientId });
  expect(await app.owner.call('clients.list')).toEqual([]);
  await app.restart();

  expect(await agent.refusal('list_pages', {})).toMatchObject({ error: 'connection_revoked' });
  expect(await app.owner.call('connections.list')).toEqual([]);
  const [listedAgain] = await app.owner.call('clients.list');
  await app.owner.call('connections.rescope', { id: listedAgain.client_id, grant: {} });
  expect(await agent.call('whoami')).toMatchObject({ scopes: ['read'] });
  expect((await agent.call('list_pages')).results).toMatchObject([{ slug: 'Work/b' }]);
});

test('a call that was under way when the app quit is not sent again', async () => {
  const { agent, github, server } = await agentWithSlowGitHub();
  const refusal = agent.refusal('github_search', { query: 'x' });
  await expect.poll(() => github.service.requests.at(-1).url.pathname).toBe('/search/issues');
  github.service.instead = null;
  await server.close();
  expect(await refusal).toMatchObject({ error: 'not_running' });
});

test('an option of the HTTP server is refused without --http', async () => {
  expect(await runCli(scratchFolder(), ['serve', '--port', '7000'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--http'),
  });
});

test('nothing is sent to a program that gets the port after the app has quit', async () => {
  const { home, server } = await startApp();
  const agent = await localAgent(home);
  await server.close();
  const heard = vi.fn((_request, response) => void response.writeHead(404).end());
  const other = await listen(createServer(heard), '127.0.0.1', Number(new URL(server.origin).port), '');
  onTestFinished(() => other.close());
  expect(await agent.call('whoami')).toMatchObject({ transport: 'stdio' });
  expect(heard).not.toHaveBeenCalled();
});

test('what needs the public listener is refused while an agent serves alone', async () => {
  const home = scratchFolder();
  await localAgent(home);
  for (const words of [['doctor'], ['mcp', 'admin', 'open']])
    expect((await runCli(home, [...words, '--json'])).json).toMatchObject({ error: 'not_running' });
});
