import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { makeDisk } from '../../support/disk.ts';
import { fetchError, found, listed, manyPages, problems, unheardWriter } from './looks.ts';

const DIARY = `---\ntags: [marker]\n---\n# Marker\nzebra [[open]]\n`;

test.each([
  ['search', { query: 'zebra' }],
  ['query', { tag: 'marker' }],
  ['list_pages', {}],
  ['get_overview', {}],
  ['get_backlinks', { slug: 'open' }],
  ['get_links', { slug: 'hub' }],
  ['fetch', { id: 'diary' }],
])('%s drops a page made private that no watcher has reported', async (tool, input) => {
  const app = await startBrain({ 'diary.md': DIARY, 'open.md': 'Hi', 'hub.md': '[[diary]]' });
  const write = await unheardWriter(app, 'diary.md');
  const answer = async () => JSON.stringify((await app.client.attempt(tool, input)).json);
  expect(await answer()).toMatch(/marker/i);
  write(`${DIARY}#private`);
  expect(await answer()).not.toMatch(/marker/i);
});

test('a read gives what the disk holds now, also when that lifts privacy', async () => {
  const app = await startBrain({ 'a.md': 'one #private' });
  const write = await unheardWriter(app, 'a.md');
  for (const text of ['two', 'six', 'ten']) {
    write(text);
    expect((await app.client.call('fetch', { id: 'a' })).text).toBe(text);
  }
});

test('a file that the index has not met is read, unless it is private', async () => {
  const { client, disk } = await startBrain();
  writeFileSync(disk.path('new.md'), 'hello');
  expect((await client.call('fetch', { id: 'new' })).text).toBe('hello');
  writeFileSync(disk.path('mine.md'), '#private');
  expect(await fetchError(client, 'mine')).toBe('page_not_found');
});

test('pages made private while the app was off do not show while the rescan catches up', async () => {
  const pages = manyPages(400);
  const app = await startBrain({ ...pages, 'open.md': 'many' });
  await app.restart(() =>
    Promise.all(Object.keys(pages).map((path) => app.disk.write(path, 'many #private'))),
  );
  const [hits, rows, overview] = await Promise.all([
    found(app.client, 'many'),
    listed(app.client),
    app.client.call('get_overview'),
  ]);
  expect([hits, rows, overview.sources[0].pages]).toEqual([['open'], ['open'], 1]);
});

test("dot-folders, program folders and Logseq's old copies are no part of a source", async () => {
  const paths = [
    '.trash/a',
    'x/.obsidian/b',
    '.c',
    'node_modules/d/README',
    'logseq/bak/pages/e',
    'x/@eaDir/g',
  ];
  const { client } = await startBrain(
    Object.fromEntries([...paths, 'logseq/f'].map((path) => [`${path}.md`, 'zebra'])),
  );
  expect(await found(client, 'zebra')).toEqual(['logseq/f']);
  for (const path of paths) expect(await fetchError(client, path)).toBe('page_not_found');
  for (const slug of paths)
    expect((await client.attempt('put_page', { slug: `${slug}2`, content: 'x' })).failed).toBe(true);
});

test('a note that a dot hides is named to the owner, but a page that is called "." is indexed', async () => {
  const app = await startBrain({ '.draft.md': 'zebra', '._a.md': 'zebra', 'shell/..md': 'zebra' });
  expect(await problems(app)).toMatchObject([{ path: '.draft.md' }]);
  expect(await found(app.client, 'zebra')).toEqual(['shell/..md']);
  expect((await app.client.call('fetch', { id: 'shell/..md' })).text).toBe('zebra');
});

test('a link that leaves the source does not exist for clients, and the owner is told why', async () => {
  const outside = await makeDisk({ 'secret.md': 'zebra' });
  const app = await startBrain({ '.hidden/a.md': 'zebra' });
  symlinkSync(outside.path('secret.md'), app.disk.path('out.md'));
  symlinkSync(outside.folder, app.disk.path('away'));
  symlinkSync('.hidden/a.md', app.disk.path('dot.md'));
  symlinkSync('loop.md', app.disk.path('loop.md'));
  for (const slug of ['out', 'away/secret', 'dot', 'loop'])
    expect(await fetchError(app.client, slug)).toBe('page_not_found');
  await expect
    .poll(async () => (await problems(app)).map(({ path }) => path))
    .toEqual(['away', 'dot.md', 'loop.md', 'out.md']);
  expect((await problems(app))[0].reason).toContain('link');
  expect(await found(app.client, 'zebra')).toEqual([]);
});

test('a link inside the source reads as its page, once in search, and passes no fence', async () => {
  const { client, disk } = await startBrain(
    { 'Work/real.md': 'zebra', 'Medical/scan.md': 'zebra' },
    { grant: { profile: 'memory-writer', readFolders: [{ source: null, path: 'Work' }] } },
  );
  symlinkSync('real.md', disk.path('Work/alias.md'));
  symlinkSync('../Medical/scan.md', disk.path('Work/scan.md'));
  symlinkSync('../Medical', disk.path('Work/door'));
  symlinkSync('../Work/real.md', disk.path('Medical/back.md'));
  expect((await client.call('fetch', { id: 'Work/alias' })).text).toBe('zebra');
  for (const slug of ['Work/scan', 'Work/door/scan', 'Medical/back'])
    expect(await fetchError(client, slug)).toBe('page_not_found');
  expect(await found(client, 'zebra')).toEqual(['Work/real']);
  await client.refusal('put_page', { slug: 'Work/door/new', content: 'New' });
  expect(disk.has('Medical/new.md')).toBe(false);
});

test('a folder that was moved behind a fence does not show through a link left in its place', async () => {
  const { client, disk, owner } = await startBrain({ 'Work/deep/a.md': 'zebra' });
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['Medical'] });
  mkdirSync(disk.path('Medical'));
  renameSync(disk.path('Work'), disk.path('Medical/Work'));
  symlinkSync('Medical/Work', disk.path('Work'));
  expect(await found(client, 'zebra')).toEqual([]);
});
