import type { StoredSource } from '../../state/sources.ts';
import type { Entry, NewEntry } from './change-log.ts';
import { writesPaused } from './write-limit.ts';
import { applySteps, resumeSteps } from './apply-steps.ts';
import { readOnly } from './disk-errors.ts';
import type { Job, Workspace, Written } from './job.ts';
import { mayNotWrite } from './rights.ts';
import { isBlocked, isFolder, isInTrash, isReadOnly, readText } from './source-folder.ts';
import { foldersOf, pathsOf, type Plan, type Step } from './step.ts';

type Made = Omit<Entry, 'undoneAt' | 'from' | 'to'> & Plan;

async function conclude({ log, refs, folders, host }: Workspace, made: Made, missed: Step[]): Promise<void> {
  const { id, source, steps, staleLinks } = made;
  const mended = new Set(steps.filter((step) => step.after !== step.before).map(({ ref }) => ref));
  for (const { ref } of missed) mended.delete(ref);
  log.finish(made, () => {
    folders.settle(made);
    for (const { ref, to } of steps) refs.place(ref, source, to);
    if (staleLinks.length > 0)
      log.setStaleLinks(
        id,
        staleLinks.filter(({ page }) => !mended.has(page)),
      );
  });
  for (const { from, to } of steps) if (from && to && from !== to) await host.moved(source, from, to);
  await host.refresh(
    source,
    pathsOf(steps).filter((path) => !isInTrash(path)),
  );
  await host.changed();
}

/** The only way that a page changes: the old text is recorded, then the disk is written, then the index. */
export async function commit(workspace: Workspace, entry: NewEntry): Promise<number> {
  const newFolders = foldersOf(entry.steps).filter((path) => !isFolder(entry.folder, path));
  const id = workspace.log.begin(entry, (begun) => workspace.folders.note(begun, newFolders));
  const made = { ...entry, id, newFolders };
  const missed = await applySteps(made).catch((error: unknown) => {
    workspace.log.drop(id);
    throw error;
  });
  // The pages are written, so the client must not hear of a failure. `recover` takes up what is left.
  await conclude(workspace, made, missed).catch(() => undefined);
  return id;
}

/**
 * Pages that the client can see were found before, so what is in the way is hidden from it. This is the last
 * refusal of all: a wrong guess at a private page's slug must make a change, which the owner sees.
 */
function assertNothingInTheWay({ actor }: Job, source: StoredSource, steps: Step[]): void {
  if (!steps.some((step) => isBlocked(source.folder, step))) return;
  throw steps.some((step) => isReadOnly(source.folder, step)) ? readOnly() : mayNotWrite(actor, source);
}

/** Commits a client's change, if its connection is within the write limit. */
export async function commitChange(
  job: Job,
  source: StoredSource,
  change: Pick<NewEntry, 'kind' | 'steps'> & Partial<Pick<NewEntry, 'staleLinks'>>,
  answer: Written<unknown>,
): Promise<number> {
  const { connectionId, clientName, now, allowance } = job.actor;
  const entry: NewEntry = {
    parent: null,
    at: now,
    connectionId,
    clientName,
    tool: job.tool,
    source: source.id,
    folder: source.folder,
    staleLinks: [],
    receipt: job.request && { ...job.request, answer },
    ...change,
  };
  if (job.limit.isPassedBy(entry, allowance)) {
    job.limit.pause(connectionId);
    await job.host.paused(connectionId, clientName);
    throw writesPaused(allowance);
  }
  assertNothingInTheWay(job, source, change.steps);
  return commit(job, entry);
}

/** Completes each change that a crash left half made, and forgets one that had not begun. */
export async function recover(workspace: Workspace): Promise<void> {
  const { log, folders } = workspace;
  for (const entry of log.pending().filter(({ folder }) => isFolder(folder, ''))) {
    const made = { ...entry, steps: log.stepsOf(entry.id), newFolders: folders.notedFor(entry.id) };
    const missed = await resumeSteps(made).catch(() => made.steps);
    if (missed === null) {
      log.drop(entry.id);
      continue;
    }
    // A page that was edited since cannot show that the write arrived, so a retry must write again.
    const [first] = made.steps;
    if (first?.to && !holds(entry.folder, first.to, first.after)) log.dropReceipt(entry.id);
    await conclude(workspace, made, missed);
  }
}

function holds(folder: string, path: string, text: string | null): boolean {
  try {
    return readText(folder, path) === text;
  } catch {
    return false;
  }
}
