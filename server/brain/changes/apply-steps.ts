import { accessSync, constants, existsSync, mkdirSync, renameSync, rmSync, type Stats } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { syncFolder } from '../../platform/files.ts';
import { changedMeanwhile, readOnly } from './disk-errors.ts';
import {
  encodingOf,
  entryAt,
  isBlocked,
  isReadOnly,
  readText,
  realPath,
  removeIfEmpty,
} from './source-folder.ts';
import { pathsOf, type Plan, type Step } from './step.ts';

type Rewrite = Step & { to: string; after: string };
type Move = Step & { from: string; to: string };

const rewrites = (step: Step): step is Rewrite =>
  step.to !== null && step.after !== null && step.after !== step.before;
const moves = (step: Step): step is Move => step.from !== null && step.to !== null && step.from !== step.to;

/** Steps of one system call each, so that a page is whole and at one path whenever the process dies. */
function atomsOf({ steps }: Plan): Step[] {
  return steps.flatMap((step): Step[] =>
    moves(step) && step.after !== step.before
      ? [
          { ...step, after: step.before },
          { ...step, from: step.to },
        ]
      : [step],
  );
}

/** Named after the change, so that recovery can find what a crash left. */
function draftOf({ id, folder }: Plan, { to, ref }: Rewrite): string {
  return join(folder, dirname(to), `.brainstem-${id}-${ref}.tmp`);
}

async function writeDraft(draft: string, { to, after }: Rewrite, like: Stats | undefined): Promise<void> {
  const file = await open(draft, 'wx', like?.mode);
  try {
    await file.writeFile(after, encodingOf(to));
    if (like) {
      // Only root may give a file away, and some disks keep no owners or modes.
      await Promise.allSettled([file.chown(like.uid, like.gid), file.chmod(like.mode)]);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Does all that can fail for want of space or rights, before any page is touched. */
async function prepare(plan: Plan, step: Step): Promise<void> {
  const { folder } = plan;
  const old = step.from === null ? undefined : entryAt(folder, step.from);
  if (isReadOnly(folder, step)) throw readOnly();
  for (const path of pathsOf([step])) accessSync(dirname(join(folder, path)), constants.W_OK);
  if (rewrites(step)) await writeDraft(draftOf(plan, step), step, old);
}

/** Whether the disk is still as the step expects to find it. */
function isDue(folder: string, step: Step): boolean {
  return (step.from === null || readText(folder, step.from) === step.before) && !isBlocked(folder, step);
}

function perform(plan: Plan, atom: Step): void {
  const { folder } = plan;
  if (moves(atom)) renameSync(join(folder, atom.from), join(folder, atom.to));
  else if (rewrites(atom)) renameSync(draftOf(plan, atom), join(folder, atom.to));
  else if (atom.from !== null && atom.to === null) rmSync(join(folder, atom.from));
}

function wasPerformed(plan: Plan, atom: Step): boolean {
  const { folder } = plan;
  if (moves(atom))
    return (
      Boolean(entryAt(folder, atom.to)) &&
      (!entryAt(folder, atom.from) || realPath(folder, atom.from) === atom.to)
    );
  if (rewrites(atom)) return !existsSync(draftOf(plan, atom)) && readText(folder, atom.to) !== atom.before;
  return atom.from !== null && !entryAt(folder, atom.from);
}

async function removeDrafts(plan: Plan): Promise<void> {
  const drafts = plan.steps.filter(rewrites).map((step) => draftOf(plan, step));
  await Promise.allSettled(drafts.filter(existsSync).map((draft) => rm(draft)));
}

/** Takes away what was prepared for a change that touched no page. */
async function abandon(plan: Plan): Promise<void> {
  await removeDrafts(plan);
  for (const path of plan.newFolders.toReversed()) removeIfEmpty(plan.folder, path);
}

/** Once one page is touched there is no way but forward, so this never throws. */
async function performRest(plan: Plan, atoms: Step[]): Promise<Step[]> {
  const missed = atoms.filter((atom) => {
    try {
      if (!isDue(plan.folder, atom)) return !wasPerformed(plan, atom);
      perform(plan, atom);
      return false;
    } catch {
      return true;
    }
  });
  await removeDrafts(plan);
  const entries = [...pathsOf(plan.steps), ...plan.newFolders].map((path) => join(plan.folder, path));
  await Promise.allSettled([...new Set(entries.map(dirname))].map(syncFolder));
  return missed;
}

/**
 * Makes a change on disk, synced, and returns the later steps that could not be made. When it throws, all
 * is as it was.
 */
export async function applySteps(plan: Plan): Promise<Step[]> {
  const [first, ...rest] = atomsOf(plan);
  try {
    for (const path of plan.newFolders) mkdirSync(join(plan.folder, path));
    for (const step of plan.steps) await prepare(plan, step);
    // The owner's editor takes no lock of ours, and may have saved while the drafts were written.
    if (!plan.steps.every((step) => isDue(plan.folder, step))) throw changedMeanwhile();
    if (first) perform(plan, first);
  } catch (error) {
    await abandon(plan);
    throw error;
  }
  return performRest(plan, rest);
}

/** Finishes a change that a crash cut short, from its drafts. Null means that it had touched no page. */
export async function resumeSteps(plan: Plan): Promise<Step[] | null> {
  const [first, ...rest] = atomsOf(plan);
  if (first && wasPerformed(plan, first)) return performRest(plan, rest);
  await abandon(plan);
  return null;
}
