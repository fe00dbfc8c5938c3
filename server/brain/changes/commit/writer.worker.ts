// Compressing, syncing and diffing happen here, away from the threads that answer calls.
import { serveWorker } from '../../../platform/worker.ts';
import { explainDiskError } from '../disk-errors.ts';
import { diffsOf } from '../history/file-diff.ts';
import { type HistoryPlace, openHistory } from '../history/history.ts';
import { addStaleLinks, commit, hold, recover, type WriterCalls } from './journal.ts';

const explained = (error: unknown): never => {
  throw explainDiskError(error);
};

serveWorker<HistoryPlace>((place) => {
  const history = openHistory(place);
  const calls: WriterCalls = {
    commit: (order) => commit(history, order).catch(explained),
    recover: () => recover(history).catch(explained),
    addStaleLinks: (id, links) => addStaleLinks(history, id, links),
    hold: (held, plan) => hold(history, held, plan).catch(explained),
    prune: (now) => history.log.prune(now),
    diff: (id) => diffsOf(history, id),
  };
  return { calls, close: () => history.db.close() };
});
