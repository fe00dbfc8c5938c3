import { join } from 'node:path';
import { foldPath } from '../../access/fence.ts';
import type { FolderCount, IndexStatus, Problem, Source, PrivatePage } from '../../contract/calls/sources.ts';
import { rangeBelow } from '../catalog/catalog.ts';
import { refusalOf, subfoldersOf } from '../sync/disk.ts';
import { slugOf } from '../formats/slug.ts';
import { IS_MARKED } from '../catalog/tables.ts';
import { QUARANTINE } from '../gate/verdict.ts';
import { withheld } from '../gate/withheld.ts';
import type { IndexParts } from './parts.ts';

// What the owner sees: no fence applies.

const IS_PAGE = "state IN ('page', 'private', 'quarantined')";
const MOST_PROBLEMS = 1000;

export type SourceCounts = Pick<
  Source,
  'available' | 'pages' | 'privatePages' | 'quarantinedPages' | 'withheldFiles' | 'maskedFiles'
>;

function pagesBelow({ sql }: IndexParts, source: string, folder: string): number {
  const select = `SELECT count(*) AS pages FROM files WHERE source = ? AND folded >= ? AND folded < ? AND ${IS_PAGE}`;
  return sql.get<{ pages: number }>(select, source, ...rangeBelow(foldPath(folder)))?.pages ?? 0;
}

function privateIds({ sql }: IndexParts, source: string): number[] {
  const select = `SELECT id FROM files INDEXED BY files_marked WHERE source = ? AND (${IS_MARKED}) AND state = 'private'`;
  return sql.column(select, source);
}

/** From a mask, which is kept up to date: this is asked after every change, and counting rows would take too long. */
function pagesIn(parts: IndexParts, source: string): number {
  const mask = parts.masks.of([{ source, allow: [''], deny: [] }], 'place');
  return mask.reduce((sum, bit) => sum + bit, privateIds(parts, source).length);
}

function problemsIn({ sql, scanners }: IndexParts, source: string): Problem[] {
  const files = sql.all<Problem>(
    `SELECT source, path, reason FROM obstacles WHERE source = ?1
     UNION ALL SELECT source, path, problem FROM files WHERE source = ?1 AND problem IS NOT NULL LIMIT ?2`,
    source,
    MOST_PROBLEMS,
  );
  return [...(scanners.get(source)?.problems() ?? []), ...files];
}

export function status(parts: IndexParts): IndexStatus {
  const ids = [...parts.sources.keys()];
  const scanners = [...parts.scanners.values()];
  const progress = scanners
    .flatMap((scanner) => scanner.progress())
    .reduce((sum, { done, total }) => ({ done: sum.done + done, total: sum.total + total }), {
      done: 0,
      total: 0,
    });
  return {
    pages: ids.reduce((sum, id) => sum + pagesIn(parts, id), 0),
    indexing: scanners.some((scanner) => scanner.isBusy()),
    progress: progress.total > 0 ? progress : null,
    problems: ids.flatMap((id) => problemsIn(parts, id)),
    semantic: parts.engine.semantic(),
  };
}

/** The slugs of the pages that `counts` and `folders` count. */
export function pageSlugs({ sql }: IndexParts, source: string): string[] {
  return sql.column<string>(`SELECT path FROM files WHERE source = ? AND ${IS_PAGE}`, source).map(slugOf);
}

export function privatePages(parts: IndexParts, source: string): PrivatePage[] {
  return parts.catalog
    .byIds(privateIds(parts, source))
    .map(({ path, title }) => ({ source, slug: slugOf(path), title }))
    .sort((a, b) => a.slug.localeCompare(b.slug));
}

export function counts(parts: IndexParts, id: string): SourceCounts {
  const source = parts.sources.get(id);
  const doubted = withheld(parts, id);
  return {
    available: source !== undefined && parts.updater.isAvailable(source),
    pages: pagesIn(parts, id),
    privatePages: privateIds(parts, id).length,
    quarantinedPages: doubted.filter(({ causes }) => causes.includes(QUARANTINE)).length,
    withheldFiles: doubted.filter(({ secrets }) => !secrets).length,
    maskedFiles: doubted.filter(({ secrets }) => secrets).length,
  };
}

/** From the disk, so that a folder can be hidden before it has been indexed. */
export function folders(parts: IndexParts, source: string, parent: string): FolderCount[] {
  const root = parts.sources.get(source)?.folder;
  if (root === undefined) return [];
  return subfoldersOf(root, parent).map((path) => ({
    path,
    pages: pagesBelow(parts, source, path),
    hasFolders: subfoldersOf(root, path).length > 0,
    ...(refusalOf(join(root, path)) !== null && { unreadable: true }),
  }));
}
