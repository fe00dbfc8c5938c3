import { CODE_MARK } from '../compounds.ts';
import { isUnspaced } from '../words.ts';
import { asTyped, type Form } from './form.ts';
import { isVisibleWord, type Scope } from './scope.ts';

const MAX_GUESSES = 30;
const MIN_PREFIX = 3;
const MIN_CHARS_FOR_A_TYPO = 4;
const MIN_CHARS_FOR_TWO_TYPOS = 8;
// A number or an id that is one digit off is another thing, not a slip.
const SPELLED = /^[\p{L}\p{M}]+$/u;

/** The shortest words of the caller's pages that start so. */
export function completionsOf(prefix: string, scope: Scope): Form[] {
  const longer = scope.index.wordsStarting(prefix, prefix.length + 1, Number.MAX_SAFE_INTEGER);
  return firstVisible(
    longer.sort((a, b) => a.length - b.length),
    scope,
  );
}

/** What may have been meant by a word that none of the caller's pages holds. */
export function guessesFor(word: string, scope: Scope): Form[] {
  if (word.length < MIN_PREFIX || isUnspaced(word)) return [];
  for (const guess of [hyphenationsOf, completionsOf, correctionsOf]) {
    const forms = guess(word, scope);
    if (forms.length > 0) return forms;
  }
  return [];
}

/** `wi-fi` for `wifi`. */
function hyphenationsOf(word: string, scope: Scope): Form[] {
  const cuts = Array.from({ length: word.length - 1 }, (_, at) => at + 1);
  return firstVisible(
    cuts.map((cut) => `${CODE_MARK}${word.slice(0, cut)}-${word.slice(cut)}`),
    scope,
  );
}

function correctionsOf(word: string, scope: Scope): Form[] {
  if (word.length < MIN_CHARS_FOR_A_TYPO || !SPELLED.test(word)) return [];
  const most = word.length < MIN_CHARS_FOR_TWO_TYPOS ? 1 : 2;
  // Reading the whole vocabulary would be slow, so the first letter must be right, swapped or extra.
  const starts = new Set([word.charAt(0), word.charAt(1) + word.charAt(0), word.slice(1, 3)]);
  const candidates = [...starts].flatMap((start) =>
    scope.index.wordsStarting(start, word.length - most, word.length + most),
  );
  for (let edits = 1; edits <= most; edits++) {
    const near = new Set(candidates.filter((other) => isWithinEdits(word, other, edits, 0, 0)));
    const corrections = firstVisible(near, scope);
    if (corrections.length > 0) return corrections;
  }
  return [];
}

/** Hidden words are dropped before the limit, or they could be told by the visible ones that they push out. */
function firstVisible(words: Iterable<string>, scope: Scope): Form[] {
  const forms: Form[] = [];
  for (const word of words) {
    if (isVisibleWord(scope, word)) forms.push(asTyped(word));
    if (forms.length === MAX_GUESSES) break;
  }
  return forms;
}

/** An edit changes, drops or adds a letter, or swaps two. */
function isWithinEdits(a: string, b: string, edits: number, atA: number, atB: number): boolean {
  while (atA < a.length && a[atA] === b[atB]) {
    atA++;
    atB++;
  }
  if (atA === a.length || atB === b.length) return a.length - atA + b.length - atB <= edits;
  if (edits === 0) return false;
  const swapped = a[atA] === b[atB + 1] && a[atA + 1] === b[atB];
  return (
    isWithinEdits(a, b, edits - 1, atA + 1, atB + 1) ||
    isWithinEdits(a, b, edits - 1, atA + 1, atB) ||
    isWithinEdits(a, b, edits - 1, atA, atB + 1) ||
    (swapped && isWithinEdits(a, b, edits - 1, atA + 2, atB + 2))
  );
}
