import { admits, type Fence } from '../../../access/fence.ts';
import { AppError } from '../../../contract/errors.ts';
import type { StoredSource } from '../../../state/sources.ts';
import { followsItsPages, isShared } from '../../formats/table.ts';
import { isOpen, tiesOn, withholds } from '../../gate/verdict.ts';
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

/** Whether some client would see the file at its new path, and does not see it now. */
export function widensAccess({ parts, actor }: Job, source: string, { from, to }: Moving): boolean {
  const ties = tiesOn(parts, { source, path: from });
  const file = parts.catalog.at(source, from);
  const isKeptFrom = (fence: Fence): boolean =>
    !admits(fence, source, from) ||
    ties.some((tie) => withholds(parts, tie, fence)) ||
    (!!file && !isOpen(parts, file, fence) && isOpen(parts, file, fence, { ...file, path: to }));
  return actor.audiences.some((fence) => admits(fence, source, to) && isKeptFrom(fence));
}

/** A page's link is what hides an attachment from whoever cannot see that page, so it must not be left behind. */
function assertStillHeld(job: Job, source: string, files: Moving[], { leftAlone, outdated }: LinkPlan): void {
  const unmended = new Set(leftAlone);
  const newPaths = new Map(files.map(({ from, to }) => [from, to]));
  for (const { path, leadsTo } of outdated) {
    if (!unmended.has(path) || !followsItsPages(leadsTo)) continue;
    const to = newPaths.get(leadsTo) ?? leadsTo;
    if (job.actor.audiences.some((fence) => admits(fence, source, to) && !admits(fence, source, path)))
      throw widening(job, source, leadsTo);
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
): Promise<Planned<MovedLinks>> {
  const pause = takingTurns();
  for (const file of files) {
    await pause();
    for (const path of [file.from, file.to]) await assertWritable(job, { source, path });
    assertIsFree(job, source.id, file);
    if (widensAccess(job, source.id, file)) throw widening(job, source.id, file.from);
  }
  const links = await planLinks(job, source, files);
  assertStillHeld(job, source.id, files, links);
  const { leftAlone, ...plan } = links;
  const told = (paths: string[]): string[] =>
    paths.filter((path) => isShared(path, source.formats)).map((path) => nameToTell(job, source.id, path));
  const updated = plan.steps.slice(files.length).map(({ to }) => to ?? '');
  return { ...plan, kind: 'move', answer: { linksUpdated: told(updated), linksNotUpdated: told(leftAlone) } };
}
