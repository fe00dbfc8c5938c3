import { admits, type Fence, liesIn } from '../../access/fence.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { Place } from '../catalog/config.ts';
import { slugOf } from '../formats/slug.ts';
import { followsItsPages, isShared } from '../formats/table.ts';
import type { Hold } from './holders.ts';
import type { Evidence } from './parts.ts';
import { causeOf, type Hidden, type Tie } from './ties.ts';

// Every decision on who may see a file is made here.

type Settings = Pick<Evidence, 'sources'>;

export const QUARANTINE = 'quarantine';
export const causeOfMark = (mark: string): string => `mark ${mark}`;

/** Whether it lies in a folder that is hidden from anyone. */
export function isInHiddenFolder({ sources }: Settings, { source, path }: Place): boolean {
  return sources.get(source)?.hidden.some((folder) => liesIn(folder, path)) ?? false;
}

/** A file whose format is not shared is there for no client, but that alone hides nothing that it links to. */
export function isOfSharedFormat({ sources }: Settings, { source, path }: Place): boolean {
  return isShared(path, sources.get(source)?.formats ?? []);
}

/** Whether the owner has released a file, or a folder above it, from one cause of doubt. */
export function isReleased({ sources }: Settings, { source, path }: Place, cause: string): boolean {
  const released = sources.get(source)?.released.filter((each) => each.cause === cause) ?? [];
  return released.some(({ slug }) => slug === slugOf(path) || (slug.endsWith('/') && path.startsWith(slug)));
}

/** A quarantined page is listed, but its text is neither searched nor given. */
export function isQuarantined(settings: Settings, file: FileRow): boolean {
  return file.state === 'quarantined' && !isReleased(settings, file, QUARANTINE);
}

export function markOf({ state, nearMiss }: Pick<FileRow, 'state' | 'nearMiss'>): Hidden['mark'] {
  return state === 'private' ? 'private' : nearMiss;
}

/** Whether its mark hides it from everyone. No release lifts a real private mark. */
export function isMarked(settings: Settings, hidden: Hidden): boolean {
  const { mark } = hidden;
  return mark === 'private' || (mark !== null && !isReleased(settings, hidden, causeOfMark(mark)));
}

export const isHiddenFromAnyone = (settings: Settings, hidden: Hidden): boolean =>
  isMarked(settings, hidden) || isInHiddenFolder(settings, hidden);

/** The ties that still withhold a file, which need not exist yet, from someone. */
export function tiesOn(evidence: Evidence, file: Place): Tie[] {
  return evidence.ties
    .on(file)
    .filter((tie) => isHiddenFromAnyone(evidence, tie.to) && !isReleased(evidence, file, causeOf(tie)));
}

export function withholds(evidence: Evidence, { to }: Pick<Tie, 'to'>, fence: Fence): boolean {
  return isMarked(evidence, to) || !admits(fence, to.source, to.path);
}

/** For a file that cannot be read now, such as one that iCloud has taken off the disk. */
export function wasLastHidden(evidence: Evidence, file: Place, fence: Fence): boolean {
  const lastVersion = evidence.originals.at(file).slice(0, 1);
  const reasons = [...lastVersion.map(({ hidden }) => ({ to: hidden })), ...tiesOn(evidence, file)];
  return reasons.some((reason) => withholds(evidence, reason, fence));
}

/** Leaves aside the files that hold this one. */
export function isOpenByItself(evidence: Evidence, file: FileRow, fence: Fence): boolean {
  return (
    file.state !== 'problem' &&
    admits(fence, file.source, file.path) &&
    !isMarked(evidence, { source: file.source, path: file.path, mark: markOf(file) }) &&
    !tiesOn(evidence, file).some((tie) => withholds(evidence, tie, fence))
  );
}

/** The holds on a file, less those that the owner has released it from. A plain page has none. */
export function holdsOn(evidence: Evidence, file: FileRow): Hold[] {
  return evidence.holders
    .of(file)
    .filter(({ page }) => !isReleased(evidence, file, causeOf({ kind: 'attachment', to: page })));
}

/** Tells which holds to follow. */
export type Counts = (hold: Hold) => boolean;

/** The holds on a file and on its holders, through any number of drawings and PDFs. */
function holdsBehind(evidence: Evidence, file: FileRow, counts: Counts = () => true): Hold[] {
  const holds = holdsOn(evidence, file).filter(counts);
  const met = new Set([file.id]);
  // The loop also meets what it adds, and follows each page once, though drawings can link to each other.
  for (const { page } of holds) {
    if (met.has(page.id)) continue;
    met.add(page.id);
    for (const hold of holdsOn(evidence, page)) if (counts(hold)) holds.push(hold);
  }
  return holds;
}

/** The file, and those that decide whether it is shown. */
export function withHolders(evidence: Evidence, file: FileRow, counts?: Counts): FileRow[] {
  return [file, ...holdsBehind(evidence, file, counts).map(({ page }) => page)];
}

/** Whether a file exists for whoever has this fence, or would if only some holds counted. */
export function isOpen(evidence: Evidence, file: FileRow, fence: Fence, counts?: Counts): boolean {
  // Until every page has been read, a hidden one that links to a file may be among the rest.
  const isKnown = ({ source, path }: FileRow): boolean =>
    !followsItsPages(path) || evidence.scanners.get(source)?.hasCaughtUp() === true;
  const isOpenHere = (each: FileRow): boolean => isKnown(each) && isOpenByItself(evidence, each, fence);
  return (
    isOfSharedFormat(evidence, file) &&
    isOpenHere(file) &&
    holdsBehind(evidence, file, counts).every(({ page, isInSight }) => isInSight && isOpenHere(page))
  );
}
