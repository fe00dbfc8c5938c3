import { charCodesOf } from '../../../platform/char-codes.ts';
import { withRoom, WordTable } from '../word-table.ts';
import { posting } from './posting-list.ts';

const REPLACED = -1;
const SPACE = 32;

/** The postings of pages that have changed since the journal was last cleared, but for the words written out. */
export class RecentPostings {
  /** Of all that were put. */
  postingCount = 0;
  wordCount = 0;
  readonly #table = new WordTable();
  /** By a word's number. */
  readonly #words: string[] = [];
  /** By a word's number, where its latest posting is in `#postings`; 0 when it has none. */
  #latest = new Int32Array(256);
  /**
   * Pairs of a posting and where the one before it is. A posting here names a place in `#ids`, so that putting a page
   * again retires the old ones in one step.
   */
  #postings = new Int32Array(1024);
  readonly #ids: number[] = [];
  readonly #places = new Map<number, number>();

  get changeCount(): number {
    return this.#ids.length;
  }

  put(id: number, words: string, counts: Uint8Array): void {
    const earlier = this.#places.get(id);
    if (earlier !== undefined) this.#ids[earlier] = REPLACED;
    const place = this.#ids.push(id) - 1;
    this.#places.set(id, place);
    this.#latest = withRoom(this.#latest, this.#table.size + counts.length);
    this.#postings = withRoom(this.#postings, 2 * (this.postingCount + counts.length + 1));

    const codes = charCodesOf(words);
    for (let at = 0, start = 0, end = 0; at < counts.length; at++, start = ++end) {
      while (end < codes.length && codes[end] !== SPACE) end++;
      const word = this.#table.add(codes, start, end);
      if (word === this.#words.length) this.#words.push(this.#table.text(word, word + 1));
      this.#link(word, posting(place, counts[at] ?? 0));
    }
  }

  words(): string[] {
    return this.#words.filter((_, word) => this.#latest[word] !== 0);
  }

  postings(word: string): number[] {
    const live: number[] = [];
    for (let at = this.#latest[this.#table.numberOf(word)]; at; at = this.#postings[at + 1]) {
      const each = this.#postings[at] ?? 0;
      const id = this.#ids[each >>> 8] ?? REPLACED;
      if (id !== REPLACED) live.push(posting(id, each & 255));
    }
    return live;
  }

  /** Gives the postings of one of `words`, and forgets them. */
  take(word: string): number[] {
    const postings = this.postings(word);
    this.#latest[this.#table.numberOf(word)] = 0;
    this.wordCount--;
    return postings;
  }

  #link(word: number, each: number): void {
    const at = 2 * ++this.postingCount;
    if (this.#latest[word] === 0) this.wordCount++;
    this.#postings[at] = each;
    this.#postings[at + 1] = this.#latest[word] ?? 0;
    this.#latest[word] = at;
  }
}
