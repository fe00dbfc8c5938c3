import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { applySteps } from '../../../server/brain/changes/commit/apply-steps.ts';
import { openSecrets } from '../../../server/platform/secrets.ts';
import { openStore } from '../../../server/state/store.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { pretendPlatform, systemError } from '../../support/other-systems.ts';

// While a virus scanner has a file open, Windows answers "access denied" or "sharing violation". libuv's
// src/win/error.c makes those EPERM and EBUSY.

beforeEach(() => pretendPlatform('win32'));
afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

/** The call fails twice, and then works. */
function hold(call: string, code = 'EPERM', meanwhile = () => {}) {
  const refuse = () => {
    meanwhile();
    throw systemError(code, call);
  };
  vi.spyOn(fs, call).mockImplementationOnce(refuse).mockImplementationOnce(refuse);
  syncBuiltinESMExports();
}

const EDIT = { from: 'a.md', to: 'a.md', before: 'old', after: 'new' };

async function apply(disk, ...steps) {
  const kept = steps.map((step, at) => ({ ...step, folder: disk.folder, ref: `r${at}` }));
  const applied = await applySteps({ id: 1, folder: disk.folder, steps: kept, newFolders: [] }, () => false);
  const files = fs.readdirSync(disk.folder).map((name) => [name, fs.readFileSync(disk.path(name), 'utf8')]);
  return { missed: applied?.missed, files: Object.fromEntries(files) };
}

test.each([
  ['an edit', 'renameSync', EDIT, { 'a.md': 'new' }],
  ['an edit of an open page', 'renameSync', { ...EDIT, isInEditor: true }, { 'a.md': 'new' }],
  ['an edit of an open page', 'rmSync', { ...EDIT, isInEditor: true }, { 'a.md': 'new' }],
  ['a move', 'renameSync', { ...EDIT, to: 'b.md', after: 'old' }, { 'b.md': 'old' }],
  [
    'a new page',
    'rmSync',
    { from: null, to: 'b.md', before: null, after: 'B' },
    { 'a.md': 'old', 'b.md': 'B' },
  ],
  ['a removal', 'rmSync', { ...EDIT, to: null, after: null }, {}],
])('%s outlasts a passing lock on %s, and leaves nothing behind', async (_, call, step, files) => {
  const disk = await makeDisk({ 'a.md': 'old' });
  hold(call, 'EBUSY');
  expect(await apply(disk, step)).toEqual({ missed: [], files });
});

test('so do the later pages of a change', async () => {
  const disk = await makeDisk({ 'a.md': 'old' });
  hold('renameSync');
  expect(await apply(disk, { from: null, to: 'b.md', before: null, after: 'B' }, EDIT)).toEqual({
    missed: [],
    files: { 'a.md': 'new', 'b.md': 'B' },
  });
});

test('what the holder of a page saves meanwhile is kept', async () => {
  const disk = await makeDisk({ 'a.md': 'old' });
  hold('renameSync', 'EPERM', () => fs.writeFileSync(disk.path('a.md'), 'synced'));
  expect(await apply(disk, EDIT)).toEqual({ missed: undefined, files: { 'a.md': 'synced' } });
});

test('on other systems a refusal is final', async () => {
  pretendPlatform('linux');
  const disk = await makeDisk({ 'a.md': 'old' });
  hold('renameSync');
  await expect(apply(disk, EDIT)).rejects.toMatchObject({ code: 'EPERM' });
});

test('a secret and the state outlast a passing lock', async () => {
  const home = scratchFolder();
  const secrets = openSecrets(home);
  hold('rename');
  await secrets.set('ngrok', 'token');
  expect((await secrets.get('ngrok')).reveal()).toBe('token');

  const store = await openStore(home);
  hold('rename');
  await store.update((state) => void (state.settings.keepAwake = !state.settings.keepAwake));
  await store.close();
  expect(JSON.parse(fs.readFileSync(`${home}/state.json`, 'utf8')).settings).toEqual(store.state.settings);
});
