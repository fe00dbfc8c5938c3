import { closeSync, openSync, readFileSync, renameSync, writeFileSync, writeSync } from 'node:fs';
import { copyFile, open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { swapUnlessSaved } from '../../../server/brain/changes/commit/put-in-place.ts';
import { openDatabase } from '../../../server/platform/sqlite.ts';
import { startBrain } from '../../support/brain.ts';
import { makeDisk } from '../../support/disk.ts';
import { folders, snapshot } from '../../support/pages.ts';

const DAY_MS = 86_400_000;

async function start(files, options?) {
  const app = await startBrain(files, options);
  const changes = () => app.owner.call('changes.list', {});
  const undo = (change) => app.owner.call('changes.undo', change);
  return Object.assign(app, { changes, undo, undoLast: async () => undo((await changes())[0]) });
}

test('a section is replaced only with a revision that came with all of it', async () => {
  const long = Array.from({ length: 8000 }, (_, n) => `line ${n} of a long section`).join('\n');
  const text = `# First\n\none\n\n# Long\n\n${long}\n\n# Last\n\n## Inner\n\ntwo\n`;
  const { client, disk } = await start({ 'a.md': text });
  async function replace(heading: string, read: object) {
    const { revision } = await client.call('get_page', { slug: 'a', ...read });
    const edit = { slug: 'a', replace_section: { heading, text: 'new' }, expected_revision: revision };
    const { error, status } = (await client.attempt('edit_page', edit)).json;
    return error ?? status;
  }

  for (const [heading, read] of [
    ['Long', { section: 'Long' }],
    ['Long', { section: 'Long', offset: long.length - 100 }],
    ['Long', { section: 'First' }],
    ['Long', {}],
    ['Last', {}],
    ['Last', { section: 'Inner' }],
    ['First', { include_content: false }],
  ] as const)
    expect(await replace(heading, read)).toBe('revision_conflict');
  expect(await disk.read('a.md')).toBe(text);

  expect(await replace('First', {})).toBe('updated');
  expect(await replace('Inner', { section: 'Last' })).toBe('updated');
  expect(await disk.read('a.md')).toBe(text.replace('\none\n', '\nnew\n').replace('\ntwo\n', '\nnew\n'));
});

describe("the owner's editor wins", () => {
  test('a write waits for a slow save, whether that pauses empty, half written or at the old text', async () => {
    const saved = 'one\ntwo\nthree\n';
    const pauses = { empty: 0, half: 5, old: 8 };
    const { client, disk, ...app } = await start({
      ...Object.fromEntries(Object.keys(pauses).map((slug) => [`${slug}.md`, 'one\ntwo\n'])),
      'diary.md': '---\nprivate: true\n---\n',
    });
    async function saveSlowly(slug: string, text: string, at: number, write: () => Promise<unknown>) {
      const file = openSync(disk.path(`${slug}.md`), 'w');
      writeSync(file, text.slice(0, at));
      const writing = write();
      await sleep(700);
      writeSync(file, text.slice(at));
      closeSync(file);
      return writing;
    }

    const diary = '---\nprivate: true\n---\nDear diary\n';
    const [refusal] = await Promise.all([
      saveSlowly('diary', diary, 0, () => client.refusal('capture', { slug: 'diary', content: 'client' })),
      ...Object.entries(pauses).map(async ([slug, at]) => {
        const other = await app.connect();
        await saveSlowly(slug, saved, at, () =>
          other.call('edit_page', { slug, append: { text: 'client' } }),
        );
      }),
    ]);
    expect(refusal).toMatchObject({ error: 'permission_denied' });
    const both = `${saved}client\n`;
    expect(snapshot(disk.folder)).toEqual({
      'empty.md': both,
      'half.md': both,
      'old.md': both,
      'diary.md': diary,
    });
  });

  test('no save by rename is lost to a client that appends without pause', async () => {
    const { client, disk } = await start({ 'a.md': '' });
    const state = { isSaving: true };
    const appending = (async () => {
      while (state.isSaving) await client.attempt('edit_page', { slug: 'a', append: { text: 'client' } });
    })();
    const lines = Array.from({ length: 100 }, (_, n) => `owner ${n}`);
    for (const line of lines) {
      writeFileSync(disk.path('.a.tmp'), `${readFileSync(disk.path('a.md'), 'utf8')}${line}\n`);
      renameSync(disk.path('.a.tmp'), disk.path('a.md'));
      await sleep(3);
    }
    state.isSaving = false;
    await appending;
    expect((await disk.read('a.md')).match(/owner \d+/g)).toEqual(lines);
  });

  test('a save at the last moment, before or after the final check, is what stays', async () => {
    const disk = await makeDisk();
    const paths = { file: disk.path('a.md'), aside: disk.path('.old'), draft: disk.path('.tmp') };
    await Promise.all([disk.write('a.md', 'saved before'), disk.write('.tmp', 'client')]);
    expect(await swapUnlessSaved(paths, () => false)).toBe(false);
    expect(snapshot(disk.folder)).toEqual({ 'a.md': 'saved before', '.tmp': 'client' });
    const saveAfter = () => (writeFileSync(paths.file, 'saved after'), true);
    expect(await swapUnlessSaved(paths, saveAfter)).toBe(false);
    expect(snapshot(disk.folder)).toEqual({ 'a.md': 'saved after', '.tmp': 'client' });
  });
});

test('a write that waits is refused when its connection is narrowed, paused or revoked meanwhile', async () => {
  const { disk, owner, ...app } = await start({ 'Work/a.md': '', 'Other/b.md': '' });
  const stops = [
    (id) => owner.call('connections.rescope', { id, grant: { writeFolders: folders('Other') } }),
    (id) => owner.call('connections.rescope', { id, grant: { hiddenFolders: folders('Work') } }),
    (id) => owner.call('connections.rescope', { id, grant: { tools: ['search'] } }),
    (id) => owner.call('connections.pause', { id, paused: true }),
    (id) => owner.call('connections.revoke', { id }),
  ];
  const clients = await Promise.all(stops.map(() => app.connect()));
  const saving = setInterval(() => writeFileSync(disk.path('Work/a.md'), 'owner\n'), 50);
  writeFileSync(disk.path('Work/a.md'), 'owner\n');
  const writes = clients.map((each) => each.refusal('edit_page', { slug: 'Work/a', append: { text: 'x' } }));
  // A later call on each connection shows that its write has arrived.
  await Promise.all(clients.map((each) => each.call('whoami')));
  await Promise.all(stops.map((stop, at) => stop(clients[at].connectionId)));
  clearInterval(saving);
  expect((await Promise.all(writes)).map(({ error }) => error)).toEqual([
    'permission_denied',
    'page_not_found',
    'permission_denied',
    'connection_paused',
    'connection_revoked',
  ]);
  expect(await disk.read('Work/a.md')).toBe('owner\n');
});

test.each(['restore_page', 'undo'])(
  '%s gives the deleted text, not what took its place in the trash',
  async (how) => {
    const { client, disk, undoLast } = await start(
      { 'Untitled.md': 'open\n', 'Health/Untitled.md': 'hidden\n' },
      { grant: { profile: 'memory-writer', hiddenFolders: folders('Health') } },
    );
    await client.call('delete_page', { slug: 'Untitled' });
    await rm(disk.path('.trash/Untitled.md'));
    await rename(disk.path('Health/Untitled.md'), disk.path('.trash/Untitled.md'));
    await (how === 'undo' ? undoLast() : client.call('restore_page', { slug: 'Untitled' }));
    expect(snapshot(disk.folder)).toEqual({
      'Untitled.md': 'open\n',
      '.trash/Untitled.md': 'hidden\n',
      'Health/': '',
    });
  },
);

describe('undoing oldest first ends in the starting bytes', () => {
  const files = { 'one.md': '[[Japan]]\n', 'two.md': 'See [[Japan]].', 'three.md': '[[Japan|it]]\r\n' };
  const create = ['put_page', { slug: 'Japan', content: 'Islands\n' }];
  const move = ['move_page', { slug: 'Japan', to: 'Nippon' }];
  test.each([
    ['a page that was made and then moved', [create, move]],
    ['a move, one of whose linking pages was then deleted', [create, move, ['delete_page', { slug: 'one' }]]],
    ['a daily note of two captures', ['a', 'b'].map((content) => ['capture', { to: 'daily', content }])],
    [
      'appends to a page with no last line ending',
      ['a', 'b'].map((text) => ['edit_page', { slug: 'two', append: { text } }]),
    ],
  ])('after %s', async (_what, calls) => {
    const { client, disk, changes, undo } = await start(files);
    for (const [tool, input] of calls) await client.call(tool, input);
    for (const change of (await changes()).toReversed()) await undo(change);
    expect(snapshot(disk.folder)).toEqual(files);
  });
});

test('links to the new name of a move that is undone are listed, and can be fixed', async () => {
  const { client, disk, owner, undoLast } = await start({ 'a.md': 'a\n', 'old.md': '[[a]]\n\nmore\n' });
  await client.call('move_page', { slug: 'a', to: 'b' });
  await disk.wrote('old.md', '[[b]]\n\nmore\n\nand [[b]]\n');
  await disk.wrote('new.md', '[[b]]\n');
  const undone = await undoLast();
  expect(undone.staleLinks.toSorted()).toEqual(['new', 'old']);
  expect(await owner.call('changes.fixLinks', undone)).toMatchObject({ staleLinks: [] });
  expect(snapshot(disk.folder)).toEqual({
    'a.md': 'a\n',
    'old.md': '[[a]]\n\nmore\n\nand [[a]]\n',
    'new.md': '[[a]]\n',
  });
});

describe('an edit is undone', () => {
  const edit = { slug: 'a', edits: [{ old_text: 'two\n', new_text: '' }], append: { text: 'client' } };

  test.each([
    ['only the line endings changed', 'one\r\nthree\r\nclient\r\n', 'one\r\ntwo\r\nthree\r\n'],
    ['a byte order mark was added', '\uFEFFone\nthree\nclient\n', '\uFEFFone\ntwo\nthree\n'],
    ['the owner put the line back', 'one\ntwo\nthree\nclient\n', 'one\ntwo\nthree\n'],
    ['the owner put it back with another', 'one\ntwo\nnew\nthree\nclient\n', 'one\ntwo\nnew\nthree\n'],
    ['the owner put it back elsewhere', 'two\none\nthree\nclient\n', 'two\none\nthree\n'],
    ['the owner undid all of it', 'owner\none\ntwo\nthree\n', 'owner\none\ntwo\nthree\n'],
  ])('after %s', async (_what, saved, expected) => {
    const { client, disk, undoLast } = await start({ 'a.md': 'one\ntwo\nthree\n' });
    await client.call('edit_page', edit);
    await disk.wrote('a.md', saved);
    expect((await undoLast()).undoneAt).toBeGreaterThan(0);
    expect(await disk.read('a.md')).toBe(expected);
  });

  test.each(['', 'owner\n'])(
    'after a sync program renamed the page by copying it, and added %j',
    async (added) => {
      const { client, disk, undoLast } = await start({ 'a.md': 'one\ntwo\nthree\n' });
      await client.call('edit_page', edit);
      await disk.wrote('b.md', added + (await disk.read('a.md')));
      await rm(disk.path('a.md'));
      await undoLast();
      expect(snapshot(disk.folder)).toEqual({ 'b.md': `${added}one\ntwo\nthree\n` });
    },
  );
});

test("an older page with the same text is not taken for a client's page that the owner deleted", async () => {
  const { client, disk, undoLast } = await start({ 'mine.md': 'same\n' });
  await client.call('put_page', { slug: 'twin', content: 'same\n' });
  await rm(disk.path('twin.md'));
  await expect(undoLast()).rejects.toMatchObject({ code: 'undo_conflict' });
  expect(snapshot(disk.folder)).toEqual({ 'mine.md': 'same\n' });
});

test('a start with the clock a year ahead erases no history', async () => {
  const app = await start({ 'a.md': 'one\n' });
  await app.client.call('edit_page', { slug: 'a', append: { text: 'now' } });
  for (const days of [365, 1]) {
    await app.restart(() => app.clock.advance(days * DAY_MS));
    await (await app.connect()).call('capture', { content: 'next year' });
  }
  await app.restart(() => app.clock.advance(-366 * DAY_MS));
  expect(await app.owner.call('activity.list', { tool: 'edit_page' })).toHaveLength(1);
  await app.undo((await app.changes()).at(-1));
  expect(await app.disk.read('a.md')).toBe('one\n');
});

test.each(['changes', 'page_refs'])(
  'damage to the table %s of activity.db is named, with its remedy',
  async (table) => {
    const app = await start({ 'a.md': 'one\n' });
    await app.client.call('edit_page', { slug: 'a', append: { text: 'two' } });
    await app.restart(async () => {
      const path = join(app.home, 'activity.db');
      const db = openDatabase(path);
      const pages = db.prepare('SELECT rootpage FROM sqlite_schema WHERE tbl_name = ?').all(table);
      db.close();
      // A new file, since this process still holds the old one open.
      await copyFile(path, `${path}.new`);
      const file = await open(`${path}.new`, 'r+');
      for (const { rootpage } of pages)
        await file.write(Buffer.alloc(4096, 0xff), 0, 4096, (rootpage - 1) * 4096);
      await file.close();
      await Promise.all(['-wal', '-shm'].map((ending) => rm(path + ending, { force: true })));
      await rename(`${path}.new`, path);
    });
    const refusal = await (
      await app.connect()
    ).refusal('edit_page', { slug: 'a', append: { text: 'three' } });
    expect(refusal).toMatchObject({
      error: 'activity_damaged',
      message: expect.stringContaining('activity.db'),
    });
    expect(refusal.suggestion).toContain('move the file away');
    expect(await app.disk.read('a.md')).toBe('one\ntwo\n');
  },
);

test("a move with many backlinks lets another client's writes through while it is under way", async () => {
  const linkers = Array.from({ length: 1000 }, (_, n) => [`from/${n}.md`, '[[hub]]\n']);
  const { client, disk, ...app } = await start({ 'hub.md': 'hub', ...Object.fromEntries(linkers) });
  const other = await app.connect();
  const state = { hasMoved: false, writes: 0 };
  const moving = client
    .call('move_page', { slug: 'hub', to: 'centre' })
    .finally(() => (state.hasMoved = true));
  while (!state.hasMoved) await other.call('put_page', { slug: `new/${state.writes++}`, content: 'x' });
  expect(await moving).toMatchObject({ links_updated: 1000 });
  expect(state.writes).toBeGreaterThan(5);
  expect(await disk.read('from/999.md')).toBe('[[centre]]\n');
});

test("following 30,000 dead links lets another client's reads through", async () => {
  const links = Array.from({ length: 30_000 }, (_, n) => `[[nowhere ${n}]]\n`).join('');
  const { client, ...app } = await start({ 'links.md': links, 'short.md': 'Short' });
  const other = await app.connect();
  const state = { isFollowed: false, reads: 0 };
  const following = client.call('get_links', { slug: 'links' }).finally(() => (state.isFollowed = true));
  for (; !state.isFollowed; state.reads++) await other.call('get_page', { slug: 'short' });
  expect((await following).unresolved).toContain('nowhere 0');
  expect(state.reads).toBeGreaterThan(10);
});

test('appends to one page from many connections at once each arrive once', async () => {
  const { disk, ...app } = await start({ 'a.md': '' });
  const clients = await Promise.all(Array.from({ length: 10 }, () => app.connect()));
  const append = (client, text) => client.call('edit_page', { slug: 'a', append: { text } });
  await Promise.all(clients.flatMap((client, n) => [append(client, `${n}a`), append(client, `${n}b`)]));
  expect((await disk.read('a.md')).trim().split('\n').toSorted()).toEqual(
    clients.flatMap((_, n) => [`${n}a`, `${n}b`]),
  );
});
