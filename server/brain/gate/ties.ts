import { foldPath } from '../../access/fence.ts';
import type { CacheDb } from '../catalog/cache-db.ts';
import type { Place } from '../catalog/config.ts';
import { foldersAbove } from '../paths.ts';
import { foldedPlace } from './places.ts';

const SCHEMA = `CREATE TABLE IF NOT EXISTS ties (
  source TEXT, folded TEXT, cause TEXT, tie TEXT NOT NULL, PRIMARY KEY (source, folded, cause)
) WITHOUT ROWID`;

/** A file or folder that is hidden, or was when it was last seen. */
export interface Hidden extends Place {
  /** What hid it from everyone: `private`, or a near miss as it was written. Null when only its folder did. */
  mark: string | null;
}

/** Whoever may not see `to` does not see the tied file or folder either, even once `to` is gone. */
export interface Tie extends Place {
  kind: 'copy' | 'attachment' | 'folder';
  to: Hidden;
}

export interface Ties {
  /** Those of a file, and of the folders above it. */
  on(file: Place): Tie[];
  all(): Tie[];
  to(hidden: Place): Tie[];
  add(tie: Tie): void;
  remove(tie: Tie): void;
  /** The ties that were added or removed since this was last asked. */
  takeChanged(): Tie[];
}

/** Names the reason for a tie, so that a release covers that reason alone. */
export function causeOf({ kind, to }: Pick<Tie, 'kind'> & { to: Place }): string {
  return `${kind} ${foldedPlace(to)}`;
}

type Grouped = Map<string, Set<Tie>>;

function group(groups: Grouped, place: Place, tie: Tie): void {
  groups.set(foldedPlace(place), (groups.get(foldedPlace(place)) ?? new Set<Tie>()).add(tie));
}

/** They are few, and every answer depends on them, so all are kept in memory too. */
export function openTies(sql: CacheDb): Ties {
  sql.db.exec(SCHEMA);
  const byPlace: Grouped = new Map();
  const byHidden: Grouped = new Map();
  const changed: Tie[] = [];
  const at = (place: Place): Tie[] => [...(byPlace.get(foldedPlace(place)) ?? [])];

  function keep(tie: Tie): void {
    group(byPlace, tie, tie);
    group(byHidden, tie.to, tie);
  }

  function remove(tie: Tie): void {
    const key = [tie.source, foldPath(tie.path), causeOf(tie)];
    sql.run('DELETE FROM ties WHERE source = ? AND folded = ? AND cause = ?', ...key);
    byPlace.get(foldedPlace(tie))?.delete(tie);
    byHidden.get(foldedPlace(tie.to))?.delete(tie);
    changed.push(tie);
  }

  for (const json of sql.column<string>('SELECT tie FROM ties')) keep(JSON.parse(json));
  return {
    on: ({ source, path }) =>
      byPlace.size === 0 ? [] : [...foldersAbove(path), path].flatMap((each) => at({ source, path: each })),
    all: () => [...byPlace.values()].flatMap((ties) => [...ties]),
    to: (hidden) => [...(byHidden.get(foldedPlace(hidden)) ?? [])],
    add({ source, path, kind, to }) {
      const tie = { source, path, kind, to };
      const old = at(tie).find((each) => causeOf(each) === causeOf(tie));
      // A mark is taken off only by `remove`: another page may have come to the path of a private one.
      if (old && (to.mark === null || to.mark === old.to.mark || old.to.mark === 'private')) return;
      if (old) remove(old);
      sql.run(
        'INSERT INTO ties VALUES (?, ?, ?, ?)',
        source,
        foldPath(path),
        causeOf(tie),
        JSON.stringify(tie),
      );
      keep(tie);
      changed.push(tie);
    },
    remove,
    takeChanged: () => changed.splice(0),
  };
}
