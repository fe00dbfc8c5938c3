import { CODE_MARK, startsPart } from '../compounds.ts';
import type { Term } from '../keywords/terms.ts';
import { fold, isUnspaced } from '../words.ts';

/** One bit for each of the query's terms. */
export type TermSet = number;

export interface Match {
  at: number;
  terms: TermSet;
}

/** Finds the query's terms in a text. */
export interface Clues {
  /** By the place of each term's bit. */
  weights: number[];
  matchesIn: (text: string) => Match[];
  termsIn: (text: string) => TermSet;
}

const MAX_TERMS = 31;
const LETTER = /[\p{L}\p{N}]/u;
const ARABIC = /^\p{sc=Arabic}/u;
const NOT_ASCII_RUN = /[^\0-\x7f。]{1,100}[\udc00-\udfff]?/g;

export function cluesOf(terms: Term[]): Clues {
  const distinct = [...new Map(terms.map((term) => [term.word, term])).values()];
  const weightiest = distinct.sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
  const setOf = new Map<string, TermSet>();
  for (const [place, { found }] of weightiest.entries()) {
    for (const { word } of found) {
      const spelling = word.replace(CODE_MARK, '');
      setOf.set(spelling, (setOf.get(spelling) ?? 0) | (1 << place));
    }
  }
  const longestFirst = [...setOf.keys()].sort((a, b) => b.length - a.length);
  const anyForm = new RegExp(longestFirst.join('|').replace(/[+.]/g, '\\$&') || '(?!)', 'g');

  function matchesIn(text: string): Match[] {
    const { folded, unfold } = foldKeepingPlaces(text);
    const matches: Match[] = [];
    for (let match = anyForm.exec(folded); match; match = anyForm.exec(folded)) {
      const { 0: word, index } = match;
      const at = unfold(index);
      const startsWord = !isSpacedLetter(folded.charAt(index - 1)) || startsPart(text, at);
      const endsWord =
        !isSpacedLetter(folded.charAt(index + word.length)) || startsPart(text, at + word.length);
      if ((startsWord && endsWord) || hasNoEdges(word)) matches.push({ at, terms: setOf.get(word) ?? 0 });
      // Pairs of ideographs overlap, and a code holds words.
      anyForm.lastIndex = index + 1;
    }
    return matches;
  }

  return {
    weights: weightiest.map(({ weight }) => weight),
    matchesIn,
    termsIn: (text) => matchesIn(text).reduce((set, match) => set | match.terms, 0),
  };
}

function isSpacedLetter(character: string): boolean {
  return character !== ' ' && LETTER.test(character) && (character < '\x80' || !isUnspaced(character));
}

/** An Arabic word may follow its article, and a version its `v`. */
function hasNoEdges(word: string): boolean {
  return word < '\x80' ? /^\d+\.\d/.test(word) : isUnspaced(word) || ARABIC.test(word);
}

/** Folding may change a text's length. `unfold` takes offsets in the folded text, in rising order, back to the text. */
function foldKeepingPlaces(text: string): { folded: string; unfold: (at: number) => number } {
  const shifts: { from: number; by: number }[] = [];
  let shift = 0;
  const folded = text
    .replace(NOT_ASCII_RUN, (run, at: number) => {
      const plain = fold(run);
      shift += run.length - plain.length;
      if (run.length !== plain.length) shifts.push({ from: at + run.length - shift, by: shift });
      return plain;
    })
    .toLowerCase();
  let passed = 0;
  function unfold(at: number): number {
    while (passed < shifts.length && (shifts[passed]?.from ?? 0) <= at) passed++;
    return passed === 0 ? at : at + (shifts[passed - 1]?.by ?? 0);
  }
  return { folded, unfold };
}

export function weightOf(set: TermSet, weights: number[]): number {
  let sum = 0;
  for (let rest = set; rest !== 0; rest &= rest - 1) sum += weights[31 - Math.clz32(rest & -rest)] ?? 0;
  return sum;
}
