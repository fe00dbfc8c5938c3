import { CODE_MARK } from '../compounds.ts';
import { EVERY_LANGUAGE } from '../languages.ts';
import type { Scope } from './scope.ts';
import type { Form } from './word-forms.ts';

/** A day that a query names in words. Month and day have two digits each. */
export interface Day {
  year: string | undefined;
  month: string;
  day: string;
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH = `(${MONTHS.join('|')})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\\.?`;
const DAY = '(\\d\\d?)(?:st|nd|rd|th)?';
const IN_WORDS = new RegExp(`\\b(?:${DAY}(?: of)? ${MONTH}|${MONTH} ${DAY})(?:,? (\\d{4}))?\\b`, 'g');
const IN_DIGITS = /^.\d{4}[._-](\d\d)[._-](\d\d)(?!\d)/;
const CODE_CHARS = { least: '=2026-05-07'.length, most: 60 };

/** `7 May 2026`, `May 7th` and the like, in English. */
export function daysIn(text: string): Day[] {
  return Array.from(text.toLowerCase().matchAll(IN_WORDS), (match) => {
    const [, dayFirst, monthLast, monthFirst, dayLast, year] = match;
    const month = String(MONTHS.indexOf(monthLast ?? monthFirst ?? '') + 1);
    return { year, month: month.padStart(2, '0'), day: (dayFirst ?? dayLast ?? '').padStart(2, '0') };
  });
}

/** The day as daily notes and properties write it: `2026-05-07`, or Logseq's `2026_05_07`. */
export function formsOfDay({ year = '20', month, day }: Day, { index }: Scope): Form[] {
  return index
    .wordsStarting(CODE_MARK + year, CODE_CHARS.least, CODE_CHARS.most)
    .filter((code) => {
      const digits = IN_DIGITS.exec(code);
      return digits?.[1] === month && digits[2] === day;
    })
    .map((word) => ({ word, weight: 1, languages: EVERY_LANGUAGE }));
}
