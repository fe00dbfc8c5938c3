import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { AppError } from '../../contract/errors.ts';
import { MINUTE_MS, SECOND_MS } from '../../contract/limits.ts';
import { startWorker, type WorkerHandle } from '../../platform/worker.ts';
import type { IndexCalls } from './calls.ts';
import type { IndexConfig, IndexStart } from '../catalog/config.ts';
import { isDamage, removeDatabase } from '../catalog/damage.ts';
import type { IndexHost } from '../sync/parts.ts';

/** A call is tried once more after a restart, and once more after a rebuild. */
const TRIES = 3;
const BACK_OFF_MS = 5 * SECOND_MS;

export interface IndexThread {
  ask: <Answer>(call: (worker: IndexCalls) => Promise<Answer>) => Promise<Answer>;
  close: () => Promise<void>;
}

interface Life {
  worker: WorkerHandle<IndexCalls>;
  damaged: boolean;
  /** Set when it has ended or been told to. */
  over: boolean;
}

/** Keeps an index worker running: starts another when one dies, on a new `index.db` if that is the cause. */
export function startIndexThread(
  home: string,
  config: () => IndexConfig,
  host: Omit<IndexHost, 'damaged'>,
): IndexThread {
  const closing = new AbortController();
  let deaths: number[] = [];

  function abandon(life: Life): void {
    life.damaged = life.over = true;
    void life.worker.stop();
  }

  function begin(afterDamage: boolean): Life {
    const life: Life = {
      worker: startWorker('index', {
        data: { home, afterDamage } satisfies IndexStart,
        host: { ...host, damaged: () => abandon(life) },
      }),
      damaged: false,
      over: false,
    };
    life.worker.calls.configure(config()).catch(() => abandon(life));
    next = life.worker.exited.then(() => succeed(life));
    return life;
  }

  async function succeed(ended: Life): Promise<void> {
    ended.over = true;
    if (closing.signal.aborted) return;
    deaths = [...deaths.filter((at) => at > Date.now() - MINUTE_MS), Date.now()];
    try {
      if (deaths.length >= TRIES) await delay(BACK_OFF_MS, undefined, closing);
      if (ended.damaged || deaths.length > 1) removeDatabase(join(home, 'index.db'));
    } catch {
      // The next worker fails on what could not be removed, and calls then give the cause.
    }
    if (!closing.signal.aborted) current = begin(ended.damaged);
  }

  let next: Promise<void>;
  let current = begin(false);

  return {
    async ask(call) {
      for (let tries = 1; ; tries++) {
        if (current.over) await next;
        const [life, successor] = [current, next];
        try {
          return await call(life.worker.calls);
        } catch (cause) {
          if (isDamage(cause)) abandon(life);
          if (!life.over && !life.worker.calls.$closed) throw cause;
          if (tries === TRIES || closing.signal.aborted) {
            const remedy = 'Check that the data folder has free space, then restart Brainstem.';
            throw new AppError('index_unavailable', 'The index is not running.', remedy, { cause });
          }
          await successor;
        }
      }
    },
    async close() {
      closing.abort();
      await current.worker.stop();
      await next;
    },
  };
}
