import type { ParsedPage } from '../../markdown/parsed-page.ts';
import { compoundsIn } from './compounds.ts';
import { detectLanguage } from './languages.ts';
import { hashWord, wordsOf } from './words.ts';

/** What keyword search needs of a page. */
export type Searchable = Pick<
  ParsedPage,
  'text' | 'bodyStart' | 'title' | 'aliases' | 'tags' | 'headings'
> & { slug: string };

/** A page as the engine stores it. Few, flat values, so that it crosses between threads cheaply. */
export interface Analyzed {
  /** The distinct words, joined by spaces. */
  words: string;
  /** How often each occurs, with names and headings counting more. */
  counts: Uint8Array;
  /** `hashWord` of the title's words and then of the text's, with `SECTION_BREAK` between the parts. */
  sequence: Uint16Array;
  language: number;
}

export const SECTION_BREAK = 0;
/**
 * No two words of a page share a hash: the later one takes the next that is free. The page then also
 * holds this mark and the word, with the distance from the word's own hash as its count.
 */
export const MOVED_MARK = '~';

// On top of the once that each counts for standing in the text.
const NAME_WEIGHT = 2;
const LABEL_WEIGHT = 1;
const MAX_COUNT = 255;

/** The hashes in use by the page that is being analyzed. */
const taken = new Uint8Array(1 << 16);

export function analyze(page: Searchable): Analyzed {
  // This is the hottest loop of a first index: a word costs one look-up, and is hashed only when it is new.
  const places = new Map<string, number>();
  const [distinct, hashes, counts]: [string[], number[], number[]] = [[], [], []];
  const sequence: number[] = [];
  const moved = new Map<string, number>();
  taken.fill(0);

  function freeHashFor(word: string): number {
    let distance = 0;
    let hash = hashWord(word);
    while (distance < MAX_COUNT && taken[hash]) hash = hashWord(word, ++distance);
    if (distance > 0) moved.set(MOVED_MARK + word, distance);
    taken[hash] = 1;
    return hash;
  }

  /** Returns the word's hash. */
  function count(word: string, weight: number): number {
    let place = places.get(word);
    if (place === undefined) {
      place = distinct.push(word) - 1;
      places.set(word, place);
      hashes.push(freeHashFor(word));
      counts.push(0);
    }
    counts[place] = Math.min((counts[place] ?? 0) + weight, MAX_COUNT);
    return hashes[place] ?? 0;
  }

  const title = wordsOf(page.title);
  for (const word of title) sequence.push(count(word, 0));
  sequence.push(SECTION_BREAK);
  for (const section of sectionsOf(page)) {
    for (const word of wordsOf(section)) sequence.push(count(word, 1));
    sequence.push(SECTION_BREAK);
  }
  const language = detectLanguage(distinct, page.text);

  const folderEnd = page.slug.lastIndexOf('/') + 1;
  const names = [page.title, page.slug.slice(folderEnd), ...page.aliases].join('\n');
  const labels = [page.slug.slice(0, folderEnd), ...page.tags, ...page.headings.map(({ text }) => text)];
  for (const word of new Set([...wordsOf(names), ...compoundsIn(names)])) count(word, NAME_WEIGHT);
  for (const word of compoundsIn(page.text)) count(word, 1);
  for (const word of wordsOf(labels.join('\n'))) count(word, LABEL_WEIGHT);

  return {
    words: distinct.concat([...moved.keys()]).join(' '),
    counts: new Uint8Array(counts.concat([...moved.values()])),
    sequence: new Uint16Array(sequence),
    language,
  };
}

function sectionsOf({ text, bodyStart, headings }: Searchable): string[] {
  const starts = [...new Set([0, bodyStart, ...headings.map(({ start }) => start)])];
  return starts.map((start, at) => text.slice(start, starts[at + 1]));
}
