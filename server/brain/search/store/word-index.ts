import { type Database, transaction } from '../../../platform/sqlite.ts';
import type { Analyzed } from '../analyze.ts';
import { type BlobReader, blobReader } from './blob-reader.ts';
import { PageTable } from './page-table.ts';
import { decodePostings, encodePostings } from './posting-list.ts';
import { RecentPostings } from './recent-postings.ts';
import { type JournalRow, openTables, type PostingsRow, type StateRow, type Tables } from './tables.ts';

/** Bounds the memory that a first index holds. */
const MAX_RECENT_POSTINGS = 1_000_000;
/** Bounds the journal that a start replays. */
const MAX_RESTING_CHANGES = 100;
const MIN_CHANGES_TO_MERGE = 1000;
/** A call waits for the step that is under way, so one should take no longer than a read. */
const WORDS_PER_MERGE = 20;
const WRITTEN_AT_ONCE = { words: 1000, postings: 50_000 };

/**
 * Which pages hold which words. A change costs one journal row and counts at once, from memory. Changes
 * are written out in batches of some words, a row for each, which a query reads on demand; batches are merged at rest.
 */
export class WordIndex {
  pages = new PageTable();
  readonly #db: Database;
  readonly #tables: Tables;
  readonly #readSequences: BlobReader;
  #recent = new RecentPostings();
  /** The recent words that are being written out, in order. */
  #unwritten: string[] = [];
  #generation = 1;
  #unmerged = 0;
  #mergedUpTo = '';
  #decoded = new Uint32Array();

  constructor(db: Database) {
    this.#db = db;
    this.#tables = openTables(db);
    this.#readSequences = blobReader(db, 'search_sequences', 'sequence');
    this.load();
  }

  /** Makes memory agree with the tables: at the start, and after a transaction has failed. */
  load(): void {
    const state = this.#tables.state.get() as StateRow | undefined;
    this.pages = new PageTable(state?.pages);
    this.#generation = state?.generation ?? 1;
    this.#unmerged = state?.unmerged ?? 0;
    this.#mergedUpTo = '';
    this.#recent = new RecentPostings();
    this.#unwritten = [];
    for (const row of this.#tables.journal.all() as JournalRow[]) this.#apply(row);
  }

  put(id: number, { words, counts, sequence, language }: Analyzed): void {
    this.#tables.saveSequence.run(
      id,
      new Uint8Array(sequence.buffer, sequence.byteOffset, sequence.byteLength),
    );
    this.#record({ id, words, counts, length: sequence.length, language });
  }

  remove(id: number): void {
    if (!this.pages.lengths[id]) return;
    this.#tables.dropSequence.run(id);
    this.#record({ id, words: '', counts: new Uint8Array(), length: 0, language: 0 });
  }

  /** Does one short step to free memory. False when there is room for more changes. */
  makeRoom(): boolean {
    if (this.#recent.postingCount <= MAX_RECENT_POSTINGS) return false;
    this.#alone(() => this.#writeBatch());
    return true;
  }

  /** Does one short step of housekeeping. False when there was none to do. */
  tidy(): boolean {
    if (this.#recent.changeCount > MAX_RESTING_CHANGES) this.#alone(() => this.#writeBatch());
    else if (this.#unmerged > Math.max(MIN_CHANGES_TO_MERGE, this.pages.capacity / 10)) {
      this.#alone(() => this.#mergeSomeWords());
    } else return false;
    return true;
  }

  /** Leaves little for the next start to replay. */
  close(): void {
    try {
      while (this.#recent.changeCount > MAX_RESTING_CHANGES) this.#alone(() => this.#writeBatch());
    } catch {
      // On a full disk, say. The journal still holds every change, and the rest of closing must go on.
    }
  }

  /** Each is `id << 8 | count`, in no order. The array is overwritten by the next call. */
  postings(word: string): Uint32Array {
    const size = this.#decode(this.#tables.postings.all(word) as PostingsRow[]);
    const recent = this.#recent.postings(word);
    this.#decoded.set(recent, size);
    return this.#decoded.subarray(0, size + recent.length);
  }

  /** In order. Some may be of hidden or deleted pages: only their postings under a mask may be acted on. */
  wordsStarting(prefix: string, minLength: number, maxLength: number): string[] {
    const row = this.#tables.wordsStarting.get(prefix, minLength, maxLength) as { words: string | null };
    const words = new Set(row.words?.split(' '));
    for (const word of this.#recent.words()) {
      if (word.length >= minLength && word.length <= maxLength && word.startsWith(prefix)) words.add(word);
    }
    return [...words].sort();
  }

  sequences(ids: number[]): [id: number, sequence: Uint16Array][] {
    return Array.from(this.#readSequences(ids), ([id, bytes]) => [
      id,
      new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2),
    ]);
  }

  #record(row: JournalRow): void {
    this.#tables.addToJournal.run(row.id, row.words, Buffer.from(row.counts), row.length, row.language);
    this.#apply(row);
  }

  #apply({ id, words, counts, length, language }: JournalRow): void {
    this.pages.set(id, this.#generation, length, language);
    this.#recent.put(id, words, counts);
  }

  #decode(rows: PostingsRow[]): number {
    if (this.#decoded.length < this.pages.capacity) this.#decoded = new Uint32Array(this.pages.capacity);
    let size = 0;
    for (const { postings, generation } of rows) {
      size = decodePostings(postings, generation, this.pages.generations, this.#decoded, size);
    }
    return size;
  }

  /** The journal stays until the last word is written. Replayed after a crash, it outdates the batches so far. */
  #writeBatch(): void {
    if (this.#unwritten.length === 0) this.#unwritten = this.#recent.words().sort();
    const written = { words: 0, postings: 0 };
    for (const word of this.#unwritten) {
      const postings = this.#recent.take(word);
      if (postings.length > 0) this.#tables.addPostings.run(word, this.#generation, encodePostings(postings));
      written.postings += postings.length;
      if (++written.words === WRITTEN_AT_ONCE.words || written.postings > WRITTEN_AT_ONCE.postings) break;
    }
    this.#unwritten.splice(0, written.words);
    this.#generation++;
    if (this.#recent.wordCount === 0) {
      this.#tables.clearJournal.run();
      this.#unmerged += this.#recent.changeCount;
      this.#recent = new RecentPostings();
    }
    this.#saveState();
  }

  #mergeSomeWords(): void {
    const words = this.#tables.wordsAfter.all(this.#mergedUpTo, WORDS_PER_MERGE) as { word: string }[];
    for (const { word } of words) {
      this.#mergeWord(word);
      this.#mergedUpTo = word;
    }
    if (words.length === WORDS_PER_MERGE) return;
    this.#mergedUpTo = '';
    this.#unmerged = 0;
    // The saved page table may run ahead of the batches: replaying the journal sets the same values again.
    this.#saveState();
  }

  #mergeWord(word: string): void {
    const rows = this.#tables.postings.all(word) as PostingsRow[];
    const size = this.#decode(rows);
    if (rows.length === 1 && size > 0) return;
    this.#tables.dropPostings.run(word);
    if (size === 0) return;
    this.#tables.addPostings.run(word, this.#generation - 1, encodePostings(this.#decoded.subarray(0, size)));
  }

  #saveState(): void {
    this.#tables.saveState.run(this.#generation, this.#unmerged, this.pages.bytes);
  }

  #alone(work: () => void): void {
    try {
      transaction(this.#db, work);
    } catch (error) {
      this.load();
      throw error;
    }
  }
}
