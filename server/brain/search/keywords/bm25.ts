import type { Form } from './form.ts';
import type { Scope } from './scope.ts';

const K1 = 1.5;
const B = 0.75;
const MOST_FLOOR = 0.5;

/** BM25's worth of a count in a text of this length, where the average length is 1. */
export function saturate(count: number, relativeLength: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
}

/**
 * In BM25 a word counts for next to nothing in a very long page, which then loses to short ones that lack it. So the
 * longer a page is than the average, the higher a floor its words get.
 */
function worthInPage(count: number, relativeLength: number): number {
  const floor = relativeLength > 1 ? MOST_FLOOR * (1 - 1 / relativeLength) : 0;
  return floor + (1 - floor) * saturate(count, relativeLength);
}

interface Scratch {
  /** All 0 between uses. */
  counts: Float32Array;
  holders: Uint32Array;
}

/** Kept from one query to the next, since making it anew keeps the collector busy. A query that throws does not give it back. */
let spare: Scratch | null = null;

function takeScratch(size: number): Scratch {
  const taken = spare;
  spare = null;
  if (taken && taken.counts.length >= size) return taken;
  return { counts: new Float32Array(size), holders: new Uint32Array(size) };
}

/** Every page's BM25 score for one query, added up a term at a time. */
export class PageScores {
  readonly byId: Float32Array;
  /** About what a page that held each term once would score. */
  fullMatch = 0;
  readonly #scope: Scope;

  constructor(scope: Scope) {
    const size = Math.min(scope.index.pages.capacity, scope.mask.length);
    this.#scope = scope;
    this.byId = new Float32Array(size);
  }

  /** A page's score as a share of the most that any could get, from 0 to 1. */
  shareOf(id: number): number {
    return (this.byId[id] ?? 0) / (this.fullMatch * (K1 + 1));
  }

  /** Like `add`, but only for the pages that match already. */
  addToMatches(forms: Form[]): { weight: number; found: Form[] } {
    return this.add(forms, 1, false);
  }

  /** Scores the forms as one term. Returns what the term weighs, and the forms that the caller's pages hold. */
  add(forms: Form[], importance: number, findsPages = true): { weight: number; found: Form[] } {
    const { index, mask, pageCount, averageLength } = this.#scope;
    const { lengths, languages } = index.pages;
    const scores = this.byId;
    const { counts, holders } = takeScratch(scores.length);
    const found: Form[] = [];
    let holderCount = 0;

    for (const form of forms) {
      const postings = index.postings(form.word);
      let seen = false;
      for (let at = 0; at < postings.length; at++) {
        const posting = postings[at] ?? 0;
        const id = posting >>> 8;
        if (mask[id] !== 1 || (form.languages & (1 << (languages[id] ?? 0))) === 0) continue;
        if (counts[id] === 0) holders[holderCount++] = id;
        counts[id] = (counts[id] ?? 0) + (posting & 255) * form.weight;
        seen = true;
      }
      if (seen) found.push(form);
    }

    const weight = importance * Math.log(1 + (pageCount - holderCount + 0.5) / (holderCount + 0.5));
    for (let at = 0; at < holderCount; at++) {
      const id = holders[at] ?? 0;
      const score = scores[id] ?? 0;
      if (findsPages || score > 0)
        scores[id] = score + weight * worthInPage(counts[id] ?? 0, (lengths[id] ?? 0) / averageLength);
      counts[id] = 0;
    }
    spare = { counts, holders };
    this.fullMatch += weight;
    return { weight, found };
  }
}
