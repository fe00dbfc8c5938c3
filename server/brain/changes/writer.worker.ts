import { serveWorker } from '../../platform/worker.ts';
import { type HistoryPlace, openHistory } from './history.ts';
import type { Host } from './job.ts';
import { writerCalls } from './writer-calls.ts';

serveWorker<HistoryPlace, Host>((place, host) => {
  const { db, ...tables } = openHistory(place);
  return { calls: writerCalls({ ...tables, host }), close: () => db.close() };
});
