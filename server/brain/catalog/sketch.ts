import { crc32 } from 'node:zlib';
import { KB } from '../../contract/limits.ts';
import { charCodesOf } from '../../platform/char-codes.ts';

const SKETCH_SIZE = 64;
/** Above every hash of a run. */
const NO_BOUND = 2 ** 30;
/** A file that is being copied arrives in blocks, so its first one is known by itself. */
const OPENING_CHARS = KB;

/**
 * A sample of a text by which its copies are known: the lowest hashes of its runs of three words, in order.
 * Two texts have about as much in common as their sketches do.
 */
export type Sketch = number[];

/** In scripts that are written without spaces, each character counts as a word. */
const isWordAlone = (code: number): boolean => code >= 0x2e80 || (code >= 0xe00 && code < 0xf00);
const isInWord = (code: number): boolean =>
  code > 0x7f
    ? code !== 0xa0 && code !== 0xfeff
    : (code > 47 && code < 58) || ((code | 32) > 96 && (code | 32) < 123);

/** Small enough for V8 to keep unboxed. */
function hashOfRun(first: number, second: number, third: number): number {
  const mixed = Math.imul(Math.imul(Math.imul(first, 31) + second, 0x85ebca6b) + third, 0xc2b2ae35);
  return Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 2;
}

/** Gives the hash that a further one must be below to be kept. */
function keepLowest(sketch: Sketch, hash: number): number {
  let at = sketch.length;
  while (at > 0 && (sketch[at - 1] ?? 0) > hash) at--;
  if (at === 0 || sketch[at - 1] !== hash) {
    if (sketch.length < SKETCH_SIZE) sketch.push(hash);
    for (let later = sketch.length - 1; later > at; later--) sketch[later] = sketch[later - 1] ?? 0;
    sketch[at] = hash;
  }
  return sketch.length < SKETCH_SIZE ? NO_BOUND : (sketch[SKETCH_SIZE - 1] ?? 0);
}

/** A run never spans lines, so that an edit disturbs only its own. A line of one or two words is a run too. */
export function sketchOf(text: string): Sketch {
  const sketch: Sketch = [];
  const codes = charCodesOf(text);
  let bound = NO_BOUND;
  let first = 0;
  let second = 0;
  let third = 0;
  let word = 0;
  let wordsInLine = 0;
  for (let at = 0; at <= codes.length; at++) {
    const code = at < codes.length ? (codes[at] ?? 0) : 10;
    if (isInWord(code)) {
      word = (Math.imul(word, 33) + (code | 32)) | 0;
      if (!isWordAlone(code)) continue;
    }
    const endsWord = word !== 0;
    const endsLine = code === 10 || code === 13;
    if (endsWord) {
      first = second;
      second = third;
      third = word;
      word = 0;
      wordsInLine++;
    }
    if (wordsInLine >= 3 ? endsWord : endsLine && wordsInLine > 0) {
      const hash = hashOfRun(first, second, third);
      if (hash < bound) bound = keepLowest(sketch, hash);
    }
    if (endsLine) first = second = third = wordsInLine = 0;
  }
  return sketch;
}

/** Null for a short text. */
export function openingOf(text: string): number | null {
  return text.length < OPENING_CHARS ? null : crc32(text.slice(0, OPENING_CHARS));
}

export interface Overlap {
  /** The hashes in both. */
  common: number[];
  /** The larger and the smaller of the shares of each text that the other holds too, from 0 to 1. */
  most: number;
  least: number;
}

/** `counts` leaves out the runs that say nothing, such as those of a template. */
export function overlapOf(one: Sketch, other: Sketch, counts = (_hash: number): boolean => true): Overlap {
  // A full sketch says nothing of the hashes above its last.
  const bound = Math.min(one[SKETCH_SIZE - 1] ?? Infinity, other[SKETCH_SIZE - 1] ?? Infinity);
  const sample = (sketch: Sketch): number[] => sketch.filter((hash) => hash <= bound && counts(hash));
  const [mine, theirs] = [sample(one), new Set(sample(other))];
  const common = mine.filter((hash) => theirs.has(hash));
  const shareOf = (size: number): number => common.length / Math.max(1, size);
  return {
    common,
    most: shareOf(Math.min(mine.length, theirs.size)),
    least: shareOf(Math.max(mine.length, theirs.size)),
  };
}
