import { LRUCache } from 'lru-cache';
import { MINUTE_MS } from '../../contract/limits.ts';
import type { CacheDb } from './cache-db.ts';

const BLOCK_BITS = 8;
const BLOCK_FILES = 2 ** BLOCK_BITS;
const KEPT_COLUMNS = 48;
/** What no query has asked for in this long is dropped, so that an idle brain stays small. Shared facets are small, and stay. */
export const KEPT_MS = 30 * MINUTE_MS;
const MOST_SHARED = 50_000;

/** One thing that is known of every file. */
export interface Facet<Stored, Value> {
  /** Tells it from every other facet. */
  name: string;
  table: 'files' | 'contents' | 'properties';
  /** An SQL expression over that table. */
  select: string;
  /** For the table of properties. */
  key?: string;
  parse: (stored: Stored, id: number) => Value;
  /** Whether files that store the same share one parsed value, which saves memory and can be counted quickly. */
  isShared?: boolean;
}

/** A facet's value by file id. Undefined where the table has no row. */
export type Column<Value> = (id: number) => Value | undefined;

export interface Facets {
  column<Stored, Value>(facet: Facet<Stored, Value>): Column<Value>;
  /** The file has changed or gone. */
  note(id: number): void;
}

interface Kept {
  blocks: (unknown[] | undefined)[];
  read: Column<unknown>;
}

/**
 * Keeps in memory the facets that queries have lately asked for, since SQLite is slow to list most of a large
 * brain. They are read a block of ids at a time, so that no read is long and a change costs one block.
 */
export function createFacets(sql: CacheDb): Facets {
  const kept = new LRUCache<string, Kept>({
    max: KEPT_COLUMNS,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  function open<Stored>({ table, select, key, parse, isShared }: Facet<Stored, unknown>): Kept {
    const blocks: Kept['blocks'] = [];
    const shared = new Map<Stored, unknown>();
    const keys = key === undefined ? [] : [key];
    const rows = `SELECT json_group_array(json_array(id, ${select})) AS json FROM ${table}
                  WHERE id >= ? AND id < ? ${key === undefined ? '' : 'AND key = ?'}`;

    function sharedValue(stored: Stored, id: number): unknown {
      if (shared.size > MOST_SHARED) shared.clear();
      if (!shared.has(stored)) shared.set(stored, parse(stored, id));
      return shared.get(stored);
    }

    function load(block: number): unknown[] {
      const first = block * BLOCK_FILES;
      const values = Array.from<unknown>({ length: BLOCK_FILES });
      for (const [id, stored] of sql.gathered<[number, Stored]>(rows, first, first + BLOCK_FILES, ...keys))
        values[id - first] = isShared ? sharedValue(stored, id) : parse(stored, id);
      blocks[block] = values;
      return values;
    }

    return { blocks, read: (id) => (blocks[id >> BLOCK_BITS] ?? load(id >> BLOCK_BITS))[id % BLOCK_FILES] };
  }

  return {
    column<Stored, Value>(facet: Facet<Stored, Value>) {
      const column = kept.get(facet.name) ?? open(facet);
      kept.set(facet.name, column, { ttl: facet.isShared ? 0 : KEPT_MS });
      return column.read as Column<Value>;
    },
    note(id) {
      for (const { blocks } of kept.values()) blocks[id >> BLOCK_BITS] = undefined;
    },
  };
}
