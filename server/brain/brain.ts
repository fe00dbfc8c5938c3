import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Caller } from '../access/caller.ts';
import { HOUR_MS, LIMITS } from '../contract/limits.ts';
import type { Context } from '../state/context.ts';
import { type Changes, ownerChanges } from './changes/changes.ts';
import { type HistoryPlace, openHistory } from './changes/history/history.ts';
import { openCitations } from './view/citations.ts';
import { type CitedPages, citedPages } from './view/cited-page.ts';
import type { Sources } from './sources/sources.ts';
import { type BrainView, brainView } from './view/view.ts';
import { clientWrites } from './changes/client-writes.ts';
import { openProposals, type Proposals } from './changes/proposals.ts';
import { openPipeline } from './changes/pipeline.ts';
import { untilIndexed } from './view/until-indexed.ts';
import { clockCheck } from '../state/clock-check.ts';

export interface Brain {
  view(caller: Caller): BrainView;
  changes: Changes;
  proposals: Proposals;
  cited: CitedPages;
  close(): Promise<void>;
}

export async function openBrain(context: Context, sources: Sources, place: HistoryPlace): Promise<Brain> {
  const { store, now } = context;
  const { index } = sources;
  const history = openHistory(place);
  const { db, log } = history;
  const citations = openCitations(history, store);
  const pipeline = openPipeline(context, place, history, index);
  const deps = { context, history, planner: index, pipeline, caughtUp: () => untilIndexed(sources) };
  const proposals = openProposals(deps);
  const write = clientWrites(deps, proposals);
  const queues = new LRUCache<string, LimitFunction>({
    max: 1000,
    memoMethod: () => pLimit(LIMITS.queriesAtOnce),
  });
  const cursors: BrainView['cursors'] = new LRUCache({ max: 1000 });
  sources.onMoved(citations.follow);

  // A failure here must not stop reads. The next write meets it too, and reports it.
  await pipeline.recover().catch(() => undefined);
  const isClockSound = clockCheck(db);
  async function prune(): Promise<void> {
    if (!isClockSound(now())) return;
    proposals.prune();
    if (log.hasExpired(now())) await pipeline.writer.use((calls) => calls.prune(now()));
  }
  const expire = (): void => void prune().catch(() => undefined);
  expire();
  const hourly = setInterval(expire, HOUR_MS).unref();

  return {
    view(caller) {
      const { connectionId } = caller;
      async function inTurn<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
        await pipeline.indexed(connectionId);
        return queues.memo(connectionId)(ask);
      }
      return brainView({ context, sources, citations, write, proposals, cursors, inTurn }, caller);
    },
    changes: ownerChanges(deps),
    proposals,
    cited: citedPages({ store, citations, index }),
    async close() {
      clearInterval(hourly);
      proposals.close();
      await pipeline.close();
      citations.save();
      db.close();
    },
  };
}
