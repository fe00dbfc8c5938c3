import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { startApp, startBrain } from '../../support/brain.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { fetchError, found, listed, manyPages, notices, problems } from './looks.ts';

test('a page that is saved, saved by rename, or deleted is followed', async () => {
  const { client, disk, owner } = await startBrain({ 'a.md': 'one' });
  await disk.write('new/deep/b.md', 'zebra');
  await expect.poll(() => found(client, 'zebra')).toEqual(['new/deep/b']);
  for (const word of ['giraffe', 'walrus']) {
    await disk.write('a.md.tmp', word);
    renameSync(disk.path('a.md.tmp'), disk.path('a.md'));
    await expect.poll(() => found(client, word)).toEqual(['a']);
  }
  rmSync(disk.path('new'), { recursive: true });
  await expect.poll(async () => (await owner.call('app.status')).pages).toBe(1);
});

test('the folders inside one that was moved in, and then renamed, are watched', async () => {
  const { client, disk } = await startBrain();
  renameSync((await makeDisk({ 'deep/a.md': 'zebra' })).folder, disk.path('In'));
  await expect.poll(() => found(client, 'zebra')).toEqual(['In/deep/a']);
  renameSync(disk.path('In'), disk.path('Out'));
  await expect.poll(() => listed(client)).toEqual(['Out/deep/a']);
  await disk.write('Out/deep/b.md', 'giraffe');
  await expect.poll(() => found(client, 'giraffe')).toEqual(['Out/deep/b']);
});

test('a page that is saved without pause holds up neither a move nor an attachment', async () => {
  const { client, disk } = await startBrain({ 'a.md': '![[scan.png]]', 'scan.png': 'image', 'log.md': '' });
  const log = JSON.stringify(disk.path('log.md'));
  const writer = new Worker(
    `const { writeFileSync } = require('node:fs');
     setInterval(() => writeFileSync(${log}, 'line\\n'.repeat(2000) + Math.random()));`,
    { eval: true },
  );
  onTestFinished(() => writer.terminate());
  await expect.poll(() => disk.read('log.md')).toContain('line');
  await client.call('move_page', { slug: 'a', to: 'b' });
  expect(await client.call('get_attachment', { path: 'scan.png' })).toMatchObject({ path: 'scan.png' });
});

test('a flood of new files is indexed in full', async () => {
  const { disk, owner } = await startBrain({ 'many/first.md': '' });
  cpSync((await makeDisk(manyPages(1200))).folder, disk.folder, { recursive: true });
  await expect.poll(async () => (await owner.call('app.status')).pages).toBe(1201);
});

test('what changed while the app was off is caught up with before indexing is said to be over', async () => {
  const app = await startBrain({ 'a.md': 'one', 'b.md': 'two', ...manyPages(300) });
  await app.restart(async () => {
    await app.disk.write('a.md', 'zebra');
    await app.disk.write('z/c.md', 'zebra');
    await app.disk.write('z/d.md', '');
    rmSync(app.disk.path('b.md'));
  });
  await app.indexed();
  expect((await app.owner.call('app.status')).pages).toBe(303);
  expect(await found(app.client, 'zebra')).toEqual(['a', 'z/c']);
});

test('a first index that is cut short by quitting is finished at the next start', async () => {
  const app = await startBrain();
  await app.owner.call('sources.add', { folder: (await makeDisk(manyPages(600))).folder });
  await app.restart();
  await app.indexed();
  expect(await app.owner.call('app.status')).toMatchObject({ pages: 600, problems: [] });
});

test('an id follows its page when the owner renames it or its folder, with the app on or off', async () => {
  const app = await startBrain({ 'one/a.md': 'zebra' });
  const [{ id }] = (await app.client.call('search', { query: 'zebra' })).results;
  const slug = async () => (await app.client.attempt('fetch', { id })).json.metadata?.slug;
  renameSync(app.disk.path('one/a.md'), app.disk.path('one/b.md'));
  await expect.poll(slug).toBe('one/b');
  await app.restart(() => renameSync(app.disk.path('one'), app.disk.path('two')));
  await expect.poll(slug).toBe('two/b');
});

test.each([
  ['is gone', () => {}],
  ['leaves an empty mount point', (folder) => mkdirSync(folder)],
  [
    'leaves a mount point with a dot-file',
    (folder) => (mkdirSync(folder), writeFileSync(`${folder}/.DS_Store`, '')),
  ],
])('a folder that %s is unplugged, not emptied, and comes back by itself', async (_, leave) => {
  const app = await startBrain({ 'a.md': 'zebra', 'b.md': 'two' });
  const { folder } = app.disk;
  renameSync(folder, `${folder}-away`);
  leave(folder);
  expect((await app.client.refusal('search', { query: 'zebra' })).error).toBe('source_unavailable');
  expect(await fetchError(app.client, 'a')).toBe('source_unavailable');
  expect((await app.client.refusal('capture', { content: 'Hi' })).error).toBe('source_unavailable');
  await app.owner.call('sources.rescan');
  await app.indexed();
  expect(await app.owner.call('sources.list')).toMatchObject([{ available: false, pages: 2 }]);
  expect(notices(app)).toHaveLength(1);

  rmSync(folder, { recursive: true, force: true });
  renameSync(`${folder}-away`, folder);
  await expect.poll(() => problems(app)).toEqual([]);
  await app.disk.write('c.md', 'zebra');
  await expect.poll(() => found(app.client, 'zebra')).toEqual(['a', 'c']);
});

test('a folder that is swapped for a restored copy is followed', async () => {
  const { client, disk } = await startBrain({ 'a/old.md': 'zebra' });
  cpSync(disk.folder, `${disk.folder}-restored`, { recursive: true });
  renameSync(disk.folder, `${disk.folder}-broken`);
  renameSync(`${disk.folder}-restored`, disk.folder);
  await disk.write('a/new.md', 'zebra');
  await expect.poll(() => found(client, 'zebra')).toEqual(['a/new', 'a/old']);
  await disk.write('a/newer.md', 'zebra');
  await expect.poll(() => found(client, 'zebra')).toHaveLength(3);
});

test('a source whose parent is renamed is named as missing to the owner, and beside the answers from another', async () => {
  const app = await startApp({ 'a.md': 'zebra' });
  const parent = join(scratchFolder(), 'Drive');
  const second = await makeDisk({ 'b.md': 'zebra' }, join(parent, 'Work'));
  await app.owner.call('sources.add', { id: 'work', folder: second.folder });
  await app.indexed();
  const client = await app.connect();
  renameSync(parent, `${parent} 2`);
  await expect.poll(() => problems(app)).toMatchObject([{ source: 'work', path: '' }]);
  expect(await client.call('list_pages')).toMatchObject({
    results: [{ slug: 'a' }],
    warning: expect.stringContaining('"work"'),
  });
  expect(await client.call('list_pages', { source_id: 'default' })).not.toHaveProperty('warning');
});

test('a folder whose every page was deleted is empty, not unplugged', async () => {
  const { disk, owner } = await startBrain({ 'a.md': 'one' });
  rmSync(disk.path('a.md'));
  await expect.poll(() => owner.call('sources.list')).toMatchObject([{ available: true, pages: 0 }]);
});
