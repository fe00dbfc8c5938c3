import { existsSync, renameSync, statSync } from 'node:fs';
import { followsItsPages } from '../formats/table.ts';
import { type CacheDb, type Format, openCacheDb } from './cache-db.ts';
import { atOrBelow, rangeBelow } from './catalog.ts';
import type { Place } from './config.ts';
import { type StoredLink, unseenLinks } from './content.ts';
import { isDamage, removeDatabase } from './damage.ts';
import type { Traits } from './traits.ts';

// Files may have moved, or become unreadable, since an index of another format last saw them. So its files count as
// departed until the first full scan has met them again.

/** Of the links it keeps the targets that have a dot, as an attachment's has. */
const CARRY_OVER = `
  INSERT OR IGNORE INTO departed
  SELECT identity, source, f.path, size, digest, ?,
    (SELECT json_group_array(value ->> 0) FROM json_each(links) WHERE value ->> 0 LIKE '%.%')
  FROM former.files f JOIN former.contents USING (id) WHERE identity IS NOT NULL`;

export interface FormerFile extends Omit<Traits, 'sketch' | 'opening'> {
  /** When the former index was last written. */
  seenAt: number;
}

function carryOver({ db }: CacheDb, former: string, seenAt: number): void {
  try {
    db.prepare('ATTACH ? AS former').run(former);
  } catch {
    // It is no database, and has nothing to tell.
    return;
  }
  try {
    db.prepare(CARRY_OVER).run(seenAt);
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  db.exec('DETACH former');
}

export function openAfterFormer(file: string, format: Format): CacheDb {
  const former = `${file}.former`;
  // Opening it may change its time.
  const seenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sql = openCacheDb(file, { ...format, salvage: () => renameSync(file, former) });
  if (existsSync(former)) {
    carryOver(sql, former, Math.min(seenAt, statSync(former).mtimeMs));
    removeDatabase(former);
  }
  return sql;
}

export function formerFilesIn(sql: CacheDb, { source, path }: Place): FormerFile[] {
  return sql.all(
    `SELECT source, path, identity, size, digest, seen_at AS seenAt FROM departed
     WHERE source = ?1 AND seen_at IS NOT NULL AND ${atOrBelow('path')}`,
    source,
    path,
    ...rangeBelow(path),
  );
}

export function formerEmbeds(sql: CacheDb, { source, path }: Place): StoredLink[] {
  const select = 'SELECT value FROM departed d, json_each(targets) WHERE source = ? AND d.path = ?';
  return unseenLinks(path, sql.column<string>(select, source, path).filter(followsItsPages));
}
