import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { AppError, parseInput } from '../../contract/errors.ts';
import { SourceId } from '../../contract/grant.ts';
import { randomToken } from '../../platform/files.ts';
import type { Context } from '../../state/context.ts';
import type { FormerSource, StoredSource } from '../../state/sources.ts';
import { assertApart, chosenFolder, namesIn, realFolder } from './chosen-folder.ts';
import { editorSettings } from './editor-settings.ts';
import { earlierSelf, hiddenBefore } from './former-sources.ts';
import { hiddenFoldersIn } from './source-settings.ts';

export interface NewSource {
  id?: string | undefined;
  folder: string;
  /** Makes the folder, with a welcome page. */
  create?: boolean | undefined;
  hiddenFolders?: string[] | undefined;
}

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
      `Choose another id. If its notes have moved, run: brainstem sources move ${id} FOLDER`,
    );
  }
  assertApart(folder, sources, dataFolder);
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

/**
 * What was hidden before `earlier` and not by it, the owner has since chosen to share. But if its folder has moved,
 * it may have been away while other folders were sources.
 */
function notOverruled(known: FormerSource[], earlier: FormerSource, folder: string): FormerSource[] {
  const since = known.indexOf(earlier);
  const hasMoved = earlier.folder !== folder;
  return known.filter((source, at) => at >= since || (hasMoved && source.folder !== earlier.folder));
}

/**
 * Saves a source. Adding one that is already saved changes nothing, even while its folder is away.
 * A folder that is one of the `absent` sources gets that source's settings, and is then said to be `restored`.
 */
export async function addSource(
  { store, home }: Context,
  request: NewSource,
  absent: () => Promise<FormerSource[]>,
): Promise<{ id: string; restored: boolean }> {
  const wantedId = parseInput(SourceId.optional(), request.id);
  const folder = await chosenFolder(request.folder);
  const dataFolder = await realFolder(home);
  const hiddenFolders = await hiddenFoldersIn(folder, request.hiddenFolders ?? []);
  const isThisOne = (source: StoredSource): boolean =>
    source.folder === folder && source.id === (wantedId ?? source.id);
  let restored = false;

  if (!store.state.sources.some(isThisOne)) {
    assertRoomFor(folder, wantedId, store.state.sources, dataFolder);
    const found = await editorSettings(folder, await namesIn(folder, request.create));
    const known = await absent();
    const earlier = await earlierSelf(folder, known);
    const inherited = await hiddenBefore(folder, earlier ? notOverruled(known, earlier, folder) : known);
    const hidden = [...new Set([...(earlier?.hiddenFolders ?? []), ...inherited, ...hiddenFolders])];
    const { landmarks: _landmarks, ...settings } = {
      ...found,
      released: [],
      formats: [],
      opensInEditor: false,
      formatsOffered: true,
      landmarks: null,
      ...earlier,
    };
    // A copy gets the settings, but history and citations stay with the original.
    const isCopy = earlier !== undefined && earlier.folder !== folder && existsSync(earlier.folder);
    restored = earlier !== undefined || inherited.length > 0;
    await store.update(({ sources }) => {
      // Another may have been added while the disk was read.
      if (sources.some(isThisOne)) return;
      assertRoomFor(folder, wantedId, sources, dataFolder);
      const id = wantedId ?? freeId(folder, sources);
      const key = earlier?.id === id && !isCopy ? earlier.key : randomToken();
      sources.push({ ...settings, id, key, folder, hiddenFolders: hidden });
    });
  }
  await store.update(({ sources }) => {
    const saved = sources.find(isThisOne)?.hiddenFolders;
    saved?.push(...hiddenFolders.filter((path) => !saved.includes(path)));
  });
  return { id: store.state.sources.find(isThisOne)?.id ?? '', restored };
}
