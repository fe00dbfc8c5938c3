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
const MOST_CHANGED = 500;

export interface Orders {
  slice(sort: Sort, mask: Mask, slice: Slice): number[];
  /** The file may now belong elsewhere in any order. */
  note(id: number): void;
}

/** Keeps every file's id in each order that has been asked for, so that a list is quick behind any fence. */
export function createOrders(sql: CacheDb): Orders {
  const kept = new Map<Sort, { ids: Uint32Array; changed: Set<number> }>();
  return {
    slice(sort, mask, { offset, limit }) {
      const order = kept.get(sort) ?? {
        ids: new Uint32Array(sql.column<number>(`SELECT f.id FROM files f ORDER BY ${ORDER[sort]} LIMIT -1`)),
        changed: new Set<number>(),
      };
      kept.set(sort, order);

      const first: number[] = [];
      for (const id of order.ids) {
        if (first.length === offset + limit) break;
        if (mask[id] && !order.changed.has(id)) first.push(id);
      }
      const candidates = [...first, ...[...order.changed].filter((id) => mask[id])];
      if (candidates.length === first.length) return first.slice(offset);
      return sql.column(
        `SELECT f.id FROM json_each(?) wanted CROSS JOIN files f ON f.id = wanted.value ORDER BY ${ORDER[sort]} LIMIT ? OFFSET ?`,
        JSON.stringify(candidates),
        limit,
        offset,
      );
    },
    note(id) {
      for (const [sort, { changed }] of kept) if (changed.add(id).size > MOST_CHANGED) kept.delete(sort);
    },
  };
}
