import type { Pause } from '../catalog.ts';
import { ENGLISH, type LanguageSet, stopWordIn } from '../languages.ts';
import { wordsOf } from '../words.ts';
import type { PageScores } from './bm25.ts';
import { formsOfDay, wordsOfDay } from './dates.ts';
import { asTyped, type Form } from './form.ts';
import { completionsOf, guessesFor } from './guesses.ts';
import type { Query } from './query.ts';
import { isVisibleWord, type Scope } from './scope.ts';
import { formsOf, formsOfCode } from './word-forms.ts';

/** A word or a code of the query that the caller's pages hold in some form. */
export interface Term {
  word: string;
  weight: number;
  found: Form[];
}

export interface WordTerm extends Term {
  /** Its place among the query's words. */
  position: number;
}

const GUESS_IMPORTANCE = 0.5;
const VERSION_PART_IMPORTANCE = 0.3;
const DAY_IMPORTANCE = 2;
const SPELLED_CODE_IMPORTANCE = 0.2;
const UNSPACED_CODE = /^(?:[a-z]{2,3}\d{2,}|\d{2,}[a-z]{1,3})$/;
const TWO_WORDS = /^[a-z]{2,} [a-z]{2,}$/;
// These bound the work of a query that is a pasted page or noise.
const MAX_TERMS = 128;
const MAX_CODES = 16;
const MAX_DAYS = 4;
const MAX_GUESSED_WORDS = 4;

/** Adds each code, day and telling word of the query to the scores. */
export async function scoreTerms(
  query: Query,
  scope: Scope,
  scores: PageScores,
  pause: Pause,
): Promise<{ words: WordTerm[]; stopWords: WordTerm[]; codes: Term[]; holdsEveryWord: boolean }> {
  function termIfHeld(word: string, forms: Form[], importance: number): Term[] {
    const isHeld = forms.some((form) => isVisibleWord(scope, form.word));
    return isHeld ? [{ word, ...scores.add(forms, importance) }] : [];
  }

  const codes = query.codes
    .slice(0, MAX_CODES)
    .flatMap((code) => termIfHeld(code, formsOfCode(code, scope), importanceOfCode(code)));

  const versions = codes.map(({ word }) => numbersIn(word)).filter((numbers) => numbers.length > 1);
  // A day that no page writes in digits is asked for in words too.
  const unheld = query.exact ? [] : query.codes.filter((code) => !codes.some(({ word }) => word === code));
  const dayWords = unheld.flatMap(wordsOfDay);
  const inCode = new Set([...versions.flat(), ...dayWords]);

  const asked = withIdentifiersOpened(query, scope);
  asked.push(...new Set(dayWords.filter((word) => !asked.includes(word))));
  const words: WordTerm[] = [];
  let guessed = 0;
  const telling = tellingWords(asked, query, scope);
  for (const word of telling.slice(0, MAX_TERMS)) {
    await pause();
    const importance = inCode.has(word) ? VERSION_PART_IMPORTANCE : timesAsked(word, asked);
    let term = scores.add(await formsFor(word, query, scope), importance);
    if (term.found.length === 0 && !query.exact && guessed++ < MAX_GUESSED_WORDS) {
      term = scores.add(guessesFor(word, scope), GUESS_IMPORTANCE);
    }
    if (term.found.length > 0) words.push({ word, position: asked.indexOf(word), ...term });
  }
  // Two words alone often name one thing: `down payment` needs its stop word, and `roll back` is also written `rollback`.
  const pair = !query.exact && TWO_WORDS.test(asked.join(' ')) ? asked : [];
  if (pair.length > 0) codes.push(...termIfHeld(pair.join(''), [asTyped(pair.join(''))], 1));
  const stopWords = pair
    .filter((word) => !telling.includes(word) && isVisibleWord(scope, word))
    .map((word) => ({ word, position: pair.indexOf(word), ...scores.addToMatches([asTyped(word)]) }));
  const days = query.days
    .slice(0, MAX_DAYS)
    .flatMap((day) => termIfHeld(`${day.month}-${day.day}`, formsOfDay(day, scope), DAY_IMPORTANCE));
  return { words, stopWords, codes: [...codes, ...days], holdsEveryWord: guessed === 0 };
}

/** A long question repeats what it is about. A single letter, digit or ideograph recurs by chance. */
function timesAsked(word: string, asked: string[]): number {
  return word.length === 1 ? 1 : asked.filter((other) => other === word).length;
}

/** The parts of `3.12.7` say little by themselves. Those of `long-term` say nearly all. */
function importanceOfCode(code: string): number {
  return numbersIn(code).length || SPELLED_CODE_IMPORTANCE;
}

function numbersIn(code: string): string[] {
  return wordsOf(code).filter((part) => /\d/.test(part));
}

/** `330` and `ml` for `330ml`, if pages hold both. */
function spacedPartsOf(word: string, scope: Scope): string[] | undefined {
  const parts = UNSPACED_CODE.test(word) ? word.match(/\d+|\D+/g) : null;
  return parts?.every((part) => isVisibleWord(scope, part)) ? parts : undefined;
}

/** An identifier that no page holds is asked for by the words inside it. */
function withIdentifiersOpened({ words, identifiers, exact }: Query, scope: Scope): string[] {
  return words.flatMap((word) => {
    const parts = identifiers.get(word) ?? spacedPartsOf(word, scope);
    return parts && !exact && !isVisibleWord(scope, word) ? [word, ...parts] : word;
  });
}

/** Those of which the words hold three stop words. Two may be English keywords, such as `war` and `die`. */
function languagesOf(words: string[]): LanguageSet {
  let [once, twice, thrice] = [0, 0, 0];
  for (const languages of words.map(stopWordIn).filter((set) => !(set & ENGLISH))) {
    thrice |= twice & languages;
    twice |= once & languages;
    once |= languages;
  }
  return thrice;
}

function tellingWords(words: string[], { prefixes, acronyms }: Query, scope: Scope): string[] {
  const distinct = [...new Set(words)];
  const languages = ENGLISH | scope.mainLanguages | (scope.languages & languagesOf(distinct));
  const telling = distinct.filter(
    (word) => prefixes.has(word) || acronyms.has(word) || (stopWordIn(word) & languages) === 0,
  );
  return telling.length > 0 ? telling : distinct;
}

async function formsFor(word: string, query: Query, scope: Scope): Promise<Form[]> {
  const typed = asTyped(word);
  if (query.exact) return [typed];
  return query.prefixes.has(word) ? [typed, ...completionsOf(word, scope)] : formsOf(word, scope);
}
