import { type Fence, foldPath } from '../../access/fence.ts';
import { MINUTE_MS } from '../../contract/limits.ts';
import type { Context } from '../../state/context.ts';
import { moveReleases } from '../gate/releases.ts';
import type { Order, WriterCalls } from './commit/journal.ts';
import { changedMeanwhile, explainDiskError } from './disk-errors.ts';
import type { History, HistoryPlace } from './history/history.ts';
import { createLocks, type Held } from './locks.ts';
import type { PlannerCalls } from './plan/calls.ts';
import { type Committed, filesOf, isLargeEdit, MANY_FILES, movesIn, pathsOf, type Plan } from './step.ts';
import { type WorkerOnDemand, workerOnDemand } from './worker-on-demand.ts';

const TRIES = 8;
const WRITER_IDLE_MS = 10 * MINUTE_MS;

/** The plan no longer fits the disk or the grant, and must be made again. */
export const OUTDATED = Symbol('outdated');

/** The index worker, where plans are made. */
export interface Planner {
  ask<Answer>(call: (worker: PlannerCalls) => Promise<Answer>): Promise<Answer>;
  fenced<Answer>(
    fence: Fence,
    call: (worker: PlannerCalls, fence: Fence) => Promise<Answer>,
  ): Promise<Answer>;
}

/** The way of every change, on the main thread: planned beside the index, decided here, committed by the writer. */
export interface Pipeline {
  /**
   * Gives `decide` a plan whose files no other change is touching. Changes to other files go on meanwhile.
   * Planning has no effects, so it is simply done again when the plan turns out to be outdated.
   */
  withPlan<Made extends Plan, Result>(
    makePlan: () => Promise<Made>,
    decide: (plan: Made) => Promise<Result | typeof OUTDATED>,
  ): Promise<Result>;
  /** Writes and indexes, though a large edit is still being indexed when this resolves. Gives the change's id. */
  commit(order: Order): Promise<number | typeof OUTDATED>;
  /** Resolves when the index has every change of this connection. Undefined when it has them already. */
  indexed(connectionId: string): Promise<unknown> | undefined;
  /** Completes what a crash left half made. */
  recover(): Promise<void>;
  writer: WorkerOnDemand<WriterCalls>;
  close(): Promise<void>;
}

export interface ChangeDeps {
  context: Context;
  history: History;
  planner: Planner;
  pipeline: Pipeline;
  /** Resolves when the index knows of the owner's latest renames, or after as long as a call can wait. */
  caughtUp: () => Promise<unknown>;
}

function keysOf({ steps }: Plan): string[] {
  return steps.flatMap((step) => pathsOf([step]).map((path) => `${step.source}/${foldPath(path)}`));
}

export function openPipeline(
  { store, emit }: Context,
  place: HistoryPlace,
  { log }: History,
  planner: Planner,
): Pipeline {
  const writer = workerOnDemand<WriterCalls>('writer', WRITER_IDLE_MS, place);
  const takeLocks = createLocks();
  const committing = new Set<Promise<unknown>>();
  const indexing = new Map<string, Promise<unknown>>();
  let recovering: Promise<void> | undefined;

  /** The pages are written, so nobody must hear of a failure. The index would find them by itself. */
  async function takeIn(committed: Committed, expected: Plan['expected'] = []): Promise<void> {
    try {
      const moves = movesIn(committed.files);
      if (moves.length > 0) await store.update((draft) => moveReleases(draft, moves));
      const strays = await planner.ask((worker) => worker.takeIn(committed, expected));
      if (strays.length > 0) await writer.use((calls) => calls.addStaleLinks(committed.listedId, strays));
    } catch {}
    emit({ type: 'changed', topic: 'changes' });
  }

  function indexLater(connectionId: string, takenIn: Promise<void>): void {
    const all = Promise.all([indexing.get(connectionId), takenIn]);
    indexing.set(connectionId, all);
    emit({ type: 'changed', topic: 'changes' });
    void all.then(() => indexing.get(connectionId) === all && indexing.delete(connectionId));
  }

  /** The index expects the saves of a large change until it takes them in, or until the change has failed. */
  async function write(order: Order): ReturnType<WriterCalls['commit']> {
    const isLarge = order.steps.length > MANY_FILES;
    if (isLarge) await planner.ask((worker) => worker.expectSaves(filesOf(order.steps)));
    let isWritten = false;
    try {
      const committed = await writer.use((calls) => calls.commit(order));
      isWritten = Boolean(committed);
      return committed;
    } finally {
      if (isLarge && !isWritten) await planner.ask((worker) => worker.expectSaves([]));
    }
  }

  async function commit({ expected, ...order }: Order): Promise<number | typeof OUTDATED> {
    const committed = await write(order);
    if (!committed) return OUTDATED;
    const takenIn = takeIn(committed, expected);
    if (isLargeEdit(order.steps)) indexLater(order.connectionId, takenIn);
    else await takenIn;
    return committed.listedId;
  }

  async function finishPending(): Promise<void> {
    for (const committed of await writer.use((calls) => calls.recover())) await takeIn(committed);
  }

  async function recover(): Promise<void> {
    // While a commit is under way, the pending change is most likely that one.
    if (committing.size === 0 && log.pending().length > 0)
      recovering ??= finishPending().finally(() => (recovering = undefined));
    await recovering;
  }

  return {
    writer,
    recover,
    indexed: (connectionId) => indexing.get(connectionId),
    async withPlan(makePlan, decide) {
      writer.prepare();
      let held: Held | undefined;
      try {
        for (let tries = 0; tries < TRIES; tries++) {
          await recover();
          const plan = await makePlan();
          const keys = keysOf(plan);
          if (!keys.every((key) => held?.keys.has(key))) {
            held?.release();
            held = await takeLocks(keys);
            if (held.waited) continue;
          }
          const result = await decide(plan);
          if (result !== OUTDATED) return result;
        }
        throw changedMeanwhile();
      } catch (error) {
        throw explainDiskError(error);
      } finally {
        held?.release();
      }
    },
    commit(order) {
      const done = commit(order).finally(() => committing.delete(done));
      committing.add(done);
      return done;
    },
    async close() {
      await Promise.allSettled(committing);
      await Promise.all(indexing.values());
      await writer.close();
    },
  };
}
