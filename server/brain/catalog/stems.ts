import { stem } from 'porter2';
import { wordsOf } from '../search/words.ts';

/** The words that a fact is recalled by, without their English endings: a claim is too short to tell its language. */
export function stemsOf(text: string): string[] {
  return wordsOf(text).map((word) => stem(word));
}
