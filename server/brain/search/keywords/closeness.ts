import { SECTION_BREAK } from '../vocabulary.ts';
import { hashWord } from '../words.ts';
import { saturate } from './bm25.ts';
import type { WordTerm } from './terms.ts';

interface Occurrence {
  at: number;
  term: WordTerm;
}

const PASSAGE_WORDS = 50;
/** So many other words may stand among the terms of one sentence. */
const SENTENCE_SLACK = 5;
const PAIR_WEIGHT = 0.3;
/** Bounds the work on a huge page. */
const MAX_OCCURRENCES = 2000;

export interface Closeness {
  score: number;
  /** Every term is within about one sentence. */
  saysItAll: () => boolean;
}

/** Judges a page by whether it has the query's words together, which BM25 over the whole page cannot see. */
export function closenessScorer(terms: WordTerm[]): (sequence: Uint16Array) => Closeness {
  const places = new Uint8Array(1 << 16);
  for (const [place, { found }] of terms.entries()) {
    for (const { word } of found) places[hashWord(word)] = place + 1;
  }

  return (sequence) => {
    const occurrences: Occurrence[] = [];
    for (let at = 0; at < sequence.length && occurrences.length < MAX_OCCURRENCES; at++) {
      const place = places[sequence[at] ?? 0];
      const term = place && terms[place - 1];
      if (term) occurrences.push({ at, term });
    }
    const titleEnd = sequence.indexOf(SECTION_BREAK);
    return {
      score: bestPassage(occurrences, titleEnd) + PAIR_WEIGHT * pairs(occurrences, terms),
      saysItAll: () => holdsAllTogether(occurrences, terms.length),
    };
  };
}

function holdsAllTogether(occurrences: Occurrence[], termCount: number): boolean {
  const lastSeen = new Map<WordTerm, number>();
  return occurrences.some(({ at, term }) => {
    lastSeen.set(term, at);
    return lastSeen.size === termCount && at - Math.min(...lastSeen.values()) < termCount + SENTENCE_SLACK;
  });
}

/** BM25 of the best run of words, read as if the title stood above it. */
function bestPassage(occurrences: Occurrence[], titleEnd: number): number {
  const counts: number[] = [];
  let score = 0;
  let best = 0;

  function tally({ weight, position }: WordTerm, change: number): void {
    const before = counts[position] ?? 0;
    counts[position] = before + change;
    score += weight * (saturate(before + change, 1) - saturate(before, 1));
  }

  let start = 0;
  for (const { at, term } of occurrences) {
    for (
      let first = occurrences[start];
      first && first.at <= at - PASSAGE_WORDS;
      first = occurrences[++start]
    ) {
      if (first.at > titleEnd) tally(first.term, -1);
    }
    tally(term, 1);
    best = Math.max(best, score);
  }
  return best;
}

/** BM25 of terms that follow each other in the page as closely as they do in the query. */
function pairs(occurrences: Occurrence[], terms: WordTerm[]): number {
  const counts = new Map<WordTerm, number>();
  let last: Occurrence | undefined;
  for (const each of occurrences) {
    const { at, term } = each;
    if (
      last &&
      at - last.at <= term.position - last.term.position &&
      terms[terms.indexOf(term) - 1] === last.term
    ) {
      counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    last = each;
  }
  return terms.reduce(
    (sum, term, place) =>
      sum + Math.min(term.weight, terms[place - 1]?.weight ?? 0) * saturate(counts.get(term) ?? 0, 1),
    0,
  );
}
