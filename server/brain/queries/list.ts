import { summaryOf } from '../catalog/catalog.ts';
import type { Sort } from '../catalog/orders.ts';
import type { PageFilter, PageSummary, Slice } from './page-index.ts';
import type { IndexParts } from '../index/parts.ts';
import type { Sight } from '../gate/sight.ts';
import { filteredMask } from './filter.ts';

export async function list(
  parts: IndexParts,
  sight: Sight,
  filter: PageFilter,
  sort: Sort,
  slice: Slice,
): Promise<PageSummary[]> {
  for (;;) {
    const mask = filteredMask(parts, sight, filter, 'list');
    const rows = parts.catalog.byIds(parts.orders.slice(sort, mask, slice));
    if (await sight.confirm(rows)) return rows.map(summaryOf);
  }
}

const MOST_NAMED = 100;

export async function named({ catalog }: IndexParts, sight: Sight, name: string): Promise<PageSummary[]> {
  for (;;) {
    const mask = sight.mask('list');
    const rows = catalog.byIds(
      catalog
        .idsNamed(name.trim())
        .filter((id) => mask[id])
        .slice(0, MOST_NAMED),
    );
    if (await sight.confirm(rows)) return rows.map(summaryOf);
  }
}
