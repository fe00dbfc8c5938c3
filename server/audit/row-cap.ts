import type { Statement } from '../platform/sqlite.ts';

/**
 * Keeps `kept` rows, counting as it goes so that few writes scan the table. `count` gives their number as `n`, and
 * `dropOldest` takes how many must go. Call the result with the most that a write may have added.
 */
export function rowCap(kept: number, count: Statement, dropOldest: Statement): (added: number) => void {
  let untilCount = 0;
  return (added) => {
    untilCount -= added;
    if (untilCount >= 0) return;
    const spare = kept - Number(count.get().n);
    const slack = kept / 100;
    if (spare < slack) dropOldest.run(slack - spare);
    untilCount = Math.max(spare, slack);
  };
}
