import type { IndexedSource } from '../../catalog/config.ts';
import type { CatalogParts } from '../../catalog/parts.ts';
import { isInHiddenFolder } from '../../gate/verdict.ts';
import { folderOf } from '../../paths.ts';
import { digestOf, madeAt } from '../../sync/disk.ts';
import type { SeenFile } from '../../sync/turnover.ts';
import { takingTurns } from '../../sync/walk.ts';
import { encodingOf, entryAt } from '../source-folder.ts';
import { groupBy } from '../step.ts';
import { hasOtherPast, type History } from './history.ts';

/** Pages that hold at most a line ending are all alike, so their bytes tell nothing. */
const BLANK_BYTES = 2;

/** A new file that is taken for the page which `ref` names. */
interface Match extends SeenFile {
  ref: string;
}

/** Among files with the same bytes, the one that arrived in place of one that left. */
function renamed({ refs }: History, { id, folder }: IndexedSource, files: SeenFile[]): Match[] {
  const refAt = (path: string): string | undefined => refs.keptRefOf({ source: id, path });
  const twins = files.filter(({ event, path }) => event === 'arrived' || (event === 'left' && refAt(path)));
  // Among more than two, each folder decides for itself, since a client may be kept from every other.
  const groups = twins.length > 2 ? [...groupBy(twins, ({ path }) => folderOf(path)).values()] : [twins];
  return groups.flatMap((group) => {
    const from = group.find(({ event }) => event === 'left');
    const to = group.find(({ event }) => event === 'arrived');
    if (!from || !to || group.length > 2 || entryAt(folder, from.path)) return [];
    const [ref, stats] = [refAt(from.path), entryAt(folder, to.path)];
    // A file that was there first is the original, and the one that has left was its copy.
    return ref && stats && madeAt(stats) >= (from.updatedAt ?? 0) ? { ...to, ref } : [];
  });
}

/** Arrivals with the path and the bytes of a page that a client deleted. */
function broughtBack({ log, refs }: History, source: IndexedSource, files: SeenFile[]): Match[] {
  const arrived = new Map(files.filter(({ event }) => event === 'arrived').map((file) => [file.path, file]));
  return log.deletesOf(source.id, [...arrived.keys()]).flatMap(({ id, folder, from, to: trashed }) => {
    const [step] = log.stepsOf(id);
    const file = arrived.get(from ?? '');
    if (!step || !file || folder !== source.folder || refs.locate(step.ref)?.path !== trashed) return [];
    const digest = digestOf(Buffer.from(step.after ?? '', encodingOf(file.path)));
    return digest === file.digest ? { ...file, ref: step.ref } : [];
  });
}

function follow({ catalog }: CatalogParts, history: History, source: IndexedSource, match: Match): void {
  const { ref, path, digest } = match;
  const file = catalog.at(source.id, path);
  if (file?.digest !== digest || (entryAt(source.folder, path)?.size ?? 0) <= BLANK_BYTES) return;
  // A page that a client makes is a new one, whatever its text.
  if (history.log.pending().some(({ to }) => to === path)) return;
  if (!hasOtherPast(history, file)) history.refs.place(ref, source.id, path);
}

/**
 * Git and sync programs make a new file where they rename or bring back a page, so only its bytes tell which page
 * it is. Only the ref follows: the gate judges the file as it does any new one.
 */
export async function followPages(
  parts: CatalogParts,
  history: History,
  id: string,
  seen: SeenFile[],
): Promise<void> {
  const source = parts.sources.get(id);
  if (!source) return;
  const pause = takingTurns();
  // Hidden files have no say in which page is which, or a page's id would tell of them.
  const files = seen.filter(({ path }) => !isInHiddenFolder(parts, { source: id, path }));
  for (const twins of groupBy(files, ({ digest }) => digest).values()) {
    await pause();
    for (const match of renamed(history, source, twins)) follow(parts, history, source, match);
  }
  for (const match of broughtBack(history, source, files)) {
    await pause();
    follow(parts, history, source, match);
  }
}
