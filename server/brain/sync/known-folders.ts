import { join } from 'node:path';
import { foldPath, isWithin } from '../../access/fence.ts';
import { transaction } from '../../platform/sqlite.ts';
import { type CacheDb, openCacheDb } from '../catalog/cache-db.ts';
import { atOrBelow, rangeBelow } from '../catalog/catalog.ts';
import type { FolderMove, IndexedSource, IndexStart, Place } from '../catalog/config.ts';
import { identityOf, rootIdentityOf, statOf } from './disk.ts';

const SCHEMA = `
  CREATE TABLE folders (source TEXT, path TEXT, identity TEXT, PRIMARY KEY (source, path, identity)) WITHOUT ROWID;
  CREATE INDEX folders_by_identity ON folders (identity);
  -- A row here means that all the folders of the source have been met once.
  CREATE TABLE roots (source TEXT PRIMARY KEY, identity TEXT NOT NULL)`;

const STRANGERS = `SELECT key FROM json_each(?) WHERE NOT EXISTS (
  SELECT 1 FROM folders f WHERE source = ? AND f.path = value ->> 'path' AND identity = value ->> 'identity')`;

interface Stranger {
  path: string;
  identity: string;
}

/**
 * Knows which folder is which, so that a hidden one is recognised under a new name. No file enters
 * the catalog before its folders have been met here.
 */
export interface KnownFolders {
  /** Resolves once any of these that was hidden under another name is hidden again. Parents come first. */
  meet(source: IndexedSource, folders: Iterable<string>): Promise<void>;
  rootIdentity(source: string): string | undefined;
  /** The paths of some of a source's folders. */
  sampleOf(source: string, most: number): string[];
  metAllOf(source: IndexedSource): void;
  forgetRemovedSources(): void;
}

/** What is known of folders and of hidden files. It has a database of its own, so as to outlive `index.db`. */
export function openFoldersDb({ home, afterDamage }: IndexStart): CacheDb {
  const sql = openCacheDb(join(home, 'folders.db'), { version: '2', schema: SCHEMA, verify: afterDamage });
  // It is rarely read, so it need not keep SQLite's 16 MB of cache.
  sql.db.exec('PRAGMA cache_size = -1000');
  return sql;
}

export function openKnownFolders(
  sql: CacheDb,
  sources: ReadonlyMap<string, IndexedSource>,
  { hide, moved }: { hide: (move: FolderMove) => Promise<void>; moved: (move: FolderMove) => void },
): KnownFolders {
  const hiddenIn = (source: string): string[] => sources.get(source)?.hidden.map(foldPath) ?? [];
  const roots = new Map(
    sql
      .all<{ source: string; identity: string }>('SELECT * FROM roots')
      .map((root) => [root.source, root.identity]),
  );

  function touchesHidden({ source, path }: Place): boolean {
    const folded = foldPath(path);
    return hiddenIn(source).some((hidden) => isWithin(hidden, folded) || isWithin(folded, hidden));
  }

  function identityAt({ source, path }: Place): string | null {
    const root = sources.get(source)?.folder;
    const stats = root === undefined ? null : statOf(root, path);
    return stats?.isDirectory() ? identityOf(stats) : null;
  }

  /** An open folder that once had this name must not pass for hidden, should the name be hidden later. */
  function forgetFormerOccupants({ source, path }: Place): void {
    sql.run(
      `DELETE FROM folders WHERE source = ?1 AND ${atOrBelow('path')}`,
      source,
      path,
      ...rangeBelow(path),
    );
  }

  /** Returns where the folder was before, if it has moved. */
  async function examine(source: IndexedSource, { path, identity }: Stranger): Promise<Place | undefined> {
    const to = { source: source.id, path };
    const from = sql.get<Place>('SELECT source, path FROM folders WHERE identity = ?', identity);
    // Another batch has met it meanwhile.
    if (from?.source === source.id && from.path === path) return undefined;
    if (roots.has(source.id) && !touchesHidden(to)) forgetFormerOccupants(to);
    if (from && (identityAt(from) !== identity || foldPath(from.path) === foldPath(path))) {
      moved({ from, to });
      if (touchesHidden(from)) await hide({ from, to });
      return from;
    }
    return undefined;
  }

  function record(source: string, { path, identity }: Stranger, from: Place | undefined): void {
    if (from)
      sql.run(
        'DELETE FROM folders WHERE source = ? AND path = ? AND identity = ?',
        from.source,
        from.path,
        identity,
      );
    sql.run('INSERT OR IGNORE INTO folders VALUES (?, ?, ?)', source, path, identity);
  }

  return {
    async meet(source, folders) {
      const present = [...folders].flatMap((path) => {
        const identity = identityAt({ source: source.id, path });
        return identity === null ? [] : [{ path, identity }];
      });
      const strangers = new Set(sql.column<number>(STRANGERS, JSON.stringify(present), source.id));
      const met: [Stranger, Place | undefined][] = [];
      for (const [at, folder] of present.entries()) {
        if (strangers.has(at)) met.push([folder, await examine(source, folder)]);
      }
      // Only now, so that a crash before the new rule is saved has them examined again.
      if (met.length > 0) transaction(sql.db, () => met.forEach((each) => record(source.id, ...each)));
    },
    rootIdentity: (source) => roots.get(source),
    sampleOf: (source, most) =>
      sql.column('SELECT DISTINCT path FROM folders WHERE source = ? LIMIT ?', source, most),
    metAllOf({ id, folder }) {
      const identity = rootIdentityOf(folder);
      if (identity === null || identity === roots.get(id)) return;
      sql.run('INSERT OR REPLACE INTO roots VALUES (?, ?)', id, identity);
      roots.set(id, identity);
    },
    forgetRemovedSources() {
      for (const source of [...roots.keys()].filter((id) => !sources.has(id))) {
        roots.delete(source);
        for (const table of ['folders', 'roots']) sql.run(`DELETE FROM ${table} WHERE source = ?`, source);
      }
    },
  };
}
