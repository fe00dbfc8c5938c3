import type { Mask } from '../search/engine.ts';
import type { CacheDb } from './cache-db.ts';
import type { Slice } from './page-filter.ts';

export type Sort = 'updated_desc' | 'updated_asc' | 'created_desc' | 'slug';

const ORDER: Record<Sort, string> = {
  updated_desc: 'updated_at DESC, f.id DESC',
  updated_asc: 'updated_at, f.id',
  created_desc: 'created_at DESC, f.id DESC',
  slug: 'source, folded',
};

/** With more files than this out of place, an order is made anew. */
const MOST_CHANGED = 200;

export interface Orders {
  slice(sort: Sort, mask: Mask, slice: Slice): number[];
  /** The file has gone, or may now belong elsewhere in any order. */
  note(id: number): void;
}

/** Takes a few ids out in place, which is many times quicker than `filter`. */
function closedUp(ids: Uint32Array, leaving: Set<number>): Uint32Array {
  let staying = ids;
  for (const id of leaving) {
    const at = staying.indexOf(id);
    if (at !== -1) staying = staying.copyWithin(at, at + 1).subarray(0, -1);
  }
  return staying;
}

/** Keeps every file's id in each order that has been asked for, so that a list is quick behind any fence. */
export function createOrders(sql: CacheDb): Orders {
  const kept = new Map<Sort, { ids: Uint32Array; changed: Set<number> }>();

  /** Leaves out the files that have gone. */
  const sorted = (sort: Sort, ids: number[]): number[] =>
    sql.column(
      `SELECT f.id FROM json_each(?) wanted CROSS JOIN files f ON f.id = wanted.value ORDER BY ${ORDER[sort]} LIMIT -1`,
      JSON.stringify(ids),
    );

  /** How many of these ids, which are in order, come before this one. */
  function placeOf(id: number, sort: Sort, ids: Uint32Array): number {
    let [low, high] = [0, ids.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const [first] = sorted(sort, [id, ids[middle] ?? id]);
      if (first === id) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  function withChangesInPlace(sort: Sort, ids: Uint32Array, changed: Set<number>): Uint32Array {
    const staying = closedUp(ids, changed);
    const arriving = sorted(sort, [...changed]);
    const all = new Uint32Array(staying.length + arriving.length);
    let copied = 0;
    for (const [arrived, id] of arriving.entries()) {
      const place = copied + placeOf(id, sort, staying.subarray(copied));
      all.set(staying.subarray(copied, place), copied + arrived);
      all[place + arrived] = id;
      copied = place;
    }
    all.set(staying.subarray(copied), copied + arriving.length);
    return all;
  }

  function idsInOrder(sort: Sort): Uint32Array {
    const order = kept.get(sort);
    if (order?.changed.size === 0) return order.ids;
    const ids = order
      ? withChangesInPlace(sort, order.ids, order.changed)
      : new Uint32Array(sql.column<number>(`SELECT f.id FROM files f ORDER BY ${ORDER[sort]} LIMIT -1`));
    kept.set(sort, { ids, changed: new Set() });
    return ids;
  }

  return {
    slice(sort, mask, { offset, limit }) {
      const first: number[] = [];
      for (const id of idsInOrder(sort)) {
        if (first.length === offset + limit) break;
        if (mask[id]) first.push(id);
      }
      return first.slice(offset);
    },
    note(id) {
      for (const [sort, { changed }] of kept) if (changed.add(id).size > MOST_CHANGED) kept.delete(sort);
    },
  };
}
