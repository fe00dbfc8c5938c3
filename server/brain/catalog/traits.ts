import type { CacheDb } from './cache-db.ts';
import type { Place } from './config.ts';
import type { Sketch } from './sketch.ts';

/** What a file is known by, under any name. */
export interface Traits extends Place {
  identity: string;
  size: number;
  /** Null for a file whose bytes are not read. */
  digest: string | null;
  /** Empty for a file with no text, such as an image. */
  sketch: Sketch;
  opening: number | null;
}

const TRAITS = `
  SELECT json_group_array(json_object('source', source, 'path', f.path, 'identity', identity, 'size', size,
    'digest', digest, 'sketch', json(sketch), 'opening', opening)) AS json
  FROM json_each(?) wanted CROSS JOIN files f ON f.id = wanted.value CROSS JOIN contents c ON c.id = f.id
  WHERE identity IS NOT NULL`;

/** A file that could never be read has none. */
export function traitsOf(sql: CacheDb, ids: number[]): Traits[] {
  return ids.length === 0 ? [] : sql.gathered(TRAITS, JSON.stringify(ids));
}
