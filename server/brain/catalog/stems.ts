import { stem } from 'porter2';
import { detectLanguage, ENGLISH, stopWordIn } from '../search/languages.ts';
import { WordTable } from '../search/word-table.ts';
import { wordsOf } from '../search/words.ts';

/** The words that a fact is recalled by, without their English endings: a claim is too short to tell its language. */
export function stemsOf(text: string): string[] {
  return wordsOf(text).map((word) => stem(word));
}

/** Of a question, without words such as "in" and "the", which nearly any fact has. */
export function subjectStemsOf(question: string): string[] {
  const words = wordsOf(question);
  const languages = ENGLISH | (1 << detectLanguage(new WordTable(words), question));
  return words
    .filter((word) => words.length === 1 || !(stopWordIn(word) & languages))
    .map((word) => stem(word));
}
