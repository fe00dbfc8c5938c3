import type { Catalog, Mask } from './catalog.ts';
import type { Term } from './keywords/terms.ts';
import { wordsOf } from './words.ts';

export interface Name {
  /** The pages that bear it. */
  ids: number[];
  /** How much of the query's weight lies in the name, from 0 to 1. */
  share: number;
  words: string[];
  /** What the query asks about it: the terms beyond the name. */
  rest: Term[];
}

// Where words are not spaced, a name may start at any character.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const TOKEN = new RegExp(String.raw`${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])+[+#]*`, 'gu');
const MAX_TOKENS = 20;
const MAX_NAME_TOKENS = 12;

/** The weightiest title, alias or file name that the query holds. */
export function nameIn(query: string, terms: Term[], catalog: Catalog, mask: Mask): Name | null {
  const weightOf = (some: Term[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
  const named = catalog.named(runsOf(query.trim().toLowerCase()), mask);
  const [best] = [...new Set(named.map(({ phrase }) => phrase))]
    .map((phrase) => {
      const words = wordsOf(phrase);
      return { phrase, words, weight: weightOf(terms.filter(({ word }) => words.includes(word))) };
    })
    .sort((a, b) => b.weight - a.weight || b.phrase.length - a.phrase.length);
  if (!best?.weight) return null;
  return {
    ids: [...new Set(named.filter(({ phrase }) => phrase === best.phrase).map(({ id }) => id))],
    words: terms.map(({ word }) => word).filter((word) => best.words.includes(word)),
    rest: terms.filter(({ word }) => !best.words.includes(word)),
    share: best.weight / weightOf(terms),
  };
}

/** Each run of words as it was typed, since a title may hold punctuation. */
function runsOf(text: string): string[] {
  const tokens = [...text.matchAll(TOKEN)];
  // A name is too small a part of a longer query to count.
  if (tokens.length > MAX_TOKENS) return [text];
  const runs = tokens.flatMap((first, at) =>
    tokens.slice(at, at + MAX_NAME_TOKENS).map((last) => {
      const run = text.slice(first.index, last.index + last[0].length);
      return run.lastIndexOf('(') > run.lastIndexOf(')') ? `${run})` : run;
    }),
  );
  return [...new Set([text, ...runs])];
}
