import * as fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { errorCode, syncFolder, whenLetGo } from '../../../platform/files.ts';
import { takingTurns } from '../../sync/walk.ts';
import { readOnly } from '../disk-errors.ts';
import type { KeptStep } from '../history/change-log.ts';
import {
  encodingOf,
  entryAt,
  fileAt,
  isBlocked,
  isReadOnly,
  readText,
  realPath,
  removeIfEmpty,
  saveIdOf,
} from '../source-folder.ts';
import { pathsOf } from '../step.ts';
import { discard, putBack, renameIfFree, swapUnlessSaved } from './put-in-place.ts';

/** A disk syncs several files in little more time than one. Many more would keep other writes waiting. */
const DRAFTS_AT_ONCE = 16;

const fsync = promisify(fs.fsync);

interface Work {
  id: number;
  folder: string;
  steps: KeptStep[];
  /** Those that the steps need and the disk lacked, parents first. */
  newFolders: string[];
}

type Rewrite = KeptStep & { to: string; after: string };
type Move = KeptStep & { from: string; to: string };

const rewrites = (step: KeptStep): step is Rewrite =>
  step.to !== null && step.after !== null && step.after !== step.before;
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

/** Named after the change, so that recovery can find what a crash left. */
function scratchPath({ id }: Work, { from, to, ref }: KeptStep, ending: 'tmp' | 'old'): string {
  return posix.join(posix.dirname(to ?? from ?? ''), `.brainstem-${id}-${ref}.${ending}`);
}

const draftOf = (work: Work, step: KeptStep): string => join(step.folder, scratchPath(work, step, 'tmp'));

function copyOwnerAndMode(file: number, like: fs.Stats): void {
  const { uid, gid, mode } = fs.fstatSync(file);
  if (uid === like.uid && gid === like.gid && mode === like.mode) return;
  for (const copy of [() => fs.fchownSync(file, like.uid, like.gid), () => fs.fchmodSync(file, like.mode)]) {
    try {
      copy();
    } catch {
      // Only root may give a file away, and some disks keep no owners or modes.
    }
  }
}

/** Does all that can fail for want of space or rights, before any page is touched. Gives the draft's save id. */
async function prepare(work: Work, step: KeptStep): Promise<string[]> {
  const { folder } = step;
  const old = step.from === null ? undefined : entryAt(folder, step.from);
  if (isReadOnly(folder, step)) throw readOnly();
  for (const path of pathsOf([step])) fs.accessSync(dirname(join(folder, path)), fs.constants.W_OK);
  // Word and Excel lock a file for as long as it is open. Found later, that would leave a change half made.
  if (process.platform === 'win32' && old?.isFile())
    await whenLetGo(() => fs.closeSync(fs.openSync(join(folder, step.from ?? ''), 'r+')));
  if (!rewrites(step)) return [];
  const file = fs.openSync(draftOf(work, step), 'wx', old?.mode);
  try {
    fs.writeFileSync(file, step.after, encodingOf(step.to));
    if (old) copyOwnerAndMode(file, old);
    await fsync(file);
    return [saveIdOf(fs.fstatSync(file))];
  } finally {
    fs.closeSync(file);
  }
}

async function prepareAll(work: Work): Promise<string[]> {
  for (const path of work.newFolders) fs.mkdirSync(join(work.folder, path), { recursive: true });
  const limit = pLimit({ concurrency: DRAFTS_AT_ONCE, rejectOnClear: true });
  const drafts = work.steps.map((step) => limit(prepare, work, step));
  try {
    return (await Promise.all(drafts)).flat();
  } finally {
    // After a failure the drafts are removed, so none may still be on its way.
    limit.clearQueue();
    await Promise.allSettled(drafts);
  }
}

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
    const aside = scratchPath(work, atom, 'old');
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

async function removeDrafts(work: Work, steps: KeptStep[]): Promise<void> {
  const drafts = steps.filter(rewrites).map((step) => draftOf(work, step));
  await Promise.all(drafts.filter(fs.existsSync).map(discard));
}

/** Takes away what was prepared for a change that touched no page. */
async function abandon(work: Work): Promise<null> {
  await removeDrafts(work, work.steps);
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
  await removeDrafts(work, missed);
  const entries = [
    ...work.steps.flatMap((step) => pathsOf([step]).map((path) => join(step.folder, path))),
    ...work.newFolders.map((path) => join(work.folder, path)),
  ];
  const folders = [...new Set(entries.map(dirname))];
  while (folders.length > 0) await Promise.allSettled(folders.splice(0, DRAFTS_AT_ONCE).map(syncFolder));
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
    saves = await prepareAll(work);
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
    await putBack(join(atom.folder, scratchPath(work, atom, 'old')), join(atom.folder, atom.from));
  }
  const [first, ...rest] = atoms;
  if (!first || !wasPerformed(work, first)) return abandon(work);
  const missed = await performRest(work, rest);
  await removeDrafts(work, work.steps);
  return missed;
}
