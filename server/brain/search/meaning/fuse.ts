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
/** So many stop words that only English has settle a query's language. */
const SURE_STOP_WORDS = 3;
const CODE_OR_STAR = /\d|\w\*$/;
/** Words that fewer pages hold together are likely to be remembered from them, so meaning counts for less. */
const COMMON_WORDING_PAGES = 5;
const NOT_LATIN = /[^\p{sc=Latin}\p{N}\p{Emoji_Presentation}+#]/u;

/** Codes, numbers and `word*` mean nothing to the model. */
export const hasPlainWord = (text: string): boolean =>
  text.split(/\s/).some((typed) => /\p{L}/u.test(typed) && !CODE_OR_STAR.test(typed));

/** The model knows English alone: to any other query it would add only noise. */
export function languageOf(words: string[], { languages }: Scope): 'english' | 'unclear' | 'other' {
  if ((languages & ENGLISH) === 0 || words.some((word) => NOT_LATIN.test(word))) return 'other';
  const stopWords = [...new Set(words)].map((word) => stopWordIn(word) & languages).filter(Boolean);
  const english = stopWords.filter((set) => set & ENGLISH);
  if (english.length < stopWords.length / 2) return 'other';
  return english.filter((set) => set === ENGLISH).length >= SURE_STOP_WORDS ? 'english' : 'unclear';
}

interface KeywordFindings {
  /** What a page with all of the words would score. */
  fullMatch: number;
  /** How many of the best pages hold all of them in one sentence. */
  outright: number;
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
  { fullMatch, outright }: KeywordFindings,
): void {
  const weight = outright > 0 ? Math.min(1, outright / COMMON_WORDING_PAGES) : 1;
  const byKeywords = new Set(candidates.ids);
  const ids = [...new Set([...byKeywords, ...vectors.near(query, mask, NEAREST_PAGES)])];
  const nearness = vectors.nearness(query, ids);
  const nearest = Math.max(MIN_SIMILARITY, ...Array.from(nearness.values(), similarityOf));
  const scale = (weight * Math.max(candidates.topScore, fullMatch)) / Math.sqrt(nearest * FAIR_SIMILARITY);

  for (const id of ids) {
    const page = nearness.get(id);
    // A page in another language, or not yet embedded, is taken to be as near as its keywords say.
    if (!page) candidates.add(id, weight * candidates.scoreOf(id));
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
