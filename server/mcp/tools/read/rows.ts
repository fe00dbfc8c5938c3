import { z } from 'zod';
import { fitting } from '../../../brain/answer-size.ts';
import type { Hit } from '../../../brain/queries/search.ts';
import type { Slice } from '../../../brain/catalog/page-filter.ts';
import type { BrainView } from '../../../brain/view/view.ts';

export const HitRow = z.object({
  id: z.string(),
  title: z.string(),
  url: z.string(),
  slug: z.string(),
  source_id: z.string(),
  section: z.string().optional(),
  snippet: z.string(),
  by_meaning_only: z.boolean().optional(),
});

export function hitRow(view: BrainView, hit: Hit): z.infer<typeof HitRow> {
  const { id, url } = view.cite(hit, hit.offset);
  const { title, slug, source, section, snippet, isOnlyNear } = hit;
  return {
    id,
    title,
    url,
    slug,
    source_id: source,
    ...(section && { section }),
    snippet,
    ...(isOnlyNear && { by_meaning_only: true }),
  };
}

export interface List<Row> {
  results: Row[];
  total?: number;
  next_offset?: number;
  /** What to try, when nothing was found. */
  hint?: string;
}

type Finding<Found> = Found[] | { rows: Found[]; total: number };

/** As many rows as were asked for and fit one answer. It asks for one more, to learn whether any follow. */
export async function listOf<Found, Row>(
  { offset, limit }: Slice,
  find: (slice: Slice) => Promise<Finding<Found>> | Finding<Found>,
  rowOf: (found: Found) => Row,
  hint?: string,
): Promise<List<Row>> {
  const found = await find({ offset, limit: limit + 1 });
  const { rows, total } = Array.isArray(found) ? { rows: found, total: undefined } : found;
  const results = fitting(rows.slice(0, limit).map(rowOf));
  return {
    results,
    ...(total !== undefined && { total }),
    ...(rows.length > results.length && { next_offset: offset + results.length }),
    ...(hint && offset === 0 && rows.length === 0 && { hint }),
  };
}
