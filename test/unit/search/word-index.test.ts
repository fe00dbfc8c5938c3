import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WordIndex } from '../../../server/brain/search/store/word-index.ts';
import { openDatabase, transaction } from '../../../server/platform/sqlite.ts';

const WORDS = ['ant', 'bee', 'cat', '東'];

function pageOf(counts: Record<string, number>) {
  return {
    words: Object.keys(counts).join(' '),
    counts: new Uint8Array(Object.values(counts)),
    sequence: new Uint16Array(3),
    language: 0,
  };
}

const postingsOf = (index: WordIndex, word: string) =>
  Object.fromEntries(Array.from(index.postings(word), (posting) => [posting >>> 8, posting & 255]));

test('the postings are right after any run of changes, tidying, failures and crashes', () => {
  const step = fc.record({
    first: fc.constantFrom(0, 3, 50, 70_000),
    pages: fc.constantFrom(1, 2, 120, 1100),
    counts: fc.option(fc.dictionary(fc.constantFrom(...WORDS), fc.constantFrom(1, 3, 4, 255)), { freq: 4 }),
    after: fc.constantFrom('nothing', 'tidy once', 'tidy fully', 'failure', 'crash'),
  });

  fc.assert(
    fc.property(fc.array(step, { minLength: 4, maxLength: 10 }), (steps) => {
      const db = openDatabase(':memory:');
      const truth = new Map<number, Record<string, number> | null>();
      let index = new WordIndex(db);
      for (const { first, pages, counts, after } of steps) {
        const ids = Array.from({ length: pages }, (_, at) => first + at);
        db.exec('BEGIN');
        for (const id of ids) {
          if (counts) index.put(id, pageOf(counts));
          else index.remove(id);
        }
        db.exec(after === 'failure' ? 'ROLLBACK' : 'COMMIT');
        if (after === 'failure') index.load();
        else for (const id of ids) truth.set(id, counts);

        if (after === 'crash') index = new WordIndex(db);
        if (after === 'tidy once') index.tidy();
        if (after === 'tidy fully') while (index.tidy());

        for (const word of WORDS) {
          const holders = [...truth]
            .filter(([, held]) => held?.[word])
            .map(([id, held]) => (id << 8) | held[word]);
          expect(index.postings(word).toSorted().join()).toBe(new Uint32Array(holders).sort().join());
        }
      }
    }),
    { seed: 3, numRuns: 30 },
  );
});

test.each(['crash', 'go on'])('pages may change when only some words are written out: %s', (then) => {
  const db = openDatabase(':memory:');
  let index = new WordIndex(db);
  const others = (id: number) => Array.from({ length: 20 }, (_, at) => [`m${id}x${at}`, 1]);
  for (let id = 0; id < 120; id++)
    index.put(id, pageOf({ ant: 1, zebra: 1, ...Object.fromEntries(others(id)) }));
  index.tidy();
  expect(db.prepare("SELECT word FROM search_postings WHERE word IN ('ant', 'zebra')").all()).toEqual([
    { word: 'ant' },
  ]);

  index.remove(0);
  index.put(1, pageOf({ ant: 2, zebra: 2 }));
  if (then === 'crash') index = new WordIndex(db);
  do {
    for (const word of ['ant', 'zebra']) {
      expect(index.postings(word)).toHaveLength(119);
      expect(postingsOf(index, word)).toMatchObject({ 1: 2, 119: 1 });
    }
  } while (index.tidy());
  expect(db.prepare('SELECT id FROM search_journal').all()).toEqual([]);
});

test('tidying leaves one row for each word that is still used, and no journal to replay', () => {
  const db = openDatabase(':memory:');
  const index = new WordIndex(db);
  for (const word of ['old', 'new']) {
    transaction(db, () => {
      for (let id = 0; id < 600; id++) index.put(id, pageOf({ [word]: 1, both: 2 }));
    });
    while (index.tidy());
  }
  expect(
    db
      .prepare('SELECT word FROM search_postings ORDER BY word')
      .all()
      .map(({ word }) => word),
  ).toEqual(['both', 'new']);
  expect(db.prepare('SELECT id FROM search_journal').all()).toEqual([]);
  expect(postingsOf(new WordIndex(db), 'both')[599]).toBe(2);
});

test('a full disk during a batch, a merge or closing loses nothing, and tidying resumes once there is room', () => {
  const db = openDatabase(':memory:');
  const index = new WordIndex(db);
  const words = Array.from({ length: 250 }, (_, at) => `word${at}`);
  const page = pageOf(Object.fromEntries(words.map((word) => [word, 200])));
  const putFrom = (first: number) =>
    transaction(db, () => {
      for (let id = first; id < first + 600; id++) index.put(id, page);
    });
  const holdersIn = (each: WordIndex) => new Set(words.map((word) => each.postings(word).length));
  function tidyAll() {
    while (index.tidy());
  }
  const failAt = (word: string) =>
    db.exec(`DROP TRIGGER IF EXISTS full; CREATE TRIGGER full BEFORE INSERT ON search_postings
      WHEN new.word = '${word}' BEGIN SELECT RAISE(ROLLBACK, 'database or disk is full'); END`);

  putFrom(0);
  db.exec('PRAGMA max_page_count = 1');
  expect(() => index.tidy()).toThrow('disk is full');
  index.close();
  expect(holdersIn(index)).toEqual(new Set([600]));

  db.exec('PRAGMA max_page_count = 1000000');
  index.tidy();
  putFrom(600);
  index.tidy();
  failAt('word150');
  expect(tidyAll).toThrow('disk is full');
  expect([holdersIn(index), holdersIn(new WordIndex(db))]).toEqual([new Set([1200]), new Set([1200])]);

  failAt('');
  tidyAll();
  expect(holdersIn(index)).toEqual(new Set([1200]));
  expect(db.prepare('SELECT word FROM search_postings').all()).toHaveLength(words.length);
});
