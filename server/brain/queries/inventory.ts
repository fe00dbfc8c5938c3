import { foldPath } from '../../access/fence.ts';
import type {
  FolderCount,
  IndexStatus,
  Problem,
  Source,
  WithheldPage,
} from '../../contract/calls/sources.ts';
import { rangeBelow } from '../catalog/catalog.ts';
import { subfoldersOf } from '../sync/disk.ts';
import { slugOf } from '../formats/file-kind.ts';
import { isQuarantined } from '../gate/masks.ts';
import type { IndexParts } from './parts.ts';

// What the owner sees: no fence applies.

const IS_PAGE = "state IN ('page', 'private', 'quarantined')";
const MOST_PROBLEMS = 1000;

export type SourceCounts = Pick<Source, 'available' | 'pages' | 'privatePages' | 'quarantinedPages'>;

function pagesBelow({ sql }: IndexParts, source: string, folder: string): number {
  const select = `SELECT count(*) AS pages FROM files WHERE source = ? AND folded >= ? AND folded < ? AND ${IS_PAGE}`;
  return sql.get<{ pages: number }>(select, source, ...rangeBelow(foldPath(folder)))?.pages ?? 0;
}

/** From a mask, which is kept up to date: this is asked after every change, and counting rows would take too long. */
function pagesIn({ sql, masks }: IndexParts, source: string): number {
  const hidden = sql.column(
    "SELECT id FROM files INDEXED BY files_withheld WHERE source = ? AND state = 'private'",
    source,
  ).length;
  return masks.of([{ source, allow: [''], deny: [] }], 'list').reduce((sum, bit) => sum + bit, hidden);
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

export function withheld({ sql, catalog, sources }: IndexParts, source: string): WithheldPage[] {
  return catalog
    .byIds(
      sql.column(
        "SELECT id FROM files INDEXED BY files_withheld WHERE source = ? AND (state = 'private' OR state = 'quarantined') ORDER BY folded",
        source,
      ),
    )
    .filter((file) => file.state === 'private' || isQuarantined(file, sources.get(source)))
    .map(({ path, title, state }) => ({
      source,
      slug: slugOf(path),
      title,
      why: state === 'private' ? 'private' : 'quarantined',
    }));
}

export function counts(parts: IndexParts, id: string): SourceCounts {
  const source = parts.sources.get(id);
  const whys = withheld(parts, id).map(({ why }) => why);
  return {
    available: source !== undefined && parts.updater.isAvailable(source),
    pages: pagesIn(parts, id),
    privatePages: whys.filter((why) => why === 'private').length,
    quarantinedPages: whys.filter((why) => why === 'quarantined').length,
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
  }));
}
