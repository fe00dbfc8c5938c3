import type { PageFilter, Slice } from '../catalog/page-filter.ts';
import type { IndexParts } from './parts.ts';
import type { Sight } from '../gate/sight.ts';
import { filteredMask } from './filter.ts';

import type { PageSummary } from '../gate/shown.ts';

export interface Hit extends PageSummary {
  score: number;
  snippet: string;
}

const SNIPPET_CHARS = 240;

export async function search(
  parts: IndexParts,
  sight: Sight,
  query: string,
  filter: PageFilter,
  { offset, limit }: Slice,
  snippetChars = SNIPPET_CHARS,
): Promise<Hit[]> {
  const mask = filteredMask(parts, sight, filter, 'search');
  const { pages, snippet } = await parts.engine.rank(query, mask, offset + limit);
  const scores = new Map(pages.slice(offset).map(({ id, score }) => [id, score]));
  const rows = parts.catalog.byIds([...scores.keys()]);
  const read = await sight.read(rows);
  return read.map(({ file, text, bodyStart }) => ({
    ...sight.summary(file),
    score: scores.get(file.id) ?? 0,
    snippet: snippet({ text, bodyStart }, snippetChars),
  }));
}
