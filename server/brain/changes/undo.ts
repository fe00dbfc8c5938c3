import { AppError } from '../../contract/errors.ts';
import { parsePage } from '../../markdown/parse-page.ts';
import type { StoredSource } from '../../state/sources.ts';
import { slugOf } from '../formats/file-kind.ts';
import type { Workspace } from './job.ts';
import { commit } from './journal.ts';
import { entryAt, isBlocked, isFolder, isInTrash, readText } from './source-folder.ts';
import type { Step } from './step.ts';
import type { Entry } from './change-log.ts';
import { merge } from './merge.ts';
import { noteStrayLinks, stepsToFix } from './stale-links.ts';

/** The owner, and the sources as they are set up now. */
export interface Owner {
  sources: readonly StoredSource[];
  now: number;
}

function conflict(why: string): AppError {
  return new AppError(
    'undo_conflict',
    `${why} Nothing was changed.`,
    "Undo the later change first, or take the old text from this change's diff.",
  );
}

function sourceOf({ source, folder }: Entry, { sources }: Owner): StoredSource {
  const found = sources.find((each) => each.id === source && each.folder === folder);
  if (found && isFolder(folder, '')) return found;
  throw new AppError(
    'source_unavailable',
    `The folder ${folder} is not a source now, or cannot be found.`,
    'Connect its drive or add it again, then retry.',
  );
}

/** The text without what these steps did, and with all that was done since. */
function textWithout(steps: Step[], path: string, current: string): string {
  const text = steps.reduceRight<string | null>(
    (later, { before, after }) => (later === null ? null : merge(after ?? '', before ?? '', later)),
    current,
  );
  if (text === null) throw conflict(`The same lines of "${slugOf(path)}" were edited again since.`);
  if (current !== steps.at(-1)?.after && parsePage(current, path).private && !parsePage(text, path).private) {
    throw conflict(`"${slugOf(path)}" was edited since, and would no longer be private.`);
  }
  return text;
}

/** The step that takes one page back. `steps` are all that the change did to it, oldest first. */
function reverse({ refs }: Workspace, { folder }: Entry, first: Step, steps: Step[]): Step | string {
  const { ref, from: origin, to: left } = first;
  const path = refs.locate(ref)?.path;
  const wasDeleted = left !== null && isInTrash(left);
  const current = path && (wasDeleted || !isInTrash(path)) ? readText(folder, path) : null;
  const assertVacant = (to: string): void => {
    if (isBlocked(folder, { from: path ?? null, to }))
      throw conflict(`Another page now has the slug "${slugOf(to)}".`);
  };

  if (wasDeleted && origin !== null && path === left) {
    assertVacant(origin);
    // When the trash was emptied, the page comes back from the history.
    return {
      ref,
      from: entryAt(folder, left) ? left : null,
      to: origin,
      before: current,
      after: current ?? first.before,
    };
  }
  if (!path || current === null) return `"${slugOf(left ?? '')}" was deleted since.`;
  const after = textWithout(steps, path, current);
  if (origin === null && after === '') return { ref, from: path, to: null, before: current, after: null };
  if (origin === null || origin === left) return { ref, from: path, to: path, before: current, after };

  if (wasDeleted) throw conflict(`"${slugOf(origin)}" was restored since.`);
  if (path !== left) throw conflict(`"${slugOf(origin)}" is now at "${slugOf(path)}".`);
  if (isInTrash(origin) && current !== first.after) throw conflict(`"${slugOf(path)}" was edited since.`);
  assertVacant(origin);
  return { ref, from: path, to: origin, before: current, after };
}

function stepsToUndo(workspace: Workspace, entry: Entry): Step[] {
  const { log } = workspace;
  const byRef = new Map<string, Step[]>();
  for (const step of [entry, ...log.fixesOf(entry.id)].flatMap(({ id }) => log.stepsOf(id))) {
    byRef.set(step.ref, [...(byRef.get(step.ref) ?? []), step]);
  }
  return [...byRef.values()].flatMap((steps, index) => {
    const step = steps[0] && reverse(workspace, entry, steps[0], steps);
    // A page that only linked to a moved one may be gone; the page that the change is about may not.
    if (typeof step === 'string' && index === 0) throw conflict(step);
    return typeof step === 'object' ? step : [];
  });
}

function commitFor(
  workspace: Workspace,
  entry: Entry,
  kind: 'undo' | 'fix',
  steps: Step[],
  at: number,
): Promise<number> {
  const { id: parent, connectionId, clientName, tool, source, folder } = entry;
  return commit(workspace, {
    kind,
    parent,
    at,
    connectionId,
    clientName,
    tool,
    source,
    folder,
    steps,
    staleLinks: [],
  });
}

/** Takes a change back, whole or not at all. Later edits are merged in, and never discarded. */
export async function undo(workspace: Workspace, owner: Owner, id: string): Promise<void> {
  const entry = workspace.log.get(id);
  if (entry.undoneAt !== null)
    throw new AppError('already_undone', 'This change is already undone.', 'Nothing more is needed.');
  const source = sourceOf(entry, owner).id;
  const steps = stepsToUndo(workspace, entry);
  const { kind, from, to } = entry;
  const touching = kind === 'move' && to ? await workspace.host.linksTouching(source, to) : [];
  await commitFor(workspace, entry, 'undo', steps, owner.now);

  // Links that were written since the move still name the place that the page has now left.
  const later = touching.filter(
    (link) => link.leadsTo === to && !steps.some((step) => step.from === link.path),
  );
  await noteStrayLinks(
    workspace,
    entry.id,
    later.map((link) => ({ ...link, leadsTo: from ?? '' })),
  );
}

export async function fixLinks(workspace: Workspace, owner: Owner, id: string): Promise<void> {
  const entry = workspace.log.get(id);
  const steps = stepsToFix(workspace, entry, sourceOf(entry, owner));
  if (steps.length > 0) await commitFor(workspace, entry, 'fix', steps, owner.now);
  workspace.log.setStaleLinks(entry.id, []);
  await workspace.host.changed();
}
