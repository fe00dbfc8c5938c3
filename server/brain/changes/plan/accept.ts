import { AppError } from '../../../contract/errors.ts';
import { bodyStartOf } from '../../../markdown/frontmatter-place.ts';
import { slugOf } from '../../formats/slug.ts';
import { isEditable, isPage } from '../../formats/table.ts';
import { reaches } from '../../gate/reach.ts';
import { isOpenByItself } from '../../gate/verdict.ts';
import { takingTurns } from '../../sync/walk.ts';
import type { PlanWithAnswer } from '../history/held-plans.ts';
import { entryAt, isBlocked, isInTrash, realPath, trashPath } from '../source-folder.ts';
import { movesIn, type Step } from '../step.ts';
import type { Job } from './job.ts';
import { confirmAll } from './open-page.ts';
import { linksToFollow } from './written-links.ts';
import { noteClientText, workOn } from './rewrite-page.ts';
import { widensAccess } from './move-files.ts';

function inTheWay(path: string, why: string): AppError {
  return new AppError(
    'proposal_conflict',
    `"${slugOf(path)}" ${why}. Nothing was changed.`,
    'Reject this proposal, and ask the app to make it again.',
  );
}

/** Otherwise each page of a source that is away would pass for deleted. */
function assertAvailable({ parts }: Job, steps: Step[]): void {
  for (const id of new Set(steps.map(({ source }) => source))) {
    const source = parts.sources.get(id);
    if (!source || parts.updater.isAvailable(source)) continue;
    throw new AppError(
      'source_unavailable',
      `${source.folder} cannot be found or read. Nothing was changed.`,
      'Plug in its drive, or choose Find the folder under Sources. Then accept again.',
    );
  }
}

/** The step with its source's folder and its page's path as they are now. */
function located({ actor, history }: Job, step: Step): Step {
  const { ref, source, from, to } = step;
  const folder = actor.sources.find(({ id }) => id === source)?.folder;
  if (folder === undefined) throw inTheWay(from ?? to ?? '', 'is in a source that this app no longer has');
  if (from === null || ref === undefined) return { ...step, folder };
  const path = history.refs.locate(ref)?.path;
  if (path === undefined || !entryAt(folder, path) || (path !== from && isInTrash(path)))
    throw inTheWay(from, 'has been deleted since');
  if (path !== from && from !== to) throw inTheWay(from, `has been moved since, to "${slugOf(path)}"`);
  return { ...step, folder, from: path, to: from === to ? path : to };
}

async function assertInSight({ parts, sight }: Job, { source, folder, from, to }: Step): Promise<void> {
  for (const path of new Set([from, to])) {
    if (path === null || isInTrash(path) || (await reaches(parts, sight, source, path))) continue;
    throw inTheWay(path, 'is in a folder that is now hidden from this app');
  }
  if (from === null || isInTrash(from)) return;
  const file = parts.catalog.at(source, from) ?? parts.catalog.at(source, realPath(folder, from) ?? from);
  // A canvas follows a move whether or not its format is shared.
  const isSeen =
    file &&
    (sight.shows(file) || (!isEditable(from) && from === to && isOpenByItself(parts, file, sight.fence)));
  if (file ? !isSeen : isPage(from)) throw inTheWay(from, 'is now hidden from this app');
}

/** The step, or for a delete one with a free place in the trash. */
function withFreeWay(job: Job, step: Step, newPaths: Map<string, string>): Step {
  const { parts, sight } = job;
  const { source, folder, from, to } = step;
  if (to === null || to === from) return step;
  if (from !== null && isInTrash(to)) return { ...step, to: trashPath(folder, from) };
  const twins = parts.catalog
    .spelledLike(source, [to])
    .filter((file) => file.path !== from && sight.shows(file));
  if (twins.length > 0 || isBlocked(folder, step)) throw inTheWay(to, 'has been taken by another page since');
  if (from !== null && !isInTrash(from) && widensAccess(job, source, { from, to }, newPaths))
    throw inTheWay(from, 'would be shown to an app that cannot see it now');
  return step;
}

/** The step's lines, applied to the text that the file has today. */
async function onTodaysText(job: Job, step: Step): Promise<Step> {
  const { folder, from, to, before, after } = step;
  if (from === null || before === null || after === null) return step;
  const saved = job.saves.read(folder, from);
  if (!saved) throw inTheWay(from, 'has been deleted since');
  const { text: current, ...seen } = saved;
  if (current === before) return { ...step, ...seen };
  if (isInTrash(from) || isInTrash(to ?? '')) throw inTheWay(from, 'has been edited since');
  const result = await workOn(job, current.length, 'merge', before, after, current);
  const bothAddProperties =
    bodyStartOf(before) <= 1 && [after, current].every((text) => bodyStartOf(text) > 1);
  if (bothAddProperties && (result.status === 'refused' || result.text !== current))
    throw inTheWay(from, 'has been edited in the same lines since');
  if (result.status === 'refused') throw inTheWay(from, result.cause);
  const merged = result.text;
  const now = { path: from, text: current };
  const next = { path: to ?? from, text: merged };
  const uncovered = isEditable(from) && (await workOn(job, merged.length, 'uncoveredBy', now, next, [after]));
  if (uncovered) throw inTheWay(from, `has been edited since, and ${uncovered}`);
  return { ...step, ...seen, before: current, after: merged };
}

/** A held plan, made to fit the disk as it is now and checked against what its client may see now. */
export async function planAccept(job: Job, id: string): Promise<PlanWithAnswer> {
  const { parts, history } = job;
  const plan = history.held.planOf(id);
  assertAvailable(job, plan.steps);
  const pause = takingTurns();
  const places: Step[] = [];
  for (const step of plan.steps) {
    await pause();
    places.push(located(job, step));
  }
  await confirmAll(
    job,
    places.flatMap(({ source, from }) => parts.catalog.at(source, from ?? '') ?? []),
  );

  const newPaths = new Map(movesIn(places).map(([, from, to]) => [from, to]));
  const steps: Step[] = [];
  for (const place of places) {
    await pause();
    await assertInSight(job, place);
    const step = await onTodaysText(job, withFreeWay(job, place, newPaths));
    if (step.from !== step.to || step.before !== step.after) steps.push(step);
  }
  await noteClientText(job, steps);
  const since = plan.kind === 'move' ? await linksToFollow(parts, steps) : [];
  return { ...plan, steps, expected: [...(plan.expected ?? []), ...since] };
}
