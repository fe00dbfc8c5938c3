import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startApp } from '../../support/brain.ts';
import { makeDisk } from '../../support/disk.ts';
import { fetchError, found, listed, manyPages, notices } from './looks.ts';

const FILES = {
  'Life/Medical/scan.md': 'zebra scan',
  'Life/Medical/2026/bill.md': 'zebra bill',
  'Life/open.md': 'Open',
  'Work/plan.md': 'Plan',
};

async function hiddenFromAll(files = FILES) {
  const app = await startApp(files);
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Life/Medical'] });
  return Object.assign(app, { client: await app.connect() });
}

async function hiddenFromOneGrant() {
  const app = await startApp(FILES);
  const hiddenFolders = [{ source: null, path: 'life/MEDICAL' }];
  return Object.assign(app, { client: await app.connect({ profile: 'memory-writer', hiddenFolders }) });
}

const move = (disk, from, to) => renameSync(disk.path(from), disk.path(to));
const copy = (disk, from, to) => cpSync(disk.path(from), disk.path(to), { recursive: true });
const remove = (disk, path) => rmSync(disk.path(path), { recursive: true });

/** Each gives the slug that a hidden page then has. */
const MOVES = {
  renamed: (disk) => (move(disk, 'Life/Medical', 'Life/Health'), 'Life/Health/scan'),
  'moved into another': (disk) => (move(disk, 'Life/Medical', 'Work/Medical'), 'Work/Medical/scan'),
  'under a renamed parent': (disk) => (move(disk, 'Life', 'Home'), 'Home/Medical/scan'),
  'given the name of an open folder': (disk) => (
    move(disk, 'Work', 'Job'),
    move(disk, 'Life/Medical', 'Work'),
    'Work/scan'
  ),
  'left by a subfolder': (disk) => (move(disk, 'Life/Medical/2026', 'Work/2026'), 'Work/2026/bill'),
  'renamed, with its files': (disk) => {
    move(disk, 'Life/Medical', 'Health');
    remove(disk, 'Health/2026');
    move(disk, 'Health/scan.md', 'Health/x-ray.md');
    return 'Health/x-ray';
  },
  'copied, as a move between drives begins': (disk) => (copy(disk, 'Life/Medical', 'Health'), 'Health/scan'),
  'made anew elsewhere with edited files, as git does': (disk) => {
    remove(disk, 'Life/Medical');
    mkdirSync(disk.path('Health'));
    writeFileSync(disk.path('Health/scan.md'), 'zebra scan, edited');
    return 'Health/scan';
  },
};

async function expectHidden(app, slug) {
  expect(await fetchError(app.client, slug)).toBe('page_not_found');
  expect(await found(app.client, 'zebra')).toEqual([]);
  await app.owner.call('sources.rescan');
  await app.indexed();
  expect(await found(app.client, 'zebra')).toEqual([]);
  expect(await found(app.client, 'open')).toHaveLength(1);
}

describe.each(Object.entries(MOVES))('a hidden folder that is %s', (_, change) => {
  test('never shows while the app runs, and the owner is told', async () => {
    const app = await hiddenFromAll();
    await expectHidden(app, change(app.disk));
    expect(notices(app)).toHaveLength(1);
  });

  test('stays hidden from a grant when that happens with the app off and the index deleted', async () => {
    const app = await hiddenFromOneGrant();
    let slug;
    await app.restart(() => {
      slug = change(app.disk);
      rmSync(join(app.home, 'index.db'));
    });
    await expectHidden(app, slug);
  });
});

test('it stays hidden through one rename after another, and from no other grant', async () => {
  const app = await hiddenFromOneGrant();
  const other = await app.connect();
  for (const [from, to] of [
    ['Life/Medical', 'A'],
    ['A', 'B'],
    ['B', 'Work/C'],
  ]) {
    move(app.disk, from, to);
    expect(await fetchError(app.client, `${to}/scan`)).toBe('page_not_found');
  }
  await app.restart();
  await expectHidden(app, 'Work/C/scan');
  expect(await found(other, 'zebra')).toEqual(['Work/C/2026/bill', 'Work/C/scan']);
  const { client } = await app.owner.call('clients.get', { id: app.client.clientId });
  expect(client.grant.hiddenFolders).toContainEqual({ source: 'default', path: 'Work/C' });
});

test('it stays hidden when it is moved into another source', async () => {
  const app = await hiddenFromAll();
  const second = await makeDisk({ 'b.md': 'B' });
  await app.owner.call('sources.add', { id: 'second', folder: second.folder });
  app.client = await app.connect();
  renameSync(app.disk.path('Life/Medical'), second.path('Health'));
  await expectHidden(app, 'Health/scan');
});

test('one that was empty when it was renamed hides what is put in it later', async () => {
  const app = await startApp({ 'open.md': 'Open' });
  mkdirSync(app.disk.path('Medical'));
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Medical'] });
  move(app.disk, 'Medical', 'Health');
  await app.disk.write('Health/scan.md', 'zebra');
  await expectHidden({ ...app, client: await app.connect() }, 'Health/scan');
});

test.each([
  ['edit_page', { slug: 'Health/scan', append: { text: 'More' } }],
  ['put_page', { slug: 'Health/new', content: 'New' }],
])('%s cannot write into it a moment after the rename', async (tool, input) => {
  const { client, disk } = await hiddenFromAll();
  move(disk, 'Life/Medical', 'Health');
  await client.refusal(tool, input);
  expect([await disk.read('Health/scan.md'), disk.has('Health/new.md')]).toEqual(['zebra scan', false]);
});

test('a lookalike is withheld until the owner releases it', async () => {
  const app = await hiddenFromAll();
  copy(app.disk, 'Life/Medical', 'Share');
  await expect
    .poll(() => app.owner.call('sources.withheld', { id: 'default' }))
    .toMatchObject(
      ['Share/2026/bill.md', 'Share/scan.md'].map((path) => ({
        path,
        reason: expect.stringContaining('Life/Medical'),
      })),
    );
  await app.owner.call('sources.release', { id: 'default', path: 'Share' });
  await app.owner.call('sources.rescan');
  await app.indexed();
  expect(await found(app.client, 'zebra')).toEqual(['Share/2026/bill', 'Share/scan']);
});

test('new folders, guesses at a hidden name, and a page moved into an open folder are not hidden', async () => {
  const app = await hiddenFromAll();
  await app.client.call('put_page', { slug: 'Guess/scan', content: 'same size\n' });
  await app.disk.write('Recipes/soup.md', 'Soup');
  move(app.disk, 'Life/Medical/scan.md', 'Work/scan.md');
  await expect
    .poll(() => listed(app.client))
    .toEqual(['Guess/scan', 'Life/open', 'Recipes/soup', 'Work/plan', 'Work/scan']);
  expect(notices(app)).toEqual([]);
});

test('a slow copy is hidden although its first file was only begun when the folder was met', async () => {
  const app = await hiddenFromAll();
  await app.disk.write('Health/scan.md', 'ze');
  await expect.poll(() => listed(app.client)).toContain('Health/scan');
  copy(app.disk, 'Life/Medical', 'Health');
  await expectHidden(app, 'Health/scan');
});

test('a long page never shows in part while it is being copied, and a short guess at it tells nothing', async () => {
  const long = 'zebra scan\n'.repeat(2000);
  const app = await hiddenFromAll({ ...FILES, 'Life/Medical/scan.md': long });
  await app.disk.write('Health/scan.md', long.slice(0, 4096));
  await expectHidden(app, 'Health/scan');
  await app.client.call('put_page', { slug: 'Guess/scan', content: long.slice(0, 110) });
  await app.disk.write('Other/scan.md', 'other text\n'.repeat(1000));
  await expect.poll(() => listed(app.client)).toEqual(['Guess/scan', 'Life/open', 'Other/scan', 'Work/plan']);
});

test('a folder so large that it is read while it is still being walked stays hidden too', async () => {
  const app = await hiddenFromAll({ ...FILES, ...manyPages(600, 'Life/Medical/many') });
  await app.restart(() => move(app.disk, 'Life/Medical', 'Health'));
  await expectHidden(app, 'Health/many/0');
  expect(await listed(app.client)).toEqual(['Life/open', 'Work/plan']);
  expect(notices(app)).toHaveLength(1);
});
