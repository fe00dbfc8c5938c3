export interface FirstInOrder<Item> {
  add(item: Item): void;
  all(): Item[];
}

/** Sorting cannot pause, so it is given few new items at a time. */
const MOST_UNSORTED = 2000;

/** Keeps the first `count` of many items without sorting the rest. */
export function firstInOrder<Item>(count: number, compare: (a: Item, b: Item) => number): FirstInOrder<Item> {
  let best: Item[] = [];
  let last: Item | undefined;
  let unsorted = 0;
  const all = (): Item[] => best.sort(compare).slice(0, count);
  return {
    all,
    add(item) {
      if (last !== undefined && compare(item, last) > 0) return;
      best.push(item);
      if (++unsorted < Math.min(count, MOST_UNSORTED)) return;
      unsorted = 0;
      best = all();
      last = best[count - 1];
    },
  };
}
