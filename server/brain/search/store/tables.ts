import type { Database, Statement } from '../../../platform/sqlite.ts';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS search_state (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    generation INTEGER NOT NULL,
    unmerged INTEGER NOT NULL,
    pages BLOB NOT NULL
  );
  CREATE TABLE IF NOT EXISTS search_postings (word TEXT NOT NULL, generation INTEGER NOT NULL, postings BLOB NOT NULL);
  CREATE UNIQUE INDEX IF NOT EXISTS search_words ON search_postings (word, generation);
  CREATE TABLE IF NOT EXISTS search_journal (
    id INTEGER PRIMARY KEY,
    words TEXT NOT NULL,
    counts BLOB NOT NULL,
    length INTEGER NOT NULL,
    language INTEGER NOT NULL
  );
  CREATE TABLE IF NOT EXISTS search_sequences (id INTEGER PRIMARY KEY, sequence BLOB NOT NULL);
`;

const QUERIES = {
  state: 'SELECT generation, unmerged, pages FROM search_state',
  // An update writes only the parts of the blob that differ.
  saveState: `INSERT INTO search_state VALUES (1, ?1, ?2, ?3)
    ON CONFLICT DO UPDATE SET generation = ?1, unmerged = ?2, pages = ?3`,
  journal: 'SELECT * FROM search_journal',
  addToJournal: 'REPLACE INTO search_journal VALUES (?, ?, ?, ?, ?)',
  clearJournal: 'DELETE FROM search_journal',
  postings: 'SELECT generation, postings FROM search_postings WHERE word = ?',
  addPostings: 'INSERT INTO search_postings VALUES (?, ?, ?)',
  dropPostings: 'DELETE FROM search_postings WHERE word = ?',
  wordsAfter: 'SELECT DISTINCT word FROM search_postings WHERE word > ? ORDER BY word LIMIT ?',
  // One string is several times cheaper to bring into JavaScript than a row for each word.
  wordsStarting: `SELECT group_concat(word, ' ') AS words FROM (
    SELECT DISTINCT word FROM search_postings
    WHERE word >= ?1 AND word < ?1 || char(0x10ffff) AND length(word) BETWEEN ?2 AND ?3)`,
  saveSequence: 'REPLACE INTO search_sequences VALUES (?, ?)',
  dropSequence: 'DELETE FROM search_sequences WHERE id = ?',
};

export type Tables = Record<keyof typeof QUERIES, Statement>;

export interface StateRow {
  /** The number of the next batch. */
  generation: number;
  /** Pages changed since the batches were last merged. */
  unmerged: number;
  pages: Uint8Array;
}

export interface JournalRow {
  id: number;
  words: string;
  counts: Uint8Array;
  length: number;
  language: number;
}

export interface PostingsRow {
  generation: number;
  postings: Uint8Array;
}

export function openTables(db: Database): Tables {
  db.exec(SCHEMA);
  return Object.fromEntries(Object.entries(QUERIES).map(([name, sql]) => [name, db.prepare(sql)])) as Tables;
}
