import { expect, test } from 'vitest';
import { chunksOf } from '../../../server/brain/search/meaning/chunks.ts';

const textsOf = (title: string, body: string, frontmatter = '') =>
  Array.from(chunksOf({ title, frontmatter, body }), ({ text }) => text);

test('a chunk is the title and the words, without markup or addresses', () => {
  expect(textsOf('Trip', '# Trip\n\nSee **the** [map](https://example.com/a).')).toEqual([
    'Trip\nSee the map.',
  ]);
});

test('a page without text is its properties, and a bare title is nothing', () => {
  const frontmatter = '---\r\nplace: The old town\r\n---\r\n';
  expect(textsOf('Trip', '# Trip\n', frontmatter)).toEqual(['Trip\nplace: The old town']);
  expect(textsOf('Trip', 'We flew.', frontmatter)).toEqual(['Trip\nWe flew.']);
  expect(textsOf('Trip', '# Trip\n')).toEqual([]);
  expect(
    textsOf('Trip', '', '---\ncreated: Monday, February 1st\nid: fa-ab-fc\ntags: []\npublish: true\n---\n'),
  ).toEqual([]);
});

test.each([' ', '\n', '\r\n\r\n'])(
  'every sentence of a long page is in the chunk that starts before it (%j)',
  (gap) => {
    const days = Array.from({ length: 3000 }, (_, day) => `Day ${day} was a fine day, all told.`);
    const body = days.join(gap);
    const chunks = [...chunksOf({ title: 'Log', frontmatter: '', body })];
    expect(chunks.map(({ text }) => text.slice('Log\n'.length)).join(' ')).toBe(days.join(' '));
    for (const { start, text } of chunks) {
      expect(text).toContain(`Log\n${body.slice(start, start + 20)}`);
      expect(text.length).toBeLessThan(1300);
    }
  },
);
