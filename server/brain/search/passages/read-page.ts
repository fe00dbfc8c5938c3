import type { Heading, ParsedPage, Range } from '../../../markdown/parsed-page.ts';
import type { Pause } from '../catalog.ts';
import type { Likeness } from '../meaning/vectors.ts';
import { type Clues, type Match, type TermSet, weightOf } from './clues.ts';
import { labelOf, type Sentence, sentencesOf } from './sentences.ts';

export type PageToQuote = Pick<ParsedPage, 'title' | 'text' | 'bodyStart' | 'headings'>;

/** A sentence, with what it has to do with the query. */
export interface Line extends Omit<Sentence, 'blockEnd'> {
  /** Of its block, when that stands in an earlier sentence. It counts as part of this one. */
  label: string;
  terms: TermSet;
  heading: Heading | undefined;
  /** The terms in its heading, or in the title where it has none. */
  headingTerms: TermSet;
  /** Of its chunk to the query, or 0 without meaning. */
  likeness: number;
}

interface Stretch extends Range {
  /** Their offsets count from the stretch's start. */
  matches: Match[];
}

/** A page of more stretches than this is read closely only in the most promising. */
const STRETCHES_READ = 5;
const STRETCH_CHARS = 20_000;
const HALF_PARAGRAPH_CHARS = 200;
/** A key of the frontmatter with its value, which may be a list on the lines below. */
const PROPERTY = /^[^\s-].{0,300}(?:\r?\n[ \t-]+[^\s-].{0,100}){0,10}/gm;

/** The sentences that a page's snippet may be made of, in order. Headings count only where it has nothing else. */
export async function readPage(
  page: PageToQuote,
  clues: Clues,
  chunks: Likeness[],
  pause: Pause,
): Promise<Line[]> {
  const { text, bodyStart, headings } = page;
  const body: Line[] = [];
  const outline: Line[] = [];
  let heading: Heading | undefined;
  let headingTerms = clues.termsIn(page.title);
  let shown = headingTerms;
  let likeness = chunks[0]?.cosine ?? 0;
  const [laterHeadings, laterChunks] = [headings.values(), chunks.values()];
  let nextHeading = laterHeadings.next().value;
  let nextChunk = laterChunks.next().value;

  for (const stretch of await stretchesToRead(page, clues, chunks, pause)) {
    await pause();
    const termsUpTo = termReader(stretch);
    let label = '';
    let labelTerms = 0;
    for (const sentence of sentencesOf(text, stretch)) {
      const { start, end, blockStart, blockEnd, isCode } = sentence;
      while (nextHeading && nextHeading.start < end) {
        heading = nextHeading;
        headingTerms = 0;
        nextHeading = laterHeadings.next().value;
      }
      while (nextChunk && bodyStart + nextChunk.start <= start) {
        likeness = nextChunk.cosine;
        nextChunk = laterChunks.next().value;
      }
      if (start === blockStart) {
        label = end < blockEnd ? labelOf(text, sentence) : '';
        labelTerms = termsUpTo(start + label.length);
      }
      const terms = labelTerms | termsUpTo(end);
      const isHeading = heading !== undefined && start < heading.end;
      if (isHeading) headingTerms |= terms;
      shown |= terms;
      (isHeading ? outline : body).push({
        start,
        end,
        blockStart,
        isCode,
        label: start === blockStart ? '' : label,
        terms,
        heading,
        headingTerms,
        likeness,
      });
    }
  }
  return propertiesWith(~shown, page, clues).concat(body.length > 0 ? body : outline);
}

/** Each call gives the terms between the last call's offset and this one's. */
function termReader({ start, matches }: Stretch): (end: number) => TermSet {
  let passed = 0;
  return (end) => {
    let terms = 0;
    for (let next = matches[passed]; next && start + next.at < end; next = matches[++passed])
      terms |= next.terms;
    return terms;
  };
}

/** Frontmatter is quoted only for the terms that the rest of the page lacks. */
function propertiesWith(wanted: TermSet, { text, bodyStart }: PageToQuote, clues: Clues): Line[] {
  const frontmatter = text.slice(0, Math.min(bodyStart, STRETCH_CHARS));
  if ((clues.termsIn(frontmatter) & wanted) === 0) return [];
  // It stands apart from the text, as a section without a name.
  const heading = { start: 0, end: 0, level: 0, text: '' };
  return [...frontmatter.matchAll(PROPERTY)]
    .map(({ 0: property, index: start }) => ({
      start,
      end: start + property.length,
      blockStart: start,
      isCode: false,
      label: '',
      terms: clues.termsIn(property),
      heading,
      headingTerms: 0,
      likeness: 0,
    }))
    .filter(({ terms }) => terms & wanted);
}

async function stretchesToRead(
  { text, bodyStart }: PageToQuote,
  clues: Clues,
  chunks: Likeness[],
  pause: Pause,
): Promise<Stretch[]> {
  const stretchOf = ({ start, end }: Range): Stretch => ({
    start,
    end,
    matches: clues.matchesIn(text.slice(start, end)),
  });
  if (text.length - bodyStart <= STRETCHES_READ * STRETCH_CHARS)
    return [stretchOf({ start: bodyStart, end: text.length })];

  const nearest = chunks.reduce((a, b) => (b.cosine > a.cosine ? b : a), { start: Infinity, cosine: 0 });
  const nearestAt = bodyStart + nearest.start;
  const ranges: (Range & { promise: number })[] = [];
  for (let start = bodyStart; start < text.length;) {
    await pause();
    const end = stretchEnd(text, start);
    const isNearest = start <= nearestAt && nearestAt < end;
    ranges.push({ start, end, promise: isNearest ? Infinity : promiseOf(stretchOf({ start, end }), clues) });
    start = end;
  }
  return ranges
    .sort((a, b) => b.promise - a.promise)
    .slice(0, STRETCHES_READ)
    .sort((a, b) => a.start - b.start)
    .map(stretchOf);
}

/** The weight of the most terms that stand within about a paragraph. */
function promiseOf(stretch: Stretch, { weights }: Clues): number {
  const termsUpTo = termReader(stretch);
  let most = 0;
  let before = 0;
  for (let at = stretch.start; at < stretch.end; at += HALF_PARAGRAPH_CHARS) {
    const terms = termsUpTo(at + HALF_PARAGRAPH_CHARS);
    most = Math.max(most, weightOf(before | terms, weights));
    before = terms;
  }
  return most;
}

/** After a line where there is one, else after a sentence or a word. */
function stretchEnd(text: string, start: number): number {
  const most = text.slice(start, start + STRETCH_CHARS);
  if (start + most.length === text.length) return text.length;
  const cut = ['\n', '. ', ' '].map((mark) => most.lastIndexOf(mark)).find((at) => at > 0);
  return start + (cut === undefined ? most.length : cut + 1);
}
