import { expect, test } from 'vitest';
import { applySteps, resumeSteps } from '../../../server/brain/changes/commit/apply-steps.ts';
import { makeDisk } from '../../support/disk.ts';
import { snapshot } from '../../support/pages.ts';

const steps = [
  { ref: 'page', from: 'a.md', to: 'b.md', before: '[[a]]', after: '[[b]]' },
  { ref: 'link', from: 'c.md', to: 'c.md', before: 'see [[a]]', after: 'see [[b]]' },
];
const planIn = (folder: string) => ({ id: 1, folder, steps, newFolders: [] });
const drafts = { '.brainstem-1-page.tmp': '[[b]]', '.brainstem-1-link.tmp': 'see [[b]]' };

test.each([
  ['saved a page', { 'a.md': '[[a]]', 'c.md': 'saved' }],
  ['made a page at the new path', { 'a.md': '[[a]]', 'b.md': 'new', 'c.md': 'see [[a]]' }],
])('nothing is written when the owner has %s since the change was planned', async (_what, files) => {
  const { folder } = await makeDisk(files);
  await expect(applySteps(planIn(folder))).rejects.toMatchObject({ code: 'revision_conflict' });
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
  expect(await resumeSteps(planIn(folder))).toEqual([steps[1]]);
  expect(snapshot(folder)).toEqual({ 'b.md': '[[b]]', 'c.md': 'edited [[a]]' });
});

test('a change that crashed before its first rename leaves no folder behind', async () => {
  const { folder } = await makeDisk({ 'new/deep/.brainstem-1-page.tmp': 'a' });
  const create = { ref: 'page', from: null, to: 'new/deep/a.md', before: null, after: 'a' };
  expect(await resumeSteps({ id: 1, folder, steps: [create], newFolders: ['new', 'new/deep'] })).toBeNull();
  expect(snapshot(folder)).toEqual({});
});
