import type { Facet } from './facets.ts';

function plain<Value>(select: string, isShared = false): Facet<Value, Value> {
  return { name: select, table: 'files', select, parse: (stored) => stored, isShared };
}

function listIn(select: string): Facet<string, string[]> {
  return { name: select, table: 'files', select, parse: (json) => JSON.parse(json), isShared: true };
}

/** The facets that a file's own row holds. */
export const FILE_FACETS = {
  source: plain<string>('source', true),
  path: plain<string>('path'),
  // The inner `rtrim` strips the file's name: every character that is not a slash.
  folder: plain<string>("rtrim(rtrim(path, replace(path, '/', '')), '/')", true),
  title: plain<string>('title'),
  type: plain<string>('type', true),
  date: plain<string | null>('date', true),
  size: plain<number>('size'),
  ctime: plain<number>('ifnull(created_at, updated_at)'),
  mtime: plain<number>('updated_at'),
  tags: listIn('tags'),
  propertyNames: listIn('property_keys'),
};
