import type { Facet } from './facets.ts';

function plain<Value>(select: string, isShared = false): Facet<Value, Value> {
  return { name: select, table: 'files', select, parse: (stored) => stored, isShared };
}

function listIn(select: string): Facet<string, string[]> {
  return { name: select, table: 'files', select, parse: (json) => JSON.parse(json), isShared: true };
}

/** The size on the disk would tell how much of a page is hidden. A PDF has no hidden part but its secrets. */
const VISIBLE_BYTES = `ifnull(
  (SELECT octet_length(text) FROM contents WHERE contents.id = files.id
    AND (folded NOT GLOB '*.PDF' OR files.id IN (SELECT id FROM secrets WHERE is_masked))), size)`;

/** The facets that a file's own row holds. */
export const FILE_FACETS = {
  source: plain<string>('source', true),
  path: plain<string>('path'),
  // The inner `rtrim` strips the file's name: every character that is not a slash.
  folder: plain<string>("rtrim(rtrim(path, replace(path, '/', '')), '/')", true),
  title: plain<string>('title'),
  type: plain<string>('type', true),
  types: listIn('types'),
  date: plain<string | null>('date', true),
  size: plain<number>(VISIBLE_BYTES),
  ctime: plain<number>('ifnull(created_at, updated_at)'),
  mtime: plain<number>('updated_at'),
  tags: listIn('tags'),
  propertyNames: listIn('property_keys'),
};
