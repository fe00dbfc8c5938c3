import { compareKeys, type SortKey, sortKeyOf } from '../../expressions/compare.ts';
import { textOf, toJson } from '../../expressions/convert.ts';
import type { Evaluate, Run } from '../../expressions/run.ts';
import { is, isEmpty, listOf, type Value } from '../../expressions/values.ts';
import { takingTurns } from '../../sync/walk.ts';
import { firstInOrder } from './first-in-order.ts';

export interface Group {
  key: unknown;
  count: number;
}

interface Counting {
  value: Value;
  count: number;
  /** The last page that was counted, which has this key. */
  witness: number;
  /** The files whose names or properties went into the key. */
  drawnOn: number[];
}

interface GroupCounter {
  /** Counts the run's row. */
  add: (id: number) => void;
  /** `witnesses` has a page of each group, in the same order. */
  largest(most: number): Promise<{ groups: Group[]; total: number; witnesses: number[]; drawnOn: number[] }>;
}

/** Links to one target are one group, whatever their labels. */
function plainKey(value: Value): Value {
  return is('link', value) ? { ...value, written: () => value.target } : value;
}

/** What is the same for equal keys, and quick to work out. */
function identityOf(value: Value, run: Run): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (is('tag', value)) return value.name.toLowerCase();
  if (is('date', value)) return `\0${value.ms}`;
  if (is('link', value)) return `\0${value.target.toLowerCase()}`;
  return textOf(value, run);
}

/** A page whose key is a list counts once under each item, and a page without a key counts under null. */
export function groupCounter(run: Run, key: Evaluate): GroupCounter {
  const groups = new Map<unknown, Counting>();
  const drawnOn = new Set<number>();

  function count(id: number, item: Value): void {
    const identity = identityOf(item, run);
    let group = groups.get(identity);
    if (!group) {
      group = { value: plainKey(item), count: 0, witness: -1, drawnOn: [] };
      groups.set(identity, group);
    }
    if (group.witness === id) return;
    group.count++;
    group.witness = id;
    run.spend(drawnOn.size);
    for (const file of drawnOn) group.drawnOn.push(file);
  }

  return {
    add(id) {
      if (drawnOn.size > 0) drawnOn.clear();
      run.drawnOn = drawnOn;
      const value = key(run);
      for (const item of isEmpty(value) ? [null] : listOf(value)) count(id, item);
    },
    async largest(most) {
      const first = firstInOrder<[Counting, SortKey]>(
        most,
        ([a, one], [b, other]) => b.count - a.count || compareKeys(one, other),
      );
      const pause = takingTurns();
      for (const group of groups.values()) {
        run.moveTo(group.witness);
        first.add([group, sortKeyOf(group.value, run)]);
        await pause();
      }
      const shown = first.all().map(([group]) => group);

      const named = new Set(shown.flatMap((group) => group.drawnOn));
      const rows = shown.map(({ value, count, witness }) => {
        run.moveTo(witness);
        run.drawnOn = named;
        // A text that only one page has is a piece of that page.
        if (count === 1 && typeof value === 'string') named.add(witness);
        return { key: toJson(value, run), count };
      });
      const witnesses = shown.map(({ witness }) => witness);
      return { groups: rows, total: groups.size, witnesses, drawnOn: [...named] };
    },
  };
}
