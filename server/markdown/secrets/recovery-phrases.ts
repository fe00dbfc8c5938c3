// A wallet's recovery phrase is 12 to 24 words from the list of BIP 39. One with a wrong checksum counts too:
// a slip of the pen leaves it nearly as useful.
import { wordlist } from '@scure/bip39/wordlists/english.js';
import { matchAt, type Secret } from './secret.ts';

const WORDS = new Set(wordlist);
const FEWEST_WORDS = 12;
const FEWEST_DISTINCT = 10;
/** The last word of a phrase starts at least this far from its first, so a search may look only this often. */
const STRIDE_CHARS = (FEWEST_WORDS - 1) * 'art '.length;

const WORD = /\b[A-Za-z]+/g;
/** Spaces, commas, the numbers of a list and the bars of a table. A new paragraph is no gap. */
const GAP = /^(?![^]{0,9}\n\r?\n$)(?:\d[.:)]|[\s\d,;|>*-]){1,40}$/;

const isListed = (word: RegExpExecArray): boolean => WORDS.has(word[0].toLowerCase());
const endOf = (word: RegExpExecArray): number => word.index + word[0].length;

/** The listed words that follow each other from this one on. */
function runFrom(text: string, first: RegExpExecArray): RegExpExecArray[] {
  const run = [first];
  for (let last = first; ;) {
    const next = matchAt(WORD, text, endOf(last));
    if (!next || !isListed(next) || !GAP.test(text.slice(endOf(last), next.index))) return run;
    run.push(next);
    last = next;
  }
}

export function* recoveryPhrases(text: string): Generator<Secret> {
  // No phrase that is still to be found starts before `from`.
  let from = 0;
  for (let probe; (probe = matchAt(WORD, text, from + STRIDE_CHARS));) {
    if (!isListed(probe)) from = endOf(probe);
    while (from <= probe.index) {
      const word = matchAt(WORD, text, from) ?? probe;
      const run = isListed(word) ? runFrom(text, word) : [word];
      from = endOf(run.at(-1) ?? word);
      if (run.length >= FEWEST_WORDS && new Set(run.map(([each]) => each)).size >= FEWEST_DISTINCT)
        yield { start: word.index, end: from, kind: 'recovery phrase' };
    }
  }
}
