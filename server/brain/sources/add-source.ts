import { readdir, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { AppError, parseInput } from '../../contract/errors.ts';
import { SourceId } from '../../contract/grant.ts';
import { errorCode } from '../../platform/files.ts';
import { pathBelow } from '../../platform/path-below.ts';
import { typedPath } from '../../platform/typed-path.ts';
import type { Context } from '../../state/context.ts';
import type { StoredSource } from '../../state/sources.ts';
import { editorSettings } from './editor-settings.ts';
import { createBrain } from './new-brain.ts';

export interface NewSource {
  id?: string | undefined;
  folder: string;
  /** Makes the folder, with a welcome page. */
  create?: boolean | undefined;
  hiddenFolders?: string[] | undefined;
}

/** With links resolved as far as the path exists. */
async function realFolder(folder: string): Promise<string> {
  return realpath(folder).catch(async () =>
    dirname(folder) === folder ? folder : join(await realFolder(dirname(folder)), basename(folder)),
  );
}

const overlaps = (a: string, b: string): boolean => pathBelow(a, b) !== null || pathBelow(b, a) !== null;

function assertRoomFor(
  folder: string,
  id: string | undefined,
  sources: StoredSource[],
  dataFolder: string,
): void {
  const namesake = sources.find((source) => source.id === id);
  if (namesake) {
    throw new AppError(
      'source_exists',
      `The source "${id}" is already the folder ${namesake.folder}.`,
      `Choose another id, or first run: brainstem sources remove ${id}`,
    );
  }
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

function freeId(folder: string, sources: StoredSource[]): string {
  if (sources.length === 0) return 'default';
  const words = basename(folder)
    .normalize('NFKD')
    .replaceAll(/\p{M}/gu, '')
    .toLowerCase()
    .slice(0, 28)
    .match(/[a-z\d]+/g);
  const name = words?.join('-') ?? 'notes';
  for (let number = 1; ; number++) {
    const id = number === 1 ? name : `${name}-${number}`;
    if (!sources.some((source) => source.id === id)) return id;
  }
}

async function namesIn(folder: string, create: boolean | undefined): Promise<string[]> {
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
    throw new AppError('folder_unreadable', message, 'Check its permissions, or choose another.', { cause });
  }
}

/** Saves a source and returns its id. Adding one that is already saved changes nothing, even while its folder is away. */
export async function addSource({ store, home }: Context, request: NewSource): Promise<string> {
  const wantedId = parseInput(SourceId.optional(), request.id);
  const folder = await realFolder(typedPath(request.folder));
  const dataFolder = await realFolder(home);
  const hiddenFolders = request.hiddenFolders ?? [];
  const isThisOne = (source: StoredSource): boolean =>
    source.folder === folder && source.id === (wantedId ?? source.id);

  if (!store.state.sources.some(isThisOne)) {
    assertRoomFor(folder, wantedId, store.state.sources, dataFolder);
    const settings = await editorSettings(folder, await namesIn(folder, request.create));
    await store.update(({ sources }) => {
      // Another may have been added while the disk was read.
      if (sources.some(isThisOne)) return;
      assertRoomFor(folder, wantedId, sources, dataFolder);
      const id = wantedId ?? freeId(folder, sources);
      sources.push({
        ...settings,
        id,
        folder,
        hiddenFolders,
        released: [],
        formats: [],
        formatsOffered: true,
      });
    });
  }
  await store.update(({ sources }) => {
    const saved = sources.find(isThisOne)?.hiddenFolders;
    saved?.push(...hiddenFolders.filter((path) => !saved.includes(path)));
  });
  return store.state.sources.find(isThisOne)?.id ?? '';
}
