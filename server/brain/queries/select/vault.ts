import { propertyKey } from '../../../markdown/typed-properties.ts';
import type { Column, Facet } from '../../catalog/facets.ts';
import { FILE_FACETS } from '../../catalog/file-facets.ts';
import { fromJson } from '../../expressions/convert.ts';
import type { FileFacts, Vault } from '../../expressions/run.ts';
import { listOf, tagValue, type Value } from '../../expressions/values.ts';
import type { Sight } from '../../gate/sight.ts';
import type { IndexParts } from '../parts.ts';
import { type PageLinks, pageLinks } from './page-links.ts';

const asTags = (value: Value): Value[] =>
  listOf(value).map((tag) => (typeof tag === 'string' ? tagValue(tag) : tag));

function propertyFacet(key: string): Facet<unknown, Value> {
  const parse = key === 'tags' ? (json: unknown, id: number) => asTags(fromJson(json, id)) : fromJson;
  return { name: `property ${key}`, table: 'properties', select: 'json(json)', key, parse };
}

/** For a file that is deleted in the middle of a call. */
const MISSING: FileFacts = {
  path: '',
  folder: '',
  title: '',
  type: '',
  date: null,
  size: 0,
  ctime: 0,
  mtime: 0,
};

export interface SightedVault extends Vault, PageLinks {
  /** Whether some page that was asked about had this property. */
  hasMet(name: string): boolean;
}

/** The files in sight, as expressions ask about them. */
export function vaultIn(parts: IndexParts, sight: Sight): SightedVault {
  const { facets } = parts;
  const properties = new Map<string, { read: Column<Value>; isMet: boolean }>();
  // A quarantined page is listed, but nothing that it says is given.
  const searchable = sight.mask('search');
  const facts: Record<string, Column<unknown>> = {};

  function fileColumn(name: keyof typeof FILE_FACETS): Column<unknown> {
    return (facts[name] ??= facets.column(FILE_FACETS[name] as Facet<unknown, unknown>));
  }

  function property(id: number, name: string): Value {
    let column = properties.get(name);
    if (!column) {
      column = { read: facets.column(propertyFacet(propertyKey(name))), isMet: false };
      properties.set(name, column);
    }
    const value = searchable[id] ? column.read(id) : undefined;
    if (value !== undefined) column.isMet = true;
    return value ?? null;
  }

  return {
    ...pageLinks(parts, sight, property),
    fact: <Name extends keyof FileFacts>(id: number, name: Name) =>
      (fileColumn(name)(id) ?? MISSING[name]) as FileFacts[Name],
    tags: (id) => (fileColumn('tags')(id) ?? []) as string[],
    propertyNames: (id) => (searchable[id] ? ((fileColumn('propertyNames')(id) ?? []) as string[]) : []),
    property,
    hasMet: (name) => properties.get(name)?.isMet === true,
  };
}
