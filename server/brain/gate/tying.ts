import { liesIn } from '../../access/fence.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { Place } from '../catalog/config.ts';
import { overlapOf } from '../catalog/sketch.ts';
import { spelledPath } from '../catalog/terms.ts';
import { type Traits, traitsOf } from '../catalog/traits.ts';
import { foldedNameOf } from '../formats/slug.ts';
import { isAttachment } from '../formats/table.ts';
import { folderOf, pathIn } from '../paths.ts';
import { filesNear, isCopyOf } from './copies.ts';
import { type Hold, isPdf } from './holders.ts';
import { isCopy } from './likeness.ts';
import { conflictAbove, isAmongOpenPages, lookalikeAbove, succeeds } from './lookalikes.ts';
import type { Original } from './originals.ts';
import type { Evidence } from './parts.ts';
import { filesAt, foldedPlace, isGone, isSamePlace, statAt } from './places.ts';
import type { Hidden, Tie } from './ties.ts';
import { type Counts, isHiddenFromAnyone, markOf, tiesOn, withHolders } from './verdict.ts';

// How files come to be tied to what is hidden, and untied again.

const asHidden = (file: FileRow): Hidden => ({ source: file.source, path: file.path, mark: markOf(file) });
const canHold = ({ path }: FileRow): boolean => !isAttachment(path) || isPdf(path);

/** Whether whoever is kept from `hidden` is kept from the file by the same folders. */
export function isHiddenWith({ sources }: Evidence, file: Place, hidden: Hidden): boolean {
  if (hidden.mark !== null || file.source !== hidden.source) return false;
  return (sources.get(file.source)?.hidden ?? []).every(
    (folder) => !liesIn(folder, hidden.path) || liesIn(folder, file.path),
  );
}

function tieIfCopy(evidence: Evidence, file: Traits, original: Original): void {
  const { ties, originals, clientText } = evidence;
  const { hidden } = original;
  if (isSamePlace(file, original) || isSamePlace(file, hidden)) return;
  if (!isHiddenFromAnyone(evidence, hidden) || isHiddenWith(evidence, file, hidden)) return;
  if (ties.on(file).some(({ kind, to }) => kind === 'folder' && isHiddenWith(evidence, to, hidden))) return;

  const isMoved = file.identity === original.identity && isGone(evidence, original);
  const wasOnlyInFolder = hidden.mark === null && isSamePlace(original, hidden);
  if (isMoved && wasOnlyInFolder && isAmongOpenPages(evidence, file, original)) {
    untie(evidence, original, file);
    return originals.forget(original);
  }
  const isOwners = !clientText.hasNamed(file);
  if (!isCopyOf(evidence, file, original) && !(isOwners && succeeds(evidence, file, original))) return;
  ties.add({ ...file, kind: 'copy', to: hidden });
  const folder = isOwners ? lookalikeAbove(evidence, file, original) : undefined;
  if (folder) ties.add(folder);
  rememberBelow(evidence, filesAt(evidence, [file]));
}

function remember(evidence: Evidence, file: FileRow, hidden: Hidden): void {
  const wasKnown = evidence.originals.at(file)[0]?.hidden.mark === hidden.mark;
  for (const traits of traitsOf(evidence.sql, [file.id])) {
    const original = evidence.originals.remember(traits, hidden);
    if (original && !wasKnown) tieCopiesOf(evidence, original);
  }
}

export function tieCopiesOf(evidence: Evidence, original: Original): void {
  for (const file of filesNear(evidence, original)) tieIfCopy(evidence, file, original);
}

/** Until a scan reaches the `image.png` beside a page, the page's link seems to lead to one in another folder. */
function awaitsItsFile(evidence: Evidence, { page, target }: Hold): boolean {
  const { source } = page;
  const path = pathIn(folderOf(page.path), target);
  if (spelledPath(page.path, target) !== null || evidence.catalog.spelledLike(source, [path]).length > 0)
    return false;
  return statAt(evidence, { source, path })?.isFile() === true;
}

function tieIfHidden(evidence: Evidence, { page, attachment, isInSight }: Hold): void {
  // No link of an unreadable page is in sight, but that makes no private row.
  const isInPrivateRow = !isInSight && page.state !== 'problem';
  const to = isInPrivateRow ? { ...asHidden(page), mark: 'private' } : asHidden(page);
  if (!isHiddenFromAnyone(evidence, to) || isHiddenWith(evidence, attachment, to)) return;
  evidence.ties.add({ ...attachment, kind: 'attachment', to });
  remember(evidence, attachment, to);
}

/** The ties that withhold a file: its own, and those of the files that hold it. */
export function tiesBehind(evidence: Evidence, file: FileRow, counts?: Counts): Tie[] {
  return withHolders(evidence, file, counts).flatMap((each) => tiesOn(evidence, each));
}

/** What a withheld file holds has no tie, so that it opens with it. Its copies must be known all the same. */
function rememberBelow(evidence: Evidence, files: FileRow[]): void {
  const holders = new Map(files.filter(canHold).map((file) => [file.id, file]));
  const reasons = [...holders.values()].map((holder) => ({ holder, ties: tiesBehind(evidence, holder) }));
  const met = new Set<number>();
  // A mark hides from everyone, and a folder only from some, so marks come first.
  for (const needsMark of [true, false]) {
    for (const { holder, ties } of reasons) {
      const tie = ties.find(({ to }) => to.mark !== null || !needsMark);
      if (!tie || met.has(holder.id)) continue;
      met.add(holder.id);
      for (const file of evidence.holders.below([holder]).filter(({ id }) => !met.has(id))) {
        met.add(file.id);
        if (!isHiddenFromAnyone(evidence, asHidden(file))) remember(evidence, file, tie.to);
      }
    }
  }
}

/** What a withheld file holds stays withheld when that file is gone or moved, or drops the link. */
export function tiesLeftBy(evidence: Evidence, page: FileRow): Tie[] {
  const ties = canHold(page) ? tiesBehind(evidence, page) : [];
  const holds = ties.length === 0 ? [] : evidence.holders.heldBy(page);
  return ties.flatMap(({ to }) =>
    holds.map(({ attachment }): Tie => ({ ...attachment, kind: 'attachment', to })),
  );
}

/** Makes those of `tiesLeftBy` whose attachment the page, as it is now, no longer holds. */
export function tieDropped({ holders, ties }: Evidence, left: Tie[], page: FileRow | undefined): void {
  const held = new Set(page && holders.heldBy(page).map(({ attachment }) => foldedPlace(attachment)));
  for (const tie of left) if (!held.has(foldedPlace(tie))) ties.add(tie);
}

/** Looks at files that are new, changed or newly hidden. `hasHiddenLinks` tells a page with links in private rows. */
export function tieFiles(
  evidence: Evidence,
  files: FileRow[],
  hasHiddenLinks: (file: FileRow) => boolean,
): void {
  const { originals, holders, ties, clientText } = evidence;
  const isHidden = (file: FileRow): boolean => isHiddenFromAnyone(evidence, asHidden(file));
  const readable = files.filter(({ state }) => state !== 'problem');
  for (const file of readable) {
    if (isHidden(file)) remember(evidence, file, asHidden(file));
    const conflict = conflictAbove(evidence, file);
    if (conflict && !clientText.hasNamed(file)) ties.add(conflict);
  }

  const hides = (page: FileRow): boolean => isHidden(page) || hasHiddenLinks(page);
  const linking = holders.mayHold(readable);
  // The other links of these pages lead where they did.
  const names = new Set(readable.map(({ path }) => foldedNameOf(path)));
  const holds = [
    ...files.filter(hides).flatMap((page) => holders.heldBy(page)),
    ...linking.filter(hides).flatMap((page) => holders.heldBy(page, names)),
  ];
  for (const hold of holds) if (!awaitsItsFile(evidence, hold)) tieIfHidden(evidence, hold);
  rememberBelow(evidence, [...files, ...linking, ...holds.map(({ attachment }) => attachment)]);

  if (originals.isEmpty()) return;
  const unmarked = readable.filter(({ state }) => state !== 'private').map(({ id }) => id);
  for (const file of traitsOf(evidence.sql, unmarked)) {
    for (const original of originals.near(file)) tieIfCopy(evidence, file, original);
  }
}

/**
 * The owner has opened a page that was hidden at `was`. What it still links to is open again, and so are its
 * copies, unless it is now another text. Whatever it no longer links to stays withheld.
 */
export function untie(evidence: Evidence, was: Place, now: Place): void {
  const { catalog, ties, originals, holders } = evidence;
  const page = catalog.at(now.source, now.path);
  if (!page) return;
  const [traits] = traitsOf(evidence.sql, [page.id]);
  const [last] = originals.at(was);
  const isSameText = traits && last && isCopy(overlapOf(traits.sketch, last.sketch), 'extended');
  const holds = holders.heldBy(page);
  const isOpenlyHeld = (file: Place): boolean => {
    const own = holds.filter(({ attachment }) => isSamePlace(attachment, file));
    return own.length > 0 && own.every(({ isInSight }) => isInSight);
  };

  const copies = isSameText ? ties.to(was).filter(({ kind }) => kind === 'copy') : [];
  for (const tie of ties.to(was)) {
    if (tie.kind === 'attachment' ? !isOpenlyHeld(tie) : !isSameText) continue;
    ties.remove(tie);
    if (tie.kind === 'attachment') originals.forget(tie);
  }
  // This takes back `rememberBelow`.
  for (const file of holders.below([page, ...filesAt(evidence, copies)])) {
    const [version] = originals.at(file);
    if (version && isSamePlace(version.hidden, was) && tiesOn(evidence, file).length === 0)
      originals.forget(file);
  }
  if (isSameText || traits?.sketch.length === last?.sketch.length) originals.forget(was);
}

/** A file's ties go with it, and so do the ties to it while it stays marked. */
export function followMove(evidence: Evidence, from: Place, to: FileRow): void {
  const { ties, originals, clientText } = evidence;
  const [source, path] = [to.source, to.path];
  clientText.follow(from, to);
  for (const tie of ties.on(from)) if (tie.kind !== 'folder') ties.add({ ...tie, source, path });
  if (!isHiddenFromAnyone(evidence, asHidden(to))) return;
  for (const tie of ties.to(from).filter((each) => each.to.mark === markOf(to))) {
    ties.remove(tie);
    ties.add({ ...tie, to: asHidden(to) });
  }
  if (originals.at(from)[0]?.hidden.mark === markOf(to)) originals.forget(from);
}
