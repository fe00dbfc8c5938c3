import { serveWorker } from '../../../platform/worker.ts';
import { explainDiskError } from '../disk-errors.ts';
import { fileDiff } from '../history/file-diff.ts';
import { type HistoryPlace, openHistory } from '../history/history.ts';
import { addStaleLinks, commit, recover } from './journal.ts';
import type { WriterCalls } from './writer.ts';

const explained = (error: unknown): never => {
  throw explainDiskError(error);
};

serveWorker<HistoryPlace>((place) => {
  const history = openHistory(place);
  const { log } = history;
  const calls: WriterCalls = {
    commit: (order) => commit(history, order).catch(explained),
    recover: () => recover(history).catch(explained),
    addStaleLinks: (id, links) => addStaleLinks(history, id, links),
    prune: (now) => log.prune(now),
    diff(id) {
      const entry = log.get(id);
      return [entry, ...log.fixesOf(entry.id)].flatMap((each) => [...log.stepsOf(each.id)].map(fileDiff));
    },
  };
  return { calls, close: () => history.db.close() };
});
