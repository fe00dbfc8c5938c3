import { serveWorker } from '../../../platform/worker.ts';
import { TEXT_WORK } from './text-work.ts';

serveWorker(() => ({ calls: TEXT_WORK }));
