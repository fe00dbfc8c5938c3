import { z } from 'zod';
import type { Hit } from '../../../brain/queries/search.ts';
import type { Slice } from '../../../brain/catalog/page-filter.ts';
import type { BrainView } from '../../../brain/view/view.ts';
import { LIMITS } from '../../../contract/limits.ts';

export const HitRow = z.object({
  id: z.string(),
  title: z.string(),
  url: z.string(),
  slug: z.string(),
  source_id: z.string(),
  snippet: z.string(),
});

export function hitRow(view: BrainView, hit: Hit): z.infer<typeof HitRow> {
  const { id, url } = view.cite(hit);
  return { id, title: hit.title, url, slug: hit.slug, source_id: hit.source, snippet: hit.snippet };
}

export interface List<Row> {
  results: Row[];
  next_offset?: number;
}

/** As many rows as were asked for and fit one answer. It asks for one more, to learn whether any follow. */
export async function listOf<Found, Row>(
  { offset, limit }: Slice,
  find: (slice: Slice) => Promise<Found[]> | Found[],
  rowOf: (found: Found) => Row,
): Promise<List<Row>> {
  const found = await find({ offset, limit: limit + 1 });
  const results: Row[] = [];
  let room: number = LIMITS.answerChars;
  for (const row of found.slice(0, limit).map(rowOf)) {
    room -= JSON.stringify(row).length;
    if (room < 0 && results.length > 0) break;
    results.push(row);
  }
  return found.length > results.length ? { results, next_offset: offset + results.length } : { results };
}
