import { crc32 } from 'node:zlib';
import { foldPath } from '../../access/fence.ts';
import type { CacheDb } from '../catalog/cache-db.ts';
import { rangeBelow } from '../catalog/catalog.ts';
import type { Place } from '../catalog/config.ts';
import { overlapOf } from '../catalog/sketch.ts';
import type { Traits } from '../catalog/traits.ts';
import { beginningsOf, stemOf } from './likeness.ts';
import type { Hidden } from './ties.ts';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS originals (id INTEGER PRIMARY KEY, source TEXT, folded TEXT, original TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS originals_by_path ON originals (source, folded);
  CREATE TABLE IF NOT EXISTS leads (lead INTEGER, original INTEGER, PRIMARY KEY (lead, original)) WITHOUT ROWID`;

const VERSIONS_KEPT = 4;
/** A version is kept for good once less than this is left of the one before it. */
const DRIFT = 0.7;
const TEXT_LEADS = 12;
/** A lead that more originals share, as a template's words do, finds only the newest of them. */
const MOST_PER_LEAD = 4;

/** One version of a hidden file. */
export interface Original extends Traits {
  /** What a copy is tied to: the file itself, or the page that hides it. */
  hidden: Hidden;
  firstSeenAt: number;
}

/** What hidden files look like, and looked like. It outlives the files, and `index.db`. */
export interface Originals {
  isEmpty(): boolean;
  /** Newest first. */
  at(place: Place): Original[];
  /** Whether there is one at or below a path. */
  knows(place: Place): boolean;
  /** Those that share a name, an identity, a digest, some words or, for want of words, a size with a file. */
  near(file: Traits): Original[];
  /** Undefined when this version was known already. */
  remember(file: Traits, hidden: Hidden, seenAt?: number): Original | undefined;
  forget(place: Place): void;
}

const leadsOf = ({ path, identity, size, digest, sketch }: Traits): number[] => [
  crc32(stemOf(path)),
  crc32(identity),
  ...(sketch.length > 0 ? sketch.slice(0, TEXT_LEADS) : [size]),
  ...(digest ? [crc32(digest)] : []),
];

const NEAR = `SELECT DISTINCT o.original FROM json_each(?) wanted CROSS JOIN originals o
  WHERE o.id IN (SELECT original FROM leads WHERE lead = wanted.value ORDER BY original DESC LIMIT ?)`;

export function openOriginals(sql: CacheDb): Originals {
  sql.db.exec(SCHEMA);
  let isEmpty = !sql.get('SELECT 1 FROM originals');

  const versionsAt = ({ source, path }: Place): (Original & { row: number })[] =>
    sql
      .all<{ id: number; original: string }>(
        'SELECT id, original FROM originals WHERE source = ? AND folded = ? ORDER BY id DESC',
        source,
        foldPath(path),
      )
      .map(({ id, original }) => ({ ...JSON.parse(original), row: id }));

  function insert(original: Original): void {
    const { source, path } = original;
    const id = sql.run(
      'INSERT INTO originals VALUES (NULL, ?, ?, ?)',
      source,
      foldPath(path),
      JSON.stringify(original),
    );
    sql.run(
      'INSERT OR IGNORE INTO leads SELECT value, ? FROM json_each(?)',
      id,
      JSON.stringify(leadsOf(original)),
    );
    isEmpty = false;
  }

  function remove(version: Original & { row: number }): void {
    const leads = JSON.stringify(leadsOf(version));
    sql.run(
      'DELETE FROM leads WHERE lead IN (SELECT value FROM json_each(?)) AND original = ?',
      leads,
      version.row,
    );
    sql.run('DELETE FROM originals WHERE id = ?', version.row);
  }

  return {
    isEmpty: () => isEmpty,
    at: (place) => (isEmpty ? [] : versionsAt(place)),
    knows: ({ source, path }) =>
      sql.get(
        'SELECT 1 FROM originals WHERE source = ? AND (folded = ? OR folded >= ? AND folded < ?)',
        source,
        foldPath(path),
        ...rangeBelow(foldPath(path)),
      ) !== undefined,
    near(file) {
      const leads = [...leadsOf(file), ...beginningsOf(stemOf(file.path)).map((name) => crc32(name))];
      return sql.column<string>(NEAR, JSON.stringify(leads), MOST_PER_LEAD).map((json) => JSON.parse(json));
    },
    remember(file, hidden, seenAt = Date.now()) {
      const versions = versionsAt(file);
      const [last, previous] = versions;
      const original = { ...file, hidden, firstSeenAt: last?.firstSeenAt ?? seenAt };
      if (last && JSON.stringify({ ...original, row: last.row }) === JSON.stringify(last)) return undefined;
      const isSmallStep = previous && overlapOf(file.sketch, previous.sketch).least >= DRIFT;
      const outdated = isSmallStep ? versions.slice(0, 1) : versions.slice(VERSIONS_KEPT - 1);
      outdated.forEach(remove);
      insert(original);
      return original;
    },
    forget: (place) => versionsAt(place).forEach(remove),
  };
}
