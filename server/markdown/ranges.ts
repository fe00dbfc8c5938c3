import type { Range } from './parsed-page.ts';

/** Tells whether an offset lies in one of the ranges. Both the ranges and the questions come in the page's order. */
export function coveredBy(ranges: Range[]): (offset: number) => boolean {
  let at = 0;
  return (offset) => {
    while ((ranges[at]?.end ?? Infinity) <= offset) at++;
    return offset >= (ranges[at]?.start ?? Infinity);
  };
}

/** The items that start in none of the ranges. Both lists are in the page's order. */
export function outside<Item extends Range>(ranges: Range[], items: Item[]): Item[] {
  const isCovered = coveredBy(ranges);
  return items.filter(({ start }) => !isCovered(start));
}
