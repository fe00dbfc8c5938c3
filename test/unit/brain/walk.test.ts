import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { afterEach, expect, test, vi } from 'vitest';
import { isPluggedIn, refusalOf, subfoldersOf } from '../../../server/brain/sync/disk.ts';
import { giveWay, walk } from '../../../server/brain/sync/walk.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { pretendPlatform, systemError } from '../../support/other-systems.ts';

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

function replace(call: string, imitation) {
  vi.spyOn(fs, call).mockImplementation(imitation);
  syncBuiltinESMExports();
}

async function walked(folder: string, start = '') {
  const found = { files: [], obstacles: {} };
  await walk(folder, start, {
    file: (path) => found.files.push(path),
    obstacle: (path, reason) => (found.obstacles[path] = reason),
  });
  return found;
}

test('in OneDrive, where a listing calls everything a link, pages and folders are found', async () => {
  const disk = await makeDisk({ 'a.md': '', 'Work/b.md': '' });
  fs.symlinkSync(scratchFolder(), disk.path('out'), 'junction');
  // libuv's src/win/fs.c lists whatever has FILE_ATTRIBUTE_REPARSE_POINT as a link.
  const { readdirSync } = fs;
  replace('readdirSync', (folder) =>
    readdirSync(folder).map((name) => new fs.Dirent(name, fs.constants.UV_DIRENT_LINK)),
  );

  const { files, obstacles } = await walked(disk.folder);
  expect(new Set(files)).toEqual(new Set(['Work/b.md', 'a.md']));
  expect(obstacles).toEqual({ out: expect.stringContaining('link to something outside') });
  expect(subfoldersOf(disk.folder, '')).toEqual(['Work']);
});

test('a page that iCloud has not downloaded is named, whether it is listed or heard to go', async () => {
  const disk = await makeDisk({
    'Work/.a.md.icloud': '',
    '.film.mov.icloud': '',
    '.b.md.icloud': '',
    'b.md': '',
  });
  const obstacles = { 'Work/a.md': expect.stringContaining('in iCloud') };
  expect(await walked(disk.folder)).toEqual({ files: ['b.md'], obstacles });
  expect(await walked(disk.folder, 'Work/a.md')).toEqual({ files: [], obstacles });
});

test('a folder that macOS guards is not available, and the reason names the setting', async () => {
  const { folder } = await makeDisk({ 'a.md': '' });
  pretendPlatform('darwin');
  replace('openSync', () => {
    throw systemError('EPERM', 'open');
  });
  expect(isPluggedIn(folder, undefined)).toBe(false);
  expect(refusalOf(folder)).toContain('Privacy & Security');
});

test('long works go on one at a time, with a turn for other calls between them', async () => {
  const order: string[] = [];
  async function work() {
    await giveWay();
    order.push('work');
    await new Promise((resolve) => setImmediate(resolve));
    order.push('call');
  }
  await Promise.all([work(), work(), work()]);
  expect(order.join(' ')).toBe('work call work call work call');
});
