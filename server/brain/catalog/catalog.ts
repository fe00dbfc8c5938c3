import { foldPath } from '../../access/fence.ts';
import type { CacheDb } from './cache-db.ts';
import type { Place } from './config.ts';
import type { Content, StoredLink } from './content.ts';

export interface FileRow extends Place {
  id: number;
  state: Content['state'] | 'problem';
  /** Why it cannot be read, for the owner. */
  problem: string | null;
  /** What it says, or the folder that it lies in, that looks like a private mark. */
  nearMiss: string | null;
  stamp: string;
  digest: string | null;
  title: string;
  type: string;
  date: string | null;
  tagsJson: string;
  updatedAt: number;
}

/** Finds the files that the index knows, whoever may see them. */
export interface Catalog {
  byId(id: number): FileRow | undefined;
  /** In the order given. */
  byIds(ids: number[]): FileRow[];
  at(source: string, path: string): FileRow | undefined;
  atEach(source: string, paths: string[]): Map<string, FileRow>;
  /** Whatever the letter case or Unicode form. */
  spelledLike(source: string, paths: string[]): FileRow[];
  bySimpleSlug(slug: string): FileRow[];
  /** By file name, title or alias. */
  idsNamed(name: string): number[];
  /** Those of these folded names that some file has. */
  namesInUse(names: string[]): string[];
  /** The files of this name whose folded path has one of these endings. */
  endingIn(name: string, endings: string[]): FileRow[];
  idsMatching(termQuery: string): number[];
  namesOf(id: number): string[];
  linksOf(id: number): StoredLink[];
}

/** A folder's path, or a file's, as the bounds of a range in `files_by_path`. */
export function rangeBelow(foldedFolder: string): [string, string] {
  return foldedFolder === '' ? ['', '\u{10FFFF}'] : [`${foldedFolder}/`, `${foldedFolder}0`];
}

/** A condition on a column, whose values are `?2` the path and then its `rangeBelow`. It keeps to one range of an index. */
export const atOrBelow = (column: string): string =>
  `${column} >= ?2 AND ${column} < ?4 AND (${column} = ?2 OR ${column} >= ?3)`;

const ROW = `json_object('id', f.id, 'source', source, 'path', f.path, 'state', state, 'problem', problem, 'nearMiss', near_miss,
  'stamp', stamp, 'digest', digest, 'title', title, 'type', f.type, 'date', date, 'tagsJson', tags, 'updatedAt', updated_at)`;

export function createCatalog(sql: CacheDb): Catalog {
  const selects = new Map<string, string>();
  function rows(from: string, ...params: (string | number)[]): FileRow[] {
    const select = selects.get(from) ?? `SELECT json_group_array(${ROW}) AS json FROM ${from}`;
    selects.set(from, select);
    return sql.gathered(select, ...params);
  }

  const spelledLike = (source: string, paths: string[]): FileRow[] =>
    rows(
      'json_each(?) wanted CROSS JOIN files f ON source = ? AND folded = wanted.value',
      JSON.stringify(paths.map(foldPath)),
      source,
    );

  return {
    byId: (id) => rows('files f WHERE id = ?', id)[0],
    byIds: (ids) =>
      ids.length === 0
        ? []
        : rows('json_each(?) wanted CROSS JOIN files f ON f.id = wanted.value', JSON.stringify(ids)),
    at: (source, path) => spelledLike(source, [path]).find((file) => file.path === path),
    atEach: (source, paths) => new Map(spelledLike(source, paths).map((file) => [file.path, file])),
    spelledLike,
    bySimpleSlug: (slug) => (slug === '' ? [] : rows('files f WHERE simple_slug = ?', slug)),
    idsNamed: (name) => sql.column('SELECT id FROM names WHERE name = ?', foldPath(name)),
    namesInUse: (names) =>
      sql.column(
        'SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM names WHERE name = value)',
        JSON.stringify(names),
      ),
    endingIn: (name, endings) =>
      rows(
        `names n CROSS JOIN files f USING (id)
         WHERE name = ? AND EXISTS (SELECT 1 FROM json_each(?) WHERE substr(folded, -length(value)) = value)`,
        foldPath(name),
        JSON.stringify(endings),
      ),
    namesOf: (id) => sql.column('SELECT value FROM contents c, json_each(c.names) WHERE c.id = ?', id),
    idsMatching: (termQuery) => sql.column('SELECT rowid FROM terms WHERE terms MATCH ?', termQuery),
    linksOf: (id) =>
      JSON.parse(sql.get<{ links: string }>('SELECT links FROM contents WHERE id = ?', id)?.links ?? '[]'),
  };
}
