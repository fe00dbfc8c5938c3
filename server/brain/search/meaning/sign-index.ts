import { bestOf } from '../best.ts';
import type { Mask } from '../catalog.ts';

/** One bit for each dimension: whether it is above zero. Vectors that point alike share most of them. */
export function signsOf(vector: ArrayLike<number>): Int32Array {
  const signs = new Int32Array(Math.ceil(vector.length / 32));
  for (let at = 0; at < vector.length; at++) {
    if ((vector[at] ?? 0) > 0) signs[at >> 5] = (signs[at >> 5] ?? 0) | (1 << (at & 31));
  }
  return signs;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** An end of 0 marks a page that is not in the index, and a page with no chunks must not end there. */
const FIRST = 1;

/** The signs of every chunk in one array, 48 bytes each, for a quick first pass over all pages. */
export class SignIndex {
  #signs = new Int32Array(1024);
  #size = FIRST;
  /** Where each page's chunks lie in `#signs`. */
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];

  has(id: number): boolean {
    return (this.#ends[id] ?? 0) > 0;
  }

  set(id: number, signs: Int32Array): void {
    if (this.#size + signs.length > this.#signs.length) this.#repack(signs.length);
    while (this.#ends.length <= id) {
      this.#starts.push(0);
      this.#ends.push(0);
    }
    this.#append(id, signs);
  }

  delete(id: number): void {
    if (this.has(id)) this.#starts[id] = this.#ends[id] = 0;
  }

  nearest(query: Int32Array, mask: Mask, limit: number): number[] {
    const [signs, starts, ends] = [this.#signs, this.#starts, this.#ends];
    const agreement = new Float32Array(ends.length);
    for (let id = 0; id < ends.length; id++) {
      if (mask[id] !== 1) continue;
      let most = 0;
      for (let at = starts[id] ?? 0, end = ends[id] ?? 0; at < end; at += query.length) {
        let same = 0;
        for (let word = 0; word < query.length; word++)
          same += countBits(~((query[word] ?? 0) ^ (signs[at + word] ?? 0)));
        if (same > most) most = same;
      }
      agreement[id] = most;
    }
    return bestOf(agreement, limit).map(({ id }) => id);
  }

  #append(id: number, signs: Int32Array): void {
    this.#signs.set(signs, this.#size);
    this.#starts[id] = this.#size;
    this.#size += signs.length;
    this.#ends[id] = this.#size;
  }

  /** Moves what is live into an array with room to spare. */
  #repack(needed: number): void {
    const old = this.#signs;
    const live = this.#ends.reduce((sum, end, id) => sum + end - (this.#starts[id] ?? 0), 0);
    this.#signs = new Int32Array(FIRST + Math.ceil((live + needed) * 1.5));
    this.#size = FIRST;
    this.#ends.forEach((end, id) => {
      if (end > 0) this.#append(id, old.subarray(this.#starts[id], end));
    });
  }
}
