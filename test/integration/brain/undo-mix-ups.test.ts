import { appendFile, mkdir, rename, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { scratchFolder } from '../../support/disk.ts';
import { snapshot } from '../../support/pages.ts';

const PLAN = '# Plan\nmy first line\nmy second line\n';

async function start(files) {
  const app = await startBrain(files);
  const undo = async () => app.owner.call('changes.undo', (await app.owner.call('changes.list', {}))[0]);
  return Object.assign(app, { undo });
}

test.each([
  ['touched', 'Plan.md', PLAN, false],
  ['added to', 'Plan.md', `${PLAN}my third line\n`, false],
  ['saved by rename', 'Plan.md', `${PLAN}my third line\n`, true],
  ['written around the same lines', 'Book.md', `One\nTwo\n${PLAN}Three\nFour\n`, false],
])(
  "a page that the owner has %s is not taken for a client's deleted page",
  async (_how, path, text, byRename) => {
    const { client, disk, undo } = await start({ 'Plan.md': PLAN });
    await delay(30);
    await client.call('put_page', { slug: 'Plan backup', content: PLAN });
    await disk.write(byRename ? '.saving' : path, text);
    if (byRename) await rename(disk.path('.saving'), disk.path(path));
    await rm(disk.path('Plan backup.md'));
    await expect(undo()).rejects.toMatchObject({ code: 'undo_conflict' });
    expect(snapshot(disk.folder)).toEqual({ 'Plan.md': PLAN, [path]: text });
  },
);

test('a page that iCloud has taken off the disk holds up an undo, and keeps its name', async () => {
  const files = { 'a.md': 'a foo\n', 'b.md': 'b foo\n' };
  const { client, disk, undo } = await start(files);
  await client.call('edit_many', { replace: { pattern: 'foo', with: 'bar' } });
  await disk.write('.b.md.icloud', '');
  await rm(disk.path('b.md'));
  await expect(undo()).rejects.toMatchObject({ code: 'source_unavailable' });
  expect((await client.refusal('put_page', { slug: 'b', content: 'new' })).error).toBe('permission_denied');

  await disk.wrote('b.md', 'b bar\n');
  await rm(disk.path('.b.md.icloud'));
  await undo();
  expect(snapshot(disk.folder)).toEqual(files);
});

test('a deleted page does not come back outside its folder, which has been renamed and hidden', async () => {
  const { client, owner, disk, undo } = await start({
    'Medical/labs.md': 'Results',
    'Medical/b.md': 'Pills',
  });
  await client.call('delete_page', { slug: 'Medical/labs' });
  await rename(disk.path('Medical'), disk.path('Health'));
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'] });
  await expect(undo()).rejects.toMatchObject({ message: expect.stringContaining('"Medical" is gone') });
  await mkdir(disk.path('Medical'));
  await undo();
  expect(await disk.read('Medical/labs.md')).toBe('Results');
});

test('an undo does not double a property that the owner has set again', async () => {
  const { client, disk, undo } = await start({ 'a.md': '---\ntitle: A\nn: 1\nstatus: old\n---\n' });
  await client.call('edit_page', { slug: 'a', properties: { status: null } });
  await disk.wrote('a.md', '---\nstatus: new\ntitle: A\nn: 1\n---\n');
  await expect(undo()).rejects.toMatchObject({ message: expect.stringContaining('no longer be valid') });
});

test.each([
  ['an edit', 'edit_page', { slug: 'Work/Plan', edits: [{ old_text: 'first', new_text: '1st' }] }],
  ['a new page', 'put_page', { slug: 'Work/New', content: 'new' }],
  ['a delete', 'delete_page', { slug: 'Work/Plan' }],
  ['a move', 'move_page', { slug: 'Work/Plan', to: 'Plan' }],
])('the undo of %s does not follow a folder that now links out of the source', async (_what, tool, input) => {
  const { client, disk, undo } = await start({ 'Work/Plan.md': PLAN, 'Work/Other.md': '' });
  await client.call(tool, input);
  const outside = join(scratchFolder(), 'Work');
  await rename(disk.path('Work'), outside);
  await symlink(outside, disk.path('Work'));
  const before = snapshot(outside);
  await expect(undo()).rejects.toThrow('"Work" has become a symbolic link');
  expect(snapshot(outside)).toEqual(before);

  await rm(disk.path('Work'));
  await rename(outside, disk.path('Work'));
  await undo();
  expect(snapshot(disk.folder)).toEqual({ 'Work/Plan.md': PLAN, 'Work/Other.md': '' });
});

test('an undo does not put a copy of an outside file in the place of a link to it', async () => {
  const { client, disk, undo } = await start({ 'Plan.md': PLAN });
  await client.call('edit_page', { slug: 'Plan', edits: [{ old_text: 'first', new_text: '1st' }] });
  const outside = join(scratchFolder(), 'Plan.md');
  await rename(disk.path('Plan.md'), outside);
  await appendFile(outside, 'not for any app\n');
  await symlink(outside, disk.path('Plan.md'));
  await expect(undo()).rejects.toThrow('"Plan.md" has become a symbolic link');
  expect((await client.refusal('get_page', { slug: 'Plan' })).error).toBe('page_not_found');
});

test('a change that was undone while git stash hid it can be undone when it is back', async () => {
  const { client, disk, undo } = await start({ 'Plan.md': PLAN });
  await client.call('edit_page', { slug: 'Plan', append: { text: 'client' } });
  const edited = await disk.read('Plan.md');
  await disk.wrote('Plan.md', PLAN);
  await undo();
  await expect(undo()).rejects.toMatchObject({ code: 'already_undone' });
  await disk.wrote('Plan.md', edited);
  await undo();
  expect(await disk.read('Plan.md')).toBe(PLAN);
  await expect(undo()).rejects.toMatchObject({ code: 'already_undone' });
});

test('an undo is refused when the owner has dragged its line elsewhere', async () => {
  const { client, disk, undo } = await start({ 'Plan.md': PLAN });
  await client.call('edit_page', { slug: 'Plan', append: { text: 'client' } });
  await disk.wrote('Plan.md', `client\n${PLAN}`);
  await expect(undo()).rejects.toMatchObject({ code: 'undo_conflict' });
});
