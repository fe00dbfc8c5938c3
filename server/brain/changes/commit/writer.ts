import { AppError } from '../../../contract/errors.ts';
import { MINUTE_MS } from '../../../contract/limits.ts';
import { startWorker, type WorkerHandle } from '../../../platform/worker.ts';
import type { HistoryPlace } from '../history/history.ts';
import type { FileDiff } from '../../../contract/calls/changes.ts';
import type { Committed, WrittenLink } from '../step.ts';
import type { Order } from './journal.ts';
import type { NewHeldPlan, PlanWithAnswer } from '../history/held-plans.ts';

const IDLE_MS = 10 * MINUTE_MS;

export interface WriterCalls {
  commit(order: Order): Promise<Committed | null>;
  recover(): Promise<Committed[]>;
  addStaleLinks(id: number, links: WrittenLink[]): Promise<void>;
  hold(held: NewHeldPlan, plan: PlanWithAnswer): Promise<void>;
  prune(now: number): void;
  /** Of a change or a proposal. */
  diff(id: string): Promise<FileDiff[]>;
}

type Handle = WorkerHandle<WriterCalls>;

/** Compressing, syncing and diffing happen in a worker, which lives only while there is writing to do. */
export interface Writer {
  use<Result>(work: (calls: Handle['calls']) => Promise<Result>): Promise<Result>;
  /** Waits for the writes that are under way. */
  close(): Promise<void>;
}

export function createWriter(data: HistoryPlace): Writer {
  const working = new Set<Promise<unknown>>();
  let running: Handle | undefined;
  let idle: NodeJS.Timeout | undefined;
  let closed = false;

  function start(): Handle {
    const handle = startWorker<WriterCalls>('writer', { data });
    void handle.exited.then(() => running === handle && (running = undefined));
    return handle;
  }

  async function stop(): Promise<void> {
    clearTimeout(idle);
    const handle = running;
    running = undefined;
    await handle?.stop();
  }

  return {
    async use(work) {
      if (closed)
        throw new AppError(
          'unavailable',
          'Brainstem is stopping. Nothing was written.',
          'Retry when it is back.',
        );
      clearTimeout(idle);
      running ??= start();
      const done = work(running.calls);
      working.add(done);
      try {
        return await done;
      } finally {
        working.delete(done);
        if (working.size === 0) idle = setTimeout(() => void stop(), IDLE_MS).unref();
      }
    },
    async close() {
      closed = true;
      await Promise.allSettled(working);
      await stop();
    },
  };
}
