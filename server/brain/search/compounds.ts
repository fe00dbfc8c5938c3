import { fold, wordsOf } from './words.ts';

/** Keeps codes apart from words in the index, so that no word is stemmed or completed to one. */
export const CODE_MARK = '=';

const CODE = /(?<![a-z\d])[a-z\d]{1,40}(?:[._-][a-z\d]{1,40}){1,12}/g;
const VERSION = /\d+(?:\.\d+)+/g;
const HUMP = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}/;
const IDENTIFIER = /\b[A-Za-z][a-z\d]{0,40}[A-Z][A-Za-z\d]{1,80}\b/g;
const PART_START = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

/** Runs such as `3.12.7`, `ab-1042` or `user.name`, each as one word. A version inside a longer run counts too. */
export function codesIn(text: string): string[] {
  const codes: string[] = [];
  for (const code of fold(text).match(CODE) ?? []) {
    codes.push(CODE_MARK + code);
    for (const version of code.match(VERSION) ?? []) if (version !== code) codes.push(CODE_MARK + version);
  }
  return codes;
}

/** The words inside each identifier, by the identifier as a word: `refreshInvoiceCache` holds three. */
export function identifiersIn(text: string): Map<string, string[]> {
  const identifiers = [...new Set(text.match(IDENTIFIER))].filter((identifier) => HUMP.test(identifier));
  return new Map(
    identifiers.map((identifier) => [
      identifier.toLowerCase(),
      wordsOf(identifier.split(PART_START).join(' ')),
    ]),
  );
}

/** What a text can be found by, beyond its words. */
export function compoundsIn(text: string): string[] {
  return [...codesIn(text), ...[...identifiersIn(text).values()].flat()];
}
