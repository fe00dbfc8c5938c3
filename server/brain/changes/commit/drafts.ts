import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { whenLetGo } from '../../../platform/files.ts';
import { takingTurns } from '../../sync/walk.ts';
import { becameLink, readOnly } from '../disk-errors.ts';
import type { KeptStep } from '../history/change-log.ts';
import { encodingOf, entryAt, isReadOnly, removeIfEmpty, saveIdOf } from '../source-folder.ts';
import { foldersOf, groupBy, pathsOf } from '../step.ts';
import { discard } from './put-in-place.ts';

/** A disk syncs several files in little more time than one. Many more would keep other writes waiting. */
export const SYNCS_AT_ONCE = 16;

const fsync = promisify(fs.fsync);

export interface Work {
  id: number;
  folder: string;
  steps: KeptStep[];
  /** Those that the steps need and the disk lacked, parents first. */
  newFolders: string[];
}

type Rewrite = KeptStep & { to: string; after: string };

export const rewrites = (step: KeptStep): step is Rewrite =>
  step.to !== null && step.after !== null && step.after !== step.before;

/** Scratch files and folders are named after the change, so that recovery can find what a crash left. */
export const scratchName = ({ id }: Work, ending: string): string => `.brainstem-${id}-${ending}`;

/**
 * The drafts of a large change wait for seconds, and a git commit could take them in. So they wait in a folder that
 * git ignores. It lies beside their pages, to be on the same disk and have the same rights.
 */
const shelterOf = (work: Work, { folder, to }: Rewrite): string =>
  join(folder, dirname(to), scratchName(work, 'drafts'));

const isLarge = ({ steps }: Work): boolean => steps.length > SYNCS_AT_ONCE;

const sheltersOf = (work: Work): Set<string> =>
  new Set(isLarge(work) ? work.steps.filter(rewrites).map((step) => shelterOf(work, step)) : []);

export function draftOf(work: Work, step: Rewrite): string {
  const shelter = shelterOf(work, step);
  return join(
    isLarge(work) && fs.existsSync(shelter) ? shelter : dirname(shelter),
    scratchName(work, `${step.ref}.tmp`),
  );
}

async function makeShelters(work: Work): Promise<void> {
  const pause = takingTurns();
  for (const shelter of sheltersOf(work)) {
    await pause();
    fs.mkdirSync(shelter);
    fs.writeFileSync(join(shelter, '.gitignore'), '*\n');
  }
}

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

async function prepare(work: Work, step: KeptStep): Promise<string[]> {
  const { folder } = step;
  const old = step.from === null ? undefined : entryAt(folder, step.from);
  if (isReadOnly(folder, step)) throw readOnly();
  for (const path of pathsOf([step])) fs.accessSync(dirname(join(folder, path)), fs.constants.W_OK);
  // Word and Excel lock a file for as long as it is open. Found later, that would leave a change half made.
  if (process.platform === 'win32' && old?.isFile())
    await whenLetGo(() => fs.closeSync(fs.openSync(join(folder, step.from ?? ''), 'r+')));
  if (!rewrites(step)) return [];
  if (old?.isSymbolicLink()) throw becameLink(step.from ?? '');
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

/** A client's write is planned on real paths. An undo or a proposal has older ones, which may since lead out of the source. */
function assertRealFolders({ steps }: Work): void {
  for (const [folder, some] of groupBy(steps, (step) => step.folder)) {
    const link = foldersOf(some).find((path) => entryAt(folder, path)?.isSymbolicLink());
    if (link) throw becameLink(link);
  }
}

/** Does all that can fail for want of space or rights, before any page is touched. Gives the drafts' save ids. */
export async function writeDrafts(work: Work): Promise<string[]> {
  assertRealFolders(work);
  for (const path of work.newFolders) fs.mkdirSync(join(work.folder, path), { recursive: true });
  await makeShelters(work);
  const limit = pLimit({ concurrency: SYNCS_AT_ONCE, rejectOnClear: true });
  const drafts = work.steps.map((step) => limit(prepare, work, step));
  try {
    return (await Promise.all(drafts)).flat();
  } finally {
    // After a failure the drafts are removed, so none may still be on its way.
    limit.clearQueue();
    await Promise.allSettled(drafts);
  }
}

/** Removes every draft that is left, and then the folders that they waited in. */
export async function removeDrafts(work: Work): Promise<void> {
  const pause = takingTurns();
  for (const step of work.steps.filter(rewrites)) {
    const draft = draftOf(work, step);
    await (fs.existsSync(draft) ? discard(draft) : pause());
  }
  for (const shelter of [...sheltersOf(work)].filter(fs.existsSync)) {
    await pause();
    await discard(join(shelter, '.gitignore'));
    removeIfEmpty(dirname(shelter), basename(shelter));
  }
}
