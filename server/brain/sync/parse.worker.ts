import { serveWorker } from '../../platform/worker.ts';
import { loadFiles } from './load-file.ts';

serveWorker(() => ({ calls: { loadFiles } }));
