import { liesIn } from '../../../access/fence.ts';
import { AppError } from '../../../contract/errors.ts';
import { pageNameOf } from '../../../markdown/logseq.ts';
import type { Link } from '../../../markdown/parsed-page.ts';
import type { StoredSource } from '../../../state/sources.ts';
import { slugOf } from '../../formats/slug.ts';
import { isEditable } from '../../formats/table.ts';
import { folderOf } from '../../paths.ts';
import { isPluggedIn } from '../../sync/disk.ts';
import { takingTurns } from '../../sync/walk.ts';
import type { Entry, KeptStep, PastStep } from '../history/change-log.ts';
import { hasOtherPast } from '../history/history.ts';
import { entryAt, isBlocked, isFolder, isInTrash } from '../source-folder.ts';
import { groupBy, type Plan, type Step } from '../step.ts';
import type { Workspace } from './job.ts';
import { exactTarget, isByName } from './link-targets.ts';
import { type PagePast, pastOf, type Present, presentOf, textWithoutChange } from './page-past.ts';
import { linksInto, linksToFollow } from './written-links.ts';
import { relinked, workOn } from './rewrite-page.ts';
import type { FileText } from './uncovered.ts';

function conflict(
  why: string,
  remedy = "If a later change did that, undo it first. Otherwise take the old text from this change's diff.",
): AppError {
  return new AppError('undo_conflict', `${why} Nothing was changed.`, remedy);
}

const alreadyUndone = (): AppError =>
  new AppError('already_undone', 'This change is already undone.', 'Nothing more is needed.');

function sourceOf(
  { parts }: Workspace,
  { source, folder }: Pick<Step, 'source' | 'folder'>,
  sources: readonly StoredSource[],
): StoredSource {
  const found = sources.find((each) => each.id === source && each.folder === folder);
  if (found && isPluggedIn(folder, parts.folders.rootIdentity(source))) return found;
  throw new AppError(
    'source_unavailable',
    `The folder ${folder} is not a source now, or cannot be found.`,
    'Connect its drive or add it again, then retry.',
  );
}

/** All that one change and its fixes did to one page, oldest first. */
type Done = [KeptStep, ...KeptStep[]];

/** The text without what the change did, and with all that was done since. Null means no page. */
async function textWithout(
  workspace: Workspace,
  done: Done,
  past: PagePast,
  { path, text: current }: Present,
  known: string | null | undefined,
): Promise<string | null> {
  if (done.every(({ before, after }) => before === after)) return current;
  if (known !== undefined) return known;
  let text = current;
  for (const { before, after } of done.toReversed()) {
    const merged = await workOn(workspace, text.length, 'merge', after ?? '', before ?? '', text, {
      already: 'in section',
    });
    if (merged.status === 'refused') throw conflict(`"${slugOf(path)}" ${merged.cause}.`);
    text = merged.text;
  }
  const isLeftOver = text.trim() === '' && (done[0].from === null || past.isUnmade);
  return isLeftOver ? null : text;
}

/** Where a file that a change moved goes back to. One that the owner has moved since stays where they put it. */
function wayBack(entry: Entry, { from, to }: KeptStep, past: PagePast, path: string): string | null {
  if (!past.wasMovedAfter(entry.id)) return path === to ? from : path;
  const since = isInTrash(to ?? '') ? 'restored' : isInTrash(path) ? 'deleted' : 'moved again';
  throw conflict(`"${slugOf((isInTrash(from ?? '') ? to : from) ?? '')}" was ${since} since.`);
}

/** What was written in a page since the change must stay as hidden as it is. */
async function assertStaysHidden(
  workspace: Workspace,
  done: Done,
  present: Present,
  next: FileText,
): Promise<void> {
  const hiddenFolders = workspace.parts.sources.get(done[0].source)?.hidden ?? [];
  const brought = done.map(({ before }) => before ?? '');
  const uncovered = hiddenFolders.some((folder) => liesIn(folder, present.path) && !liesIn(folder, next.path))
    ? 'would leave a hidden folder'
    : await workOn(workspace, next.text.length, 'uncoveredBy', present, next, brought);
  if (uncovered) throw conflict(`"${slugOf(present.path)}" was edited since, and ${uncovered}.`);
}

/** A folder that has gone since may have been renamed and then hidden. Made again, it would be open. */
function assertHasFolder(
  { parts, history }: Workspace,
  { id }: Entry,
  { source, folder, from, to }: Step,
): void {
  if (to === null || to === from || isInTrash(to) || isFolder(folder, folderOf(to))) return;
  if (!parts.sources.get(source)?.hidden.length || history.folders.accountsFor({ id, folder }, to)) return;
  throw conflict(
    `The folder "${folderOf(to)}" is gone, and may be hidden under another name.`,
    'Make the folder again, hide it if it should be hidden, and retry.',
  );
}

/** Takes back the move of a file whose contents were never read. */
function moveBack(workspace: Workspace, entry: Entry, step: KeptStep, past: PagePast): Step | 'deleted' {
  const path = workspace.history.refs.locate(step.ref)?.path;
  if (path === undefined || !entryAt(step.folder, path)) return 'deleted';
  return { ...step, from: path, to: wayBack(entry, step, past, path) };
}

/**
 * Git can put a page back as an undo found it. Only then is that undo repeated: in any other text, lines like
 * the change's may be the owner's own.
 */
function repeat(
  { history, saves }: Workspace,
  step: KeptStep,
  undo: PastStep,
  past: PagePast,
): Step | 'done' {
  const { ref, source, folder } = step;
  const isEdit = undo.from === undo.to;
  const from = (isEdit && history.refs.locate(ref)?.path) || undo.from;
  if (from === null || !entryAt(folder, from) || hasOtherPast(history, { source, path: from }, ref))
    return 'done';
  const { before, after } = undo.texts();
  const { text = null, ...seen } = (before !== null && saves.read(folder, from)) || {};
  if (text !== before) return 'done';
  const later = past.steps.filter(
    ({ id, parent, undoneAt }) => id > undo.id && parent === null && undoneAt === null,
  );
  const isMadeAgain = later.some((each) => each.to === from && each.texts().after === before);
  if (isMadeAgain) return 'done';
  // An attachment was never read, so it is known only by its ref.
  if (before === null && history.refs.locate(ref)?.path !== from)
    throw conflict(`"${from}" may be another file now.`, `If it is not, move it to "${undo.to}" and retry.`);
  return { ...seen, ref, source, folder, from, to: isEdit ? from : undo.to, before, after };
}

/** The step that takes one page back, which may have nothing left to do, or why there is none. */
async function reverse(
  workspace: Workspace,
  entry: Entry,
  done: Done,
  isAlone: boolean,
): Promise<Step | 'deleted' | 'done'> {
  const [first] = done;
  const { ref, source, folder, from: origin, to: left } = first;
  const past = pastOf(workspace, first);
  const undo = past.steps.find(({ kind, parent }) => kind === 'undo' && parent === entry.id);
  if (undo) return repeat(workspace, first, undo, past);
  if (first.after === null) return moveBack(workspace, entry, first, past);
  const present = await presentOf(workspace, first, past, entry.at);
  const wasDelete = left !== null && isInTrash(left);
  const wasMove = origin !== null && origin !== left;

  if (!present) {
    if (past.isUnmade && past.lastPath === null) return 'done';
    if (!wasDelete) return 'deleted';
    if (past.wasMovedAfter(entry.id)) throw conflict(`"${slugOf(origin ?? '')}" was restored since.`);
    // A symbolic link leads nowhere from the trash, so it has no text there.
    if (entryAt(folder, left)?.isSymbolicLink())
      return { ...first, from: left, to: origin, before: null, after: null };
    // The trash was emptied, so the page comes back from the history.
    const after = past.lastText ?? first.before;
    return { ref, source, folder, from: null, to: origin, before: null, after };
  }
  const { path, text: before, ...seen } = present;
  // One page among many is mended even in the trash, in case it comes back.
  if (isInTrash(path) && !wasDelete && (isAlone || wasMove))
    throw conflict(`"${slugOf(left ?? '')}" was deleted since.`);
  const to = wasMove ? wayBack(entry, first, past, path) : path;
  if (to !== path && isInTrash(to ?? '') && before !== past.lastText)
    throw conflict(`"${slugOf(path)}" was edited since.`);
  // A long text is slow to unpack a second time.
  const isAsLeft = past.steps[0]?.id === entry.id && before === first.after;
  const known = isAsLeft ? first.before : await textWithoutChange(past, entry.id, before);
  const after = await textWithout(workspace, done, past, present, known);
  if (after === before && to === path) return { ref, source, folder, from: path, to, before, after };
  const isEditedSince = before !== done.at(-1)?.after && known === undefined;
  if (isEditedSince && after !== null && to !== null && isEditable(to) && !isInTrash(to))
    await assertStaysHidden(workspace, done, present, { path: to, text: after });
  return { ...seen, ref, source, folder, from: path, to: after === null ? null : to, before, after };
}

/** A file that the owner has moved on stays there, so links to it and in it must not be written for its old place. */
async function assertLinksHold(
  { parts }: Workspace,
  moved: Map<KeptStep, Step>,
  steps: Step[],
): Promise<void> {
  const rewritten = new Set(steps.filter(({ before, after }) => before !== after).map(({ from }) => from));
  for (const [made, { source, to: path }] of moved) {
    if (path === null || path === made.from) continue;
    const breaksItsOwn = rewritten.has(path) && folderOf(path) !== folderOf(made.from ?? '');
    const links = await linksInto(parts, source, [path]);
    if (!breaksItsOwn && !links.some((link) => rewritten.has(link.path))) continue;
    throw conflict(
      `"${slugOf(made.to ?? '')}" was moved to "${slugOf(path)}" since, and the undo would break links that work now.`,
      `Move it back to "${made.to}" and retry, or leave it as it is.`,
    );
  }
}

/** Takes a change back, whole or not at all. Later edits are merged in, and never discarded. */
export async function planUndo(
  workspace: Workspace,
  sources: readonly StoredSource[],
  id: string,
): Promise<Plan> {
  const { log, refs } = workspace.history;
  const entry = log.get(id);
  const pause = takingTurns();
  const made: KeptStep[] = [];
  for (const each of [entry, ...log.fixesOf(entry.id)]) {
    for (const step of log.stepsOf(each.id)) {
      await pause();
      made.push(step);
    }
  }
  for (const [first] of groupBy(made, ({ source }) => source).values()) sourceOf(workspace, first, sources);

  const pages = groupBy(made, ({ ref }) => ref);
  const steps: Step[] = [];
  const moved = new Map<KeptStep, Step>();
  let deleted = 0;
  for (const done of pages.values()) {
    await pause();
    const step = await reverse(workspace, entry, done, pages.size === 1);
    if (step === 'deleted') deleted++;
    if (typeof step === 'string') continue;
    if (entry.kind === 'move' && done[0].from !== done[0].to) moved.set(done[0], step);
    if (step.from === step.to && step.before === step.after) continue;
    if (isBlocked(step.folder, step))
      throw conflict(`Another page now has the slug "${slugOf(step.to ?? '')}".`);
    assertHasFolder(workspace, entry, step);
    steps.push(step);
  }
  if (entry.undoneAt !== null && steps.length === 0) throw alreadyUndone();
  if (deleted === pages.size) {
    const path = refs.locate(made[0]?.ref ?? '')?.path ?? entry.to ?? '';
    throw conflict(
      `"${slugOf(path)}" was deleted since, or moved out of the source "${entry.source}".`,
      `Put it back at "${path}" and retry, or take the old text from this change's diff.`,
    );
  }
  await assertLinksHold(workspace, moved, steps);
  return {
    kind: 'undo',
    steps,
    expected: entry.kind === 'move' ? await linksToFollow(workspace.parts, steps) : [],
  };
}

/** Points each stale link at the page that it meant, wherever both are now. */
export async function planFix(
  workspace: Workspace,
  sources: readonly StoredSource[],
  id: string,
): Promise<Plan> {
  const { history, saves } = workspace;
  const entry = history.log.get(id);
  const source = sourceOf(workspace, entry, sources);
  const located = entry.staleLinks.flatMap(({ page, target, meant }) => {
    const [path, leadsTo] = [history.refs.locate(page)?.path, history.refs.locate(meant)?.path];
    return path && leadsTo && !isInTrash(path) && !isInTrash(leadsTo) ? { path, target, leadsTo } : [];
  });
  const pause = takingTurns();
  const steps: Step[] = [];
  for (const [path, links] of groupBy(located, (link) => link.path)) {
    await pause();
    const file = saves.read(source.folder, path);
    if (!file) continue;
    const retarget = (link: Link): string | undefined => {
      const leadsTo = links.find(({ target }) => target === link.target)?.leadsTo;
      return (
        leadsTo && (isByName(source, link) ? pageNameOf(leadsTo) : exactTarget(link, { page: path, leadsTo }))
      );
    };
    const { text: before, ...seen } = file;
    const after = await relinked(workspace, { source, path, text: before }, retarget);
    if (after !== before)
      steps.push({ ...seen, source: source.id, folder: source.folder, from: path, to: path, before, after });
  }
  return { kind: 'fix', steps };
}
