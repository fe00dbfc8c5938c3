import type { Heading, ParsedPage } from '../../../markdown/parsed-page.ts';
import type { Clues, TermSet } from './clues.ts';
import { plainText } from './plain-text.ts';

export type PageToQuote = Pick<ParsedPage, 'title' | 'text' | 'bodyStart' | 'headings'>;

/** The text from one heading to the next. */
export interface Section {
  /** Its heading comes last, after those that it stands under. Above the first heading there is none. */
  trail: { heading: Heading; terms: TermSet }[];
  /** The terms in its trail, or in the title where that is empty. */
  terms: TermSet;
  /** Where its heading ends. */
  textStart: number;
}

const MAX_HEADING_CHARS = 80;

/** Gives the section that an offset lies in. The offsets must come in rising order. */
export function sectionReader(
  { title, bodyStart, headings }: PageToQuote,
  clues: Clues,
): (offset: number) => Section {
  let section: Section = { trail: [], terms: clues.termsIn(title), textStart: bodyStart };
  let passed = 0;
  return (offset) => {
    for (let heading = headings[passed]; heading && heading.start <= offset; heading = headings[++passed]) {
      const { level, text, end } = heading;
      // The title stands above every section, so it favours none.
      const trail = section.trail.filter(
        (above) => above.heading.level < level && above.heading.text !== title,
      );
      trail.push({ heading, terms: clues.termsIn(text) });
      section = { trail, terms: trail.reduce((all, { terms }) => all | terms, 0), textStart: end };
    }
    return section;
  };
}

/** Its own heading, after those above that hold more of the query or that tell it from a namesake. */
export function namingHeadings({ trail, terms }: Section, { title, headings }: PageToQuote): Heading[] {
  const own = trail.at(-1)?.heading;
  const least = headings.some((other) => other !== own && other.text === own?.text) ? 2 : 1;
  const naming: Heading[] = [];
  let named = 0;
  for (const each of trail.toReversed()) {
    if (named === terms && naming.length >= least) break;
    naming.unshift(each.heading);
    named |= each.terms;
  }
  return naming.filter(({ text }) => text !== title);
}

export function nameOf(section: Section, page: PageToQuote): string {
  return namingHeadings(section, page)
    .map(({ text }) => plainText(text.slice(0, MAX_HEADING_CHARS)).toWellFormed())
    .join(' > ');
}
