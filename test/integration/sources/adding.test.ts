import { mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startApp, startBrain } from '../../support/brain.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { found, listed, problems } from './looks.ts';

async function sourceOf(files) {
  const { owner } = await startApp(files);
  return (await owner.call('sources.list'))[0];
}

test('the first source is "default", and later ones are named for their folders', async () => {
  const { owner, indexed } = await startApp({ 'a.md': 'A', 'b.md': '#private' });
  for (const name of ['Café Notes', 'Café Notes', '日記']) {
    await owner.call('sources.add', { folder: (await makeDisk({}, join(scratchFolder(), name))).folder });
  }
  await indexed();
  const sources = await owner.call('sources.list');
  expect(sources.map(({ id }) => id)).toEqual(['default', 'cafe-notes', 'cafe-notes-2', 'notes']);
  expect(sources[0]).toMatchObject({ name: 'Notes', available: true, pages: 2, privatePages: 1 });
});

test('a new brain has a welcome page that a client can find', async () => {
  const app = await startApp({}, { sources: [] });
  await app.owner.call('sources.add', { folder: join(scratchFolder(), 'new', 'Brain'), create: true });
  await app.indexed();
  expect(await found(await app.connect(), 'welcome')).toEqual(['Welcome']);
});

test('creating a brain in a folder that holds notes adds nothing to it', async () => {
  const { owner, disk } = await startApp({ 'a.md': 'Mine' }, { sources: [] });
  await owner.call('sources.add', { folder: disk.folder, create: true });
  expect(readdirSync(disk.folder)).toEqual(['a.md']);
});

test('a folder that cannot be a source is refused with the cause, and nothing is saved or made', async () => {
  const { owner, disk, home } = await startApp({ 'sub/a.md': 'A' });
  const other = await makeDisk({ 'a.md': 'A' });
  const link = join(scratchFolder(), 'link');
  symlinkSync(disk.path('sub'), link);

  for (const [source, code] of [
    [{ folder: disk.path('sub') }, 'source_overlap'],
    [{ folder: dirname(disk.folder) }, 'source_overlap'],
    [{ folder: link }, 'source_overlap'],
    [{ folder: disk.folder, id: 'again' }, 'source_overlap'],
    [{ folder: disk.path('fresh'), create: true }, 'source_overlap'],
    [{ folder: home }, 'source_overlap'],
    [{ folder: dirname(home) }, 'source_overlap'],
    [{ folder: other.folder, id: 'default' }, 'source_exists'],
    [{ folder: other.path('missing') }, 'folder_not_found'],
    [{ folder: other.path('a.md') }, 'not_a_folder'],
  ]) {
    await expect(owner.call('sources.add', source)).rejects.toMatchObject({ code });
  }
  expect(await owner.call('sources.list')).toHaveLength(1);
  expect(disk.has('fresh')).toBe(false);
});

test('adding a saved source again keeps its settings, even while its folder is away', async () => {
  const app = await startApp({ 'a.md': 'A' });
  await app.owner.call('sources.update', { id: 'default', inboxFolder: 'In' });
  await app.restart(() => renameSync(app.disk.folder, `${app.disk.folder}-away`), {
    sources: [{ folder: app.disk.folder }, { id: 'default', folder: app.disk.folder }],
  });
  await app.indexed();
  expect(await app.owner.call('sources.list')).toMatchObject([
    { inboxFolder: 'In', available: false, pages: 1 },
  ]);
  expect(await problems(app)).toMatchObject([{ source: 'default', path: '' }]);
});

test('a removed source keeps its files, and a grant does not gain the next source of that id', async () => {
  const app = await startBrain({ 'old.md': 'zebra' });
  await app.owner.call('sources.remove', { id: 'default' });
  await app.owner.call('sources.add', { folder: (await makeDisk({ 'new.md': 'zebra' })).folder });
  await app.indexed();
  expect(await listed(app.client)).toEqual([]);
  expect(await found(await app.connect(), 'zebra')).toEqual(['new']);
  expect((await app.owner.call('app.status')).pages).toBe(1);
  expect(await app.disk.read('old.md')).toBe('zebra');
  await expect(app.owner.call('sources.remove', { id: 'nope' })).rejects.toMatchObject({
    code: 'source_not_found',
  });
});

test("an Obsidian vault's own settings are taken over", async () => {
  const source = await sourceOf({
    '.obsidian/app.json': '{"newFileLocation":"folder","newFileFolderPath":"00 Inbox"}',
    '.obsidian/daily-notes.json': '{"folder":"/Log/Days/","format":"YYYY/MM/DD"}',
    '.obsidian/templates.json': '{"folder":"Meta/Forms"}',
  });
  expect(source).toMatchObject({
    kind: 'obsidian',
    inboxFolder: '00 Inbox',
    dailyFolder: 'Log/Days',
    dailyFormat: 'YYYY/MM/DD',
    templateFolder: 'Meta/Forms',
  });
});

test('Obsidian settings that are damaged or lead outside the vault leave the defaults', async () => {
  const source = await sourceOf({
    '.obsidian/app.json': '{"newFileLoc',
    '.obsidian/daily-notes.json': '{"folder":"../elsewhere","format":""}',
    'Inbox/a.md': 'A',
  });
  expect(source).toMatchObject({ inboxFolder: 'Inbox', dailyFolder: '', dailyFormat: 'YYYY-MM-DD' });
});

test("a Logseq graph's own settings are taken over, but not those in comments", async () => {
  const config = '{;; :journals-directory "no"\n :journal/file-name-format "yyyy-MM-dd EEE"}';
  expect(await sourceOf({ 'logseq/config.edn': config })).toMatchObject({
    kind: 'logseq',
    dailyFolder: 'journals',
    dailyFormat: 'YYYY-MM-DD ddd',
  });
});

test('Obsidian vaults that exist are suggested, the last opened first', async () => {
  const user = await makeDisk({ 'Old/a.md': '', 'New/a.md': '', 'Brain/a.md': '' });
  const vaults = {
    a: { path: user.path('Old'), ts: 1 },
    b: { path: user.path('New'), ts: 2 },
    c: { path: user.path('Gone') },
  };
  await user.write('.config/obsidian/obsidian.json', JSON.stringify({ vaults }));
  const { owner } = await startApp({}, { env: { HOME: user.folder } });
  expect(await owner.call('sources.suggest')).toEqual({
    vaults: ['New', 'Old'].map((name) => ({ name, folder: user.path(name) })),
    newFolder: user.path('Brain 2'),
  });
});

test('the owner sees each folder with its pages, empty ones too', async () => {
  const { owner, disk } = await startApp({
    'Work/a.md': '',
    'Work/HR/b.md': '',
    'Workshop/c.md': '',
    '.git/d.md': '',
  });
  mkdirSync(disk.path('Empty'));
  expect(await owner.call('sources.folders', { id: 'default', parent: '' })).toEqual([
    { path: 'Empty', pages: 0, hasFolders: false },
    { path: 'Work', pages: 2, hasFolders: true },
    { path: 'Workshop', pages: 1, hasFolders: false },
  ]);
});

test('the owner sees what is withheld, and can release a page from quarantine but not a private one', async () => {
  const { owner, client } = await startBrain({
    'junk.md': '---\nquarantine: {reason: junk_pattern}\n---\nzebra',
    'mine.md': 'zebra #private',
  });
  expect(await owner.call('sources.withheld', { id: 'default' })).toMatchObject([{ path: 'junk.md' }]);
  expect(await owner.call('sources.private', { id: 'default' })).toMatchObject([{ slug: 'mine' }]);
  expect(await found(client, 'zebra')).toEqual([]);
  await owner.call('sources.release', { id: 'default', path: 'junk' });
  await expect(owner.call('sources.release', { id: 'default', path: 'mine' })).rejects.toThrow(
    'not withheld',
  );
  expect(await found(client, 'zebra')).toEqual(['junk']);
});
