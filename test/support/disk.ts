import { existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { mkdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that lasts as long as the test. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'brainstem-')));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export type Files = Record<string, string | Uint8Array>;

/** A real folder of notes, as its owner would touch it. */
export async function makeDisk(files: Files = {}, folder = join(scratchFolder(), 'Notes')) {
  const disk = {
    folder,
    path: (path: string) => join(folder, path),
    has: (path: string) => existsSync(disk.path(path)),
    read: (path: string) => readFile(disk.path(path), 'utf8'),
    async write(path: string, content: string | Uint8Array) {
      await mkdir(dirname(disk.path(path)), { recursive: true });
      await writeFile(disk.path(path), content);
    },
    /** As `write`, some seconds ago, so that a client's write need not wait for the save to end. */
    async wrote(path: string, content: string | Uint8Array) {
      await disk.write(path, content);
      const earlier = new Date(Date.now() - 5000);
      await utimes(disk.path(path), earlier, earlier);
    },
  };
  await mkdir(folder, { recursive: true });
  for (const [path, content] of Object.entries(files)) await disk.write(path, content);
  return disk;
}
