import { summaryOf } from '../catalog/catalog.ts';
import type { Hit, PageFilter, Slice } from './page-index.ts';
import type { IndexParts } from '../index/parts.ts';
import type { Sight } from '../gate/sight.ts';
import { filteredMask } from './filter.ts';

const SNIPPET_CHARS = 240;

export async function search(
  parts: IndexParts,
  sight: Sight,
  query: string,
  filter: PageFilter,
  { offset, limit }: Slice,
  snippetChars = SNIPPET_CHARS,
): Promise<Hit[]> {
  for (;;) {
    const mask = filteredMask(parts, sight, filter, 'search');
    const { pages, snippet } = await parts.engine.rank(query, mask, offset + limit);
    const scores = new Map(pages.slice(offset).map(({ id, score }) => [id, score]));
    const rows = parts.catalog.byIds([...scores.keys()]);
    const read = await sight.read(rows);
    if (!read) continue;
    return read.map(({ file, text, bodyStart }) => ({
      ...summaryOf(file),
      score: scores.get(file.id) ?? 0,
      snippet: snippet({ text, bodyStart }, snippetChars),
    }));
  }
}
