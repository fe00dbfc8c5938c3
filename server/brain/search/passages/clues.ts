import type { Range } from '../../../markdown/parsed-page.ts';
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
  /** The same for many ranges of one text, in half the time. */
  within: (text: string) => (range: Range) => TermSet;
  /** Also finds a word that is split at a line's end. */
  withinTypeset: (text: string) => (range: Range) => TermSet;
}

interface Spelling {
  word: string;
  term: TermSet;
  /** Whether a character beside it would make it part of a longer word. */
  joins: (character: string) => boolean;
}

type Openings = (Spelling[] | undefined)[];

const MAX_TERMS = 31;
const LETTER = /[\p{L}\p{N}]/u;
const VERSION = /^\d+\.\d/;
const LONG_NUMBER = /^\d{4,}$/;
const THOUSANDS = /\B(?=(?:\d{3})+$)/g;
const ARABIC = /^\p{sc=Arabic}/u;
const SPACE = 32;
const FOLDABLE_RUN = /[^\0-\x7f\u2010-\u2027。]{1,100}[\udc00-\udfff]?/g;
/** In place of the terms of a text that must be folded first. No set of terms is negative. */
const UNFOLDED = -1;

/** A word is looked for by its first two characters, whatever their case: compiling a pattern takes longer. */
const withNext = (opening: number, code: number): number => ((opening << 5) | (code & 31)) & 0x3ff;

function openingsOf(word: string): number[] {
  const seconds =
    word.length > 1 && word[1] !== ' ' ? [word.charCodeAt(1)] : Array.from({ length: 32 }, (_, code) => code);
  return seconds.map((second) => withNext(word.charCodeAt(0), second));
}

function isSpacedLetter(character: string): boolean {
  return character !== ' ' && LETTER.test(character) && (character < '\x80' || !isUnspaced(character));
}

const isDigit = (character: string): boolean => character >= '0' && character <= '9';
const never = (): boolean => false;

/** An Arabic word may follow its article, and a version its `v`. */
function joinerOf(word: string): Spelling['joins'] {
  if (VERSION.test(word)) return isDigit;
  return isUnspaced(word) || ARABIC.test(word) ? never : isSpacedLetter;
}

/** A space in a phrase also stands for a line break, a hyphen or the like. */
function isSpelledAt(word: string, codes: Uint16Array, start: number): boolean {
  if (start + word.length > codes.length) return false;
  for (let at = word.length - 1; at >= 0; at--) {
    const code = codes[start + at] ?? 0;
    const wanted = word.charCodeAt(at);
    if (wanted === SPACE ? code >= 48 : (code >= 65 && code <= 90 ? code + 32 : code) !== wanted)
      return false;
  }
  return true;
}

/** Dashes and curly quotes need no folding. */
const needsFolding = (code: number): boolean => code > 0x7f && (code < 0x2010 || code > 0x2027);

function termsAt(
  text: string,
  codes: Uint16Array,
  start: number,
  spellings: Spelling[],
  known: TermSet,
): TermSet {
  let terms = known;
  for (const { word, term, joins } of spellings) {
    if (terms & term || !isSpelledAt(word, codes, start)) continue;
    const end = start + word.length;
    const isStart = !joins(text.charAt(start - 1)) || startsPart(text, start);
    if (isStart && (!joins(text.charAt(end)) || startsPart(text, end))) terms |= term;
  }
  return terms;
}

function scan(
  text: string,
  codes: Uint16Array,
  { start, end }: Range,
  byOpening: Openings,
  isFolded: boolean,
): TermSet {
  let terms = 0;
  let opening = codes[start] ?? 0;
  for (let at = start; at < end; at++) {
    if (!isFolded && needsFolding(codes[at] ?? 0)) return UNFOLDED;
    opening = withNext(opening, at + 1 < end ? (codes[at + 1] ?? 0) : 0);
    const spellings = byOpening[opening];
    if (spellings !== undefined) terms = termsAt(text, codes, at, spellings, terms);
  }
  return terms;
}

function termsIn(written: string, byOpening: Openings): TermSet {
  // Capitals stay, since they part the words of an identifier.
  const text = written.replace(FOLDABLE_RUN, fold);
  return scan(text, charCodesOf(text), { start: 0, end: text.length }, byOpening, true);
}

function within(text: string, byOpening: Openings): (range: Range) => TermSet {
  const codes = charCodesOf(text);
  return (range) => {
    const terms = scan(text, codes, range, byOpening, false);
    return terms === UNFOLDED ? termsIn(text.slice(range.start, range.end), byOpening) : terms;
  };
}

/** A long number may have its thousands set apart. */
function spellingsOf({ word }: { word: string }): string[] {
  return LONG_NUMBER.test(word) ? [word, word.replace(THOUSANDS, ' ')] : [word.replace(CODE_MARK, '')];
}

/** A phrase is one more term, which weighs as much as all the others. */
export function cluesOf(terms: Term[], phrases: string[][]): Clues {
  const weight = terms.reduce((sum, term) => sum + term.weight, 0);
  const phrased = phrases
    .map((words) => words.join(' '))
    .filter((word) => word.includes(' '))
    .map((word) => ({ word, weight, found: [{ word }] }));
  const distinct = [...new Map([...terms, ...phrased].map((term) => [term.word, term])).values()];
  const weightiest = distinct.sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
  const byOpening: Openings = Array(0x400).fill(undefined);
  for (const [place, { found }] of weightiest.entries()) {
    for (const word of found.flatMap(spellingsOf)) {
      const spelling = { word, term: 1 << place, joins: joinerOf(word) };
      for (const opening of openingsOf(word)) (byOpening[opening] ??= []).push(spelling);
    }
  }
  return {
    weights: weightiest.map((term) => term.weight),
    termsIn: (text) => termsIn(text, byOpening),
    within: (text) => within(text, byOpening),
    withinTypeset:
      (text) =>
      ({ start, end }) => {
        const written = text.slice(start, end);
        return termsIn(written, byOpening) | termsIn(written.replaceAll('-\n', ''), byOpening);
      },
  };
}

export function weightOf(set: TermSet, weights: number[]): number {
  let sum = 0;
  for (let rest = set; rest !== 0; rest &= rest - 1) sum += weights[31 - Math.clz32(rest & -rest)] ?? 0;
  return sum;
}
