import { admits, type Fence } from '../../../access/fence.ts';
import { AppError } from '../../../contract/errors.ts';
import type { StoredSource } from '../../../state/sources.ts';
import type { FileRow } from '../../catalog/catalog.ts';
import { followsItsPages, isShared } from '../../formats/table.ts';
import { type Hold, outlasts } from '../../gate/holders.ts';
import { type Counts, isOpen, tiesOn, withholds } from '../../gate/verdict.ts';
import { takingTurns } from '../../sync/walk.ts';
import type { Job, Planned } from './job.ts';
import { type LinkPlan, type Moving, planLinks } from './move-links.ts';
import { assertWritable, nameToTell } from './open-page.ts';

export interface MovedLinks {
  linksUpdated: string[];
  linksNotUpdated: string[];
}

function widening(job: Job, source: string, path: string): AppError {
  return new AppError(
    'move_widens_access',
    `This move would show "${nameToTell(job, source, path)}" to a client that cannot see it now.`,
    'Choose another folder, or ask the owner to move it.',
  );
}

/** Whether a file is kept from a fence only by holds that do not last. */
function wouldOpen({ parts }: Job, file: FileRow | undefined, fence: Fence, lasts: Counts): boolean {
  return file !== undefined && !isOpen(parts, file, fence) && isOpen(parts, file, fence, lasts);
}

/**
 * Whether some client would see the file at its new path, or a picture that was made from it, and does not see that
 * now. `newPaths` are those of all the files that move together.
 */
export function widensAccess(
  job: Job,
  source: string,
  { from, to }: Moving,
  newPaths: Map<string, string>,
): boolean {
  const { parts, sight, actor } = job;
  const ties = tiesOn(parts, { source, path: from });
  const file = parts.catalog.at(source, from);
  const leftBehind = (file && followsItsPages(from) ? parts.holders.heldBy(file) : [])
    .map(({ attachment }) => attachment)
    .filter((each) => !newPaths.has(each.path) && sight.shows(each));
  const lasts = (hold: Hold): boolean => outlasts(hold, newPaths);
  const isKeptFrom = (fence: Fence): boolean =>
    !admits(fence, source, from) ||
    ties.some((tie) => withholds(parts, tie, fence)) ||
    wouldOpen(job, file, fence, lasts);
  return actor.audiences.some(
    (fence) =>
      (admits(fence, source, to) && isKeptFrom(fence)) ||
      leftBehind.some((each) => wouldOpen(job, each, fence, lasts)),
  );
}

/** A page's link is what hides an attachment from whoever cannot see that page, so it must not be left behind. */
function assertStillHeld(
  job: Job,
  source: string,
  newPaths: Map<string, string>,
  { leftAlone, outdated }: LinkPlan,
): void {
  const unmended = new Set(leftAlone);
  for (const { path, leadsTo } of outdated) {
    if (!unmended.has(path) || !followsItsPages(leadsTo)) continue;
    const to = newPaths.get(leadsTo) ?? leadsTo;
    // A page of highlights is itself hidden by its link to the PDF.
    const linking = job.parts.catalog.at(source, path);
    const isWidened = (fence: Fence): boolean =>
      (admits(fence, source, to) && !admits(fence, source, path)) ||
      wouldOpen(job, linking, fence, ({ page }) => page.path !== leadsTo);
    if (job.actor.audiences.some(isWidened)) throw widening(job, source, leadsTo);
  }
}

function assertIsFree({ parts, sight }: Job, source: string, { from, to }: Moving): void {
  // In any letter case, since the folder may be synced to a disk that holds only one of the two.
  const taken = parts.catalog
    .spelledLike(source, [to])
    .find((file) => file.path !== from && sight.shows(file));
  if (!taken) return;
  throw new AppError(
    'page_exists',
    `"${sight.summary(taken).slug}" exists already. Nothing was moved.`,
    'Choose another place, or move that one first.',
  );
}

/** Every move ends here, be it of a page, an attachment or all that a folder holds. */
export async function moveFiles(
  job: Job,
  source: StoredSource,
  files: Moving[],
  folders = new Map<string, string>(),
): Promise<Planned<MovedLinks>> {
  const pause = takingTurns();
  const newPaths = new Map(files.map(({ from, to }) => [from, to]));
  for (const file of files) {
    await pause();
    for (const path of [file.from, file.to]) await assertWritable(job, { source, path });
    assertIsFree(job, source.id, file);
    if (widensAccess(job, source.id, file, newPaths)) throw widening(job, source.id, file.from);
  }
  const links = await planLinks(job, source, files, folders);
  assertStillHeld(job, source.id, newPaths, links);
  const { leftAlone, ...plan } = links;
  const told = (paths: string[]): string[] =>
    paths.filter((path) => isShared(path, source.formats)).map((path) => nameToTell(job, source.id, path));
  const updated = plan.steps.slice(files.length).map(({ to }) => to ?? '');
  return { ...plan, kind: 'move', answer: { linksUpdated: told(updated), linksNotUpdated: told(leftAlone) } };
}
