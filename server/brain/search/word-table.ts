import { charCodesOf, textOfCodes } from '../../platform/char-codes.ts';

const SPACE = 32;
/** Unknown to clients, so that none can write a page whose words all fall in one slot. */
const SEED = Math.floor(Math.random() * 2 ** 30);

/** The same numbers, in an array that has room for so many. */
export function withRoom<Numbers extends Uint16Array | Int32Array>(numbers: Numbers, size: number): Numbers {
  if (size <= numbers.length) return numbers;
  const larger = new (numbers.constructor as new (length: number) => Numbers)(size * 2);
  larger.set(numbers);
  return larger;
}

function slotHash(codes: Uint16Array, start: number, end: number): number {
  let hash = SEED;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (codes[at] ?? 0), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 8;
}

/**
 * Numbers distinct words from 0, in the order in which they are met. A word is given as a range of character codes:
 * a first index meets millions, and a `Map` would need a string made and hashed for each.
 */
export class WordTable {
  size = 0;
  /** Each holds a word's number plus one, or 0. At most half are in use. */
  #slots = new Int32Array(1024);
  /** Every word, each followed by a space. */
  #codes = new Uint16Array(4096);
  /** Where each word starts in `#codes`, and last where the next one will. */
  #starts = new Int32Array(512);

  constructor(words: string[] = []) {
    const codes = charCodesOf(words.join(''));
    let start = 0;
    for (const { length } of words) this.add(codes, start, (start += length));
  }

  /** A new word gets the next number. */
  add(codes: Uint16Array, start: number, end: number): number {
    const slot = this.#slotOf(codes, start, end);
    return (this.#slots[slot] || this.#addNew(slot, codes, start, end)) - 1;
  }

  /** -1 for a word that was never added. */
  numberOf(word: string): number {
    return this.#find(charCodesOf(word), 0, word.length);
  }

  /** The numbers here of the other table's words. */
  numbersOf(other: WordTable): number[] {
    const numbers: number[] = [];
    for (let each = 0; each < other.size; each++) {
      const number = this.#find(other.#codes, other.#startOf(each), other.#startOf(each + 1) - 1);
      if (number !== -1) numbers.push(number);
    }
    return numbers;
  }

  /** The words from one number up to another, with spaces between them. */
  text(from = 0, to = this.size): string {
    return from === to ? '' : textOfCodes(this.#codes.subarray(this.#startOf(from), this.#startOf(to) - 1));
  }

  clear(): void {
    this.size = 0;
    this.#slots = this.#slots.length > 4096 ? new Int32Array(4096) : this.#slots.fill(0);
  }

  #startOf(number: number): number {
    return this.#starts[number] ?? 0;
  }

  #find(codes: Uint16Array, start: number, end: number): number {
    return (this.#slots[this.#slotOf(codes, start, end)] ?? 0) - 1;
  }

  /** The slot that holds the word, or the free one that should. */
  #slotOf(codes: Uint16Array, start: number, end: number): number {
    const last = this.#slots.length - 1;
    for (let slot = slotHash(codes, start, end) & last; ; slot = (slot + 1) & last) {
      const held = this.#slots[slot] ?? 0;
      if (held === 0 || this.#isSpelled(held - 1, codes, start, end)) return slot;
    }
  }

  #isSpelled(number: number, codes: Uint16Array, start: number, end: number): boolean {
    let own = this.#startOf(number);
    for (let at = start; at < end; at++) if (this.#codes[own++] !== codes[at]) return false;
    return this.#codes[own] === SPACE;
  }

  #addNew(slot: number, codes: Uint16Array, start: number, end: number): number {
    let own = this.#startOf(this.size);
    this.#codes = withRoom(this.#codes, own + end - start + 1);
    for (let at = start; at < end; at++) this.#codes[own++] = codes[at] ?? 0;
    this.#codes[own] = SPACE;
    this.#slots[slot] = ++this.size;
    this.#starts = withRoom(this.#starts, this.size + 1);
    this.#starts[this.size] = own + 1;
    if (this.size * 2 > this.#slots.length) this.#spread();
    return this.size;
  }

  #spread(): void {
    this.#slots = new Int32Array(this.#slots.length * 4);
    for (let number = 0; number < this.size; number++) {
      const slot = this.#slotOf(this.#codes, this.#startOf(number), this.#startOf(number + 1) - 1);
      this.#slots[slot] = number + 1;
    }
  }
}
