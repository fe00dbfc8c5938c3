import { charCodesOf } from '../../../platform/char-codes.ts';
import { CODE_MARK, startsPart } from '../compounds.ts';
import type { Term } from '../keywords/terms.ts';
import { fold, isUnspaced } from '../words.ts';

/** One bit for each of the query's terms. */
export type TermSet = number;

/** Finds the query's terms in a text. */
export interface Clues {
  /** By the place of each term's bit. */
  weights: number[];
  termsIn: (text: string) => TermSet;
}

interface Spelling {
  word: string;
  term: TermSet;
  /** An Arabic word may follow its article, and a version its `v`. */
  needsEdges: boolean;
}

const MAX_TERMS = 31;
const LETTER = /[\p{L}\p{N}]/u;
const EDGELESS = /^(?:\d+\.\d|\p{sc=Arabic})/u;
/** Dashes and curly quotes need no folding. */
const FOLDABLE_RUN = /[^\0-\x7f\u2010-\u2027。]{1,100}[\udc00-\udfff]?/g;

/** A word is looked for by its first two characters, whatever their case: compiling a pattern takes longer. */
const withNext = (opening: number, code: number): number => ((opening << 5) | (code & 31)) & 0x3ff;

function openingsOf(word: string): number[] {
  const seconds = word.length > 1 ? [word.charCodeAt(1)] : Array.from({ length: 32 }, (_, code) => code);
  return seconds.map((second) => withNext(word.charCodeAt(0), second));
}

function isSpacedLetter(character: string): boolean {
  return character !== ' ' && LETTER.test(character) && (character < '\x80' || !isUnspaced(character));
}

function isSpelledAt(word: string, codes: Uint16Array, start: number): boolean {
  if (start + word.length > codes.length) return false;
  for (let at = word.length - 1; at >= 0; at--) {
    const code = codes[start + at] ?? 0;
    if ((code >= 65 && code <= 90 ? code + 32 : code) !== word.charCodeAt(at)) return false;
  }
  return true;
}

/** Whether a word may start or end here, where `outside` is the character that would not be part of it. */
function isEdge(text: string, at: number, outside: number): boolean {
  return !isSpacedLetter(text.charAt(outside)) || startsPart(text, at);
}

function termsIn(written: string, byOpening: (Spelling[] | undefined)[]): TermSet {
  // Capitals stay, since they part the words of an identifier.
  const text = written.replace(FOLDABLE_RUN, fold);
  const codes = charCodesOf(text);
  let terms = 0;
  let opening = codes[0] ?? 0;
  for (let start = 0; start < codes.length; start++) {
    opening = withNext(opening, start + 1 < codes.length ? (codes[start + 1] ?? 0) : 0);
    const spellings = byOpening[opening];
    if (spellings === undefined) continue;
    for (const { word, term, needsEdges } of spellings) {
      if (terms & term || !isSpelledAt(word, codes, start)) continue;
      const end = start + word.length;
      if (!needsEdges || (isEdge(text, start, start - 1) && isEdge(text, end, end))) terms |= term;
    }
  }
  return terms;
}

export function cluesOf(terms: Term[]): Clues {
  const distinct = [...new Map(terms.map((term) => [term.word, term])).values()];
  const weightiest = distinct.sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
  const byOpening = Array<Spelling[] | undefined>(0x400).fill(undefined);
  for (const [place, { found }] of weightiest.entries()) {
    for (const form of found) {
      const word = form.word.replace(CODE_MARK, '');
      const spelling = { word, term: 1 << place, needsEdges: !isUnspaced(word) && !EDGELESS.test(word) };
      for (const opening of openingsOf(word)) (byOpening[opening] ??= []).push(spelling);
    }
  }
  return { weights: weightiest.map(({ weight }) => weight), termsIn: (text) => termsIn(text, byOpening) };
}

export function weightOf(set: TermSet, weights: number[]): number {
  let sum = 0;
  for (let rest = set; rest !== 0; rest &= rest - 1) sum += weights[31 - Math.clz32(rest & -rest)] ?? 0;
  return sum;
}
