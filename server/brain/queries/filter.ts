import { type Fence, foldPath, isWithin } from '../../access/fence.ts';
import type { Mask } from '../search/engine.ts';
import type { IndexedSource } from '../catalog/config.ts';
import type { Purpose } from '../gate/masks.ts';
import type { PageFilter } from '../catalog/page-filter.ts';
import type { IndexParts } from './parts.ts';
import type { Sight } from '../gate/sight.ts';
import { assertGranted } from './refusals.ts';
import { termQuery } from '../catalog/terms.ts';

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

/** The pages in sight that pass a filter. */
export function filteredMask(
  { catalog, facets }: IndexParts,
  sight: Sight,
  filter: PageFilter,
  purpose: Purpose,
): Mask {
  assertGranted(filter.source, sight.granted);
  const mask = facets.narrow(sight.mask(purpose, narrowed(sight.fence, filter)), filter);
  const terms = termQuery(filter);
  return terms ? keepOnly(mask, catalog.idsMatching(terms)) : mask;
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
