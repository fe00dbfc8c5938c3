import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND_MS } from '../../contract/limits.ts';
import type { Sources } from '../sources/sources.ts';

/** Well short of the minute after which clients give up and repeat a call. */
const PATIENCE_MS = 20 * SECOND_MS;

/** False when indexing is still under way after as long as a call can wait. */
export function untilIndexed(sources: Sources): Promise<boolean> {
  return Promise.race([sources.indexed().then(() => true), sleep(PATIENCE_MS, false, { ref: false })]);
}
