import { stem as englishStem } from 'porter2';
import { CODE_MARK } from '../compounds.ts';
import { ENGLISH, EVERY_LANGUAGE, type Language, LANGUAGES } from '../languages.ts';
import { isUnspaced } from '../words.ts';
import { asTyped, type Form } from './form.ts';
import { completionsOf } from './guesses.ts';
import { irregularFormsOf } from './irregular-forms.ts';
import { prefixedFormsOf } from './prefixed-forms.ts';
import type { Scope } from './scope.ts';
import { stemmerOf } from './stemmers.ts';

const SAME_STEM_WEIGHT = 0.8;
const PREFIXED_WEIGHT = 0.6;
const SAME_START_WEIGHT = 0.5;
const MIN_STEM = 3;
const MIN_SHARED_START = 5;
const MAX_ENDING = 8;
const HYPHENATED = /^(?=.*[a-z]).[a-z\d]+-[a-z\d]+$/;
const INFLECTABLE = /^[\p{L}\p{M}]{3,}$/u;
/** A word in one of these scripts is stemmed so in any page: terms are borrowed, and a short page shows no language. */
const OWN_SCRIPTS: Partial<Record<Language, RegExp>> = {
  english: /^\p{sc=Latin}/u,
  russian: /^\p{sc=Cyrillic}/u,
  greek: /^\p{sc=Greek}/u,
  arabic: /^\p{sc=Arabic}/u,
  hindi: /^\p{sc=Devanagari}/u,
};

/** The word as typed, and the other ways in which a page may write it. */
export async function formsOf(word: string, scope: Scope): Promise<Form[]> {
  const forms = await inflectionsOf(word, scope);
  const others = [
    ...irregularFormsOf(word, englishStem(word)).map((other) => ({
      word: other,
      weight: SAME_STEM_WEIGHT,
      languages: ENGLISH,
    })),
    ...prefixedFormsOf(word).map((other) => ({
      word: other,
      weight: PREFIXED_WEIGHT,
      languages: EVERY_LANGUAGE,
    })),
  ];
  return [...forms, ...others.filter((other) => forms.every((form) => form.word !== other.word))];
}

/**
 * The code, and for less the longer ones that it starts: `3.12` finds `3.12.7`, but not `3.120`. One with a letter may
 * also be written without its hyphen, as `Wi-Fi` is.
 */
export function formsOfCode(code: string, scope: Scope): Form[] {
  const longer = ['.', '-', '_'].flatMap((joint) => completionsOf(code + joint, scope));
  const joined = HYPHENATED.test(code) ? [code.replace(CODE_MARK, '').replace('-', '')] : [];
  return [
    ...[code, ...joined].map(asTyped),
    ...longer.map((form) => ({ ...form, weight: SAME_START_WEIGHT })),
  ];
}

/**
 * The word with its other endings. The index holds words as they are written, and a query has no
 * language of its own, so each language of the caller's pages stems it for the pages in that language.
 */
async function inflectionsOf(word: string, scope: Scope): Promise<Form[]> {
  const typed = asTyped(word);
  if (!INFLECTABLE.test(word) || isUnspaced(word)) return [typed];

  const stems = [];
  for (const [place, language] of LANGUAGES.entries()) {
    const languages = OWN_SCRIPTS[language]?.test(word) ? EVERY_LANGUAGE : scope.languages & (1 << place);
    if (languages === 0) continue;
    const stemmer = await stemmerOf(language);
    const stem = stemmer(word);
    stems.push({ stemmer, stem, languages, start: startOf(word, stem) });
  }
  const inflected = scope.languages & ~ENGLISH;
  const kinStart = word.slice(0, Math.max(MIN_SHARED_START, word.length - 4));
  const kinLength = inflected === 0 ? word.length : kinStart.length;
  const shortest = Math.min(...stems.map(({ start }) => start.length), kinLength);

  const forms = [typed];
  for (const other of scope.index.wordsStarting(
    word.slice(0, shortest),
    MIN_STEM,
    word.length + MAX_ENDING,
  )) {
    if (other === word) continue;
    let languages = 0;
    for (const each of stems) {
      if (other.startsWith(each.start) && each.stemmer(other) === each.stem) languages |= each.languages;
    }
    if (languages !== 0) forms.push({ word: other, weight: SAME_STEM_WEIGHT, languages });
    // Stemmers miss compounds and endings that lost an accent, and many languages have none.
    if ((inflected & ~languages) !== 0 && word.length >= MIN_SHARED_START && other.startsWith(kinStart)) {
      forms.push({ word: other, weight: SAME_START_WEIGHT, languages: inflected & ~languages });
    }
  }
  return forms;
}

/** What all words with this stem start with. A stem's last e, i or y may be the stemmer's: "city", "cities". */
function startOf(word: string, stem: string): string {
  const firm = stem.replace(/[eiy]$/, '');
  let length = 0;
  while (length < firm.length && firm[length] === word[length]) length++;
  return word.slice(0, Math.max(length, Math.min(MIN_STEM, firm.length), 2));
}
