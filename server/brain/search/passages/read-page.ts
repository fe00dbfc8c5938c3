import type { Heading, ParsedPage, Range } from '../../../markdown/parsed-page.ts';
import type { Likeness } from '../meaning/vectors.ts';
import { type Clues, type TermSet, weightOf } from './clues.ts';
import { labelOf, type Sentence, sentencesOf } from './sentences.ts';

export type PageToQuote = Pick<ParsedPage, 'title' | 'text' | 'bodyStart' | 'headings'>;

/** A sentence, with what it has to do with the query. */
export interface Line extends Sentence {
  /** Of its block, when that stands in an earlier sentence. It counts as part of this one. */
  label: string;
  terms: TermSet;
  heading: Heading | undefined;
  /** The terms in its heading, or in the title where it has none. */
  headingTerms: TermSet;
  /** Of its chunk to the query, or 0 without meaning. */
  likeness: number;
}

/** A page of more stretches than this is read closely only in the most promising. */
const STRETCHES_READ = 5;
const STRETCH_CHARS = 20_000;
/** A key of the frontmatter with its value, which may be a list on the lines below. */
const PROPERTY = /^[^\s-].{0,300}(?:\r?\n[ \t-]+[^\s-].{0,100}){0,10}/gm;

/** The sentences that a page's snippet may be made of, in order. Headings count only where it has nothing else. */
export async function readPage(
  page: PageToQuote,
  clues: Clues,
  chunks: Likeness[],
  pause: () => Promise<void> | void,
): Promise<{ body: Line[]; properties: Line[] }> {
  const { text, bodyStart, headings } = page;
  const titleTerms = clues.termsIn(page.title);
  const body: Line[] = [];
  const outline: Line[] = [];
  let heading: Heading | undefined;
  let headingTerms = titleTerms;
  let shown = titleTerms;
  let headingsPassed = 0;
  let chunk = 0;

  for (const stretch of await stretchesToRead(page, clues, chunks, pause)) {
    await pause();
    for (const sentence of sentencesOf(text, stretch)) {
      const { start, end, blockStart, isCode } = sentence;
      while ((headings[headingsPassed]?.start ?? Infinity) < end) {
        heading = headings[headingsPassed++];
        headingTerms = clues.termsIn(heading?.text ?? '');
      }
      const isHeading = heading !== undefined && start < heading.end;
      while (bodyStart + (chunks[chunk + 1]?.start ?? Infinity) <= start) chunk++;
      const label = start === blockStart ? '' : labelOf(text, sentence);
      const terms = clues.termsIn(`${label} ${text.slice(start, end)}`);
      const likeness = chunks[chunk]?.cosine ?? 0;
      (isHeading ? outline : body).push({
        start,
        end,
        blockStart,
        isCode,
        label,
        terms,
        heading,
        headingTerms,
        likeness,
      });
      shown |= terms | headingTerms;
    }
  }
  return { body: body.length > 0 ? body : outline, properties: propertiesWith(~shown, page, clues) };
}

/** Frontmatter is quoted only for the terms that the rest of the page lacks. */
function propertiesWith(wanted: TermSet, { text, bodyStart }: PageToQuote, clues: Clues): Line[] {
  const frontmatter = text.slice(0, Math.min(bodyStart, STRETCH_CHARS));
  if ((clues.termsIn(frontmatter) & wanted) === 0) return [];
  return [...frontmatter.matchAll(PROPERTY)]
    .map(({ 0: property, index: start }) => ({
      start,
      end: start + property.length,
      blockStart: start,
      isCode: false,
      label: '',
      terms: clues.termsIn(property),
      heading: undefined,
      headingTerms: 0,
      likeness: 0,
    }))
    .filter(({ terms }) => terms & wanted);
}

async function stretchesToRead(
  { text, bodyStart }: PageToQuote,
  clues: Clues,
  chunks: Likeness[],
  pause: () => Promise<void> | void,
): Promise<Range[]> {
  if (text.length - bodyStart <= STRETCHES_READ * STRETCH_CHARS)
    return [{ start: bodyStart, end: text.length }];
  const stretches: (Range & { terms: TermSet })[] = [];
  for (let start = bodyStart; start < text.length;) {
    await pause();
    const end = stretchEnd(text, start);
    stretches.push({ start, end, terms: clues.likelyTermsIn(text.slice(start, end)) });
    start = end;
  }
  const nearest = chunks.reduce((a, b) => (b.cosine > a.cosine ? b : a), { start: Infinity, cosine: 0 });
  const promiseOf = ({ start, end, terms }: (typeof stretches)[number]): number =>
    start <= bodyStart + nearest.start && bodyStart + nearest.start < end
      ? Infinity
      : weightOf(terms, clues.weights);
  return stretches
    .sort((a, b) => promiseOf(b) - promiseOf(a))
    .slice(0, STRETCHES_READ)
    .sort((a, b) => a.start - b.start);
}

/** After a line where there is one, else after a sentence or a word. */
function stretchEnd(text: string, start: number): number {
  const most = text.slice(start, start + STRETCH_CHARS);
  if (start + most.length === text.length) return text.length;
  const cut = ['\n', '. ', ' '].map((mark) => most.lastIndexOf(mark)).find((at) => at > 0);
  return start + (cut === undefined ? most.length : cut + 1);
}
