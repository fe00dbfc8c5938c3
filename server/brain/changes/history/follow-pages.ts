import { liesIn } from '../../../access/fence.ts';
import type { IndexedSource } from '../../catalog/config.ts';
import type { CatalogParts } from '../../catalog/parts.ts';
import { digestOf, madeAt } from '../../sync/disk.ts';
import type { SeenFile, Turnover } from '../../sync/turnover.ts';
import { takingTurns } from '../../sync/walk.ts';
import { encodingOf, entryAt, textIfReadable } from '../source-folder.ts';
import { groupBy } from '../step.ts';
import { hasOtherPast, type History } from './history.ts';

/** A larger file is not read to see whether it is blank. */
const BLANK_BYTES = 64;

/** A file that is taken for the page which `ref` names. */
interface Match extends Pick<SeenFile, 'path' | 'digest'> {
  ref: string;
}

/** Hidden files have no say in which page is which, or a page's id would tell of them. */
function isOpen({ hidden, templateFolder }: IndexedSource, path: string): boolean {
  return !hidden.some((folder) => liesIn(folder, path)) || (!!templateFolder && liesIn(templateFolder, path));
}

/** The open files that have each of these digests. */
export function filesWith(
  { sql }: CatalogParts,
  source: IndexedSource,
  digests: string[],
): Map<string, Pick<SeenFile, 'path'>[]> {
  const files = sql.all<Pick<SeenFile, 'path' | 'digest'>>(
    'SELECT path, digest FROM files WHERE source = ? AND digest IN (SELECT value FROM json_each(?))',
    source.id,
    JSON.stringify(digests),
  );
  return groupBy(
    files.filter(({ path }) => isOpen(source, path)),
    ({ digest }) => digest,
  );
}

function isBlank(folder: string, path: string): boolean {
  return (entryAt(folder, path)?.size ?? 0) < BLANK_BYTES && !textIfReadable(folder, path)?.trim();
}

/** New files with the bytes of exactly one file that has left. */
function renamed({ refs }: History, source: IndexedSource, { arrived, departed }: Turnover): Match[] {
  const left = groupBy(
    departed.filter(({ path }) => isOpen(source, path) && !entryAt(source.folder, path)),
    ({ digest }) => digest,
  );
  return arrived.flatMap(({ path, digest, isRenamed }) => {
    const [from, ...others] = left.get(digest) ?? [];
    if (isRenamed || !from || others.some((other) => other.path !== from.path)) return [];
    // A file that was there first is the original, and the one that has left was its copy.
    const stats = entryAt(source.folder, path);
    if (!stats || madeAt(stats) < from.updatedAt) return [];
    const ref = refs.keptRefOf({ source: source.id, path: from.path });
    return ref ? { ref, path, digest } : [];
  });
}

/** Arrivals with the path and the bytes of a page that a client deleted. */
function broughtBack({ log, refs }: History, source: IndexedSource, { arrived }: Turnover): Match[] {
  const digests = new Map(arrived.map(({ path, digest }) => [path, digest]));
  return log.deletesOf(source.id, [...digests.keys()]).flatMap(({ id, folder, from: path, to: trashed }) => {
    const [step] = log.stepsOf(id);
    if (!step || !path || folder !== source.folder || refs.locate(step.ref)?.path !== trashed) return [];
    const digest = digestOf(Buffer.from(step.after ?? '', encodingOf(path)));
    return digest === digests.get(path) ? { ref: step.ref, path, digest } : [];
  });
}

/**
 * Git and sync programs make a new file where they rename or bring back a page, so only its bytes tell which page
 * it is. Only the ref follows: the gate judges the file as it does any new one.
 */
export async function followPages(
  parts: CatalogParts,
  history: History,
  id: string,
  turnover: Turnover,
): Promise<void> {
  const source = parts.sources.get(id);
  if (!source) return;
  const { log, refs } = history;
  const matches = [...renamed(history, source, turnover), ...broughtBack(history, source, turnover)];
  if (matches.length === 0) return;
  const holders = filesWith(
    parts,
    source,
    matches.map(({ digest }) => digest),
  );
  const pause = takingTurns();
  for (const { ref, path, digest } of matches) {
    await pause();
    const [holder, twin] = holders.get(digest) ?? [];
    if (holder?.path !== path || twin || isBlank(source.folder, path)) continue;
    // A page that a client makes is a new one, whatever its text.
    if (log.pending().some(({ to }) => to === path)) continue;
    if (!hasOtherPast(history, { source: source.id, path })) refs.place(ref, source.id, path);
  }
}
