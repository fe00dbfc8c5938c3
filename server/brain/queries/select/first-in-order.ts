export interface FirstInOrder<Item> {
  add(item: Item): void;
  all(): Item[];
}

/** Keeps the first `count` of many items without sorting the rest. */
export function firstInOrder<Item>(count: number, compare: (a: Item, b: Item) => number): FirstInOrder<Item> {
  let best: Item[] = [];
  let last: Item | undefined;
  const all = (): Item[] => best.sort(compare).slice(0, count);
  return {
    all,
    add(item) {
      if (last !== undefined && compare(item, last) > 0) return;
      best.push(item);
      if (best.length < 2 * count) return;
      best = all();
      last = best.at(-1);
    },
  };
}
