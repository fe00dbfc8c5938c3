import { cpSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { outdateIndex } from './former-index.ts';
import { found, listed, reachable, withheld } from './looks.ts';

async function upgrade(app, meanwhile: () => void) {
  await app.restart(() => {
    outdateIndex(app.home);
    meanwhile();
  });
  await app.indexed();
}

test.each([
  ['unchanged', () => {}],
  [
    'with its pages edited',
    (folder) => writeFileSync(join(folder, 'visit.md'), 'The zebra clinic rang twice.'),
  ],
  [
    'with many pages added',
    (folder) => ['a', 'b', 'c'].forEach((name) => writeFileSync(join(folder, `${name}.md`), 'New')),
  ],
])(
  'a hidden folder that was made anew under another name during an upgrade is withheld, %s',
  async (_, edit) => {
    const app = await startBrain({
      'Health/visit.md': 'The zebra clinic rang on Monday with the results.',
      'Health/labs.md': 'Zebra cells are within the range that the doctor named.',
      'Town/visit.md': 'We went to the zoo.',
    });
    const { path } = app.disk;
    await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'] });
    await upgrade(app, () => {
      cpSync(path('Health'), path('Medical'), { recursive: true });
      rmSync(path('Health'), { recursive: true });
      edit(path('Medical'));
    });
    expect(await found(app.client, 'zebra')).toEqual([]);
    expect(await listed(app.client)).toContain('Town/visit');
    expect(await withheld(app)).toEqual(expect.arrayContaining(['Medical/labs.md', 'Medical/visit.md']));
  },
);

test('a page that was renamed during an upgrade keeps its id', async () => {
  const app = await startBrain({ 'old.md': 'zebra' });
  const { id } = await app.client.call('get_page', { slug: 'old' });
  await upgrade(app, () => renameSync(app.disk.path('old.md'), app.disk.path('new.md')));
  expect((await app.client.call('fetch', { id })).text).toContain('zebra');
  expect(existsSync(join(app.home, 'index.db.former'))).toBe(false);
});

test('what a private page embeds stays hidden if the page cannot be read after an upgrade', async () => {
  const app = await startBrain({ 'diary.md': '#private\n![[scan.png]]', 'scan.png': 'a', 'logo.png': 'bb' });
  await upgrade(app, () => writeFileSync(app.disk.path('diary.md'), Buffer.of(0xff)));
  expect(await reachable(app.client, 'scan.png')).toBe(false);
  expect(await reachable(app.client, 'logo.png')).toBe(true);
});

test('a hidden page that is gone after an upgrade is known by its bytes, not by its name and size', async () => {
  const app = await startBrain({
    'Legal/README.md': 'The zebra case is settled.',
    'Legal/monday.md': 'Saw the doctor, bad news.',
    'Daily/monday.md': 'Bought milk and some eggs',
  });
  const { path } = app.disk;
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Legal'] });
  await upgrade(app, () => {
    cpSync(path('Legal/README.md'), path('Law/README.md'));
    rmSync(path('Legal'), { recursive: true });
  });
  expect(await listed(app.client)).toEqual(['Daily/monday']);
});

test('a former index that is no database is thrown away', async () => {
  const app = await startBrain({ 'a.md': 'zebra' });
  await app.restart(() => writeFileSync(join(app.home, 'index.db.former'), 'Not a database. '.repeat(100)));
  expect(await found(app.client, 'zebra')).toEqual(['a']);
});
