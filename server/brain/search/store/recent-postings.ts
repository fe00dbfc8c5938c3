import { posting } from './posting-list.ts';

const REPLACED = -1;

/** The postings of pages that have changed since the journal was last cleared, but for the words written out. */
export class RecentPostings {
  /** Of all that were put. */
  postingCount = 0;
  /** Postings here name a place in `#ids`, so that putting a page again retires the old ones in one step. */
  readonly #byWord = new Map<string, number[]>();
  readonly #ids: number[] = [];
  readonly #places = new Map<number, number>();

  get changeCount(): number {
    return this.#ids.length;
  }

  get wordCount(): number {
    return this.#byWord.size;
  }

  put(id: number, words: string, counts: Uint8Array): void {
    const earlier = this.#places.get(id);
    if (earlier !== undefined) this.#ids[earlier] = REPLACED;
    const place = this.#ids.push(id) - 1;
    this.#places.set(id, place);
    this.postingCount += counts.length;

    const list = words.split(' ');
    counts.forEach((count, at) => {
      const word = list[at] ?? '';
      const postings = this.#byWord.get(word);
      if (postings) postings.push(posting(place, count));
      else this.#byWord.set(word, [posting(place, count)]);
    });
  }

  words(): Iterable<string> {
    return this.#byWord.keys();
  }

  postings(word: string): number[] {
    const live: number[] = [];
    for (const each of this.#byWord.get(word) ?? []) {
      const id = this.#ids[each >>> 8] ?? REPLACED;
      if (id !== REPLACED) live.push(posting(id, each & 255));
    }
    return live;
  }

  /** Gives a word's postings, and forgets them. */
  take(word: string): number[] {
    const postings = this.postings(word);
    this.#byWord.delete(word);
    return postings;
  }
}
