import { monthNumberOf, MONTHS } from '../../../markdown/page-date.ts';
import { CODE_MARK } from '../compounds.ts';
import { wordsOf } from '../words.ts';
import { asTyped, type Form } from './form.ts';
import type { Scope } from './scope.ts';

/** A day that a query names in words. Month and day have two digits each. */
export interface Day {
  year: string | undefined;
  month: string;
  day: string;
}

const MONTH = `(${[...MONTHS, 'sept', ...MONTHS.map((name) => name.slice(0, 3))].join('|')})\\.?`;
/** Not a part of a time or a number, as in `1:1` or `2.5`. */
const DAY = String.raw`(?<!\d[:.])(\d\d?)(?![:.]\d)(?:st|nd|rd|th)?`;
/** `7 May 2026`, `May 7th` and the like, in English and in any letter case. */
export const DAY_IN_WORDS = String.raw`(?:${DAY}(?: of)? ${MONTH}|${MONTH} ${DAY})(?:,? (\d{4}))?`;
const IN_WORDS = new RegExp(String.raw`\b${DAY_IN_WORDS}\b`, 'gi');
/** As in "what version 2 may break". */
const MAY_AS_A_VERB = /^\d+ may$/;
const IN_DIGITS = /^.\d{4}[._-](\d\d)[._-](\d\d)(?!\d)/;
const CODE_CHARS = { least: '=2026-05-07'.length, most: 60 };

export function daysIn(text: string): Day[] {
  const matches = [...text.matchAll(IN_WORDS)].filter(([words]) => !MAY_AS_A_VERB.test(words));
  return matches.map(([, dayFirst, monthLast, monthFirst, dayLast, year]) => {
    const month = String(monthNumberOf(monthLast ?? monthFirst ?? ''));
    return { year, month: month.padStart(2, '0'), day: (dayFirst ?? dayLast ?? '').padStart(2, '0') };
  });
}

/** The words of the code `2025-04-07`, and then `april` and `7`. */
export function wordsOfDay(code: string): string[] {
  const [, month, day] = IN_DIGITS.exec(code) ?? [];
  const name = MONTHS[Number(month) - 1];
  return name ? [...wordsOf(code), name.toLowerCase(), String(Number(day))] : [];
}

/** The day as daily notes and properties write it: `2026-05-07`, or Logseq's `2026_05_07`. */
export function formsOfDay({ year = '20', month, day }: Day, { index }: Scope): Form[] {
  return index
    .wordsStarting(CODE_MARK + year, CODE_CHARS.least, CODE_CHARS.most)
    .filter((code) => {
      const digits = IN_DIGITS.exec(code);
      return digits?.[1] === month && digits[2] === day;
    })
    .map(asTyped);
}
