import type { Range } from '../../../markdown/parsed-page.ts';
import type { Pause } from '../catalog.ts';
import type { Likeness } from '../meaning/vectors.ts';
import type { Clues, TermSet } from './clues.ts';
import { leadReader } from './find-leads.ts';
import type { Lead } from './lead.ts';
import { type PageToQuote, type Section, sectionReader } from './sections.ts';
import { fenceReader, type Sentence, sentencesOf } from './sentences.ts';
import { labelOf } from './speakers.ts';

/** A sentence, or a stretch of several, with what it has to do with the query. */
export interface Line extends Omit<Sentence, 'blockEnd'> {
  /** The places of two lines that follow each other in the page differ by one. */
  place: number;
  lead: Lead | undefined;
  /** The date of the entry that it stands in. */
  day: Lead | undefined;
  terms: TermSet;
  section: Section;
  /** The terms in its section's headings, its lead and its day. */
  termsAbove: TermSet;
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
const PROPERTY = /^([^\s-][^:\n]*).*(?:\r?\n(?!---)[ \t-].*)*/gm;
const EMPTY_PROPERTY = /^[^:]*:[\s[\]"'-]*$/;
const TEXT_LINE = /^[ \t]*(?!#|!\[\[)\S/m;
/** Frontmatter stands apart from the text, as a section without a name. */
const FRONTMATTER: Section = { trail: [], terms: 0, textStart: 0 };

/** Gives each range its section and its likeness. The ranges must come in the page's order. */
function lineReader({ page, clues, termsWithin, chunks }: Reading): (range: Range, place: number) => Line {
  const { text, bodyStart } = page;
  const sectionAt = sectionReader(page, clues);
  let chunksPassed = 0;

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
    const section = sectionAt(start);
    return {
      start,
      end,
      blockStart: start,
      isCode: false,
      place,
      lead: undefined,
      day: undefined,
      terms: termsWithin(range),
      section,
      termsAbove: section.terms,
      opensSection: start - section.textStart < 20 && text.slice(section.textStart, start).trim() === '',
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

/** Whether a heading holds some of the query, and no text or deeper heading follows to speak for it. */
function standsAlone({ section, terms }: Line, { text, title, headings }: PageToQuote): boolean {
  const own = section.trail.at(-1);
  if (terms === 0 || !own || own.text === title) return false;
  if (own.scopeEnd) return !/\S/.test(text.slice(own.end, own.scopeEnd));
  const next = headings[headings.indexOf(own) + 1];
  return (!next || next.level <= own.level) && !/\S/.test(text.slice(own.end, next?.start));
}

/** The terms of a paragraph that stands just above a line, and ends in a question. */
function questionIn(last: Line | undefined, { place }: Line, { page, termsWithin }: Reading): TermSet {
  const asks = last?.place === place - 1 && /[?？]\s*$/.test(page.text.slice(last.end - 3, last.end));
  return asks ? termsWithin({ start: last.blockStart, end: last.end }) : 0;
}

/** The sentences that a snippet may be made of, in order. Most headings count only where there is nothing else. */
export function sentencesIn(reading: Reading, stretches: Line[]): Line[] {
  const { page, clues } = reading;
  const lineAt = lineReader(reading);
  const fenceAt = fenceReader(page.text);
  const leadAt = leadReader(page.text);
  const termsOf = (lead: Lead | undefined): TermSet => (lead ? clues.termsIn(lead.text) : 0);
  const body: Line[] = [];
  const outline: Line[] = [];
  let skipped = 0;
  for (const range of joined(stretches)) {
    let label: Lead | undefined;
    let lead: Lead | undefined;
    let day: Lead | undefined;
    let leadTerms = 0;
    let asked = 0;
    for (const sentence of sentencesOf(page.text, range, fenceAt(range.start))) {
      const { start, end, blockStart, blockEnd, isCode } = sentence;
      const line = lineAt(sentence, skipped + body.length);
      if (start === blockStart) {
        label = end < blockEnd ? labelOf(page.text, sentence) : undefined;
        const above = leadAt(sentence);
        // In an outline an item's parent may be its heading.
        const next = above.lead && above.lead.start >= line.section.textStart ? above.lead : undefined;
        if (next !== lead || above.day !== day) leadTerms = termsOf(next) | termsOf(above.day);
        [lead, day] = [next, above.day];
      }
      const ownLabel = start === blockStart ? undefined : label;
      line.blockStart = blockStart;
      line.isCode = isCode;
      line.lead = ownLabel ?? lead;
      line.day = day;
      // A question that ends a section is answered in the next, as in the export of a chat with a model.
      if (start < line.section.textStart) asked = questionIn(body.at(-1), line, reading);
      line.termsAbove |= leadTerms | asked;
      // A label counts as part of each sentence of its block.
      line.terms |= termsOf(ownLabel);
      (start < line.section.textStart && !standsAlone(line, page) ? outline : body).push(line);
    }
    skipped += SKIPPED_PLACES;
  }
  return body.length > 0 ? body : outline.map((line, place) => ({ ...line, place }));
}

/** Whether its body has at most headings and embeds. */
const hasNoText = ({ text, bodyStart }: PageToQuote): boolean => !TEXT_LINE.test(text.slice(bodyStart));

/**
 * A property is quoted when the query names its key, for the terms that the title and the body lack, or when the page
 * has no other text.
 */
export function propertiesIn(reading: Reading, body: Line[]): Line[] {
  const { page, clues, termsWithin } = reading;
  const inTitle = clues.termsIn(page.title);
  const beyondTitle = ~inTitle;
  const isAllProperties = hasNoText(page);
  const wanted = body.reduce((lacking, { terms }) => lacking & ~terms, beyondTitle);
  const frontmatter = page.text.slice(0, Math.min(page.bodyStart, MAX_FRONTMATTER_CHARS));
  if (!isAllProperties && (termsWithin({ start: 0, end: frontmatter.length }) & beyondTitle) === 0) return [];
  const lineAt = lineReader({ ...reading, page: { ...page, title: '', headings: [] }, chunks: [] });
  return [...frontmatter.matchAll(PROPERTY)]
    .flatMap(({ 0: property, 1: key = '', index: start }) => {
      const line = lineAt({ start, end: start + property.length }, 0);
      const isAskedFor = termsWithin({ start, end: start + key.length }) & beyondTitle;
      if (isAllProperties && !EMPTY_PROPERTY.test(property)) return [{ ...line, termsAbove: inTitle }];
      return isAskedFor || line.terms & wanted ? [line] : [];
    })
    .map((line, at, all) => ({ ...line, section: FRONTMATTER, place: at - all.length }));
}
