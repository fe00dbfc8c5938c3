import { charCodesOf } from '../../platform/char-codes.ts';
import { withRoom, WordTable } from './word-table.ts';
import { hashOfCodes, MAX_WORD_CHARS, wordsOf } from './words.ts';

export const SECTION_BREAK = 0;
/**
 * No two words of a page share a hash: the later one takes the next that is free. The page then also
 * holds this mark and the word, with the distance from the word's own hash as its count.
 */
export const MOVED_MARK = '~';

const MAX_COUNT = 255;
const [NEWLINE, HASH, PLUS, LAST_ASCII] = [10, 35, 43, 127];
/** By character code: an ASCII letter in lower case, a digit, or else 0. */
const PLAIN = Uint8Array.from({ length: LAST_ASCII + 1 }, (_, code) =>
  /[a-z\d]/i.test(String.fromCharCode(code)) ? code | 32 : 0,
);

/** Counts the words of one page at a time. These are the hottest loops of a first index. */
export class Vocabulary {
  readonly table = new WordTable();
  /** These two go by a word's number in the table. */
  #counts = new Uint16Array(1024);
  #hashes = new Uint16Array(1024);
  /** By hash, whether a word of this page has it. */
  readonly #taken = new Uint8Array(1 << 16);
  #sequence = new Uint16Array(4096);
  #length = 0;
  #moved: [number: number, distance: number][] = [];

  clear(): void {
    for (let number = 0; number < this.table.size; number++) this.#taken[this.#hashes[number] ?? 0] = 0;
    this.table.clear();
    this.#length = 0;
    this.#moved = [];
  }

  /**
   * Adds `wordsOf` a range of the text, whose `codes` it changes. Words of ASCII letters and digits, which most are,
   * are read here without making a string of each. From any other word on, the line is left to `wordsOf`.
   */
  addSection(text: string, codes: Uint16Array, from: number, to: number, weight: number): void {
    for (let at = from; at < to; at++) {
      const start = at;
      let code = codes[at] ?? 0;
      for (; code <= LAST_ASCII && PLAIN[code] !== 0; code = ++at < to ? (codes[at] ?? 0) : NEWLINE)
        codes[at] = PLAIN[code] ?? 0;
      const length = at - start;
      if (
        code > LAST_ASCII ||
        length > MAX_WORD_CHARS ||
        (length === 1 && (code === PLUS || code === HASH))
      ) {
        while (at < to && codes[at] !== NEWLINE) at++;
        this.#eachOf(wordsOf(text.slice(start, at)), weight, true);
      } else if (length > 0) this.#append(this.#count(codes, start, at, weight));
    }
    this.#append(SECTION_BREAK);
  }

  /** These count, but have no place in the sequence. */
  addLoose(words: string[], weight: number): void {
    this.#eachOf(words, weight, false);
  }

  result(): { words: string; counts: Uint8Array; sequence: Uint16Array } {
    const { size } = this.table;
    const counts = new Uint8Array(size + this.#moved.length);
    counts.set(this.#counts.subarray(0, size));
    let words = this.table.text();
    this.#moved.forEach(([number, distance], at) => {
      counts[size + at] = distance;
      words += ` ${MOVED_MARK}${this.table.text(number, number + 1)}`;
    });
    return { words, counts, sequence: this.#sequence.slice(0, this.#length) };
  }

  #eachOf(words: string[], weight: number, isInSequence: boolean): void {
    const codes = charCodesOf(words.join(''));
    let start = 0;
    for (const { length } of words) {
      const hash = this.#count(codes, start, start + length, weight);
      if (isInSequence) this.#append(hash);
      start += length;
    }
  }

  #append(hash: number): void {
    if (this.#length === this.#sequence.length) this.#sequence = withRoom(this.#sequence, this.#length + 1);
    this.#sequence[this.#length++] = hash;
  }

  /** Returns the word's hash. */
  #count(codes: Uint16Array, start: number, end: number, weight: number): number {
    const known = this.table.size;
    const number = this.table.add(codes, start, end);
    if (number === known) this.#addNew(number, codes, start, end);
    this.#counts[number] = Math.min((this.#counts[number] ?? 0) + weight, MAX_COUNT);
    return this.#hashes[number] ?? 0;
  }

  #addNew(number: number, codes: Uint16Array, start: number, end: number): void {
    let distance = 0;
    let hash = hashOfCodes(codes, start, end, distance);
    while (distance < MAX_COUNT && this.#taken[hash]) hash = hashOfCodes(codes, start, end, ++distance);
    if (distance > 0) this.#moved.push([number, distance]);
    this.#taken[hash] = 1;
    this.#counts = withRoom(this.#counts, number + 1);
    this.#hashes = withRoom(this.#hashes, number + 1);
    this.#counts[number] = 0;
    this.#hashes[number] = hash;
  }
}
