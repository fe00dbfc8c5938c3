import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze } from '../../../server/brain/search/analyze.ts';
import { MOVED_MARK, SECTION_BREAK } from '../../../server/brain/search/vocabulary.ts';
import { WordTable } from '../../../server/brain/search/word-table.ts';
import { hashWord, wordsOf } from '../../../server/brain/search/words.ts';

const WORDS = `a C Word x9 42 ${'y'.repeat(70)} + ++ # ＋ _ - . ' é e\u0301 ß ﬁ İ ’ Й 東京 ไทย الكتاب 😀`;
const PIECES = [...WORDS.split(' '), ' ', '\n', '\r\n', '\t', '\0'];

test("a page's sequence is its words as a query would be cut", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      const page = { text, bodyStart: 0, title: '', aliases: [], tags: [], headings: [], slug: '' };
      const { words, counts, sequence } = analyze(page);
      const distanceOf = (word: string) => counts[words.split(' ').indexOf(MOVED_MARK + word)];
      const hashes = wordsOf(text).map((word) => hashWord(word, distanceOf(word)));
      expect([...sequence]).toEqual([SECTION_BREAK, ...hashes, SECTION_BREAK]);
    }),
    { seed: 7, numRuns: 2000 },
  );
});

test('a table numbers many words in order, and tells a word from its start', () => {
  const words = Array.from({ length: 20_000 }, (_, at) => `w${at}`);
  const table = new WordTable([...words, ...words]);
  expect(words.map((word) => table.numberOf(word))).toEqual([...words.keys()]);
  expect(table.text()).toBe(words.join(' '));
  expect([table.numberOf('w'), table.numberOf('w20000')]).toEqual([-1, -1]);
  table.clear();
  expect([table.numberOf('w1'), table.text()]).toEqual([-1, '']);
});
