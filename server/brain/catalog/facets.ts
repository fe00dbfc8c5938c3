import { foldPath } from '../../access/fence.ts';
import type { Mask } from '../search/engine.ts';
import type { CacheDb } from './cache-db.ts';
import type { PageFilter } from './page-filter.ts';

/** With more files than this changed, all are read again. */
const MOST_CHANGED = 5000;
const FILES_AT_ONCE = 2000;

type Row = [id: number, type: string, day: number, updatedAt: number];
const ROW = "json_array(id, type, ifnull(replace(date, '-', '') + 0, 0), updated_at)";

export interface Facets {
  /** The pages of a mask that pass a filter's types and dates. */
  narrow(mask: Mask, filter: PageFilter): Mask;
  /** The file has changed. */
  note(id: number): void;
}

const dayNumber = (date: string): number => Number(date.replaceAll('-', ''));

/** Keeps every file's type and dates by id once a filter has asked, since SQLite is slow to list most of a large brain. */
export function createFacets(sql: CacheDb): Facets {
  const typeNames: string[] = [];
  const typeNumbers = new Map<string, number>();
  const [types, days, updates]: [number[], number[], number[]] = [[], [], []];
  /** Null while all are to be read. */
  let changed: Set<number> | null = null;

  function read(where: string, ...params: (string | number)[]): void {
    const rows = sql.gathered<Row>(
      `SELECT json_group_array(${ROW}) AS json FROM files WHERE ${where}`,
      ...params,
    );
    for (const [id, type, day, updatedAt] of rows) {
      if (!typeNumbers.has(type)) typeNumbers.set(type, typeNames.push(foldPath(type)) - 1);
      types[id] = typeNumbers.get(type) ?? 0;
      days[id] = day;
      updates[id] = updatedAt;
    }
  }

  function catchUp(): void {
    if (changed?.size) read('id IN (SELECT value FROM json_each(?))', JSON.stringify([...changed]));
    const last = changed ? -1 : (sql.get<{ id: number }>('SELECT max(id) AS id FROM files')?.id ?? 0);
    for (let id = 0; id <= last; id += FILES_AT_ONCE) read('id >= ? AND id < ?', id, id + FILES_AT_ONCE);
    changed = new Set();
  }

  return {
    narrow(mask, filter) {
      if (!filter.types?.length && (filter.since ?? filter.until ?? filter.updatedAfter) === undefined)
        return mask;
      catchUp();
      const { since = '0001-01-01', until = '9999-12-31', updatedAfter = -Infinity } = filter;
      const wanted = (filter.types ?? []).map(foldPath);
      const isWanted = typeNames.map((name) => wanted.length === 0 || wanted.includes(name));
      const [firstDay, lastDay] = [dayNumber(since), dayNumber(until)];
      // Without a zone, a time is the owner's local one.
      const [start, end] = [Date.parse(`${since}T00:00`), Date.parse(`${until}T23:59:59.999`)];

      const kept = new Uint8Array(mask.length);
      for (let id = 0; id < mask.length; id++) {
        if (!mask[id] || !isWanted[types[id] ?? 0]) continue;
        const day = days[id] ?? 0;
        const updatedAt = updates[id] ?? 0;
        const isDated = day ? firstDay <= day && day <= lastDay : start <= updatedAt && updatedAt <= end;
        if (isDated && updatedAt > updatedAfter) kept[id] = 1;
      }
      return kept;
    },
    note(id) {
      if (changed && changed.add(id).size > MOST_CHANGED) changed = null;
    },
  };
}
