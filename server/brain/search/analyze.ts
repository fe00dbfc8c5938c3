import type { ParsedPage } from '../../markdown/parsed-page.ts';
import { charCodesOf } from '../../platform/char-codes.ts';
import { compoundsIn } from './compounds.ts';
import { detectLanguage } from './languages.ts';
import { Vocabulary } from './vocabulary.ts';
import { wordsOf } from './words.ts';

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

// On top of the once that each counts for standing in the text.
const NAME_WEIGHT = 2;
const LABEL_WEIGHT = 1;

const vocabulary = new Vocabulary();

export function analyze({ text, bodyStart, title, aliases, tags, headings, slug }: Searchable): Analyzed {
  vocabulary.clear();
  vocabulary.addSection(title, charCodesOf(title), 0, title.length, 0);
  const codes = charCodesOf(text);
  const starts = [...new Set([0, bodyStart, ...headings.map(({ start }) => start)])];
  starts.forEach((start, at) => vocabulary.addSection(text, codes, start, starts[at + 1] ?? text.length, 1));
  const language = detectLanguage(vocabulary.table, text);

  const folderEnd = slug.lastIndexOf('/') + 1;
  const names = [title, slug.slice(folderEnd), ...aliases].join('\n');
  const labels = [slug.slice(0, folderEnd), ...tags, ...headings.map((heading) => heading.text)];
  vocabulary.addLoose([...new Set([...wordsOf(names), ...compoundsIn(names)])], NAME_WEIGHT);
  vocabulary.addLoose(compoundsIn(text), 1);
  vocabulary.addLoose(wordsOf(labels.join('\n')), LABEL_WEIGHT);
  return { ...vocabulary.result(), language };
}
