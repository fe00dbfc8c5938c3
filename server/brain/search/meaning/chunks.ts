import type { PageWords } from '../catalog.ts';
import { plainText } from '../passages/plain-text.ts';
import { sentencesOf } from '../passages/sentences.ts';

/** A stretch of a page that the model reads as one text. It ends where the next one starts. */
export interface Chunk {
  /** An offset into the page's body. */
  start: number;
  text: string;
}

/** A chunk this long ends with its paragraph: one vector for many subjects would be near to none of them. */
const ENOUGH_CHARS = 250;
/** About as much as the model reads. */
const MAX_CHARS = 1100;
/** A last piece shorter than this says too little to stand alone. */
const MIN_TAIL_CHARS = 120;
const MAX_TITLE_CHARS = 200;
const FENCE = /^---\s*$/gm;
/** Properties with no three words in a row, such as a date, an id and tags, say no more than a bare title. */
const PROSE_VALUE = /:.*?\p{L} \p{L}+ \p{L}/u;
const ADDRESS = /https?:\/\/\S+/g;

/**
 * All of a page's text, or else its properties, in chunks that each stand under its title.
 * A bare title gives none, since it would be near to any short query.
 */
export function* chunksOf({ title, frontmatter, body }: PageWords): Generator<Chunk> {
  const titled = ({ start, text }: Chunk): Chunk => ({
    start,
    text: `${title.slice(0, MAX_TITLE_CHARS)}\n${text.trim()}`,
  });
  let chunk: Chunk = { start: 0, text: '' };
  for (const { start, end, blockStart, isCode } of sentencesOf(body, { start: 0, end: body.length })) {
    const sentence = plainText(body.slice(start, end), isCode).replace(ADDRESS, '');
    if (sentence === '' || sentence === title) continue;
    const mayEnd = start === blockStart && !isCode && chunk.text.length >= ENOUGH_CHARS;
    const isFull = chunk.text.length + sentence.length > MAX_CHARS;
    if ((mayEnd || isFull) && body.length - start >= MIN_TAIL_CHARS) {
      yield titled(chunk);
      chunk = { start, text: '' };
    }
    chunk.text += ` ${sentence}`;
  }
  chunk.text ||= propertiesIn(frontmatter);
  if (chunk.text) yield titled(chunk);
}

function propertiesIn(frontmatter: string): string {
  const text = frontmatter.replace(FENCE, '').replace(ADDRESS, '').slice(0, MAX_CHARS);
  return PROSE_VALUE.test(text) ? text : '';
}
