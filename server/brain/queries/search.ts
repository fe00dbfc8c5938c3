import { BODY_BYTES, jsonBytes } from '../answer-size.ts';
import type { PageFilter, Slice } from '../catalog/page-filter.ts';
import { formatOf } from '../formats/table.ts';
import { detailsOf } from '../gate/page-text.ts';
import type { PageSummary } from '../gate/shown.ts';
import type { Sight } from '../gate/sight.ts';
import type { Ranking, Scored } from '../search/engine.ts';
import { choosePassages } from '../search/passages/choose.ts';
import type { Passage } from '../search/passages/snippet.ts';
import { takingTurns } from '../sync/walk.ts';
import { filteredMask, readyToFilter } from './filter.ts';
import { fitsOnePart } from './page-part.ts';
import type { IndexParts } from './parts.ts';

/** `offset` is 0 for a page that one answer holds whole. */
export interface Hit extends PageSummary, Passage {
  score: number;
  isOnlyNear: boolean;
}

/** Ten hits take 5.5 KB at most, and fewer may use as much. */
const BYTES_PER_HIT = 548;
const USUAL_HITS = 10;
/** What a row's keys, id and url take, with a tunnel's name in the url. */
const ROW_FRAME_BYTES = 165;
const ONLY_NEAR_BYTES = ',"by_meaning_only":true'.length;
/** However long the titles are, each hit has this much for its snippet. */
const MIN_SNIPPET_BYTES = 80;

export async function search(
  parts: IndexParts,
  sight: Sight,
  wordings: string | string[],
  filter: PageFilter,
  { offset, limit }: Slice,
  snippetChars?: number,
): Promise<Hit[]> {
  await readyToFilter(parts, sight, filter);
  const mask = filteredMask(parts, sight, filter, 'search');
  const ranking = await parts.engine.rank(wordings, mask, offset + limit, takingTurns());
  return hitsOf(parts, sight, ranking, ranking.pages.slice(offset), snippetChars);
}

/** The pages with their best sentences. They share one budget, unless `snippetChars` gives each its own. */
export async function hitsOf(
  parts: IndexParts,
  sight: Sight,
  ranking: Ranking,
  pages: Scored[],
  snippetChars?: number,
): Promise<Hit[]> {
  const scores = new Map(pages.map(({ id, score }) => [id, score]));
  const read = await sight.read(parts.catalog.byIds([...scores.keys()]), { willQuote: true });
  const hits = read.map(({ file, text, bodyStart }) => ({
    id: file.id,
    file,
    score: scores.get(file.id) ?? 0,
    title: file.title,
    text,
    bodyStart,
    isPlainText: formatOf(file.path)?.isPlainText === true,
    headings: detailsOf(parts, file).headings,
    summary: sight.summary(file),
    isOnlyNear: ranking.isOnlyNear(file.id),
  }));
  const room = snippetChars ? { charsEach: snippetChars } : { sharedBytes: snippetBytesBeside(hits) };
  const quoted = await choosePassages(hits, ranking, room, takingTurns());
  for (const { file, text, passage } of quoted)
    sight.quote(file, passage.snippet, passage.snippet === text.trim());
  return quoted.map(({ summary, score, isOnlyNear, text, passage }) => ({
    ...summary,
    ...passage,
    score,
    isOnlyNear,
    offset: isLong(text) ? passage.offset : 0,
  }));
}

/** JSON seldom doubles a text, so most pages need not be measured. */
const isLong = (text: string): boolean => 2 * Buffer.byteLength(text) > BODY_BYTES && !fitsOnePart(text);

function snippetBytesBeside(pages: { summary: PageSummary; isOnlyNear: boolean }[]): number {
  const budget = Math.min(BODY_BYTES, BYTES_PER_HIT * Math.max(USUAL_HITS, pages.length));
  const names = jsonBytes(pages.map(({ summary: { title, slug, source } }) => title + slug + source));
  const marks = ONLY_NEAR_BYTES * pages.filter(({ isOnlyNear }) => isOnlyNear).length;
  return Math.max(budget - names - marks - ROW_FRAME_BYTES * pages.length, MIN_SNIPPET_BYTES * pages.length);
}
