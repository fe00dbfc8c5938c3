import { MOVED_MARK } from '../vocabulary.ts';
import { bestOf, byScore } from '../best.ts';
import type { Pause, Scored } from '../catalog.ts';
import type { WordIndex } from '../store/word-index.ts';
import { hashWord } from '../words.ts';

/** Of the pages that hold all the words, the best so many are read for their order. */
const MAX_PAGES_READ = 5000;
const PAGES_PER_READ = 30;

/** The best pages that hold every phrase. */
export async function pagesWithPhrases(
  phrases: string[][],
  scores: Float32Array,
  index: WordIndex,
  limit: number,
  pause: Pause,
): Promise<Scored[]> {
  if (phrases.length === 0) return [];
  let candidates = scores;
  for (const word of new Set(phrases.flat())) {
    await pause();
    const kept = new Float32Array(scores.length);
    for (const posting of index.postings(word)) kept[posting >>> 8] = candidates[posting >>> 8] ?? 0;
    candidates = kept;
  }

  const wanted = phrases
    .filter((words) => words.length > 1)
    .map((words) => words.map((word) => hasherOf(word, index)));
  const unread = bestOf(candidates, MAX_PAGES_READ).map(({ id }) => id);
  const pages: Scored[] = [];
  while (unread.length > 0 && pages.length < limit) {
    await pause();
    for (const [id, sequence] of index.sequences(unread.splice(0, PAGES_PER_READ))) {
      if (
        wanted.every((phrase) =>
          holds(
            sequence,
            phrase.map((hashIn) => hashIn(id)),
          ),
        )
      )
        pages.push({ id, score: scores[id] ?? 0 });
    }
  }
  return pages.sort(byScore).slice(0, limit);
}

/** Gives the hash that stands for the word in a page that holds it. */
function hasherOf(word: string, index: WordIndex): (id: number) => number {
  const distances = new Map(
    Array.from(index.postings(MOVED_MARK + word), (posting) => [posting >>> 8, posting & 255]),
  );
  return (id) => hashWord(word, distances.get(id));
}

function holds(sequence: Uint16Array, phrase: number[]): boolean {
  const [first = 0] = phrase;
  for (let at = sequence.indexOf(first); at !== -1; at = sequence.indexOf(first, at + 1)) {
    if (phrase.every((hash, offset) => sequence[at + offset] === hash)) return true;
  }
  return false;
}
