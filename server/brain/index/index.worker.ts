import { serveWorker } from '../../platform/worker.ts';
import { indexCalls } from './calls.ts';
import type { IndexStart } from '../catalog/config.ts';
import { openIndex } from './open-index.ts';
import type { IndexHost } from '../sync/parts.ts';
import { openPlanner } from '../changes/plan/calls.ts';

const STATUS_EVERY_MS = 250;

serveWorker<IndexStart, IndexHost>((start, host) => {
  let statusDue: NodeJS.Timeout | undefined;
  const index = openIndex(start, {
    hide: (move) => host.hide(move),
    filesMoved: (moves) => void host.filesMoved.asEvent(moves),
    problemsFound: (problems) => void host.problemsFound.asEvent(problems),
    withheldFound: (files) => void host.withheldFound.asEvent(files),
    statusChanged() {
      statusDue ??= setTimeout(() => {
        statusDue = undefined;
        void host.statusChanged.asEvent();
      }, STATUS_EVERY_MS).unref();
    },
    damaged: () => void host.damaged.asEvent(),
  });
  const planner = openPlanner(index.parts, start.home);
  return { calls: indexCalls(index, planner.calls), close: () => index.close().finally(planner.close) };
});
