import type { FileDiff } from '../../../contract/calls/changes.ts';
import { transaction } from '../../../platform/sqlite.ts';
import type { Place } from '../../catalog/config.ts';
import { identityOf } from '../../sync/disk.ts';
import { takingTurns } from '../../sync/walk.ts';
import {
  type Entry,
  type KeptStep,
  pack,
  type PackedStep,
  type Receipt,
  type StaleLink,
} from '../history/change-log.ts';
import type { History } from '../history/history.ts';
import { entryAt, isFolder, isInTrash, textIfReadable } from '../source-folder.ts';
import { type Committed, filesOf, foldersOf, type Plan, type Step, type WrittenLink } from '../step.ts';
import { applySteps, resumeSteps } from './apply-steps.ts';
import type { NewHeldPlan, PlanWithAnswer } from '../history/held-plans.ts';

/** A plan that was decided on, and whose change it is. */
export interface Order
  extends Plan, Pick<Entry, 'parent' | 'at' | 'connectionId' | 'clientName' | 'tool' | 'proposal'> {
  receipt?: Receipt | undefined;
  /** Shared with the main thread, which sets its one byte when the change is no longer allowed. */
  calledOff?: Uint8Array;
}

/** What the writer worker does. */
export interface WriterCalls {
  commit(order: Order): Promise<Committed | null>;
  recover(): Promise<Committed[]>;
  addStaleLinks(id: number, links: WrittenLink[]): Promise<void>;
  hold(held: NewHeldPlan, plan: PlanWithAnswer): Promise<void>;
  prune(now: number): void;
  /** Of a change or a proposal. */
  diff(id: string): Promise<FileDiff[]>;
}

type Made = Pick<Entry, 'id' | 'kind' | 'parent' | 'at' | 'folder' | 'staleLinks' | 'proposal'> & {
  steps: KeptStep[];
  newFolders: string[];
};

/** One transaction for so many takes half the time of one for each, and holds up no other thread for long. */
const REFS_AT_ONCE = 100;

/** A ref for each of these pages, which `locate` then finds. */
async function keptRefs({ db, refs }: History, pages: Place[]): Promise<string[]> {
  const pause = takingTurns();
  const kept: string[] = [];
  while (kept.length < pages.length) {
    await pause();
    const some = pages.slice(kept.length, kept.length + REFS_AT_ONCE);
    const known = some.map((page) => ({ page, ref: refs.refOf(page) }));
    transaction(db, () => known.forEach(({ page, ref }) => refs.keep(ref, page)));
    kept.push(...known.map(({ ref }) => ref));
  }
  return kept;
}

/** Gives a ref to each step whose page exists and has none. */
async function withRefs(history: History, steps: Step[]): Promise<Step[]> {
  const lacking = steps.filter(({ ref, from }) => ref === undefined && from !== null);
  const refs = await keptRefs(
    history,
    lacking.map(({ source, from }) => ({ source, path: from ?? '' })),
  );
  const named = new Map(lacking.map((step, at) => [step, { ...step, ref: refs[at] ?? '' }]));
  return steps.map((step) => named.get(step) ?? step);
}

async function staleLinksOf(history: History, source: string, links: WrittenLink[]): Promise<StaleLink[]> {
  const paths = [...new Set(links.flatMap(({ path, leadsTo }) => [path, leadsTo]))];
  const refs = await keptRefs(
    history,
    paths.map((path) => ({ source, path })),
  );
  const byPath = new Map(paths.map((path, at) => [path, refs[at]]));
  const refAt = (path: string): string => byPath.get(path) ?? '';
  return links.map(({ path, target, leadsTo }) => ({ page: refAt(path), target, meant: refAt(leadsTo) }));
}

/** Keeps a plan for the owner, with a ref for each page, since the page may move before they decide. */
export async function hold(history: History, held: NewHeldPlan, plan: PlanWithAnswer): Promise<void> {
  const steps = plan.steps.map(({ savedAt: _savedAt, isInEditor: _isInEditor, ...step }) => step);
  history.held.add(held, { ...plan, steps: await withRefs(history, steps) });
}

export async function addStaleLinks(history: History, id: number, links: WrittenLink[]): Promise<void> {
  const { source, staleLinks } = history.log.get(String(id));
  history.log.setStaleLinks(id, [...staleLinks, ...(await staleLinksOf(history, source, links))]);
}

function conclude(
  { log, refs, folders, held }: History,
  made: Made,
  missed: KeptStep[],
  saves: string[],
): Committed {
  const { id, parent, steps, staleLinks } = made;
  const mended = new Set(steps.filter((step) => step.after !== step.before).map(({ ref }) => ref));
  for (const { ref } of missed) mended.delete(ref);
  const stillStale = staleLinks.filter(({ page }) => !mended.has(page));
  try {
    const displaced = steps.filter(
      ({ ref, from, to }) => from !== to || (parent && refs.locate(ref)?.path !== to),
    );
    log.finish(made, () => {
      folders.settle(made);
      for (const { ref, source, to } of displaced) refs.place(ref, source, to);
      if (made.proposal) held.settle(made.proposal, 'accepted', id);
      if (staleLinks.length > 0) log.setStaleLinks(id, stillStale);
    });
  } catch {
    // The pages are written, so the client must not hear of a failure. `recover` takes up what is left.
  }
  return { listedId: parent ?? id, files: filesOf(steps), saves };
}

/**
 * The only way that a page changes: the old text is recorded, and then the disk is written.
 * Null means that nothing was done, since the disk is no longer as the plan found it, or it was called off.
 */
export async function commit(history: History, order: Order): Promise<Committed | null> {
  const { log, refs, folders } = history;
  const { source, folder } = order.steps[0] as Step;
  const pause = takingTurns();
  const steps: PackedStep[] = [];
  // All that takes time comes before the transaction, which holds up every other use of the file.
  for (const step of await withRefs(history, order.steps)) {
    await pause();
    const ref = step.ref ?? refs.refOf({ source: step.source, path: step.to ?? '' });
    const trashed = step.from !== null && isInTrash(step.to ?? '') && entryAt(step.folder, step.from);
    steps.push({ ...step, ref, texts: pack(step), identity: trashed ? identityOf(trashed) : null });
  }
  const staleLinks = await staleLinksOf(history, source, order.outdated ?? []);
  const arriving = steps.filter(({ from, to }) => from !== to);
  const newFolders = foldersOf(arriving).filter((path) => !isFolder(folder, path));
  const entry = { ...order, source, folder, steps, staleLinks };
  const id = await log.begin(entry, (begun) => folders.note(begun, newFolders, order.vacates));

  const made = { ...entry, id, newFolders };
  const isCalledOff = (): boolean => order.calledOff !== undefined && Atomics.load(order.calledOff, 0) === 1;
  const applied = await applySteps(made, isCalledOff).catch((error: unknown) => {
    log.drop(id);
    throw error;
  });
  if (applied) return conclude(history, made, applied.missed, applied.saves);
  log.drop(id);
  return null;
}

/** Completes each change that a crash left half made, and forgets one that had not begun. */
export async function recover(history: History): Promise<Committed[]> {
  const { log, folders } = history;
  const completed: Committed[] = [];
  for (const entry of log.pending().filter(({ folder }) => isFolder(folder, ''))) {
    const made = { ...entry, steps: [...log.stepsOf(entry.id)], newFolders: folders.notedFor(entry.id) };
    const missed = await resumeSteps(made).catch(() => made.steps);
    if (missed === null) {
      log.drop(entry.id);
      continue;
    }
    // A page that was edited since cannot show that the write arrived, so a retry must write again.
    const [first] = made.steps;
    if (first?.to && textIfReadable(entry.folder, first.to) !== first.after) log.dropReceipt(entry.id);
    completed.push(conclude(history, made, missed, []));
  }
  return completed;
}
