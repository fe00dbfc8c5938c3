import { uniquePathOf } from '../../../markdown/section-names.ts';
import type { Clues } from './clues.ts';
import { weightOf } from './clues.ts';
import type { Lead } from './lead.ts';
import type { Line } from './read-page.ts';
import { nameOf, namingHeadings, type PageToQuote } from './sections.ts';
import { plainText } from './plain-text.ts';
import { openMarkIn, quoteMarksOf } from './sentences.ts';

export interface Passage {
  /** Sentences of the page without their markup. `…` stands where some are left out. */
  snippet: string;
  /** The heading above the best of them, as `Parent > Heading`. */
  section?: string;
  /** Where in the page's text to start reading for it. */
  offset: number;
}

export interface Quote {
  line: Line;
  words: string;
}

export const GAP = ' … ';
/** Reading starts at the sentence's heading, or else its paragraph, when that is at most this far above. */
const MAX_LEAD_CHARS = 2000;
const MAX_MARKS_CHARS = 40;

/** A sentence's day, its lead and its quote marks, unless those have been given with these other quotes. */
export function leadInOf(
  { day, lead, blockStart, place, isCode }: Line,
  others: Quote[],
  page: PageToQuote,
): string {
  const unlessGiven = (above: Lead | undefined): string => {
    const isGiven = ({ line }: Quote): boolean =>
      above?.start === line.blockStart ||
      above?.start === line.lead?.start ||
      above?.start === line.day?.start;
    const words = above && !others.some(isGiven) ? plainText(above.text) : '';
    return words && words + GAP;
  };
  const goesOn = others.some(({ line }) => line.blockStart === blockStart && line.place === place - 1);
  const opening =
    goesOn || isCode || page.isPlainText ? '' : page.text.slice(blockStart, blockStart + MAX_MARKS_CHARS);
  const marks = quoteMarksOf(opening);
  return unlessGiven(day) + unlessGiven(lead) + (marks && `${marks} `);
}

/** Joins a page's quotes, of which the first is the best. Its section leads, and any other follows under its heading. */
export function passageOf(quotes: Quote[], page: PageToQuote): Passage {
  const best = quotes[0]?.line;
  if (!best) return { snippet: '', offset: 0 };
  const isElsewhere = ({ line }: Quote): number => Number(line.section !== best.section);
  const ordered = quotes.toSorted(
    (a, b) =>
      isElsewhere(a) - isElsewhere(b) ||
      a.line.section.textStart - b.line.section.textStart ||
      a.line.start - b.line.start,
  );
  const snippet = ordered
    .map(
      (quote, at) =>
        jointBetween(ordered[at - 1], quote, page) +
        leadInOf(quote.line, ordered.slice(0, at), page) +
        quote.words,
    )
    .join('');
  const headings = namingHeadings(best.section, page);
  const section = uniquePathOf(headings, page.headings);
  const starts = [
    ...(headings.length > 0 ? headings.map(({ start }) => start) : [0]),
    best.day?.start ?? -Infinity,
    best.lead?.start ?? best.blockStart,
    best.blockStart,
  ];
  const offset = starts.find((start) => best.start - start <= MAX_LEAD_CHARS) ?? best.start;
  return { snippet: snippet.toWellFormed(), ...(section && { section }), offset };
}

/** What names a line's section after a line of another. Text under the title must not pass for that section's. */
export function headingAfter(before: Line, { section }: Line, page: PageToQuote): string {
  const name = nameOf(section, page);
  return name === '' && nameOf(before.section, page) !== '' ? page.title : name;
}

function jointBetween(before: Quote | undefined, { line }: Quote, page: PageToQuote): string {
  if (!before) return '';
  if (line.start === line.section.trail.at(-1)?.start) return '\n';
  if (before.line.section !== line.section) {
    const section = headingAfter(before.line, line, page);
    return section ? `${GAP}${section}\n` : GAP;
  }
  if (before.line.place + 1 !== line.place) return GAP;
  if (before.line.blockStart !== line.blockStart) return '\n';
  return /\s/.test(page.text.slice(line.start - 1, line.start + 1)) ? ' ' : '';
}

/** The run of words of a sentence that holds the most of the query within `chars`. */
export function clip(sentence: string, chars: number, clues: Clues): string {
  if (sentence.length <= chars) return sentence;
  const room = Math.max(1, chars - 2);
  const step = Math.ceil(room / 3);
  let best = { start: 0, worth: -1 };
  for (let start = 0; start + room - step < sentence.length; start += step) {
    const inner = sentence.slice(start, start + room - step / 2);
    const worth = weightOf(clues.termsIn(start > 0 ? inner.replace(/^[a-z]+/, '') : inner), clues.weights);
    if (worth > best.worth) best = { start, worth };
  }
  const start = sentence.slice(0, best.start).replace(/\S{1,12}$/, '').length;
  const end = start + room;
  const words = sentence.slice(start, end).replace(/\p{Surrogate}/gu, '');
  const ending = end < sentence.length ? `${words.replace(/\s\S{0,20}$/, '')}…` : words;
  return ((start > 0 ? `${openMarkIn(sentence.slice(0, start))}…` : '') + ending).slice(0, chars);
}
