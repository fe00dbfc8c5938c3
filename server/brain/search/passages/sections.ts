import { trailReader } from '../../../markdown/heading-trails.ts';
import { withoutInlineMarkup } from '../../../markdown/inline-markup.ts';
import type { Heading, ParsedPage } from '../../../markdown/parsed-page.ts';
import { pathOf } from '../../../markdown/section-names.ts';
import type { Clues, TermSet } from './clues.ts';

export type PageToQuote = Pick<ParsedPage, 'title' | 'text' | 'bodyStart' | 'headings'> & {
  isPlainText: boolean;
};

/** The text from one heading to the next, or to where a list item with a heading ends. */
export interface Section {
  /** Its heading comes last, after those that it stands under. Above the first heading there is none. */
  trail: Heading[];
  /** The terms in its trail, or in the title where that is empty. */
  terms: TermSet;
  /** Where its heading ends. */
  textStart: number;
}

/** Past this, parents are left out, the nearest first. */
const MAX_NAME_BYTES = 120;

/** Gives the section that an offset lies in. The offsets must come in rising order. */
export function sectionReader(
  { title, bodyStart, headings }: PageToQuote,
  clues: Clues,
): (offset: number) => Section {
  const untitled: Section = { trail: [], terms: clues.termsIn(title), textStart: bodyStart };
  const trailAt = trailReader(headings);
  let section = untitled;
  let last: Heading[] | undefined;
  return (offset) => {
    const above = trailAt(offset);
    if (above === last) return section;
    last = above;
    const own = above.at(-1);
    // The title stands above every section, so it favours none.
    const trail = above.filter((heading) => heading === own || heading.text !== title);
    const words = trail.map(({ text }) => (text.includes('](') ? withoutInlineMarkup(text) : text));
    section = own ? { trail, terms: clues.termsIn(words.join('\n')), textStart: own.end } : untitled;
    return section;
  };
}

/** Its own heading, after those above it: one of them may date the text, or say that it was rejected. */
export function namingHeadings({ trail }: Section, { title }: PageToQuote): Heading[] {
  const naming = trail.filter(({ text }) => text !== title && text !== '');
  while (naming.length > 1 && Buffer.byteLength(pathOf(naming)) > MAX_NAME_BYTES) naming.splice(-2, 1);
  return naming;
}

export const nameOf = (section: Section, page: PageToQuote): string => pathOf(namingHeadings(section, page));
