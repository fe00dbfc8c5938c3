import { AppError } from '../../contract/errors.ts';
import { startWorker, type WorkerHandle } from '../../platform/worker.ts';

/** A worker that lives only while there is work for it. */
export interface WorkerOnDemand<Calls extends object> {
  use<Result>(work: (calls: WorkerHandle<Calls>['calls']) => Promise<Result>): Promise<Result>;
  /** Starts it, so that it is ready for work that is about to come. */
  prepare(): void;
  /** Waits for the work that is under way. */
  close(): Promise<void>;
}

export function workerOnDemand<Calls extends object>(
  name: string,
  idleMs: number,
  data?: unknown,
): WorkerOnDemand<Calls> {
  const working = new Set<Promise<unknown>>();
  let running: WorkerHandle<Calls> | undefined;
  let idle: NodeJS.Timeout | undefined;
  let closed = false;

  function start(): WorkerHandle<Calls> {
    const handle = startWorker<Calls>(name, { data });
    void handle.exited.then(() => running === handle && (running = undefined));
    return handle;
  }

  async function stop(): Promise<void> {
    clearTimeout(idle);
    const handle = running;
    running = undefined;
    await handle?.stop();
  }

  const worker: WorkerOnDemand<Calls> = {
    prepare: () => void (running || closed || worker.use(async () => {})),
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
        if (working.size === 0) idle = setTimeout(() => void stop(), idleMs).unref();
      }
    },
    async close() {
      closed = true;
      await Promise.allSettled(working);
      await stop();
    },
  };
  return worker;
}
