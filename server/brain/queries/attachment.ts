import type { PageKey } from '../../contract/calls/activity.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { Place } from '../catalog/config.ts';
import { statOf } from '../sync/disk.ts';
import { takingTurns } from '../sync/walk.ts';
import { mediaTypeOf } from '../formats/table.ts';
import { isInVisibleText, linksFrom, resolveLink } from '../catalog/link-graph.ts';
import type { Slice } from '../catalog/page-filter.ts';
import type { IndexParts } from './parts.ts';
import type { Sight } from '../gate/sight.ts';
import { hasMaskedSecret } from '../catalog/secrets.ts';
import { IS_ATTACHMENT } from '../catalog/tables.ts';
import { scansEnded, sourcesIn } from './filter.ts';
import { assertGranted } from './refusals.ts';
import { pageAt } from './links.ts';
import { realPathWithin } from '../gate/reach.ts';

const FILES_AT_ONCE = 50;

/** The image or PDF that a path or bare name leads to. */
export async function attachment(
  parts: IndexParts,
  sight: Sight,
  name: string,
  sourceId?: string,
): Promise<(Place & { hasSecret: boolean }) | null> {
  const { catalog, scanners } = parts;
  for (const source of sourcesIn(parts, sight, sourceId)) {
    const { id } = source;
    const real = mediaTypeOf(name) ? realPathWithin(sight.fence, source, name) : null;
    // The page that embeds a new file may be as new, so the file is never indexed by itself.
    if (real !== null && !catalog.at(id, real) && statOf(source.folder, real)?.isFile())
      scanners.get(id)?.rescan();
    await scanners.get(id)?.catchUp();

    const isShownAttachment = (file: FileRow): boolean => !!mediaTypeOf(file.path) && sight.shows(file);
    const file = resolveLink(catalog, isShownAttachment, { source: id, path: '' }, real ?? name);
    if (!file) continue;
    await sight.confirm([file]);
    sight.record(file, 'name');
    return { source: file.source, path: file.path, hasSecret: hasMaskedSecret(parts.sql, file.id) };
  }
  return null;
}

/** The images and PDFs in sight, by path; with `page`, only those that it links to or embeds. */
export async function attachments(
  parts: IndexParts,
  sight: Sight,
  { source, page }: { source?: string | undefined; page?: PageKey | undefined },
  { offset, limit }: Slice,
): Promise<{ rows: Place[]; total: number }> {
  const { sql, catalog } = parts;
  assertGranted(source, sight.granted);
  await scansEnded(parts, sourcesIn(parts, sight, source));
  const idsUsedBy = (from: FileRow | undefined): number[] =>
    from ? [...linksFrom(catalog, sight.shows, from)].filter(isInVisibleText).map(({ to }) => to.id) : [];

  const from = page && pageAt(catalog, sight, page);
  const ids = page
    ? [...new Set(idsUsedBy(from))]
    : sql.column<number>(
        `SELECT id FROM files INDEXED BY files_attached WHERE ${IS_ATTACHMENT} ORDER BY source, folded`,
      );
  const turn = takingTurns();
  const files: FileRow[] = [];
  for (let at = 0; at < ids.length; at += FILES_AT_ONCE) {
    await turn();
    for (const file of catalog.byIds(ids.slice(at, at + FILES_AT_ONCE)))
      if (mediaTypeOf(file.path) && file.source === (source ?? file.source) && sight.shows(file))
        files.push(file);
  }
  const listed = files.slice(offset, offset + limit);
  await sight.confirm(from ? [from, ...listed] : listed);
  return { rows: listed.map((file) => sight.summary(file)), total: files.length };
}
