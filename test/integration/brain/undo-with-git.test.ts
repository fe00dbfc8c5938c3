import { execSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import type { GrantEdit } from '../../../server/contract/grant.ts';
import { startBrain } from '../../support/brain.ts';
import { makeDisk } from '../../support/disk.ts';
import { snapshot } from '../../support/pages.ts';

const PLAN = '# Plan\nmy first line\nmy second line\n';
const GIT = 'git() { command git -c user.name=Owner -c user.email=owner@example.com "$@"; }';
const COMMIT = 'git add -A; git commit -qm more';
const WORK_ONLY: GrantEdit = { profile: 'memory-writer', readFolders: [{ source: 'default', path: 'Work' }] };

/** Notes in a git repository, with a hidden folder `HR`. */
async function start(files) {
  const app = await startBrain({ ...files, 'HR/pay.md': 'Salaries\n', '.gitignore': '.trash\n' });
  const { owner, client, disk } = app;
  const shell = (line: string) => execSync(`set -e; ${GIT}; ${line}`, { cwd: disk.folder, stdio: 'pipe' });
  shell(`git init -qb main; ${COMMIT}`);
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['HR'] });

  async function run(line: string) {
    shell(line);
    await owner.call('app.woke');
    await app.indexed();
  }
  return Object.assign(app, {
    run,
    /** Does this in another clone, and merges it. */
    pull: (line: string) =>
      run(
        `git clone -q . ../other; (cd ../other; ${line}; ${COMMIT}); git pull -q ../other; rm -rf ../other`,
      ),
    change: async (tool: string, input: object) => {
      await client.call(tool, input);
      return (await owner.call('changes.list', {}))[0];
    },
    undo: (change) => owner.call('changes.undo', change),
    versions: async (slug: string) =>
      (await client.call('get_versions', { slug })).results.map(({ content }) => content),
  });
}

const appendTo = (slug: string) => ({ slug, append: { text: 'client' } });

describe('the undo of a move', () => {
  test.each([
    ['to', { 'a/f.md': PLAN, 'l.md': '[[f]]\n' }],
    ['in', { 'a/f.md': '[l](../l.md)\n', 'l.md': PLAN }],
  ])('breaks no link %s a page that the owner has moved on', async (_where, files) => {
    const { disk, change, run, undo } = await start(files);
    const move = await change('move_page', { slug: 'a/f', to: 'b/c/f2' });
    await run('mv b/c b/d');
    await expect(undo(move)).rejects.toMatchObject({ remedy: expect.stringContaining('"b/c/f2.md"') });
    await run('mv b/d b/c');
    await undo(move);
    expect(snapshot(disk.folder)).toMatchObject(files);
  });

  test('mends the links to a page that the owner has moved back', async () => {
    const { disk, change, run, undo } = await start({ 'f.md': PLAN, 'l.md': '[[f]]\n' });
    const move = await change('move_page', { slug: 'f', to: 'f2' });
    await run('mv f2.md f.md');
    await undo(move);
    expect(await disk.read('l.md')).toBe('[[f]]\n');
  });
});

describe('a deleted page that the owner has brought back', () => {
  test.each(['git checkout -- .', 'mv .trash/b.md .'])('by %s has its id and its past', async (line) => {
    const { client, disk, change, run, undo, versions } = await start({ 'b.md': PLAN });
    const { id } = await client.call('get_page', { slug: 'b' });
    const edit = await change('edit_page', appendTo('b'));
    await run(COMMIT);
    const deletion = await change('delete_page', { slug: 'b' });
    await run(line);
    expect(await client.call('get_page', { slug: 'b' })).toMatchObject({ id });
    expect(await versions('b')).toEqual([PLAN]);
    await undo(edit);
    expect((await undo(deletion)).undoneAt).not.toBeNull();
    expect(await disk.read('b.md')).toBe(PLAN);
  });

  test('does not hold up the undo of an earlier move', async () => {
    const { disk, change, run, undo } = await start({ 'a.md': PLAN });
    const move = await change('move_page', { slug: 'a', to: 'b' });
    await change('delete_page', { slug: 'b' });
    await run('mv .trash/b.md .');
    await undo(move);
    expect(await disk.read('a.md')).toBe(PLAN);
  });

  test.each([
    ['marked and moved', ["echo '#private' >> t.md", 'git mv t.md law.md']],
    ['marked and deleted', ["echo '#private' >> t.md", 'rm t.md']],
    ['moved to a hidden folder', ['git mv t.md HR/law.md']],
    ['at once marked and moved', "echo '#private' >> t.md; git mv t.md law.md"],
    ['at once given a property', "printf -- '---\\nprivate: true\\n---\\n' | cat - t.md > law.md; rm t.md"],
    ['at once moved to a hidden folder', 'git mv t.md HR/law.md'],
  ])('and %s is not restored', async (_how, then) => {
    const { client, disk, change, run } = await start({ 't.md': 'Divorce lawyer on Tuesday\n' });
    const missing = await client.refusal('restore_page', { slug: 'never' });
    await change('delete_page', { slug: 't' });
    const back = 'git checkout -- t.md';
    for (const line of Array.isArray(then) ? [back, ...then] : [`${back}; ${then}`]) await run(line);
    expect(await client.refusal('restore_page', { slug: 't' })).toEqual(missing);
    expect(disk.has('t.md')).toBe(false);
  });

  test('can be restored once git has taken it away again', async () => {
    const { client, disk, change, run } = await start({ 'a.md': PLAN });
    await change('delete_page', { slug: 'a' });
    await run('git stash');
    await run('git stash pop');
    await client.call('restore_page', { slug: 'a' });
    expect(await disk.read('a.md')).toBe(PLAN);
  });

  test("has its id beside a twin outside the client's folders", async () => {
    const { change, run, ...app } = await start({ 'Work/a.md': PLAN, 'Home/twin.md': PLAN });
    const worker = await app.connect(WORK_ONLY, 'Worker');
    const { id } = await worker.call('get_page', { slug: 'Work/a' });
    await change('delete_page', { slug: 'Work/a' });
    await run('git checkout -- .');
    expect(await worker.call('get_page', { slug: 'Work/a' })).toMatchObject({ id });
  });

  test('is not confused with an empty page', async () => {
    const { change, run, undo } = await start({ 'a.md': '' });
    const deletion = await change('delete_page', { slug: 'a' });
    await run('touch a.md');
    await expect(undo(deletion)).rejects.toThrow('Another page now has the slug');
  });
});

test.each([
  ['that the client guessed', {}, 'put_page', { slug: 'a', content: 'Bob is fired\n' }],
  ['of a template', { 'a.md': 'Bob is fired\n', 'Form.md': 'Bob is fired\n' }, 'get_page', { slug: 'a' }],
])('a restore does not tell that a new hidden page has a text %s', async (_what, files, tool, input) => {
  const { client, change, run } = await start(files);
  await client.call(tool, input);
  await change('delete_page', { slug: 'a' });
  await run('echo Bob is fired > HR/bob.md');
  expect(await client.call('restore_page', { slug: 'a' })).toMatchObject({ status: 'restored' });
});

describe("a file outside the client's folders", () => {
  const FILES = { 'Work/a.md': PLAN, 'Work/b.md': 'b\n', 'Home/c.md': 'c\n' };

  test('does not stop a restore', async () => {
    const { run, ...app } = await start(FILES);
    const worker = await app.connect(WORK_ONLY, 'Worker');
    await worker.call('delete_page', { slug: 'Work/a' });
    await run('git show HEAD:Work/a.md > Home/twin.md');
    expect(await worker.call('restore_page', { slug: 'Work/a' })).toMatchObject({ status: 'restored' });
  });

  test('does not allow the restore of a page that the owner has hidden', async () => {
    const { run, ...app } = await start({ ...FILES, 'Home/twin.md': PLAN });
    const worker = await app.connect(WORK_ONLY, 'Worker');
    await worker.call('delete_page', { slug: 'Work/a' });
    await run('git show HEAD:Work/a.md > HR/a.md');
    expect(await worker.refusal('restore_page', { slug: 'Work/a' })).toEqual(
      await worker.refusal('restore_page', { slug: 'Work/never' }),
    );
  });

  test.each([
    ['stays', ''],
    ['leaves', '; rm Home/twin.md'],
    ['arrives', '; cp Home/twin.md Home/third.md'],
  ])('has no say in a rename when it has the same bytes and %s', async (_what, more) => {
    const { client, pull, ...app } = await start({ ...FILES, 'Home/twin.md': PLAN });
    const worker = await app.connect(WORK_ONLY, 'Worker');
    const { id } = await worker.call('get_page', { slug: 'Work/a' });
    await client.call('get_page', { slug: 'Home/twin' });
    await pull(`git mv Work/a.md Work/new.md${more}`);
    expect(await worker.call('get_page', { slug: 'Work/new' })).toMatchObject({ id });
  });

  test('brings no version with it when git moves it in', async () => {
    const { change, run, pull, ...app } = await start({ ...FILES, 'Home/d.md': `${PLAN}my diagnosis\n` });
    await change('edit_page', { slug: 'Home/d', edits: [{ old_text: 'my diagnosis', new_text: 'well' }] });
    await run(COMMIT);
    await pull('git mv Home/d.md Work/d.md');
    const worker = await app.connect(WORK_ONLY, 'Worker');
    expect(await worker.call('get_versions', { slug: 'Work/d' })).toMatchObject({ results: [] });
  });
});

test('a page whose folder git has removed is left for the owner to bring back', async () => {
  const { client, change, run } = await start({ 'Solo/s.md': PLAN });
  await run('git checkout -qb work');
  await change('delete_page', { slug: 'Solo/s' });
  await run(`${COMMIT}; git checkout -q main; git checkout -q work`);
  const refusal = await client.refusal('restore_page', { slug: 'Solo/s' });
  expect(JSON.stringify(refusal)).toContain('its folder');
  expect(refusal).toEqual(await client.refusal('restore_page', { slug: 'HR/never' }));
});

describe('a change that git brings back after its undo', () => {
  test('is taken out of the pages that the undo did not find it in', async () => {
    const { disk, change, run, undo } = await start({ 'a.md': 'a foo\n', 'b.md': 'b foo\n' });
    await run('echo c foo > c.md');
    const edit = await change('edit_many', { replace: { pattern: 'foo', with: 'bar' } });
    await run('git stash');
    await undo(edit);
    await run('git stash pop');
    await undo(edit);
    expect(snapshot(disk.folder)).toMatchObject({ 'a.md': 'a foo\n', 'b.md': 'b foo\n', 'c.md': 'c foo\n' });
    await expect(undo(edit)).rejects.toMatchObject({ code: 'already_undone' });
  });

  test('is taken out again after a reset, be it an edit, a new page or a move', async () => {
    const files = { 'a.md': PLAN, 'f.md': 'Far\n', 'l.md': '[[f]]\n' };
    const { owner, disk, change, run, undo } = await start(files);
    const first = await change('edit_page', appendTo('a'));
    await change('edit_page', { slug: 'a', properties: { done: true } });
    await change('put_page', { slug: 'new', content: 'New\n' });
    await change('move_page', { slug: 'f', to: 'f2' });
    await run(COMMIT);
    await owner.call('changes.undoSince', first);
    await run('git add -A; git reset --hard');
    for (const each of await owner.call('changes.list', {})) await undo(each);
    expect(snapshot(disk.folder)).toMatchObject(files);
    expect(['new.md', 'f2.md'].filter(disk.has)).toEqual([]);
    expect(await owner.call('changes.undoSince', first)).toEqual({ undone: [], refused: [] });
  });

  test('is named by an undo of all since an earlier one, and left alone: the owner may have typed it', async () => {
    const { owner, disk, change, run, undo } = await start({ 'a.md': PLAN, 'b.md': '- [ ] Pay\n' });
    const first = await change('edit_page', appendTo('a'));
    const tick = await change('edit_page', { slug: 'b', edits: [{ old_text: '[ ]', new_text: '[x]' }] });
    await undo(tick);
    await run("echo '- [x] Pay' > b.md");
    const report = await owner.call('changes.undoSince', first);
    expect(await disk.read('b.md')).toBe('- [x] Pay\n');
    expect(report).toMatchObject({ undone: [first.id], refused: [{ id: tick.id }] });
  });

  test('has no version, since the owner may have deleted the same lines', async () => {
    const { change, run, undo, versions } = await start({ 'a.md': `${PLAN}my diagnosis\n` });
    await undo(
      await change('edit_page', { slug: 'a', edits: [{ old_text: 'my diagnosis\n', new_text: '' }] }),
    );
    await run(`printf '${PLAN}' > a.md`);
    expect(await versions('a')).toEqual([]);
  });

  test('is not confused with another attachment of the same name', async () => {
    const { disk, change, run, undo } = await start({ 'scan.png': 'one', 'a.md': '![[scan.png]]\n' });
    const move = await change('move_page', { slug: 'scan.png', to: 'photo.png' });
    await undo(move);
    await run('echo two > photo.png; rm scan.png');
    await expect(undo(move)).rejects.toMatchObject({ code: 'undo_conflict' });
    expect(await disk.read('photo.png')).toBe('two\n');
  });

  test.each([
    ['edit_page', appendTo('a')],
    ['put_page', { slug: 'new', content: 'New\n' }],
    ['delete_page', { slug: 'a' }],
  ])('is not confused with a second %s', async (tool, input) => {
    const { change, undo } = await start({ 'a.md': PLAN });
    const first = await change(tool, input);
    await undo(first);
    await change(tool, input);
    await expect(undo(first)).rejects.toMatchObject({ code: 'already_undone' });
  });

  test('is not confused with a like line that the owner wrote', async () => {
    const { change, run, undo } = await start({ 'a.md': PLAN });
    const edit = await change('edit_page', appendTo('a'));
    await undo(edit);
    await run("printf 'client\\nand more\\n' >> a.md");
    await expect(undo(edit)).rejects.toMatchObject({ code: 'already_undone' });
  });
});

describe('a rename that git pulls', () => {
  test('keeps the id, the versions and the waiting proposals', async () => {
    const { client, owner, disk, change, run, pull, versions, ...app } = await start({ 'a.md': PLAN });
    const { id } = await client.call('get_page', { slug: 'a' });
    await change('edit_page', appendTo('a'));
    const asker = await app.connect({ profile: 'inbox-writer', ask: true }, 'Asker');
    const { proposal_id } = await asker.call('edit_page', { slug: 'a', append: { text: 'asked' } });
    await run(COMMIT);
    await pull('git mv a.md b.md');
    expect(await client.call('get_page', { slug: 'b' })).toMatchObject({ id });
    expect(await versions('b')).toEqual([PLAN]);
    await owner.call('proposals.accept', { id: proposal_id });
    expect(await disk.read('b.md')).toContain('asked');
  });

  test('is followed twice in a row', async () => {
    const { client, pull } = await start({ 'a.md': PLAN });
    const { id } = await client.call('get_page', { slug: 'a' });
    await pull('git mv a.md b.md');
    await pull('git mv b.md c.md');
    expect(await client.call('get_page', { slug: 'c' })).toMatchObject({ id });
  });

  test('is followed through a rebase, which shows an older text first', async () => {
    const { client, change, run, versions } = await start({ 'a.md': PLAN });
    const { id } = await client.call('get_page', { slug: 'a' });
    await run(
      `git clone -q . ../other; (cd ../other; git mv a.md b.md; ${COMMIT}); git fetch -q ../other; rm -rf ../other`,
    );
    await change('edit_page', appendTo('a'));
    await run(
      `${COMMIT}; GIT_SEQUENCE_EDITOR='echo break | cat - "$1" > .git/todo; mv .git/todo' git rebase -qi FETCH_HEAD`,
    );
    await run('git rebase --continue');
    expect(await client.call('get_page', { slug: 'b' })).toMatchObject({ id });
    expect(await versions('b')).toEqual([PLAN]);
  });

  test('is followed there and back, also while Brainstem is not running', async () => {
    const { client, disk, run, pull, ...app } = await start({ 'a.md': PLAN });
    const { id } = await client.call('get_page', { slug: 'a' });
    await pull('git mv a.md b.md');
    await run('git checkout -q HEAD~1');
    expect(await client.call('get_page', { slug: 'a' })).toMatchObject({ id });
    await app.restart(() => execSync('git checkout -q main', { cwd: disk.folder }));
    await app.indexed();
    expect(await (await app.connect()).call('get_page', { slug: 'b' })).toMatchObject({ id });
  });

  test.each([
    ['is followed beside a hidden twin', { 'a.md': 'one\n', 'HR/twin.md': 'one\n' }, '', true],
    ['is not followed for an empty page', { 'a.md': '\n' }, '', false],
    ['is not followed for one of two twins', { 'a.md': PLAN, 'c.md': PLAN }, '; rm c.md', false],
  ])('%s', async (_what, files, more, isFollowed) => {
    const { client, pull } = await start(files);
    const { id } = await client.call('get_page', { slug: 'a' });
    if ('c.md' in files) await client.call('get_page', { slug: 'c' });
    await pull(`git mv a.md b.md${more}`);
    expect((await client.call('get_page', { slug: 'b' })).id === id).toBe(isFollowed);
  });

  test('is not seen in a copy of a page that the owner moves at the same time', async () => {
    const { client, run } = await start({ 'a.md': PLAN, 'Old/b.md': 'b\n' });
    const { id } = await client.call('get_page', { slug: 'a' });
    await run('cp a.md copy.md; mv a.md Old');
    expect(await client.call('get_page', { slug: 'Old/a' })).toMatchObject({ id });
  });

  test('is not seen in a twin that was there at the start', async () => {
    const { client, disk, run, ...app } = await start({ 'a.md': PLAN });
    const { id } = await client.call('get_page', { slug: 'a' });
    await app.restart(() => execSync('cp a.md twin.md', { cwd: disk.folder }));
    await app.indexed();
    await run('rm a.md');
    expect((await (await app.connect()).call('get_page', { slug: 'twin' })).id).not.toBe(id);
  });

  test("is not seen in a client's copy of a page that the owner then deletes", async () => {
    const { client, change, run } = await start({ 'a.md': PLAN });
    const { id } = await client.call('get_page', { slug: 'a' });
    await change('put_page', { slug: 'b', content: PLAN });
    await run('rm a.md');
    expect((await client.call('get_page', { slug: 'b' })).id).not.toBe(id);
  });
});

test('the undo of a page that went to another source says where to put it back', async () => {
  const { owner, disk, change, run, undo } = await start({ 'a.md': PLAN });
  const work = await makeDisk();
  await owner.call('sources.add', { id: 'work', folder: work.folder });
  const edit = await change('edit_page', appendTo('a'));
  await run(`mv a.md ${work.folder}`);
  await expect(undo(edit)).rejects.toMatchObject({ remedy: expect.stringContaining('back at "a.md"') });
  await run(`mv ${work.path('a.md')} .`);
  await undo(edit);
  expect(await disk.read('a.md')).toBe(PLAN);
});
