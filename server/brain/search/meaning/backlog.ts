import type { Progress } from '../../../contract/calls/sources.ts';
import type { Catalog } from '../catalog.ts';
import { chunksOf } from './chunks.ts';
import type { Embedded, Vectors } from './vectors.ts';

export type Embed = (text: string) => Promise<Float32Array>;

/** The pages that wait to be embedded. Only those that are done are saved, so a restart resumes. */
export class Backlog {
  readonly #catalog: Catalog;
  readonly #vectors: Vectors;
  readonly #waiting = new Set<number>();
  /** Pages whose files could not be read. They may come back unchanged, and the catalog then says nothing. */
  readonly #unread = new Set<number>();
  #done = 0;
  /** The page being embedded, unless it has changed since it was read. */
  #current: number | null = null;

  constructor(catalog: Catalog, vectors: Vectors, wanted: number[]) {
    this.#catalog = catalog;
    this.#vectors = vectors;
    for (const id of wanted) {
      if (vectors.has(id)) this.#done++;
      else this.#waiting.add(id);
    }
  }

  get size(): number {
    return this.#waiting.size;
  }

  get progress(): Progress {
    return { done: this.#done, total: this.#done + this.#waiting.size };
  }

  get hasUnread(): boolean {
    return this.#unread.size > 0;
  }

  /** Call it before the page's vectors are dropped. */
  changed(id: number, wanted: boolean): void {
    if (this.#current === id) this.#current = null;
    if (this.#vectors.has(id)) this.#done--;
    this.#waiting.delete(id);
    this.#unread.delete(id);
    if (wanted) this.#waiting.add(id);
  }

  /** Tries one unread page, each in its turn. If that is back, they all wait again. */
  retryUnread(): void {
    const [id] = this.#unread;
    if (id === undefined) return;
    this.#unread.delete(id);
    this.#unread.add(id);
    if (!this.#catalog.page(id)) return;
    for (const each of this.#unread) this.#waiting.add(each);
    this.#unread.clear();
  }

  async embedNext(embed: Embed, signal: AbortSignal): Promise<void> {
    const [id] = this.#waiting;
    if (id === undefined) return;
    const page = this.#catalog.page(id);
    if (!page) {
      this.#unread.add(id);
      return void this.#waiting.delete(id);
    }

    this.#current = id;
    const chunks: Embedded[] = [];
    // One at a time, so that a query never waits for more than one.
    for (const { start, text } of chunksOf(page)) {
      chunks.push({ start, vector: await embed(text) });
      if (this.#current !== id || signal.aborted) return;
    }
    this.#vectors.save(id, chunks);
    this.#waiting.delete(id);
    this.#done++;
  }
}
