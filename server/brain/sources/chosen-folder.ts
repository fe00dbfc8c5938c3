import { readdir, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { AppError } from '../../contract/errors.ts';
import { errorCode, howToAllow } from '../../platform/files.ts';
import { pathBelow } from '../../platform/path-below.ts';
import { isFullPath, typedPath } from '../../platform/typed-path.ts';
import type { StoredSource } from '../../state/sources.ts';
import { createBrain } from './new-brain.ts';

/** With links resolved as far as the path exists. */
export async function realFolder(folder: string): Promise<string> {
  return realpath(folder).catch(async () =>
    dirname(folder) === folder ? folder : join(await realFolder(dirname(folder)), basename(folder)),
  );
}

/** The folder that the owner typed. A relative path is refused: they cannot know where the server was started. */
export async function chosenFolder(typed: string): Promise<string> {
  if (isFullPath(typed)) return realFolder(typedPath(typed));
  throw new AppError(
    'folder_not_found',
    `${typed} does not say where the folder is.`,
    'Give its full path, such as ~/Documents/Notes.',
  );
}

const overlaps = (a: string, b: string): boolean => pathBelow(a, b) !== null || pathBelow(b, a) !== null;

export function assertApart(folder: string, sources: StoredSource[], dataFolder: string): void {
  const other = sources.find((source) => overlaps(source.folder, folder));
  if (other) {
    throw new AppError(
      'source_overlap',
      `${folder} overlaps the source "${other.id}" (${other.folder}), and a page can belong to only one source.`,
      'Choose a separate folder, or remove the other source first.',
    );
  }
  if (overlaps(dataFolder, folder)) {
    throw new AppError(
      'source_overlap',
      `${folder} overlaps Brainstem's data folder (${dataFolder}), which holds its keys.`,
      'Choose the folder that holds only your notes, or move the data folder with --home.',
    );
  }
}

export async function namesIn(folder: string, create = false): Promise<string[]> {
  try {
    if (create) await createBrain(folder);
    return await readdir(folder);
  } catch (cause) {
    const code = errorCode(cause);
    if (code === 'ENOENT' && !create) {
      throw new AppError(
        'folder_not_found',
        `The folder ${folder} does not exist.`,
        'Check the path, and that its drive is plugged in.',
        { cause },
      );
    }
    if (code === 'ENOTDIR' || code === 'EEXIST') {
      throw new AppError(
        'not_a_folder',
        `${folder} is not a folder.`,
        'Choose the folder that holds your notes.',
        { cause },
      );
    }
    const message = `The folder ${folder} cannot be ${create ? 'made' : 'read'} (${code}).`;
    throw new AppError('folder_unreadable', message, `${howToAllow(cause)} Or choose another.`, { cause });
  }
}
