import type { Candidates } from '../candidates.ts';
import type { Scope } from '../keywords/scope.ts';
import { ENGLISH, stopWordIn } from '../languages.ts';
import type { Nearness, Vectors } from './vectors.ts';

const NEAREST_PAGES = 60;
/** Unrelated texts score up to about this, so a page needs more to be found by meaning alone. */
const MIN_SIMILARITY = 0.2;
const FAIR_SIMILARITY = 0.35;
/** The rest of a page's similarity is that of its nearest chunk. */
const WHOLE_PAGE_SHARE = 0.35;
const NOT_LATIN = /[^\p{sc=Latin}\p{N}\p{Emoji_Presentation}+#]/u;

/** The model knows English alone: to any other query it would add only noise. */
export function isEnglishQuery(words: string[], { languages }: Scope): boolean {
  if (words.length === 0 || (languages & ENGLISH) === 0 || words.some((word) => NOT_LATIN.test(word)))
    return false;
  const stopWords = words.map(stopWordIn);
  const english = stopWords.filter((set) => set & ENGLISH).length;
  const other = stopWords.filter((set) => set & languages && !(set & ENGLISH)).length;
  return english >= other;
}

/**
 * Adds each page's likeness to the query. At a fair similarity, the nearest page gains as much as the best keyword
 * match scored, or as a full match would have, so meaning leads where the query's words are mostly missing.
 * The model counts for more where it finds something nearer than that, and for less where it does not.
 */
export function addMeaning(
  candidates: Candidates,
  query: Float32Array,
  vectors: Vectors,
  { mask }: Scope,
  fullMatch: number,
): void {
  const byKeywords = new Set(candidates.ids);
  const ids = [...new Set([...byKeywords, ...vectors.near(query, mask, NEAREST_PAGES)])];
  const nearness = vectors.nearness(query, ids);
  const nearest = Math.max(MIN_SIMILARITY, ...Array.from(nearness.values(), similarityOf));
  const scale = Math.max(candidates.topScore, fullMatch) / Math.sqrt(nearest * FAIR_SIMILARITY);

  for (const id of ids) {
    const page = nearness.get(id);
    // A page in another language, or not yet embedded, is taken to be as near as its keywords say.
    if (!page) candidates.add(id, candidates.scoreOf(id));
    else if (byKeywords.has(id) || nearestChunk(page) >= MIN_SIMILARITY)
      candidates.add(id, scale * similarityOf(page));
  }
}

function nearestChunk({ chunks }: Nearness): number {
  return chunks.reduce((most, { cosine }) => Math.max(most, cosine), 0);
}

function similarityOf(page: Nearness): number {
  return (1 - WHOLE_PAGE_SHARE) * nearestChunk(page) + WHOLE_PAGE_SHARE * Math.max(0, page.whole);
}
