import type { Sort } from '../catalog/orders.ts';
import type { PageFilter, Slice } from '../catalog/page-filter.ts';
import type { PageSummary } from '../gate/shown.ts';
import type { IndexParts } from './parts.ts';
import type { Sight } from '../gate/sight.ts';
import { filteredMask, readyToFilter } from './filter.ts';

export async function list(
  parts: IndexParts,
  sight: Sight,
  filter: PageFilter,
  sort: Sort,
  slice: Slice,
): Promise<PageSummary[]> {
  await readyToFilter(parts, sight, filter);
  const mask = filteredMask(parts, sight, filter, 'list');
  const rows = parts.catalog.byIds(parts.orders.slice(sort, mask, slice));
  await sight.confirm(rows);
  return rows.map((row) => sight.summary(row));
}

const MOST_NAMED = 100;

/** By title, alias or file name. */
export async function named({ catalog }: IndexParts, sight: Sight, name: string): Promise<PageSummary[]> {
  const mask = sight.mask('list');
  const rows = catalog.byIds(
    catalog
      .idsNamed(name.trim())
      .filter((id) => mask[id])
      .slice(0, MOST_NAMED),
  );
  await sight.confirm(rows);
  return rows.map((row) => sight.summary(row));
}
