// `test/fixtures/data-1` was written by a server with format version 1. Its keys protect nothing else.
// `data-2` holds the files that differ after a server with version 2 made a page in a new folder and deleted it.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../server/platform/sqlite.ts';
import { startApp } from '../support/brain.ts';
import { scratchFolder } from '../support/disk.ts';
import { connectMcp, machineToken } from '../support/mcp-client.ts';
import { refreshWith } from '../support/oauth.ts';

/** The stored data names its source's folder, which for the copy is somewhere else. */
function relocate(home: string, folder: string) {
  const state = JSON.parse(readFileSync(join(home, 'state.json'), 'utf8'));
  state.sources[0].folder = folder;
  writeFileSync(join(home, 'state.json'), JSON.stringify(state));
  const db = openDatabase(join(home, 'activity.db'));
  db.prepare('UPDATE changes SET folder = ?').run(folder);
  db.close();
}

async function startFrom(...fixtures: string[]) {
  const copy = scratchFolder();
  for (const name of fixtures) cpSync(`test/fixtures/${name}`, copy, { recursive: true });
  const held = JSON.parse(readFileSync(join(copy, 'held-by-clients.json'), 'utf8'));
  const [home, notes] = [join(copy, 'home'), join(copy, 'notes')];
  relocate(home, notes);
  const app = await startApp({}, { home, sources: [], port: 0, now: () => held.at + 60_000 });
  return { app, held, notes };
}

test('a data folder of format version 1 opens whole', async () => {
  const { app, held, notes } = await startFrom('data-1');
  const { owner, server } = app;

  expect(server.mcpUrl).toBe('https://brain.example.com/mcp');
  expect(server.credential.reveal()).toBe(
    readFileSync('test/fixtures/data-1/home/admin-token', 'utf8').trim(),
  );
  expect(await owner.call('settings.get')).toMatchObject({
    guide: 'File ideas under Garden.',
    writeLimitPages: 20,
  });
  expect(await owner.call('sources.list')).toMatchObject([
    { id: 'default', hiddenFolders: ['Medical'], pages: 3 },
  ]);
  expect(await owner.call('people.list')).toMatchObject([{ email: 'ann@example.com', isOwner: true }]);
  expect(await owner.call('accounts.list')).toContainEqual(
    expect.objectContaining({ provider: 'github', login: 'ann' }),
  );

  const [fetched] = await owner.call('activity.list', { tool: 'fetch' });
  expect(fetched).toMatchObject({ clientName: 'ChatGPT', outcome: 'ok' });
  expect(await owner.call('activity.pages', { id: fetched.id })).toEqual([
    { source: 'default', slug: 'idea' },
  ]);
  expect(await owner.call('seen.pages', { id: fetched.clientId })).toContainEqual(
    expect.objectContaining({ slug: 'idea', depth: 'full' }),
  );

  const chatgpt = await connectMcp(`${server.localUrl}/mcp`, held.access_token);
  expect(await chatgpt.call('fetch', { id: held.cited.id })).toMatchObject({
    url: held.cited.url,
    text: 'A greenhouse.\n',
  });
  expect((await refreshWith(app, held, held.refresh_token)).json).toMatchObject({ scope: 'read write' });
  const job = await connectMcp(`${server.localUrl}/mcp`, await machineToken(server.localUrl, held.machine));
  expect((await job.call('search', { query: 'tomatoes' })).results).toMatchObject([{ slug: 'plan' }]);

  const changes = await owner.call('changes.list', {});
  expect(changes).toMatchObject([
    { kind: 'move', to: 'Garden/greenhouse' },
    { kind: 'edit', slug: 'plan' },
  ]);
  await owner.call('changes.undoSince', { id: changes[1].id });
  expect(['plan.md', 'idea.md'].map((name) => readFileSync(join(notes, name), 'utf8'))).toEqual([
    '# Plan\n\nPlant tomatoes.\n',
    'A greenhouse.\n',
  ]);
});

test('a data folder of format version 2 knows which folder a delete removed', async () => {
  const { app, held, notes } = await startFrom('data-1', 'data-2');
  const chatgpt = await connectMcp(`${app.server.localUrl}/mcp`, held.access_token);
  await chatgpt.call('restore_page', { slug: 'Drafts/shed' });
  expect(readFileSync(join(notes, 'Drafts/shed.md'), 'utf8')).toBe('A shed.\n');
});

test('a page that was released from quarantine stays released, and from nothing else', async () => {
  const { app, notes } = await startFrom('data-1');
  const junk = '---\nquarantine: true\n---\nzebra';
  await app.restart(() => {
    const state = JSON.parse(readFileSync('test/fixtures/data-1/home/state.json', 'utf8'));
    Object.assign(state.sources[0], { folder: notes, released: ['junk', 'both'] });
    writeFileSync(join(app.home, 'state.json'), JSON.stringify({ ...state, port: null }));
    writeFileSync(join(notes, 'junk.md'), junk);
    writeFileSync(join(notes, 'both.md'), `${junk} #status/private`);
  });
  await app.indexed();
  const { results } = await (await app.connect()).call('search', { query: 'zebra' });
  expect(results.map(({ slug }) => slug)).toEqual(['junk']);
});
