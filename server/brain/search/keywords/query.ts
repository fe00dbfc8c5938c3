import { CODE_MARK, codesIn, groupedNumbersIn, identifiersIn } from '../compounds.ts';
import { wordsOf } from '../words.ts';
import { type Day, daysIn } from './dates.ts';

export interface Query {
  /** Every word, in order, and then `12500` for `12,500`. */
  words: string[];
  /** Words typed with a `*` after them. */
  prefixes: Set<string>;
  /** Words typed in capitals, such as IT or US, which are then no stop words. */
  acronyms: Set<string>;
  /** Versions and the like, each as one word. Their parts are among `words`. */
  codes: string[];
  days: Day[];
  identifiers: Map<string, string[]>;
  /** The words between each pair of quotation marks. */
  phrases: string[][];
  /** Nothing stands outside the quotation marks, so only pages with the phrases are wanted. */
  exact: boolean;
}

/** Each costs as much as dozens of plain words. */
const MAX_PREFIXES = 8;
const QUOTED = /["“„«][^"“”„«»]*["”“»]/g;
const ACRONYM = /\b(?!(?:AND|OR|NOT)\b)[A-Z]{2,}\b/g;
const STARRED = /(?<![^\s*])[^\s*]+(?=\*(?!\S))/g;
/** A flight or a measure, which a page may write as one word: `BA 0117`, `330 ml`. */
const SPACED_CODE = /\b[A-Z]{2,3} \d+\b|\b\d+ [A-Za-z]{1,3}\b/g;

/** Any string is a query: what is not a word, a closed quotation or a final `*` is passed over. */
export function parseQuery(text: string): Query {
  const phrases = [...text.matchAll(QUOTED)]
    .map(([quoted]) => wordsOf(quoted))
    .filter((words) => words.length > 0);
  const words = wordsOf(text);
  const exact = phrases.length > 0 && phrases.flat().length === words.length;
  const spaced = exact ? [] : (text.match(SPACED_CODE) ?? []);
  return {
    words: exact ? words : [...words, ...groupedNumbersIn(text)],
    prefixes: new Set(
      text
        .match(STARRED)
        ?.slice(0, MAX_PREFIXES)
        .flatMap((starred) => wordsOf(starred).slice(-1)),
    ),
    acronyms: new Set(text.match(ACRONYM)?.flatMap(wordsOf)),
    codes: [...new Set([...codesIn(text), ...spaced.map((code) => CODE_MARK + wordsOf(code).join('-'))])],
    days: exact ? [] : daysIn(text),
    identifiers: identifiersIn(text),
    phrases,
    exact,
  };
}
