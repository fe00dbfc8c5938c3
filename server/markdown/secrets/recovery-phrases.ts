// A wallet's recovery phrase is 12 to 24 words from the list of BIP 39. One with a wrong checksum counts too:
// a slip of the pen leaves it nearly as useful.
import { wordlist } from '@scure/bip39/wordlists/english.js';
import type { Range } from '../parsed-page.ts';
import type { Secret } from './secret.ts';

const FEWEST_WORDS = 12;
const FEWEST_DISTINCT = 10;
/** The last word but one of a phrase starts at least this far from its first, so a search may take such steps. */
const STRIDE_CHARS = (FEWEST_WORDS - 2) * 'art '.length;
/** Spaces, commas, the numbers of a list and the bars of a table. A new paragraph is no gap. */
const GAP = /^(?![^]{0,9}\n\r?\n$)(?:\d[.:)]|[\s\d,;|>*-]){1,40}$/;

/** Words are known by their hashes, since every page is searched and making strings would take most of the time. */
interface Word extends Range {
  hash: number;
}

const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;

/** The first word that starts at `from` or later. Past the last, an empty one. */
function wordFrom(text: string, from: number): Word {
  let start = Math.min(from, text.length);
  while (
    start < text.length &&
    (!isLetter(text.charCodeAt(start)) || (start > 0 && isLetter(text.charCodeAt(start - 1))))
  )
    start++;
  let [end, hash] = [start, 0];
  for (; end < text.length && isLetter(text.charCodeAt(end)); end++)
    hash = (Math.imul(hash, 131) + (text.charCodeAt(end) | 32)) & 0x3fffffff;
  return { start, end, hash };
}

const LISTED = new Set(wordlist.map((word) => wordFrom(word, 0).hash));

function listedAfter(text: string, { end }: Word): Word | undefined {
  const next = wordFrom(text, end);
  return LISTED.has(next.hash) && GAP.test(text.slice(end, next.start)) ? next : undefined;
}

export function* recoveryPhrases(text: string): Generator<Secret> {
  // No phrase that is still to be found starts before `from`.
  for (let from = 0; from < text.length;) {
    const probe = wordFrom(text, from + STRIDE_CHARS);
    if (!LISTED.has(probe.hash) || !listedAfter(text, probe)) from = probe.end;
    while (from < probe.end) {
      const first = wordFrom(text, from);
      const hashes: number[] = [];
      from = first.end;
      for (let word = LISTED.has(first.hash) ? first : undefined; word; word = listedAfter(text, word)) {
        hashes.push(word.hash);
        from = word.end;
      }
      if (hashes.length >= FEWEST_WORDS && new Set(hashes).size >= FEWEST_DISTINCT)
        yield { start: first.start, end: from, kind: 'recovery phrase' };
    }
  }
}
