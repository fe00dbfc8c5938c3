import { fold } from './words.ts';

/** Keeps codes apart from words in the index, so that no word is stemmed or completed to one. */
export const CODE_MARK = '=';

// These two start at a joint or a capital, which are rare, and look back for the start. That is twice as fast.
const CODE = /[._-](?<=([a-z\d]{1,40}).)[a-z\d]{1,40}(?:[._-][a-z\d]{1,40}){0,11}/g;
const IDENTIFIER = /[A-Z](?<=(?<![A-Za-z\d])([A-Za-z][A-Za-z\d]{0,40}).)[A-Za-z\d]{1,80}/g;
/** A word that a typesetter has split, as in a PDF. The text keeps its hyphen, which may be a real one. */
const SPLIT_WORD = /-\n(?<=(\p{L}{1,40})..)\p{Ll}{1,40}/gsu;
/** A number with its thousands set apart, as in `12,500`, `12.500` or `12'500`. */
const GROUPED = /([,.'’\u00a0\u202f])(?<=(?<![\d,.])([1-9]\d{0,2}).)\d{3}(?:\1\d{3}){0,5}(?!\d|\1\d)/g;
const VERSION = /\d+(?:\.\d+)+/g;
const PART_START = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

function wholeMatches(text: string, pattern: RegExp): string[] {
  const matches: string[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match[1] + match[0]);
  return matches;
}

/** Runs such as `3.12.7`, `ab-1042` or `user.name`, each as one word. A version inside a longer run counts too. */
export function codesIn(text: string): string[] {
  const codes: string[] = [];
  for (const code of wholeMatches(fold(text), CODE)) {
    codes.push(CODE_MARK + code);
    for (const version of code.match(VERSION) ?? []) if (version !== code) codes.push(CODE_MARK + version);
  }
  return codes;
}

/** The digits alone of each number that has its thousands set apart. */
export function groupedNumbersIn(text: string): string[] {
  return Array.from(text.matchAll(GROUPED), ([rest, , first]) => first + rest.replaceAll(/\D/g, ''));
}

/** The words inside each identifier, by the identifier as a word: `refreshInvoiceCache` holds three. */
export function identifiersIn(text: string): Map<string, string[]> {
  const identifiers = new Map<string, string[]>();
  for (const identifier of new Set(wholeMatches(text, IDENTIFIER))) {
    const parts = identifier.split(PART_START).map((part) => part.toLowerCase());
    if (parts.length > 1) identifiers.set(identifier.toLowerCase(), parts);
  }
  return identifiers;
}

/** Whether a word inside an identifier starts at this offset. */
export function startsPart(text: string, at: number): boolean {
  return at > 0 && text.slice(at - 1, at + 3).search(PART_START) === 1;
}

/** What a text can be found by, beyond its words. */
export function compoundsIn(text: string): string[] {
  const compounds = [...codesIn(text), ...groupedNumbersIn(text)];
  for (const parts of identifiersIn(text).values()) compounds.push(...parts);
  for (const word of wholeMatches(text, SPLIT_WORD)) compounds.push(fold(word.replace('-\n', '')));
  return compounds;
}
