import { trailReader } from '../../../markdown/heading-trails.ts';
import type { Heading, ParsedPage } from '../../../markdown/parsed-page.ts';
import { pathOf } from '../../../markdown/section-names.ts';
import type { Clues, TermSet } from './clues.ts';

export type PageToQuote = Pick<ParsedPage, 'title' | 'text' | 'bodyStart' | 'headings'> & {
  isPlainText: boolean;
};

/** The text from one heading to the next, or to where a list item with a heading ends. */
export interface Section {
  /** Its heading comes last, after those that it stands under. Above the first heading there is none. */
  trail: { heading: Heading; terms: TermSet }[];
  /** The terms in its trail, or in the title where that is empty. */
  terms: TermSet;
  /** Where its heading ends. */
  textStart: number;
}

/** Past this, parents are left out, the nearest first. */
const MAX_NAME_BYTES = 120;
const YEAR = /\b(?:19|20)\d\d\b/;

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
    const trail = above
      .filter((heading) => heading === own || heading.text !== title)
      .map((heading, at) => {
        const known = section.trail[at];
        return known?.heading === heading ? known : { heading, terms: clues.termsIn(heading.text) };
      });
    section = own
      ? { trail, terms: trail.reduce((all, { terms }) => all | terms, 0), textStart: own.end }
      : untitled;
    return section;
  };
}

/** Its own heading, after those above that hold more of the query or a date, or that tell it from a namesake. */
export function namingHeadings({ trail }: Section, { title, headings }: PageToQuote): Heading[] {
  const own = trail.at(-1)?.heading;
  const hasNamesake = trail.length > 1 && headings.some((other) => other !== own && other.text === own?.text);
  const first = trail.findIndex(({ heading, terms }, at) => {
    const below = trail.slice(at + 1).reduce((all, each) => all | each.terms, 0);
    return heading === own || hasNamesake || (terms & ~below) !== 0 || YEAR.test(heading.text);
  });
  const naming = trail
    .slice(first)
    .map(({ heading }) => heading)
    .filter(({ text }) => text !== title && text !== '');
  while (naming.length > 1 && Buffer.byteLength(pathOf(naming)) > MAX_NAME_BYTES) naming.splice(-2, 1);
  return naming;
}

export const nameOf = (section: Section, page: PageToQuote): string => pathOf(namingHeadings(section, page));
