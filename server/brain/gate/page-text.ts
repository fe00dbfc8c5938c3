import { foldPath } from '../../access/fence.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { Place } from '../catalog/config.ts';
import type { Content, Details } from '../catalog/content.ts';
import { bytesIfStill, digestOf } from '../sync/disk.ts';
import type { GateParts } from './parts.ts';

export interface PageText {
  file: FileRow;
  text: string;
  bodyStart: number;
}

type Deps = Pick<GateParts, 'sql' | 'sources'>;

/** The visible text of a page. The index keeps no copy of it, so this is null once the file has changed. */
export function textOf(deps: Deps, row: FileRow): PageText | null {
  const stored = deps.sql.get<{ text: string | null; bodyStart: number }>(
    'SELECT text, body_start AS bodyStart FROM contents WHERE id = ? AND details IS NOT NULL',
    row.id,
  );
  const root = deps.sources.get(row.source)?.folder;
  const text =
    stored && root !== undefined
      ? (stored.text ?? bytesIfStill(root, row.path, row.digest)?.toString())
      : undefined;
  return stored && text !== undefined ? { file: row, text, bodyStart: stored.bodyStart } : null;
}

/** What a write must know of a page before it changes it. */
export interface Standing extends Pick<Content, 'state' | 'nearMiss'> {
  /** The visible text. */
  text: string;
}

/** Undefined unless the catalog has indexed these very bytes as a readable page. It saves parsing them again. */
export function standingOf({ sql }: Deps, { source, path }: Place, fileText: string): Standing | undefined {
  const stored = sql.get<Omit<Standing, 'text'> & { text: string | null }>(
    `SELECT state, near_miss AS nearMiss, text FROM files JOIN contents USING (id)
     WHERE source = ? AND folded = ? AND path = ? AND digest = ? AND details IS NOT NULL`,
    source,
    foldPath(path),
    path,
    digestOf(fileText),
  );
  return stored && { ...stored, text: stored.text ?? fileText };
}

export const NO_DETAILS: Details = {
  aliases: [],
  properties: {},
  headings: [],
  facts: [],
  timeline: [],
  revision: '',
};

export function detailsOf({ sql }: Deps, { id }: FileRow): Details {
  return JSON.parse(
    sql.get<{ details: string }>('SELECT details FROM contents WHERE id = ?', id)?.details ?? '',
  );
}
