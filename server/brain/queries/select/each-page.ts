import type { Mask } from '../../search/engine.ts';
import { takingTurns } from '../../sync/walk.ts';

/** Reading the clock takes longer than a simple visit, so it is read only this often. */
const MOST_AT_ONCE = 64;

/** Visits each page of a mask, and lets other calls have their turn: at once, when it `isDue`. */
export async function eachPage(
  mask: Mask,
  visit: (id: number) => void,
  isDue = (): boolean => false,
): Promise<void> {
  const pause = takingTurns();
  let sincePause = 0;
  for (let id = 0; id < mask.length; id++) {
    if (!mask[id]) continue;
    visit(id);
    if (++sincePause < MOST_AT_ONCE && !isDue()) continue;
    sincePause = 0;
    await pause();
  }
}

export function countOf(mask: Mask): number {
  let count = 0;
  for (let id = 0; id < mask.length; id++) count += mask[id] ?? 0;
  return count;
}

export function idsIn(mask: Mask): number[] {
  const ids: number[] = [];
  for (let id = mask.indexOf(1); id >= 0; id = mask.indexOf(1, id + 1)) ids.push(id);
  return ids;
}
