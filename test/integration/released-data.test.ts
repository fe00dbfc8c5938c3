// `test/fixtures/data-0.2.0` was written by version 0.2.0, with its folders renamed to lie under /home/ann.
// `as-it-was.json` is what that version answered, and what its clients held. The keys protect nothing else.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MINUTE_MS } from '../../server/contract/limits.ts';
import { openDatabase } from '../../server/platform/sqlite.ts';
import { startApp } from '../support/brain.ts';
import { scratchFolder } from '../support/disk.ts';
import { connectMcp, machineToken } from '../support/mcp-client.ts';
import { callTool, refreshWith, registerItself, signIn } from '../support/oauth.ts';

const FIXTURE = 'test/fixtures/data-0.2.0';
const was = JSON.parse(readFileSync(join(FIXTURE, 'as-it-was.json'), 'utf8'));

async function upgrade() {
  const copy = scratchFolder();
  cpSync(FIXTURE, copy, { recursive: true });
  const home = join(copy, 'home');
  const moved = (folder: string) => join(copy, folder.replace('/home/ann/', ''));
  const state = JSON.parse(readFileSync(join(home, 'state.json'), 'utf8'));
  const db = openDatabase(join(home, 'activity.db'));
  for (const source of state.sources) {
    db.prepare('UPDATE changes SET folder = ? WHERE folder = ?').run(moved(source.folder), source.folder);
    source.folder = moved(source.folder);
  }
  db.close();
  writeFileSync(join(home, 'state.json'), JSON.stringify(state));
  const now = () => was.at + 5 * MINUTE_MS;
  return { copy, app: await startApp({}, { home, sources: [], port: 0, now, enableDcr: true }) };
}

test('every connection of 0.2.0 keeps its grant, its tokens, its tools and its pages', async () => {
  const { app } = await upgrade();
  await app.restart();
  expect(await app.owner.call('connections.list')).toMatchObject(was.connections);
  expect((await callTool(app, was.apps.Editor.access_token)).status).toBe(503);
  await app.owner.call('connections.pause', { id: was.apps.Editor.client_id, paused: false });

  const clientOf = (held) => connectMcp(`${app.server.localUrl}/mcp`, held.access_token);
  for (const held of Object.values(was.apps)) {
    const client = await clientOf(held);
    const { results } = await client.call('list_pages');
    expect(results.map(({ source_id, slug }) => `${source_id}:${slug}`).sort()).toEqual(held.pages);
    expect(await client.toolNames()).toEqual(expect.arrayContaining(held.tools));
  }
  const { ChatGPT, Inspector, Editor, Script } = was.apps;
  expect(await (await clientOf(Inspector)).toolNames()).toHaveLength(Inspector.tools.length);
  for (const held of [ChatGPT, Inspector, Editor])
    expect((await refreshWith(app, held, held.refresh_token)).status).toBe(200);
  expect(await machineToken(app.server.localUrl, Script)).toBeTruthy();
  expect(await app.owner.call('local.list', { agent: 'Codex' })).toContainEqual(
    expect.objectContaining({ name: 'put_page' }),
  );
});

test('what 0.2.0 kept out stays out', async () => {
  const { app } = await upgrade();
  expect((await callTool(app, was.revoked_token)).status).toBe(401);
  await expect(app.owner.call('local.list', { agent: 'Cursor' })).rejects.toThrow('was revoked');
  expect((await refreshWith(app, was.apps.ChatGPT, was.spent_refresh_token)).json.error).toBe(
    'invalid_grant',
  );

  const redirect_uris = ['https://claude.ai/api/mcp/auth_callback'];
  const { token } = await signIn(app, { client: (await registerItself(app, { redirect_uris })).json });
  expect((await callTool(app, token)).result.scopes).toEqual(['read']);
  expect((await callTool(app, token, 'get_page', { slug: 'Money/loan' })).json.result.isError).toBe(true);
});

test('every change of 0.2.0 is listed, and undoing them all gives back the first bytes', async () => {
  const { app, copy } = await upgrade();
  const changes = await app.owner.call('changes.list', {});
  expect(changes).toMatchObject(was.changes);
  for (const { id, undoneAt } of changes) if (undoneAt === null) await app.owner.call('changes.undo', { id });

  for (const [path, text] of Object.entries(was.filesBefore))
    expect(readFileSync(join(copy, path), 'utf8')).toBe(text);
  for (const made of ['Garden/beds.md', 'Garden/hut.md', 'inbox/Seeds.md', 'mistake.md'])
    expect(existsSync(join(copy, 'notes', made))).toBe(false);
});

test('connections of 0.2.0 that a person approved now ask, and scripts keep their refusals', async () => {
  const { app } = await upgrade();
  for (const { approvedBy, grant } of await app.owner.call('connections.list'))
    expect(grant).toMatchObject({
      ask: !['machine', 'local'].includes(approvedBy),
      ticksTasks: false,
      editFolders: [],
    });

  const clientOf = (name: string) => connectMcp(`${app.server.localUrl}/mcp`, was.apps[name].access_token);
  const [chatgpt, script] = [await clientOf('ChatGPT'), await clientOf('Script')];
  expect(await script.call('whoami')).toMatchObject({ asks_owner: false });
  await app.owner.call('connections.rescope', { id: was.apps.ChatGPT.client_id, grant: { inboxOnly: true } });
  const [source_id, slug] = was.apps.ChatGPT.pages[0].split(':');
  const { proposal_id: id } = await chatgpt.call('delete_page', { source_id, slug });
  await app.restart();
  const { changeId } = await app.owner.call('proposals.accept', { id });
  expect(await chatgpt.refusal('get_page', { source_id, slug })).toMatchObject({ error: 'page_not_found' });
  await app.owner.call('changes.undo', { id: changeId });
  expect(await chatgpt.call('get_page', { source_id, slug })).toMatchObject({ slug });
});
