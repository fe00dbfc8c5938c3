import { mkdir, stat, writeFile } from 'node:fs/promises';
import { delimiter, join, relative } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findProgram } from '../../../server/tunnel/process/find-program.ts';
import { scratchFolder } from '../../support/disk.ts';

vi.mock('node:fs/promises', { spy: true });

const NAME = 'brainstem-test-program';

async function folderWithProgram(mode = 0o755) {
  const folder = scratchFolder();
  await writeFile(join(folder, NAME), '', { mode });
  return folder;
}

test('PATH is searched before the places that installers use', async () => {
  const [onPath, place] = [await folderWithProgram(), await folderWithProgram()];
  expect(await findProgram(NAME, { PATH: onPath }, [join(place, NAME)])).toBe(join(onPath, NAME));
  expect(await findProgram(NAME, {}, [join(place, NAME)])).toBe(join(place, NAME));
});

test('a relative folder on PATH never counts', async () => {
  expect(await findProgram(NAME, { PATH: relative('.', await folderWithProgram()) })).toBeNull();
});

test('a folder or a plain file of that name is passed over', async () => {
  const [withFolder, withText, real] = [
    scratchFolder(),
    await folderWithProgram(0o644),
    await folderWithProgram(),
  ];
  await mkdir(join(withFolder, NAME));
  expect(await findProgram(NAME, { PATH: [withFolder, withText, real].join(delimiter) })).toBe(
    join(real, NAME),
  );
});

test('the alias of a Microsoft Store app is found, though `stat` is refused for it', async () => {
  const folder = await folderWithProgram();
  vi.mocked(stat).mockRejectedValueOnce(Object.assign(new Error('permission denied'), { code: 'EACCES' }));
  expect(await findProgram(NAME, { PATH: folder })).toBe(join(folder, NAME));
});
