import { availableParallelism } from 'node:os';
import { MINUTE_MS } from '../../contract/limits.ts';
import { startWorker, type WorkerHandle } from '../../platform/worker.ts';
import type { Loaded, loadFiles, LoadJob } from './load-file.ts';

export const PARSERS = Math.min(availableParallelism(), 4);
const IDLE_MS = 1000;
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1024 };
const DEADLINE_MS = 2 * MINUTE_MS;
const TOO_MUCH = 'It cannot be read: it takes too much time or memory.';

interface Parser {
  worker: WorkerHandle<{ loadFiles: typeof loadFiles }>;
  batches: number;
  retire?: NodeJS.Timeout;
}

export interface ParsePool {
  load: (jobs: LoadJob[]) => Promise<Loaded[]>;
  close: () => Promise<void>;
}

/** Threads that exist only while there is much to parse, so that an idle app does not pay for them. */
export function createParsePool(): ParsePool {
  const parsers = new Set<Parser>();
  let closed = false;

  function leastBusy(): Parser {
    const [best] = [...parsers].sort((a, b) => a.batches - b.batches);
    if (best && (best.batches === 0 || parsers.size === PARSERS)) return best;
    const parser: Parser = {
      worker: startWorker('parse', { resourceLimits: HEAP }),
      batches: 0,
    };
    void parser.worker.exited.then(() => parsers.delete(parser));
    parsers.add(parser);
    return parser;
  }

  function stop(parser: Parser): Promise<void> {
    clearTimeout(parser.retire);
    parsers.delete(parser);
    return parser.worker.terminate();
  }

  async function loadTogether(jobs: LoadJob[]): Promise<Loaded[] | null> {
    if (closed) return null;
    const parser = leastBusy();
    const deadline = setTimeout(() => void stop(parser), DEADLINE_MS);
    clearTimeout(parser.retire);
    parser.batches++;
    try {
      return await parser.worker.calls.loadFiles(jobs);
    } catch {
      await stop(parser);
      return null;
    } finally {
      clearTimeout(deadline);
      if (--parser.batches === 0) parser.retire = setTimeout(() => void stop(parser), IDLE_MS).unref();
    }
  }

  // One file can exhaust a thread's time or memory. The others of its batch are not to blame, so each is tried alone.
  let lastRetry: Promise<unknown> = Promise.resolve();
  function loadAlone(job: LoadJob): Promise<Loaded> {
    const retry = lastRetry.then(() => loadTogether([job]));
    lastRetry = retry;
    return retry.then((loaded) => loaded?.[0] ?? { outcome: 'problem', reason: TOO_MUCH, stamp: '' });
  }

  return {
    load: async (jobs) => (await loadTogether(jobs)) ?? Promise.all(jobs.map(loadAlone)),
    async close() {
      closed = true;
      await Promise.all([...parsers].map(stop));
    },
  };
}
