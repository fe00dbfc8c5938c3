import { setTimeout as delay } from 'node:timers/promises';
import { MINUTE_MS } from '../../contract/limits.ts';
import { stampOf, statOf } from './disk.ts';

/** Editors empty a file before they write it, and on a slow drive that may take a second. */
const REST_MS = 1500;
const LOOK_EVERY_MS = 25;

/** Waits, and says whether these files all stayed as they were for as long as a save may pause. */
export async function areAtRest(root: string, paths: string[], signal: AbortSignal): Promise<boolean> {
  const look = (): string[] =>
    paths.map((path) => statOf(root, path)).map((stats) => (stats ? stampOf(stats) : ''));
  // A network drive's clock may be behind ours, so only a long past time is trusted.
  if (paths.every((path) => (statOf(root, path)?.ctimeMs ?? 0) < Date.now() - 10 * MINUTE_MS)) return true;
  const first = look().join();
  for (const until = performance.now() + REST_MS; performance.now() < until;) {
    await delay(LOOK_EVERY_MS, undefined, { signal });
    if (look().join() !== first) return false;
  }
  return true;
}
