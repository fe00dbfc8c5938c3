import { AppError } from '../../../contract/errors.ts';
import { slugOf } from '../../formats/slug.ts';
import { digestOf, identityOf, isInCloud, madeAt } from '../../sync/disk.ts';
import { takingTurns } from '../../sync/walk.ts';
import type { KeptStep, PastStep } from '../history/change-log.ts';
import { hasOtherPast } from '../history/history.ts';
import { encodingOf, entryAt, isInTrash, readText, textIfReadable } from '../source-folder.ts';
import type { Workspace } from './job.ts';
import type { SavedFile } from './saves.ts';
import { isEditable } from '../../formats/table.ts';
import { workOn } from './rewrite-page.ts';

const NEWEST_FILES = 200;
/** The disk's clock runs a little behind ours. */
const CLOCK_LAG_MS = 10;

/** What changes, undos and fixes did to one page. */
export interface PagePast {
  /** Newest first. */
  steps: PastStep[];
  /** Where the last of them left the page, and with what text. */
  lastPath: string | null;
  lastText: string | null;
  /** A client made the page, and that has been undone. */
  isUnmade: boolean;
  /** By a change that still stands. */
  wasMovedAfter(id: number): boolean;
}

export interface Present extends SavedFile {
  path: string;
}

interface Arrival {
  path: string;
  createdAt: number;
}

export function pastOf({ history }: Workspace, { ref, folder }: KeptStep): PagePast {
  const steps = history.log.pastOf(ref).filter((step) => step.folder === folder);
  const made = steps.find(({ kind }) => kind === 'create');
  /** Whether a delete was taken back by hand, so that the page was next met outside the trash. */
  function wasBroughtBack(at: number): boolean {
    const next = at === 0 ? history.refs.locate(ref)?.path : steps[at - 1]?.from;
    return steps[at]?.kind === 'delete' && !!next && !isInTrash(next);
  }
  return {
    steps,
    lastPath: steps[0]?.to ?? null,
    // Most undos do not need it, and a long one is slow to unpack.
    get lastText() {
      return steps[0]?.texts().after ?? null;
    },
    isUnmade: made !== undefined && made.undoneAt !== null,
    wasMovedAfter: (id) =>
      steps.some(
        (step, at) =>
          step.id > id &&
          step.parent === null &&
          step.undoneAt === null &&
          step.from !== step.to &&
          !wasBroughtBack(at),
      ),
  };
}

/**
 * The text that the page had when it last stood as it will without this change, or undefined if it never did or the
 * owner has edited it since. Null means no page. Unlike a merge this is exact, in whatever order changes are undone.
 */
export async function textWithoutChange(
  { steps }: PagePast,
  id: number,
  current: string,
): Promise<string | null | undefined> {
  /** The changes whose effect is in `text` and is not wanted, or is wanted and is not in it. */
  const amiss = new Set([id]);
  let text: string | null = current;
  const pause = takingTurns();
  for (const step of steps) {
    await pause();
    const { before, after } = step.texts();
    const change = step.parent ?? step.id;
    if (after !== text) return undefined;
    text = before;
    if (step.kind === 'fix' && !amiss.has(change)) return undefined;
    if (step.kind === 'fix') continue;
    if (amiss.has(change)) amiss.delete(change);
    else if (before !== after) amiss.add(change);
    if (amiss.size === 0) return text;
  }
  return undefined;
}

/** Whether the file at this place in the trash is the one that was put there. Another may have taken its name. */
export function isStillInTrash(folder: string, path: string, { steps, lastText }: PagePast): boolean {
  const file = entryAt(folder, path);
  // A sync program or a restored backup gives the same file another identity.
  return (
    file?.isFile() === true &&
    (identityOf(file) === steps[0]?.identity || readText(folder, path) === lastText)
  );
}

/** A save by rename makes a new file too, but the catalog keeps the time of the first one. A copy may keep its old date. */
function isNewSince(folder: string, { path, createdAt }: Arrival, since: number): boolean {
  const stats = entryAt(folder, path);
  if (!stats || madeAt(stats) < since) return false;
  return createdAt >= Math.min(since, Math.floor(stats.mtimeMs));
}

/** A sync program renames by copying and deleting, so only its text tells where a page went. */
export async function copiesOf(
  workspace: Workspace,
  step: KeptStep,
  text: string,
  since: number,
): Promise<string[]> {
  const { parts, history } = workspace;
  const { source, folder, to } = step;
  const arrived = (where: string, value: string | number): string[] =>
    parts.sql
      .all<Arrival>(
        `SELECT path, created_at AS createdAt FROM files WHERE source = ? ${where}`,
        source,
        value,
      )
      .filter((file) => isNewSince(folder, file, since - CLOCK_LAG_MS))
      .map(({ path }) => path)
      .filter((path) => !hasOtherPast(history, { source, path }));
  if (text.trim() === '') return [];
  const same = arrived('AND digest = ?', digestOf(Buffer.from(text, encodingOf(to ?? ''))));
  if (same.length > 0) return same;
  const newest = arrived("AND state != 'problem' ORDER BY updated_at DESC LIMIT ?", NEWEST_FILES);
  const texts = new Map<string, string>();
  const pause = takingTurns();
  for (const path of newest.filter(isEditable)) {
    await pause();
    texts.set(path, textIfReadable(folder, path) ?? '');
  }
  const chars = [...texts.values()].reduce((sum, { length }) => sum + length, text.length);
  return workOn(workspace, chars, 'descendantsAmong', texts, step, text);
}

function inCloud(path: string): AppError {
  return new AppError(
    'source_unavailable',
    `"${slugOf(path)}" is in iCloud, and not on this computer. Nothing was changed.`,
    'Choose Download Now for it in the Finder, then retry.',
  );
}

/** The page's file as it is now, wherever it has gone since a change was made at `since`. */
export async function presentOf(
  workspace: Workspace,
  step: KeptStep,
  past: PagePast,
  since: number,
): Promise<Present | null> {
  const { ref, folder } = step;
  const at = (path: string | undefined): Present | null => {
    const file = path === undefined ? null : workspace.saves.read(folder, path);
    return file && { ...file, path: path as string };
  };
  const path = workspace.history.refs.locate(ref)?.path;
  if (path === undefined) return null;
  if (isInTrash(path)) return isStillInTrash(folder, path, past) ? at(path) : null;
  if (isInCloud(folder, path)) throw inCloud(path);
  const inPlace = at(path);
  if (inPlace) return inPlace;
  // Git may have brought a deleted page back only for a while.
  const { lastPath } = past;
  if (lastPath !== null && isInTrash(lastPath) && isStillInTrash(folder, lastPath, past)) return at(lastPath);
  const copies = await copiesOf(workspace, step, past.lastText ?? '', since);
  return copies.length === 1 ? at(copies[0]) : null;
}
