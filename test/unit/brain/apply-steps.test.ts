import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { applySteps, resumeSteps } from '../../../server/brain/changes/commit/apply-steps.ts';
import { makeDisk } from '../../support/disk.ts';
import { snapshot } from '../../support/pages.ts';

const steps = [
  { ref: 'page', from: 'a.md', to: 'b.md', before: '[[a]]', after: '[[b]]' },
  { ref: 'link', from: 'c.md', to: 'c.md', before: 'see [[a]]', after: 'see [[b]]' },
];
const planIn = (folder: string) => ({
  id: 1,
  folder,
  steps: steps.map((step) => ({ ...step, folder })),
  newFolders: [],
});
const drafts = { '.brainstem-1-page.tmp': '[[b]]', '.brainstem-1-link.tmp': 'see [[b]]' };

test.each([
  ['saved a page', { 'a.md': '[[a]]', 'c.md': 'saved' }],
  ['made a page at the new path', { 'a.md': '[[a]]', 'b.md': 'new', 'c.md': 'see [[a]]' }],
])('nothing is written when the owner has %s since the change was planned', async (_what, files) => {
  const { folder } = await makeDisk(files);
  expect(await applySteps(planIn(folder), () => false)).toBeNull();
  expect(snapshot(folder)).toEqual(files);
});

test('a move that crashed before its first rename is forgotten, even if the page was edited since', async () => {
  const files = { 'a.md': 'edited', 'c.md': 'see [[a]]' };
  const { folder } = await makeDisk({ ...files, ...drafts });
  expect(await resumeSteps(planIn(folder))).toBeNull();
  expect(snapshot(folder)).toEqual(files);
});

test('a move that crashed after it is completed, but for a page that the owner has edited since', async () => {
  const { folder } = await makeDisk({ 'b.md': '[[a]]', 'c.md': 'edited [[a]]', ...drafts });
  expect(await resumeSteps(planIn(folder))).toMatchObject([steps[1]]);
  expect(snapshot(folder)).toEqual({ 'b.md': '[[b]]', 'c.md': 'edited [[a]]' });
});

test('a change that crashed before its first rename leaves no folder behind', async () => {
  const { folder } = await makeDisk({ 'new/deep/.brainstem-1-page.tmp': 'a' });
  const create = { ref: 'page', folder, from: null, to: 'new/deep/a.md', before: null, after: 'a' };
  expect(await resumeSteps({ id: 1, folder, steps: [create], newFolders: ['new', 'new/deep'] })).toBeNull();
  expect(snapshot(folder)).toEqual({});
});

test('a page that a crash left set aside is put back', async () => {
  const { folder } = await makeDisk({ '.brainstem-1-page.old': 'saved', '.brainstem-1-page.tmp': 'new' });
  const edit = { ref: 'page', folder, from: 'a.md', to: 'a.md', before: 'old', after: 'new' };
  expect(await resumeSteps({ id: 1, folder, steps: [edit], newFolders: [] })).toBeNull();
  expect(snapshot(folder)).toEqual({ 'a.md': 'saved' });
});

test('a change that is called off while its drafts are written touches nothing', async () => {
  const files = { 'a.md': '[[a]]', 'c.md': 'see [[a]]' };
  const { folder } = await makeDisk(files);
  expect(await applySteps(planIn(folder), () => true)).toBeNull();
  expect(snapshot(folder)).toEqual(files);
});

const many = [...Array(20).keys()].map((n) => `${n % 2 ? 'odd/' : ''}${n}.md`);
const allSaying = (text) => Object.fromEntries(many.map((path) => [path, text]));
const manyIn = (folder) => ({
  id: 1,
  folder,
  steps: many.map((path, ref) => ({ ref, folder, from: path, to: path, before: 'old', after: 'new' })),
  newFolders: [],
});

test('a git commit takes in no draft of a large change, and none is left', async () => {
  const { folder } = await makeDisk(allSaying('old'));
  const git = (...words) => execFileSync('git', words, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
  const untracked = (...flags) =>
    git('ls-files', '--others', ...flags)
      .trim()
      .split('\n');
  git('init');
  await applySteps(manyIn(folder), () => {
    expect(untracked().filter((path) => path.endsWith('.tmp'))).toHaveLength(many.length);
    expect(untracked('--exclude-standard')).toEqual(many.toSorted());
    return false;
  });
  git('add', '--all');
  expect(git('clean', '--dry-run', '-dx')).toBe('');
  expect(snapshot(folder)).toMatchObject(allSaying('new'));
});

test.each([
  ['completed once it has touched a page', 'new'],
  ['forgotten before then', 'old'],
])('a large change that crashed is %s', async (_what, first) => {
  const [{ folder }, crashed] = [await makeDisk(allSaying('old')), {}];
  await applySteps(manyIn(folder), () => Boolean(Object.assign(crashed, snapshot(folder))));
  const left = await makeDisk({ ...crashed, '0.md': first });
  await resumeSteps(manyIn(left.folder));
  expect(snapshot(left.folder)).toEqual(allSaying(first));
});
