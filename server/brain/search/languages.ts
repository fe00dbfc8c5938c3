import { stopwords as danish } from '@orama/stopwords/danish';
import { stopwords as dutch } from '@orama/stopwords/dutch';
import { stopwords as english } from '@orama/stopwords/english';
import { stopwords as finnish } from '@orama/stopwords/finnish';
import { stopwords as french } from '@orama/stopwords/french';
import { stopwords as german } from '@orama/stopwords/german';
import { stopwords as greek } from '@orama/stopwords/greek';
import { stopwords as hungarian } from '@orama/stopwords/hungarian';
import { stopwords as indian } from '@orama/stopwords/indian';
import { stopwords as indonesian } from '@orama/stopwords/indonesian';
import { stopwords as italian } from '@orama/stopwords/italian';
import { stopwords as norwegian } from '@orama/stopwords/norwegian';
import { stopwords as portuguese } from '@orama/stopwords/portuguese';
import { stopwords as romanian } from '@orama/stopwords/romanian';
import { stopwords as russian } from '@orama/stopwords/russian';
import { stopwords as spanish } from '@orama/stopwords/spanish';
import { stopwords as swedish } from '@orama/stopwords/swedish';
import { stopwords as turkish } from '@orama/stopwords/turkish';
import { stopwords as ukrainian } from '@orama/stopwords/ukrainian';
import { stopwords as arabic } from '@orama/stopwords/arabic';
import { WordTable } from './word-table.ts';
import { fold } from './words.ts';

/** A page's language is stored as its place in this list. */
const STOP_WORDS = {
  // In notes, Will is a person and May a month.
  english: [...english, 'a'].filter((word) => word !== 'will' && word !== 'may'),
  arabic,
  danish,
  dutch,
  finnish,
  french,
  german,
  greek,
  hindi: indian,
  hungarian,
  indonesian,
  italian,
  norwegian,
  portuguese,
  romanian,
  russian,
  spanish,
  swedish,
  turkish,
  ukrainian,
};

export type Language = keyof typeof STOP_WORDS;
/** One bit for each of `LANGUAGES`. */
export type LanguageSet = number;

export const LANGUAGES = Object.keys(STOP_WORDS) as Language[];
export const ENGLISH: LanguageSet = 1;
export const EVERY_LANGUAGE: LanguageSet = -1;
/** A page in none of the listed languages. */
export const UNLISTED = LANGUAGES.length;

const MIN_LEAD = 2;
// Any language has a few words that look like English stop words; only English has this many.
const SURE_VOTES = 20;
const SURE_SHARE = 0.1;
const NOT_ENGLISH_LETTER = /(?![a-zA-Z])\p{L}/gu;
const SAMPLE_CHARS = 2000;
const MIN_FOREIGN_LETTERS = 2;
const FOREIGN_LETTER_SHARE = 0.01;

interface StopWords {
  table: WordTable;
  /** By a word's number, the languages that it is a sign of. */
  signs: LanguageSet[];
  languages: Map<string, LanguageSet>;
}

let stopWords: StopWords | undefined;

/** The languages in which a folded word carries no subject of its own. */
export function stopWordIn(word: string): LanguageSet {
  stopWords ??= collectStopWords();
  return stopWords.languages.get(word) ?? 0;
}

function collectStopWords(): StopWords {
  const languages = new Map<string, LanguageSet>();
  for (const [place, list] of Object.values(STOP_WORDS).entries()) {
    // A contraction is cut at its apostrophe; "won" of "won't" is a word of its own, and "t" is not.
    for (const word of fold(list.join('\n')).replaceAll(/^.*'/gm, '').split('\n')) {
      languages.set(word, (languages.get(word) ?? 0) | (1 << place));
    }
  }
  // Single letters are list markers and variables as often as they are words.
  const telling = [...languages.keys()].filter((word) => word.length > 1 && !word.includes(' '));
  return { table: new WordTable(telling), signs: telling.map((word) => languages.get(word) ?? 0), languages };
}

/** The language whose stop words are the most of a text's distinct words. English wins a near tie. */
export function detectLanguage(words: WordTable, text: string): number {
  const { table, signs } = (stopWords ??= collectStopWords());
  const votes = LANGUAGES.map(() => 0);
  for (const number of table.numbersOf(words)) {
    for (let set = signs[number] ?? 0; set !== 0; set &= set - 1) {
      const place = 31 - Math.clz32(set & -set);
      votes[place] = (votes[place] ?? 0) + 1;
    }
  }
  const [forEnglish = 0] = votes;
  const most = Math.max(...votes);
  if (most >= forEnglish + MIN_LEAD) return votes.indexOf(most);
  return forEnglish < Math.min(SURE_VOTES, words.size * SURE_SHARE) && looksForeign(text) ? UNLISTED : 0;
}

function looksForeign(text: string): boolean {
  const sample = text.slice(0, SAMPLE_CHARS);
  const letters = sample.match(NOT_ENGLISH_LETTER)?.length ?? 0;
  return letters >= MIN_FOREIGN_LETTERS + sample.length * FOREIGN_LETTER_SHARE;
}
