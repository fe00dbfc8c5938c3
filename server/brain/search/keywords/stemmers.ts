import { stem } from 'porter2';
import type { Language } from '../languages.ts';

type Stemmer = (word: string) => string;

/** They are large, and most brains need one or two. */
const FILES: Record<Language, () => Promise<{ stemmer: Stemmer }>> = {
  english: async () => ({ stemmer: stem }),
  arabic: () => import('@orama/stemmers/arabic'),
  danish: () => import('@orama/stemmers/danish'),
  dutch: () => import('@orama/stemmers/dutch'),
  finnish: () => import('@orama/stemmers/finnish'),
  french: () => import('@orama/stemmers/french'),
  german: () => import('@orama/stemmers/german'),
  greek: () => import('@orama/stemmers/greek'),
  hindi: () => import('@orama/stemmers/indian'),
  hungarian: () => import('@orama/stemmers/hungarian'),
  indonesian: () => import('@orama/stemmers/indonesian'),
  italian: () => import('@orama/stemmers/italian'),
  norwegian: () => import('@orama/stemmers/norwegian'),
  portuguese: () => import('@orama/stemmers/portuguese'),
  romanian: () => import('@orama/stemmers/romanian'),
  russian: () => import('@orama/stemmers/russian'),
  spanish: () => import('@orama/stemmers/spanish'),
  swedish: () => import('@orama/stemmers/swedish'),
  turkish: () => import('@orama/stemmers/turkish'),
  ukrainian: () => import('@orama/stemmers/ukrainian'),
};

const loaded: Partial<Record<Language, Stemmer>> = {};

export async function stemmerOf(language: Language): Promise<Stemmer> {
  return (loaded[language] ??= (await FILES[language]()).stemmer);
}
