import * as fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { errorCode, syncFolder, whenLetGo } from '../../../platform/files.ts';
import { takingTurns } from '../../sync/walk.ts';
import type { KeptStep } from '../history/change-log.ts';
import {
  encodingOf,
  entryAt,
  fileAt,
  isBlocked,
  readText,
  realPath,
  removeIfEmpty,
} from '../source-folder.ts';
import { pathsOf } from '../step.ts';
import {
  draftOf,
  removeDrafts,
  rewrites,
  scratchName,
  SYNCS_AT_ONCE,
  type Work,
  writeDrafts,
} from './drafts.ts';
import { putBack, renameIfFree, swapUnlessSaved } from './put-in-place.ts';

type Move = KeptStep & { from: string; to: string };

const moves = (step: KeptStep): step is Move =>
  step.from !== null && step.to !== null && step.from !== step.to;

/** Steps that each take effect at once, so that a page is whole and at one path whenever the process dies. */
function atomsOf({ steps }: Work): KeptStep[] {
  return steps.flatMap((step): KeptStep[] =>
    moves(step) && step.after !== step.before
      ? [
          { ...step, after: step.before },
          { ...step, from: step.to },
        ]
      : [step],
  );
}

/** Where a page is checked while it is set aside. */
const asideOf = (work: Work, { from, to, ref }: KeptStep): string =>
  posix.join(posix.dirname(to ?? from ?? ''), scratchName(work, `${ref}.old`));

/** Whether the file that a step starts from, now at `path`, is as it was read. */
function isUnchanged(step: KeptStep, path: string): boolean {
  const { folder, from, before } = step;
  if (before === null) return entryAt(folder, path) !== undefined;
  if (readText(folder, path, encodingOf(from ?? '')) !== before) return false;
  // A slow save can pause at just the old text.
  return step.savedAt === undefined || step.savedAt === fileAt(folder, path)?.mtimeMs;
}

function isDue(step: KeptStep): boolean {
  return (step.from === null || isUnchanged(step, step.from)) && !isBlocked(step.folder, step);
}

/**
 * False when the disk is no longer as the step expects. The owner's editor takes no lock of ours. So to wait for a
 * held file is to run all of this again: whoever held it may have saved it.
 */
async function perform(work: Work, atom: KeptStep): Promise<boolean> {
  if (!isDue(atom)) return false;
  const file = join(atom.folder, atom.from ?? atom.to ?? '');
  const draft = rewrites(atom) ? draftOf(work, atom) : null;
  if (moves(atom)) fs.renameSync(file, join(atom.folder, atom.to));
  else if (draft && atom.from === null) return renameIfFree(draft, file);
  else if (draft && !atom.isInEditor) fs.renameSync(draft, file);
  else if (draft || atom.to === null) {
    const aside = asideOf(work, atom);
    return swapUnlessSaved({ file, draft, aside: join(atom.folder, aside) }, () => isUnchanged(atom, aside));
  }
  return true;
}

function wasPerformed(work: Work, atom: KeptStep): boolean {
  const { folder } = atom;
  if (moves(atom))
    return (
      Boolean(entryAt(folder, atom.to)) &&
      (!entryAt(folder, atom.from) || realPath(folder, atom.from) === atom.to)
    );
  if (!rewrites(atom)) return atom.from !== null && !entryAt(folder, atom.from);
  const text = readText(folder, atom.to);
  return text === atom.after || (text !== atom.before && !fs.existsSync(draftOf(work, atom)));
}

/** Takes away what was prepared for a change that touched no page. */
async function abandon(work: Work): Promise<null> {
  await removeDrafts(work);
  for (const path of work.newFolders.toReversed()) removeIfEmpty(work.folder, path);
  return null;
}

/** Once one page is touched there is no way but forward, so this never throws. It gives the steps that it missed. */
async function performRest(work: Work, atoms: KeptStep[]): Promise<KeptStep[]> {
  const pause = takingTurns();
  const missed: KeptStep[] = [];
  for (const atom of atoms) {
    await pause();
    try {
      const isDone = await whenLetGo(() => perform(work, atom));
      if (!isDone && !wasPerformed(work, atom)) missed.push(atom);
    } catch {
      missed.push(atom);
    }
  }
  await removeDrafts(work);
  const entries = [
    ...work.steps.flatMap((step) => pathsOf([step]).map((path) => join(step.folder, path))),
    ...work.newFolders.map((path) => join(work.folder, path)),
  ];
  const folders = [...new Set(entries.map(dirname))];
  while (folders.length > 0) await Promise.allSettled(folders.splice(0, SYNCS_AT_ONCE).map(syncFolder));
  return missed;
}

async function areAllDue(steps: KeptStep[]): Promise<boolean> {
  const pause = takingTurns();
  for (const step of steps) {
    await pause();
    if (!isDue(step)) return false;
  }
  return true;
}

/** Makes a change on disk, synced. When it throws or gives null, all is as it was. */
export async function applySteps(
  work: Work,
  isCalledOff: () => boolean,
): Promise<{ missed: KeptStep[]; saves: string[] } | null> {
  const [first, ...rest] = atomsOf(work);
  let saves: string[];
  try {
    saves = await writeDrafts(work);
    const hasBegun = await whenLetGo(
      async () => first && (await areAllDue(work.steps.slice(1))) && !isCalledOff() && perform(work, first),
    );
    if (!hasBegun) return await abandon(work);
  } catch (error) {
    await abandon(work);
    // A file or a folder has gone since the plan was made.
    if (errorCode(error) === 'ENOENT') return null;
    throw error;
  }
  return { missed: await performRest(work, rest), saves };
}

/** Finishes a change that a crash cut short, from its drafts. Null means that it had touched no page. */
export async function resumeSteps(work: Work): Promise<KeptStep[] | null> {
  const atoms = atomsOf(work);
  for (const atom of atoms) {
    if (atom.from === null || moves(atom)) continue;
    await putBack(join(atom.folder, asideOf(work, atom)), join(atom.folder, atom.from));
  }
  const [first, ...rest] = atoms;
  if (!first || !wasPerformed(work, first)) return abandon(work);
  return performRest(work, rest);
}
