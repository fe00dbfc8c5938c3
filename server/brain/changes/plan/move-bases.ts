import { foldPath, liesIn } from '../../../access/fence.ts';
import { AppError } from '../../../contract/errors.ts';
import { rewriteBaseBlocks } from '../../../markdown/embedded-bases.ts';
import type { StoredSource } from '../../../state/sources.ts';
import { mayHold } from '../../catalog/text-signatures.ts';
import type { Retarget } from '../../formats/format.ts';
import { slugOf } from '../../formats/slug.ts';
import { FORMATS, readerOf } from '../../formats/table.ts';
import { isOpenByItself } from '../../gate/verdict.ts';
import { nameOf, pathIn } from '../../paths.ts';
import { filteredMask } from '../../queries/filter.ts';
import { idsIn } from '../../queries/select/each-page.ts';
import { takingTurns } from '../../sync/walk.ts';
import { isReadOnly } from '../source-folder.ts';
import type { Step } from '../step.ts';
import type { Job } from './job.ts';
import { isWritable, type OpenPage, openPages } from './open-page.ts';

interface FolderMove {
  source: StoredSource;
  from: string;
  to: string;
}

const EXTENSIONS = FORMATS.filter(({ namesFolders }) => namesFolders).flatMap(({ extensions }) => extensions);

/** Undefined for a folder that stays. `moves` are the old and new paths of those that move. */
function newFolderOf(folder: string, moves: [from: string, to: string][]): string | undefined {
  const [from, to] = moves.find(([each]) => liesIn(each, folder)) ?? [];
  if (from === undefined || to === undefined) return undefined;
  return pathIn(to, folder.split('/').slice(from.split('/').length).join('/'));
}

/** A base follows whether or not its format is shared, so it may refuse nothing. */
async function refoldered(path: string, text: string, { from, to }: FolderMove): Promise<string> {
  try {
    return (await readerOf(path))?.refolder?.(text, (folder) => newFolderOf(folder, [[from, to]])) ?? text;
  } catch (error) {
    if (error instanceof AppError) return text;
    throw error;
  }
}

/** The steps of a folder's move, with the new name in each base that filters by that folder. */
export async function withBasesFollowing(job: Job, move: FolderMove, steps: Step[]): Promise<Step[]> {
  const { parts, sight, saves, actor } = job;
  const { source } = move;
  const ids = EXTENSIONS.flatMap((extension) =>
    parts.sql.column<number>(
      'SELECT id FROM files WHERE source = ? AND folded GLOB ?',
      source.id,
      foldPath(`*.${extension}`),
    ),
  );
  const bases = parts.catalog.byIds(ids);
  await sight.assertCurrent(bases);
  const byPath = new Map(steps.map((step) => [step.from, step]));
  const pause = takingTurns();
  for (const { path } of bases.filter((file) => isOpenByItself(parts, file, sight.fence))) {
    await pause();
    const place = { source: source.id, folder: source.folder, from: path, to: path };
    const mayChange =
      (actor.inboxOnly || isWritable(job, { source, path })) && !isReadOnly(source.folder, place);
    const saved = mayChange && saves.read(source.folder, path);
    if (!saved) continue;
    const { text, ...seen } = saved;
    const step = byPath.get(path) ?? { ...place, ...seen, before: text, after: text };
    const after = await refoldered(path, step.after ?? text, move);
    if (after !== step.after) byPath.set(path, { ...step, after });
  }
  return [...byPath.values()];
}

/** The pages in sight that may have a `base` code block which names one of these paths. No link in code is indexed. */
export async function* pagesWithBlocks(
  job: Job,
  source: StoredSource,
  paths: string[],
): AsyncGenerator<OpenPage> {
  const { parts, sight } = job;
  // YAML may double an apostrophe.
  const need = { any: paths.map((path) => ({ all: nameOf(slugOf(path)).split("'") })) };
  const inSight = filteredMask(parts, sight, { source: source.id, baseBlocks: true }, 'search');
  yield* openPages(job, parts.catalog.byIds(idsIn(await mayHold(parts.sql, inSight, need, takingTurns()))));
}

/** A page's text with the new names of files and folders in its `base` code blocks. */
export async function withBlocksFollowing(
  text: string,
  retarget: Retarget,
  folders: Map<string, string>,
): Promise<string> {
  const { refolder, relink } = await import('../../formats/base.ts');
  const pause = takingTurns();
  const moves = [...folders];
  return rewriteBaseBlocks(text, async (yaml) => {
    await pause();
    return refolder(relink(yaml, retarget), (folder) => newFolderOf(folder, moves));
  });
}
