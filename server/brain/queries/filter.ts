import { type Fence, foldPath, isWithin } from '../../access/fence.ts';
import type { Mask } from '../search/engine.ts';
import type { IndexedSource } from '../catalog/config.ts';
import type { Column, Facet, Facets } from '../catalog/facets.ts';
import { FILE_FACETS } from '../catalog/file-facets.ts';
import { eachPage, idsIn } from './select/each-page.ts';
import type { Purpose } from '../gate/masks.ts';
import type { PageFilter } from '../catalog/page-filter.ts';
import type { IndexParts } from './parts.ts';
import type { Sight } from '../gate/sight.ts';
import { assertGranted } from './refusals.ts';
import { termQuery } from '../catalog/terms.ts';

const FOLDED_TYPES: Facet<string, string[]> = {
  ...FILE_FACETS.types,
  name: 'folded types',
  parse: (json, id) => FILE_FACETS.types.parse(json, id).map(foldPath),
};

/** A source and a folder are a smaller fence, whose mask is kept like any other. */
export function narrowed(fence: Fence, { source, folder }: PageFilter): Fence {
  const within = foldPath(folder ?? '').replaceAll(/^\/+|\/+$/g, '');
  return fence
    .filter((each) => each.source === (source ?? each.source))
    .map((each) => ({
      ...each,
      allow: each.allow.some((allowed) => isWithin(allowed, within))
        ? [within]
        : each.allow.filter((allowed) => isWithin(within, allowed)),
    }));
}

function keepOnly(mask: Mask, ids: number[]): Mask {
  const kept = new Uint8Array(mask.length);
  for (const id of ids) if (mask[id]) kept[id] = 1;
  return kept;
}

function keepWhere<Value>(
  mask: Mask,
  column: Column<Value>,
  passes: (value: Value, id: number) => boolean,
): Mask {
  const kept = new Uint8Array(mask.length);
  for (let id = 0; id < mask.length; id++) {
    const value = mask[id] ? column(id) : undefined;
    if (value !== undefined && passes(value, id)) kept[id] = 1;
  }
  return kept;
}

function ofTypes(facets: Facets, mask: Mask, { types = [] }: PageFilter): Mask {
  if (types.length === 0) return mask;
  const wanted = types.map(foldPath);
  return keepWhere(mask, facets.column(FOLDED_TYPES), (own) => own.some((type) => wanted.includes(type)));
}

function updatedAfter(facets: Facets, mask: Mask, { updatedAfter: time }: PageFilter): Mask {
  return time === undefined
    ? mask
    : keepWhere(mask, facets.column(FILE_FACETS.mtime), (mtime) => mtime > time);
}

/** A page without a date of its own goes by the time that it last changed. */
function dated(facets: Facets, mask: Mask, filter: PageFilter): Mask {
  if ((filter.since ?? filter.until) === undefined) return mask;
  const { since = '0001-01-01', until = '9999-12-31' } = filter;
  // Without a zone, a time is the owner's local one.
  const [start, end] = [Date.parse(`${since}T00:00`), Date.parse(`${until}T23:59:59.999`)];
  const mtimeOf = facets.column(FILE_FACETS.mtime);
  return keepWhere(mask, facets.column(FILE_FACETS.date), (date, id) => {
    if (date !== null) return since <= date && date <= until;
    const mtime = mtimeOf(id) ?? 0;
    return start <= mtime && mtime <= end;
  });
}

/** Reads in, taking turns, what `filteredMask` would otherwise read all at once the first time. */
export async function readyToFilter({ facets }: IndexParts, sight: Sight, filter: PageFilter): Promise<void> {
  const isDated = (filter.since ?? filter.until) !== undefined;
  const columns = [
    filter.types?.length && facets.column(FOLDED_TYPES),
    isDated && facets.column(FILE_FACETS.date),
    (isDated || filter.updatedAfter !== undefined) && facets.column(FILE_FACETS.mtime),
  ];
  for (const column of columns)
    if (column) await eachPage(sight.mask('list', narrowed(sight.fence, filter)), column);
}

/** The pages in sight that pass a filter. */
export function filteredMask(
  { catalog, facets }: IndexParts,
  sight: Sight,
  filter: PageFilter,
  purpose: Purpose,
): Mask {
  assertGranted(filter.source, sight.granted);
  const inFolder = sight.mask(purpose, narrowed(sight.fence, filter));
  const terms = termQuery(filter);
  const mask = terms ? keepOnly(inFolder, catalog.idsMatching(terms)) : inFolder;
  return [ofTypes, updatedAfter, dated].reduce((kept, narrow) => narrow(facets, kept, filter), mask);
}

/** Leaves out each source's templates, unless the filter asks for their folder or type. */
export function withoutTemplates(
  { sources }: IndexParts,
  sight: Sight,
  mask: Mask,
  filter: PageFilter,
): Mask {
  if (filter.types?.some((type) => /^templates?$/i.test(type))) return mask;
  const fence = sight.fence.flatMap(({ source }) => {
    const folder = sources.get(source)?.templateFolder;
    const isAskedFor = !folder || isWithin(foldPath(folder), foldPath(filter.folder ?? ''));
    return isAskedFor ? [] : narrowed(sight.fence, { source, folder });
  });
  if (fence.length === 0) return mask;
  const kept = mask.slice();
  for (const id of idsIn(sight.mask('list', fence))) kept[id] = 0;
  return kept;
}

/** The sources in sight, or only the one that is named. */
export function sourcesIn(
  { sources }: IndexParts,
  { fence }: Sight,
  id: string | undefined,
): IndexedSource[] {
  return narrowed(fence, { source: id }).flatMap(({ source }) => sources.get(source) ?? []);
}

export async function scansEnded({ scanners }: IndexParts, sources: IndexedSource[]): Promise<void> {
  for (const { id } of sources) await scanners.get(id)?.catchUp();
}
