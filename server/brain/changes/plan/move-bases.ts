import { foldPath, liesIn } from '../../../access/fence.ts';
import { AppError } from '../../../contract/errors.ts';
import type { StoredSource } from '../../../state/sources.ts';
import { FORMATS, readerOf } from '../../formats/table.ts';
import { isOpenByItself } from '../../gate/verdict.ts';
import { pathIn } from '../../paths.ts';
import { takingTurns } from '../../sync/walk.ts';
import { isReadOnly } from '../source-folder.ts';
import type { Step } from '../step.ts';
import type { Job } from './job.ts';
import { isWritable } from './open-page.ts';

interface FolderMove {
  source: StoredSource;
  from: string;
  to: string;
}

const EXTENSIONS = FORMATS.filter(({ namesFolders }) => namesFolders).flatMap(({ extensions }) => extensions);

/** A base follows whether or not its format is shared, so it may refuse nothing. */
async function refoldered(path: string, text: string, { from, to }: FolderMove): Promise<string> {
  const moved = (folder: string): string | undefined =>
    liesIn(from, folder) ? pathIn(to, folder.split('/').slice(from.split('/').length).join('/')) : undefined;
  try {
    return (await readerOf(path))?.refolder?.(text, moved) ?? text;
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
