import type { Heading, ParsedPage, Range } from '../../../markdown/parsed-page.ts';
import type { Pause } from '../catalog.ts';
import type { Likeness } from '../meaning/vectors.ts';
import type { Clues, TermSet } from './clues.ts';
import { codeReader, labelOf, type Sentence, sentencesOf } from './sentences.ts';

export type PageToQuote = Pick<ParsedPage, 'title' | 'text' | 'bodyStart' | 'headings'>;

/** A sentence, or a stretch of several, with what it has to do with the query. */
export interface Line extends Omit<Sentence, 'blockEnd'> {
  /** The places of two lines that follow each other in the page differ by one. */
  place: number;
  /** Of its block, when that stands in an earlier sentence. It counts as part of this one. */
  label: string;
  terms: TermSet;
  heading: Heading | undefined;
  /** The terms in its heading, or in the title where it has none. */
  headingTerms: TermSet;
  /** Nothing but its heading stands above it in its section. */
  opensSection: boolean;
  /** Of its chunk to the query, or 0 without meaning. */
  likeness: number;
}

/** A page, and what it is read for. */
export interface Reading {
  page: PageToQuote;
  clues: Clues;
  /** Of a range of the page's text. */
  termsWithin: (range: Range) => TermSet;
  chunks: Likeness[];
}

const STRETCH_CHARS = { least: 400, most: 3000 };
/** The best place to end a stretch comes first. */
const STRETCH_ENDS = ['\n\n', '\n\r\n', '.\n', '\n', '. ', '。', ' '];
const STRETCHES_AT_ONCE = 100;
/** More than the distance at which one line counts for another. */
const SKIPPED_PLACES = 3;
const MAX_FRONTMATTER_CHARS = 20_000;
/** A key of the frontmatter with its value, which may be a list on the lines below. */
const PROPERTY = /^[^\s-].{0,300}(?:\r?\n[ \t-]+[^\s-].{0,100}){0,10}/gm;
/** Frontmatter stands apart from the text, as a section without a name. */
const FRONTMATTER: Heading = { start: 0, end: 0, level: 0, text: '' };

/** Gives each range its heading and its likeness. The ranges must come in the page's order. */
function lineReader({ page, clues, termsWithin, chunks }: Reading): (range: Range, place: number) => Line {
  const { text, bodyStart, headings } = page;
  let [headingsPassed, chunksPassed] = [0, 0];
  let heading: Heading | undefined;
  let headingTerms = clues.termsIn(page.title);

  function passHeadings(start: number): void {
    const above = heading;
    for (let next = headings[headingsPassed]; next && next.start <= start; next = headings[++headingsPassed])
      heading = next;
    if (heading && heading !== above) headingTerms = clues.termsIn(heading.text);
  }

  function likenessOf({ start, end }: Range): number {
    const startOf = (at: number): number => bodyStart + (chunks[at]?.start ?? Infinity);
    while (startOf(chunksPassed + 1) <= start) chunksPassed++;
    let likeness = chunks[chunksPassed]?.cosine ?? 0;
    for (let at = chunksPassed + 1; startOf(at) < end; at++)
      likeness = Math.max(likeness, chunks[at]?.cosine ?? 0);
    return likeness;
  }

  return (range, place) => {
    const { start, end } = range;
    passHeadings(start);
    const sectionStart = heading?.end ?? bodyStart;
    return {
      start,
      end,
      blockStart: start,
      isCode: false,
      place,
      label: '',
      terms: termsWithin(range),
      heading,
      headingTerms,
      opensSection: start - sectionStart < 20 && text.slice(sectionStart, start).trim() === '',
      likeness: chunks.length === 0 ? 0 : likenessOf(range),
    };
  };
}

function stretchEnd(text: string, start: number): number {
  const from = start + STRETCH_CHARS.least;
  const rest = text.slice(from, start + STRETCH_CHARS.most);
  for (const mark of STRETCH_ENDS) {
    const at = rest.indexOf(mark);
    if (at !== -1) return from + at + mark.length;
    if (mark === '\n' && from + rest.length >= text.length) break;
  }
  return Math.min(from + rest.length, text.length);
}

/** All of a page's body, a paragraph or a few at a time. This is far quicker than finding every sentence. */
export async function stretchesOf(reading: Reading, pause: Pause): Promise<Line[]> {
  const { text, bodyStart } = reading.page;
  const lineAt = lineReader(reading);
  const stretches: Line[] = [];
  for (let start = bodyStart; start < text.length;) {
    if (stretches.length % STRETCHES_AT_ONCE === 0) await pause();
    const end = stretchEnd(text, start);
    stretches.push(lineAt({ start, end }, stretches.length));
    start = end;
  }
  return stretches;
}

function joined(stretches: Line[]): Range[] {
  const ranges: Range[] = [];
  for (const { start, end } of stretches.toSorted((a, b) => a.start - b.start)) {
    const last = ranges.at(-1);
    if (last?.end === start) last.end = end;
    else ranges.push({ start, end });
  }
  return ranges;
}

/** The sentences that a snippet may be made of, in order. Headings count only where there is nothing else. */
export function sentencesIn(reading: Reading, stretches: Line[]): Line[] {
  const { page, clues } = reading;
  const lineAt = lineReader(reading);
  const isCodeAt = codeReader(page.text);
  const body: Line[] = [];
  const outline: Line[] = [];
  let skipped = 0;
  for (const range of joined(stretches)) {
    let label = '';
    for (const sentence of sentencesOf(page.text, range, isCodeAt(range.start))) {
      const { start, end, blockStart, blockEnd, isCode } = sentence;
      const line = lineAt(sentence, skipped + body.length);
      line.blockStart = blockStart;
      line.isCode = isCode;
      if (start === blockStart) label = end < blockEnd ? labelOf(page.text, sentence) : '';
      else if (label) {
        line.label = label;
        line.terms |= clues.termsIn(label);
      }
      (line.heading && start < line.heading.end ? outline : body).push(line);
    }
    skipped += SKIPPED_PLACES;
  }
  return body.length > 0 ? body : outline.map((line, place) => ({ ...line, place }));
}

/** Frontmatter is quoted only for the terms that the title and the body lack. */
export function propertiesIn(reading: Reading, body: Line[]): Line[] {
  const { page, clues, termsWithin } = reading;
  const wanted = ~body.reduce((shown, { terms }) => shown | terms, clues.termsIn(page.title));
  const frontmatter = page.text.slice(0, Math.min(page.bodyStart, MAX_FRONTMATTER_CHARS));
  if ((termsWithin({ start: 0, end: frontmatter.length }) & wanted) === 0) return [];
  const lineAt = lineReader({ ...reading, page: { ...page, title: '', headings: [] }, chunks: [] });
  return [...frontmatter.matchAll(PROPERTY)]
    .map(({ 0: property, index: start }) => lineAt({ start, end: start + property.length }, 0))
    .filter(({ terms }) => terms & wanted)
    .map((line, at, all) => ({ ...line, heading: FRONTMATTER, place: at - all.length }));
}
