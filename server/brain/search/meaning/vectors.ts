import { type Database, type Statement, transaction } from '../../../platform/sqlite.ts';
import type { Mask } from '../catalog.ts';
import { type BlobReader, blobReader } from '../store/blob-reader.ts';
import { meanDirection } from './mean-direction.ts';
import { SignIndex, signsOf } from './sign-index.ts';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS search_model (fingerprint TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS search_signs (id INTEGER PRIMARY KEY, signs BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS search_vectors (id INTEGER PRIMARY KEY, vectors BLOB NOT NULL);
`;
/** Of a unit vector with hundreds of dimensions, hardly a part is outside ±1/3. */
const BYTE_SCALE = 381;
const START_BYTES = 4;

export interface Embedded {
  /** An offset into the page's body. */
  start: number;
  vector: Float32Array;
}

/** Of the chunk that starts there to the query. */
export interface Likeness {
  start: number;
  cosine: number;
}

export interface Nearness {
  /** The cosine between the query and the mean of the page's chunks. */
  whole: number;
  chunks: Likeness[];
}

/** The chunks of each page as vectors of bytes on disk, and their signs in memory while a model is in use. */
export class Vectors {
  readonly #db: Database;
  readonly #sql: Record<'saveSigns' | 'saveVectors' | 'dropSigns' | 'dropVectors', Statement>;
  readonly #readVectors: BlobReader;
  #signs = new SignIndex();

  constructor(db: Database) {
    db.exec(SCHEMA);
    this.#db = db;
    this.#readVectors = blobReader(db, 'search_vectors', 'vectors');
    this.#sql = {
      saveSigns: db.prepare('REPLACE INTO search_signs VALUES (?, ?)'),
      saveVectors: db.prepare('REPLACE INTO search_vectors VALUES (?, ?)'),
      dropSigns: db.prepare('DELETE FROM search_signs WHERE id = ?'),
      dropVectors: db.prepare('DELETE FROM search_vectors WHERE id = ?'),
    };
  }

  /** Takes up what this model has embedded before, and discards any other's. */
  load(fingerprint: string): void {
    const db = this.#db;
    if (!db.prepare('SELECT 1 FROM search_model WHERE fingerprint = ?').get(fingerprint)) {
      transaction(db, () => {
        db.exec('DELETE FROM search_model; DELETE FROM search_signs; DELETE FROM search_vectors');
        db.prepare('INSERT INTO search_model VALUES (?)').run(fingerprint);
      });
    }
    const rows = db.prepare('SELECT id, signs FROM search_signs').iterate();
    for (const { id, signs } of rows as Iterable<{ id: number; signs: Uint8Array }>) {
      this.#signs.set(id, new Int32Array(signs.slice().buffer));
    }
  }

  unload(): void {
    this.#signs = new SignIndex();
  }

  has(id: number): boolean {
    return this.#signs.has(id);
  }

  save(id: number, chunks: Embedded[]): void {
    const vectors = chunks.map(({ vector }) => vector);
    const signs = new Int32Array(vectors.flatMap((vector) => [...signsOf(vector)]));
    const stored = chunks.length > 1 ? [{ start: 0, vector: meanDirection(vectors) }, ...chunks] : chunks;
    transaction(this.#db, () => {
      this.#sql.saveSigns.run(id, new Uint8Array(signs.buffer));
      if (stored.length > 0) this.#sql.saveVectors.run(id, encode(stored));
    });
    this.#signs.set(id, signs);
  }

  /** Runs inside the transaction that changes the page. */
  drop(id: number): void {
    if (this.#sql.dropSigns.run(id).changes > 0) this.#sql.dropVectors.run(id);
    this.#signs.delete(id);
  }

  /** Roughly the nearest pages, in rough order. */
  near(query: Float32Array, mask: Mask, limit: number): number[] {
    return this.#signs.nearest(signsOf(query), mask, limit);
  }

  /** How near each page is to the query. A page that is not embedded is left out. */
  nearness(query: Float32Array, ids: number[]): Map<number, Nearness> {
    return new Map(
      Array.from(this.#readVectors(ids), ([id, stored]) => {
        // The first vector is the whole page's, which is also the only chunk of a short one.
        const all = likenessesOf(query, stored);
        return [id, { whole: all[0]?.cosine ?? 0, chunks: all.length === 1 ? all : all.slice(1) }];
      }),
    );
  }
}

/** Each chunk is its start, and then a byte for each dimension. */
function encode(chunks: Embedded[]): Uint8Array {
  return Buffer.concat(
    chunks.map(({ start, vector }) => {
      const bytes = Buffer.alloc(START_BYTES + vector.length);
      bytes.writeUInt32LE(start);
      bytes.set(vector.map(toByte), START_BYTES);
      return bytes;
    }),
  );
}

function likenessesOf(query: Float32Array, stored: Uint8Array): Likeness[] {
  const bytes = new Int8Array(stored.buffer, stored.byteOffset, stored.length);
  const starts = new DataView(stored.buffer, stored.byteOffset, stored.length);
  const likenesses: Likeness[] = [];
  for (let chunk = 0; chunk < bytes.length; chunk += START_BYTES + query.length) {
    const first = chunk + START_BYTES;
    let product = 0;
    for (let at = 0; at < query.length; at++) product += (query[at] ?? 0) * (bytes[first + at] ?? 0);
    likenesses.push({ start: starts.getUint32(chunk, true), cosine: product / BYTE_SCALE });
  }
  return likenesses;
}

function toByte(part: number): number {
  return Math.max(-127, Math.min(127, Math.round(part * BYTE_SCALE)));
}
