import { mkdir, rename, rm } from 'node:fs/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { makeDisk } from '../../support/disk.ts';
import { factRow, factsTable, rewrite, slugsOf, snapshot } from '../../support/pages.ts';

const DAY_MS = 86_400_000;

async function startUndoing(files) {
  const app = await startBrain(files);
  const changes = () => app.owner.call('changes.list', {});
  return Object.assign(app, {
    changes,
    undoLast: async () => app.owner.call('changes.undo', (await changes())[0]),
  });
}

test('a change is listed with its diff, and is undone once', async () => {
  const { client, owner, changes, undoLast, events } = await startUndoing({ 'a.md': 'one\nwombat\n' });
  await client.call('edit_page', { slug: 'a', edits: [{ old_text: 'wombat', new_text: 'two' }] });
  const [change] = await changes();
  expect(change).toMatchObject({
    kind: 'edit',
    tool: 'edit_page',
    slug: 'a',
    clientName: 'Test client',
    undoneAt: null,
  });
  expect(events).toContainEqual({ type: 'changed', topic: 'changes' });
  expect(await owner.call('changes.diff', change)).toEqual([
    {
      path: 'a.md',
      cutShort: false,
      hunks: [{ oldStart: 1, newStart: 1, lines: [' one', '-wombat', '+two'] }],
    },
  ]);
  expect((await undoLast()).undoneAt).toBeGreaterThan(0);
  expect(slugsOf(await client.call('search', { query: 'wombat' }))).toEqual(['a']);
  await expect(undoLast()).rejects.toMatchObject({ code: 'already_undone' });
  await expect(owner.call('changes.undo', { id: 'x' })).rejects.toMatchObject({ code: 'change_not_found' });
});

test('the diff of a huge change is cut short, and says so', async () => {
  const { client, owner, changes } = await startUndoing({});
  await client.call('put_page', { slug: 'a', content: Array.from({ length: 5000 }, (_, n) => n).join('\n') });
  const [{ hunks, cutShort }] = await owner.call('changes.diff', (await changes())[0]);
  expect([hunks[0].lines.length, hunks[0].lines[0], cutShort]).toEqual([2000, '+0', true]);
});

describe('undo never discards a later edit', () => {
  test('it keeps the lines around the change, even the very next, wherever the page has gone', async () => {
    const { client, disk, undoLast } = await startUndoing({ 'a.md': '- one\n' });
    const { id } = await client.call('edit_page', { slug: 'a', append: { text: '- client' } });
    await rename(disk.path('a.md'), disk.path('b.md'));
    await expect.poll(async () => (await client.attempt('fetch', { id })).json.metadata?.slug).toBe('b');
    await disk.wrote('b.md', '- ONE\n- client\n- owner\n');
    await undoLast();
    expect(snapshot(disk.folder)).toEqual({ 'b.md': '- ONE\n- owner\n' });
  });

  test("it leaves the owner's lines in a page that the client made", async () => {
    const { client, disk, undoLast } = await startUndoing({});
    await client.call('put_page', { slug: 'a', content: 'client\n' });
    await disk.wrote('a.md', 'client\nowner\n');
    await undoLast();
    expect(await disk.read('a.md')).toBe('owner\n');
  });

  test.each([
    [
      'the same line was edited',
      'edit_page',
      { append: { text: 'client' } },
      { 'a.md': 'one\nclient and owner\n' },
    ],
    [
      'the page would lose its privacy',
      'edit_page',
      { append: { text: '#private' } },
      { 'a.md': 'secret\none\n#private\n' },
    ],
    [
      'the page would no longer be withheld',
      'edit_page',
      { append: { text: '#status/private' } },
      { 'a.md': 'secret\none\n#status/private\n' },
    ],
    [
      'the page would leave a folder named Private',
      'move_page',
      { to: 'Private/' },
      { 'Private/a.md': 'one\nsecret\n' },
    ],
    ['a new page has the deleted slug', 'delete_page', {}, { 'a.md': 'a new page\n' }],
    ['a new page has the old slug', 'move_page', { to: 'b' }, { 'a.md': 'a new page\n' }],
    ['a rewritten link was edited', 'move_page', { to: 'b' }, { 'links.md': 'see [[b]] soon\n' }],
  ])('it refuses when %s', async (_why, tool, input, saved) => {
    const { client, disk, undoLast } = await startUndoing({ 'a.md': 'one\n', 'links.md': 'see [[a]]\n' });
    await client.call(tool, { slug: 'a', ...input });
    for (const [path, text] of Object.entries(saved)) await disk.wrote(path, text);
    const before = snapshot(disk.folder);
    await expect(undoLast()).rejects.toMatchObject({ code: 'undo_conflict' });
    expect(snapshot(disk.folder)).toEqual(before);
  });
});

test('a page that the owner has written in since does not go back out of a hidden folder', async () => {
  const app = await startUndoing({ 'a.md': 'one\n', 'Health/b.md': 'two\n' });
  await app.client.call('move_page', { slug: 'a', to: 'Health/' });
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'] });
  await app.disk.wrote('Health/a.md', 'one\nsecret\n');
  await expect(app.undoLast()).rejects.toMatchObject({ code: 'undo_conflict' });
  await app.disk.wrote('Health/a.md', 'one\n');
  await app.undoLast();
  expect(await app.disk.read('a.md')).toBe('one\n');
});

test('a move is not undone once the page has moved on, nor a restore once the page was edited', async () => {
  const { client, disk, owner, changes, undoLast } = await startUndoing({ 'a.md': 'one\n' });
  await client.call('move_page', { slug: 'a', to: 'b' });
  const [move] = await changes();
  await client.call('move_page', { slug: 'b', to: 'c' });
  await expect(owner.call('changes.undo', move)).rejects.toMatchObject({ code: 'undo_conflict' });
  await client.call('delete_page', { slug: 'c' });
  await client.call('restore_page', { slug: 'c' });
  await disk.wrote('c.md', 'one\nowner\n');
  await expect(undoLast()).rejects.toMatchObject({ code: 'undo_conflict' });
});

test('a delete is not undone once the page was restored', async () => {
  const { client, owner, changes } = await startUndoing({ 'a.md': 'one\n' });
  for (const tool of ['delete_page', 'restore_page']) await client.call(tool, { slug: 'a' });
  await expect(owner.call('changes.undo', (await changes())[1])).rejects.toThrow('"a" was restored since.');
});

describe('a folder that a change made', () => {
  test('goes with the last page in it, in whichever order the changes are undone', async () => {
    const files = { 'a.md': 'a', 'old/b.md': 'b' };
    const { client, disk, owner, changes, ...app } = await startUndoing(files);
    await mkdir(disk.path('mine'));
    await client.call('move_page', { slug: 'a', to: 'mine/new/deep/' });
    await client.call('move_page', { slug: 'old/b', to: 'mine/new/' });
    await app.restart();
    for (const change of (await changes()).toReversed()) await owner.call('changes.undo', change);
    expect(snapshot(disk.folder)).toEqual({ ...files, 'mine/': '' });
  });

  test('stays while it holds anything, and once the owner has made it anew', async () => {
    const { client, disk, undoLast } = await startUndoing({});
    await client.call('put_page', { slug: 'used/a', content: 'a' });
    await disk.wrote('used/.keep', '');
    await undoLast();
    await client.call('put_page', { slug: 'remade/a', content: 'a' });
    await rename(disk.path('remade'), disk.path('.away'));
    await disk.wrote('remade/a.md', 'a');
    await undoLast();
    expect(snapshot(disk.folder)).toEqual({ 'used/.keep': '', '.away/a.md': 'a', 'remade/': '' });
  });

  test('gives its page back for as long as the delete is kept, however old the folder was', async () => {
    const app = await startUndoing({});
    const after = async (days: number, tool: string, input = {}) => {
      app.clock.advance(days * DAY_MS);
      return (await app.connect()).call(tool, { slug: 'drafts/a', ...input });
    };
    await after(0, 'put_page', { content: 'a' });
    await after(89, 'delete_page');
    expect(await after(2, 'restore_page')).toMatchObject({ status: 'restored' });
  });

  test('goes when a move or a delete empties it, and its pages keep their past', async () => {
    const { client, disk } = await startUndoing({});
    await client.call('put_page', { slug: 'drafts/new/a', content: 'one\n' });
    await rewrite(client, 'drafts/new/a', () => 'two\n');
    await client.call('move_page', { slug: 'drafts/new/a', to: 'done/' });
    await client.call('delete_page', { slug: 'done/a' });
    expect(snapshot(disk.folder)).toEqual({ '.trash/done/a.md': 'two\n' });
    await client.call('restore_page', { slug: 'done/a' });
    expect(snapshot(disk.folder)).toEqual({ 'done/a.md': 'two\n' });
    expect((await client.call('get_versions', { slug: 'done/a' })).results).toMatchObject([
      { content: 'one\n' },
    ]);
  });
});

test('a deleted page comes back even from an emptied trash', async () => {
  const { client, disk, undoLast } = await startUndoing({ 'a.md': 'one\n' });
  await client.call('delete_page', { slug: 'a' });
  await rm(disk.path('.trash'), { recursive: true });
  expect(await client.refusal('restore_page', { slug: 'a' })).toMatchObject({ error: 'page_not_found' });
  await undoLast();
  expect(await disk.read('a.md')).toBe('one\n');
});

test("undoing all since a change leaves other connections' work, and reports what it could not undo", async () => {
  const { client, disk, owner, changes, ...app } = await startUndoing({
    'a.md': '',
    'b.md': '',
    'c.md': '',
  });
  const add = (who, slug, text) => who.call('edit_page', { slug, append: { text } });
  await add(client, 'a', 'earlier');
  await add(client, 'a', 'first');
  const [first] = await changes();
  await add(await app.connect(), 'a', 'other');
  await add(client, 'b', 'contested');
  await client.call('delete_page', { slug: 'c' });
  await disk.wrote('b.md', 'contested, and kept\n');
  const { undone, refused } = await owner.call('changes.undoSince', first);
  expect([undone.length, refused]).toMatchObject([2, [{ slug: 'b' }]]);
  expect(snapshot(disk.folder)).toEqual({
    'a.md': 'earlier\nother\n',
    'b.md': 'contested, and kept\n',
    'c.md': '',
  });
  expect(
    await owner.call('changes.list', { connectionId: client.connectionId, before: first.id }),
  ).toMatchObject([{ slug: 'a', undoneAt: null }]);
});

test('versions follow a moved page, can be reverted to, and go after 90 days', async () => {
  const app = await startUndoing({ 'a.md': 'one\n' });
  const { client, disk } = app;
  await rewrite(client, 'a', () => 'two\n');
  await client.call('move_page', { slug: 'a', to: 'b' });
  await rewrite(client, 'b', () => 'three\n');
  const { results } = await client.call('get_versions', { slug: 'b' });
  expect(results).toMatchObject([{ content: 'two\n' }, { content: 'one\n' }]);
  expect(await client.call('get_versions', { slug: 'b', limit: 1 })).toEqual({
    results: [results[0]],
    total: 2,
    next_offset: 1,
  });
  expect(await client.refusal('revert_version', { slug: 'b', version_id: '7' })).toMatchObject({
    error: 'version_not_found',
  });
  await client.call('revert_version', { slug: 'b', version_id: results[1].version_id });
  expect(await disk.read('b.md')).toBe('one\n');

  await app.restart(() => app.clock.advance(89 * DAY_MS));
  expect((await (await app.connect()).call('get_versions', { slug: 'b' })).results).toHaveLength(3);
  await app.restart(() => app.clock.advance(2 * DAY_MS));
  await expect.poll(app.changes).toEqual([]);
});

test('any run of changes, undone, restores every byte', async () => {
  const line = fc.constantFrom(
    '# Top',
    '## Log',
    '- item',
    '',
    '  ',
    'é 🐘 text',
    '[[a]] [b](x/b.md)',
    '#tag #tag/part',
    '```',
    '---',
    factsTable(factRow(1, 'open'), factRow(2, 'shut', 'private')),
  );
  const page = fc
    .tuple(
      fc.constantFrom('', '\uFEFF'),
      fc.constantFrom('', '---\nk: v # note\n---\n'),
      fc.array(line, { maxLength: 6 }),
      fc.constantFrom('\n', '\r\n'),
    )
    .map(([bom, head, lines, ending]) => bom + (head + lines.join('\n')).replaceAll('\n', ending));
  const slug = fc.constantFrom('a', 'x/b', 'y/c d');
  const folder = fc.constantFrom('x/', 'y/', 'z/deep/');
  const call = fc.oneof(
    fc.tuple(fc.constant('edit_page'), fc.record({ slug, append: fc.record({ text: line }) })),
    fc.tuple(
      fc.constant('edit_page'),
      fc.record({ slug, properties: fc.record({ k: fc.constantFrom(null, 1, ['x']) }) }),
    ),
    fc.tuple(
      fc.constant('edit_page'),
      fc.record({ slug, edits: fc.tuple(fc.record({ old_text: line, new_text: line })) }),
    ),
    fc.tuple(fc.constant('put_page'), fc.record({ slug, content: page })),
    fc.tuple(fc.constant('move_page'), fc.record({ slug, to: slug })),
    fc.tuple(fc.constant('move_page'), fc.record({ slug: folder, to: folder })),
    fc.tuple(
      fc.constant('edit_many'),
      fc.oneof(
        fc.constant({ rename_tag: { from: 'tag', to: 'other' } }),
        fc.record({ replace: fc.record({ pattern: fc.constantFrom('e', '#', ' '), with: line }) }),
        fc.record({ properties: fc.record({ k: fc.constantFrom(null, 2) }) }),
      ),
    ),
    fc.tuple(fc.constantFrom('delete_page', 'restore_page'), fc.record({ slug })),
    fc.tuple(
      fc.constant('add_timeline_entry'),
      fc.record({ slug, date: fc.constant('2026-01-02'), summary: line }),
    ),
  );
  const { client, disk, owner, changes } = await startUndoing({});
  let undone = 0;
  await fc.assert(
    fc.asyncProperty(page, page, fc.array(call, { minLength: 1, maxLength: 8 }), async (a, b, calls) => {
      await Promise.all([disk.wrote('a.md', a), disk.wrote('x/b.md', b)]);
      const before = snapshot(disk.folder);
      for (const [tool, input] of calls) {
        const { revision } = (await client.attempt('get_page', { slug: input.slug })).json;
        expect((await client.attempt(tool, { ...input, expected_revision: revision })).json.error).not.toBe(
          'internal_error',
        );
      }
      const first = (await changes()).findLast(({ undoneAt }) => undoneAt === null);
      if (first) undone += (await owner.call('changes.undoSince', first)).undone.length;
      expect(snapshot(disk.folder)).toEqual(before);
    }),
    { seed: 4, numRuns: Number(process.env.BRAINSTEM_TEST_RUNS ?? 40), endOnFailure: true },
  );
  expect(undone).toBeGreaterThan(40);
});

test('the move of a folder that a client made is listed at once, and is undone', async () => {
  const { client, disk, changes, undoLast } = await startUndoing({ 'a.md': 'a' });
  await client.call('put_page', { slug: 'x/b', content: 'b' });
  await client.call('move_page', { slug: 'x/', to: 'y/' });
  expect((await changes()).map(({ kind }) => kind)).toEqual(['move', 'create']);
  await undoLast();
  expect(snapshot(disk.folder)).toEqual({ 'a.md': 'a', 'x/b.md': 'b' });
});

test("a folder that takes over a source's id gets none of the old folder's history", async () => {
  const { client, owner, undoLast, ...app } = await startUndoing({ 'a.md': 'old folder\n', 'b.md': 'b' });
  await client.call('delete_page', { slug: 'b' });
  await rewrite(client, 'a', () => 'same\n');
  const other = await makeDisk({ 'a.md': 'same\n' });
  await owner.call('sources.remove', { id: 'default' });
  await owner.call('sources.add', { id: 'default', folder: other.folder });
  const newcomer = await app.connect();
  expect(await newcomer.call('get_versions', { slug: 'a' })).toEqual({ results: [], total: 0 });
  expect(await newcomer.refusal('restore_page', { slug: 'b' })).toMatchObject({ error: 'page_not_found' });
  await expect(undoLast()).rejects.toMatchObject({ code: 'source_unavailable' });
});
