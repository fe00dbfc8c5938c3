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

/**
 * The words of one page. These are the hottest loops of a first index: a word costs one look-up, and is hashed only
 * when it is new. Each loop has a small method of its own, which V8 compiles once and keeps.
 */
class Vocabulary {
  /** Each distinct word's place in `counts`. */
  readonly places = new Map<string, number>();
  readonly counts: number[] = [];
  readonly sequence: number[] = [];
  readonly moved = new Map<string, number>();
  readonly #hashes: number[] = [];

  constructor() {
    taken.fill(0);
  }

  addSection(words: string[], weight: number): void {
    words.forEach((word) => this.sequence.push(this.#count(word, weight)));
    this.sequence.push(SECTION_BREAK);
  }

  /** These count, but have no place in the sequence. */
  addLoose(words: string[], weight: number): void {
    words.forEach((word) => this.#count(word, weight));
  }

  /** Returns the word's hash. */
  #count(word: string, weight: number): number {
    const place = this.places.get(word) ?? this.#addNew(word);
    this.counts[place] = Math.min((this.counts[place] ?? 0) + weight, MAX_COUNT);
    return this.#hashes[place] ?? 0;
  }

  /** Returns the word's place. */
  #addNew(word: string): number {
    let distance = 0;
    let hash = hashWord(word);
    while (distance < MAX_COUNT && taken[hash]) hash = hashWord(word, ++distance);
    if (distance > 0) this.moved.set(MOVED_MARK + word, distance);
    taken[hash] = 1;

    const place = this.counts.length;
    this.places.set(word, place);
    this.#hashes.push(hash);
    this.counts.push(0);
    return place;
  }
}

export function analyze(page: Searchable): Analyzed {
  const vocabulary = new Vocabulary();
  vocabulary.addSection(wordsOf(page.title), 0);
  for (const section of sectionsOf(page)) vocabulary.addSection(wordsOf(section), 1);
  const language = detectLanguage([...vocabulary.places.keys()], page.text);

  const folderEnd = page.slug.lastIndexOf('/') + 1;
  const names = [page.title, page.slug.slice(folderEnd), ...page.aliases].join('\n');
  const labels = [page.slug.slice(0, folderEnd), ...page.tags, ...page.headings.map(({ text }) => text)];
  vocabulary.addLoose([...new Set([...wordsOf(names), ...compoundsIn(names)])], NAME_WEIGHT);
  vocabulary.addLoose(compoundsIn(page.text), 1);
  vocabulary.addLoose(wordsOf(labels.join('\n')), LABEL_WEIGHT);

  const { places, counts, moved, sequence } = vocabulary;
  return {
    words: [...places.keys()].concat([...moved.keys()]).join(' '),
    counts: new Uint8Array(counts.concat([...moved.values()])),
    sequence: new Uint16Array(sequence),
    language,
  };
}

function sectionsOf({ text, bodyStart, headings }: Searchable): string[] {
  const starts = [...new Set([0, bodyStart, ...headings.map(({ start }) => start)])];
  return starts.map((start, at) => text.slice(start, starts[at + 1]));
}
