import { EVERY_LANGUAGE, type LanguageSet } from '../languages.ts';

/** A word of the index that stands in for a word of the query. */
export interface Form {
  word: string;
  /** What one occurrence is worth, where the word as typed is worth 1. */
  weight: number;
  /** It counts only in pages of these languages. */
  languages: LanguageSet;
}

export const asTyped = (word: string): Form => ({ word, weight: 1, languages: EVERY_LANGUAGE });
