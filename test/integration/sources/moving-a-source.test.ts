import { cp, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { retire } from '../../../server/brain/sources/former-sources.ts';
import { startApp, startBrain } from '../../support/brain.ts';
import { runCli } from '../../support/cli.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';

const NOTES = {
  'Work/Plan.md': '# Plan\n\nBuild the lighthouse.\n',
  'Work/Budget.md': '# Budget\n\nBricks for the lighthouse.\n',
  'Health/Checkup.md': '# Checkup\n\nThe clinic by the lighthouse.\n',
  'Money/Loan.md': '# Loan\n\nOwed on the lighthouse.\n',
};
const OTHER_NOTES = Object.fromEntries(Object.keys(NOTES).map((path) => [path, `Another ${path}\n`]));

const slugsFound = async (client) =>
  (await client.call('search', { query: 'lighthouse' })).results.map(({ slug }) => slug).sort();
const refOf = (url: string) => url.split('/').at(-1);

async function toAnotherDrive(from: string, to: string) {
  await cp(from, to, { recursive: true });
  await rm(from, { recursive: true });
}

test.each([
  ['renamed', rename],
  ['moved to another drive', toAnotherDrive],
])('a source that was %s keeps its settings, grants, citations and undo', async (_how, move) => {
  const brain = await startBrain(NOTES, {
    grant: { profile: 'memory-writer', hiddenFolders: [{ source: 'default', path: 'Money' }] },
  });
  const { owner, client, disk } = brain;
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'], inboxFolder: 'New' });
  const [hit] = (await client.call('search', { query: 'bricks' })).results;
  await client.call('edit_page', { slug: 'Work/Plan', append: { text: 'And a pier.' } });

  const folder = join(scratchFolder(), 'Moved notes');
  await move(disk.folder, folder);
  await rename(join(folder, 'Health'), join(folder, 'Medical'));
  expect(await owner.call('sources.move', { id: 'default', folder: `"${folder}"` })).toMatchObject({
    id: 'default',
    folder,
    inboxFolder: 'New',
    available: true,
  });
  await brain.indexed();
  expect(await slugsFound(client)).toEqual(['Work/Budget', 'Work/Plan']);
  expect(await client.call('fetch', { id: hit.id })).toMatchObject({ title: 'Budget' });

  await writeFile(join(folder, 'Work/Lamp.md'), 'For the lighthouse.\n');
  await expect.poll(() => slugsFound(client)).toContain('Work/Lamp');

  await brain.restart();
  const [change] = await owner.call('changes.list', {});
  await owner.call('changes.undo', { id: change.id });
  expect(await readFile(join(folder, 'Work/Plan.md'), 'utf8')).toBe(NOTES['Work/Plan.md']);
  expect(await owner.call('pages.cited', { ref: refOf(hit.url) })).toMatchObject({ slug: 'Work/Budget' });
});

test('a source is not pointed at other notes, nor above or below its own', async () => {
  const { owner, disk } = await startApp(NOTES);
  const folder = join(scratchFolder(), 'Notes');
  await toAnotherDrive(disk.folder, folder);
  const moveTo = (to: string) => owner.call('sources.move', { id: 'default', folder: to });

  for (const wrong of [
    dirname(folder),
    join(folder, 'Work'),
    (await makeDisk(OTHER_NOTES)).folder,
    scratchFolder(),
  ])
    await expect(moveTo(wrong)).rejects.toMatchObject({ code: 'other_notes' });
  await expect(moveTo(join(folder, 'Missing'))).rejects.toMatchObject({ code: 'folder_not_found' });
  await expect(moveTo('Notes')).rejects.toMatchObject({ remedy: expect.stringContaining('full path') });
  expect(await owner.call('sources.list')).toMatchObject([{ folder: disk.folder, available: false }]);

  const checkedOut = Object.entries(NOTES).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')]);
  expect(await moveTo((await makeDisk(Object.fromEntries(checkedOut))).folder)).toMatchObject({
    available: true,
  });
});

test('a moved source is known by its folders when the index was rebuilt meanwhile', async () => {
  const app = await startApp(NOTES);
  const folder = join(scratchFolder(), 'Notes');
  await app.restart(async () => {
    await toAnotherDrive(app.disk.folder, folder);
    await rm(join(app.home, 'index.db'));
  });
  const moveTo = (to: string) => app.owner.call('sources.move', { id: 'default', folder: to });
  await expect(moveTo(dirname(folder))).rejects.toMatchObject({ code: 'other_notes' });
  expect(await moveTo(folder)).toMatchObject({ available: true });
});

test('notes that only have the folders of a former source get its hidden folders, and share no more', async () => {
  const app = await startApp(NOTES);
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'], formats: ['all'] });
  await app.restart(async () => {
    await toAnotherDrive(app.disk.folder, join(scratchFolder(), 'Notes'));
    await rm(join(app.home, 'index.db'));
  });
  await app.owner.call('sources.remove', { id: 'default' });
  const { folder } = await makeDisk(OTHER_NOTES);
  expect(await app.owner.call('sources.add', { folder })).toMatchObject({
    hiddenFolders: ['Health'],
    formats: [],
  });
});

test('notes that were a source before get their settings back, wherever they are now', async () => {
  const app = await startApp(NOTES);
  const { owner, disk } = app;
  const settings = { hiddenFolders: ['Health'], inboxFolder: 'New' };
  await owner.call('sources.update', { id: 'default', ...settings });
  const parent = join(scratchFolder(), 'Documents');
  const folder = join(parent, 'Notes');
  await mkdir(parent);
  await toAnotherDrive(disk.folder, folder);

  expect(await owner.call('sources.add', { id: 'beside', folder })).toMatchObject(settings);
  // Until its notes are read, a source is known only by its folders, which the other notes have too.
  await app.indexed();
  await owner.call('sources.remove', { id: 'beside' });
  await owner.call('sources.remove', { id: 'default' });
  await app.restart();
  expect(await owner.call('sources.add', { folder })).toMatchObject({ ...settings, restored: true });
  await app.indexed();
  expect(await slugsFound(await app.connect())).not.toContain('Health/Checkup');

  await owner.call('sources.remove', { id: 'default' });
  expect(await owner.call('sources.add', { folder: parent })).toMatchObject({
    hiddenFolders: ['Notes/Health'],
  });
  const other = await makeDisk(OTHER_NOTES);
  expect(await owner.call('sources.add', { folder: other.folder })).toMatchObject({
    hiddenFolders: [],
    restored: false,
  });
});

test('a never-shared folder stays so when it was renamed, or the notes are added from above their new place', async () => {
  const { owner, disk } = await startApp(NOTES);
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'] });
  await owner.call('sources.remove', { id: 'default' });
  const parent = scratchFolder();
  await toAnotherDrive(disk.folder, join(parent, 'Notes'));
  await rename(join(parent, 'Notes/Health'), join(parent, 'Notes/Medical'));
  expect(await owner.call('sources.add', { folder: parent })).toMatchObject({
    hiddenFolders: ['Notes/Medical'],
  });
});

test('sources move works from the command line', async () => {
  const { home, disk } = await startApp(NOTES);
  const user = scratchFolder();
  await rename(disk.folder, join(user, 'Moved'));
  const env = { HOME: user, USERPROFILE: user };
  const { json } = await runCli(home, ['sources', 'move', 'default', '~/Moved', '--json'], { env });
  expect(json).toMatchObject({ id: 'default', folder: join(user, 'Moved'), available: true });
});

test('an old citation or id never leads to the page of other notes that took the id', async () => {
  const brain = await startBrain(NOTES);
  const { owner, disk } = brain;
  const [hit] = (await brain.client.call('search', { query: 'bricks' })).results;
  const cited = () => owner.call('pages.cited', { ref: refOf(hit.url) });
  async function replaceSource(folder: string) {
    await owner.call('sources.remove', { id: 'default' });
    await owner.call('sources.add', { folder });
    await brain.indexed();
  }

  await replaceSource(disk.folder);
  expect(await cited()).toMatchObject({ text: NOTES['Work/Budget.md'] });

  await replaceSource((await makeDisk(OTHER_NOTES)).folder);
  const client = await brain.connect();
  await client.call('search', { query: 'budget' });
  await expect(cited()).rejects.toMatchObject({ code: 'page_not_found' });
  expect(await client.refusal('fetch', { id: hit.id })).toMatchObject({ error: 'page_not_found' });
});

test('sources whose folders have one name are told apart', async () => {
  const root = scratchFolder();
  const folders = ['Home/Notes', 'Work/Notes'].map((path) => ({ folder: join(root, path), create: true }));
  const { owner } = await startApp({}, { sources: folders });
  expect(await owner.call('sources.list')).toMatchObject([
    { name: 'Notes in Home' },
    { name: 'Notes in Work' },
  ]);
});

test('a source that is added again also hides what a source above it hid meanwhile', async () => {
  const parent = await makeDisk({ 'Notes/Work/Plan.md': 'Plan', 'Notes/Health/Checkup.md': 'Checkup' });
  const folder = parent.path('Notes');
  const { owner, indexed } = await startApp({}, { sources: [{ folder }] });
  await owner.call('sources.remove', { id: 'default' });
  await owner.call('sources.add', { folder: parent.folder, hiddenFolders: ['Notes/Health'] });
  await indexed();
  await owner.call('sources.remove', { id: 'default' });
  expect(await owner.call('sources.add', { folder })).toMatchObject({ hiddenFolders: ['Health'] });
});

test('a source that is removed before it has been read is still known by its earlier files', () => {
  const source = { id: 'default', key: 'k' };
  const unread = { identity: null, notes: [], folders: [], hidden: [] };
  const read = { ...unread, notes: [{ path: 'a.md', digest: 'd' }] };
  const state = { sources: [source], formerSources: [{ ...source, landmarks: read }] };
  retire(state, source, unread);
  expect(state).toEqual({ sources: [], formerSources: [{ ...source, landmarks: read }] });
});

test.each([
  ['Life', 'Journal', 'Journal/Health'],
  ['Life/Health', 'Life/Medical', 'Life/Medical'],
])('a hidden folder inside another keeps a rule of its own when %s becomes %s', async (from, to, rule) => {
  const { owner, disk } = await startApp({ ...NOTES, 'Life/Health/Scan.md': 'Scan', 'Life/Trip.md': 'Trip' });
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['Life/Health', 'Life'] });
  await rename(disk.path(from), disk.path(to));
  await expect.poll(async () => (await owner.call('sources.list'))[0].hiddenFolders).toContain(rule);
});

test('notes that moved away hide what a source inside them hid meanwhile', async () => {
  const parent = await makeDisk({
    'Notes/Work/HR/Pay.md': 'Pay',
    'Notes/Work/Plan.md': 'Plan',
    'Notes/Home.md': 'Home',
  });
  const { owner, indexed } = await startApp({}, { sources: [{ folder: parent.path('Notes') }] });
  await indexed();
  await rename(parent.path('Notes'), parent.path('Moved'));
  await owner.call('sources.add', { id: 'work', folder: parent.path('Moved/Work'), hiddenFolders: ['HR'] });
  await indexed();
  await owner.call('sources.remove', { id: 'work' });
  await owner.call('sources.remove', { id: 'default' });
  expect(await owner.call('sources.add', { folder: parent.path('Moved') })).toMatchObject({
    hiddenFolders: ['Work/HR'],
  });
});

test('a folder that the owner shared again stays shared after the notes have moved', async () => {
  const parent = await makeDisk({
    'Notes/HR/Pay.md': 'Pay',
    'Notes/Plan.md': 'Plan',
    'Notes/Home.md': 'Home',
  });
  const folder = parent.path('Notes');
  const { owner, indexed } = await startApp({}, { sources: [{ folder }] });
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['HR'] });
  await owner.call('sources.remove', { id: 'default' });
  await owner.call('sources.add', { id: 'again', folder });
  await owner.call('sources.update', { id: 'again', hiddenFolders: [] });
  await indexed();
  await owner.call('sources.remove', { id: 'again' });
  await rename(folder, parent.path('Moved'));
  expect(await owner.call('sources.add', { folder: parent.path('Moved') })).toMatchObject({
    hiddenFolders: [],
  });
});
