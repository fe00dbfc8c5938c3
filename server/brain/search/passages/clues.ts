import { CODE_MARK, compoundsIn } from '../compounds.ts';
import type { Term } from '../keywords/terms.ts';
import { fold, wordsOf } from '../words.ts';

/** One bit for each of the query's terms. */
export type TermSet = number;

/** Tells which of the query's terms a text holds. */
export interface Clues {
  /** By the place of each term's bit. */
  weights: number[];
  termsIn(text: string): TermSet;
  /** Quicker, but it also counts a term that is only part of a longer word. */
  likelyTermsIn(text: string): TermSet;
}

const MAX_TERMS = 31;

export function cluesOf(terms: Term[]): Clues {
  const distinct = [...new Map(terms.map((term) => [term.word, term])).values()];
  const weightiest = distinct.sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
  const setOf = new Map<string, TermSet>();
  for (const [place, { found }] of weightiest.entries()) {
    for (const { word } of found) setOf.set(word, (setOf.get(word) ?? 0) | (1 << place));
  }
  const termsAmong = (words: string[]): TermSet =>
    words.reduce((set, word) => set | (setOf.get(word) ?? 0), 0);

  const spellings = [...setOf.keys()].map((word) => word.replace(CODE_MARK, '').replace(/[+.]/g, '\\$&'));
  const anyForm = new RegExp(spellings.sort((a, b) => b.length - a.length).join('|') || '(?!)', 'g');
  return {
    weights: weightiest.map(({ weight }) => weight),
    termsIn: (text) =>
      fold(text).search(anyForm) === -1 ? 0 : termsAmong(wordsOf(text)) | termsAmong(compoundsIn(text)),
    likelyTermsIn: (text) =>
      termsAmong([...new Set(fold(text).match(anyForm))].flatMap((word) => [word, CODE_MARK + word])),
  };
}

export function weightOf(set: TermSet, weights: number[]): number {
  let sum = 0;
  for (let rest = set; rest !== 0; rest &= rest - 1) sum += weights[31 - Math.clz32(rest & -rest)] ?? 0;
  return sum;
}
