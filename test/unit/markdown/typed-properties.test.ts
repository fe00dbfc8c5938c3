import { expect, test } from 'vitest';
import { parsePage } from '../../../server/markdown/parse-page.ts';

const typedIn = (text: string) => parsePage(text, 'a.md').typedProperties;

test.each([
  ['# A\nbudget:: 12000\nDone:: true\nzip:: 01234', { budget: 12000, Done: true, zip: '01234' }],
  ['# A\r\n**Due Date**:: 2026-03-01\r\n> - cost::1,250.5\r\n', { 'Due Date': '2026-03-01', cost: 1250.5 }],
  ['I felt [mood:: good] with (who:: [[Ann]]).', { mood: 'good', who: '[[Ann]]' }],
  [
    '# A\nwith:: [[Ann]], [[Bo, Jr]]\nnote:: slow, but good',
    { with: ['[[Ann]]', '[[Bo, Jr]]'], note: 'slow, but good' },
  ],
  ['# A\nran:: 5\nRan:: 7', { ran: [5, 7] }],
  [
    'rating:: 9\ntags:: a, [[b c]]\n\n- Block\n  id:: 64f0\n  collapsed:: true',
    { rating: 9, tags: ['a', 'b c'] },
  ],
  ['---\nrating: 3\ncode: "7"\n---\nText\nRating:: 9', { rating: 3, code: '7' }],
  ['- [ ] Call [due:: 2026-03-01]', {}],
  ['Use std::vector here\n`a:: 1`\n```\nb:: 2\n```\n%% [c:: 3] %%\n[Foo::bar](https://example.com)', {}],
])('%j has its properties', (text, properties) => {
  expect(typedIn(text)).toEqual(properties);
});

test.each([
  ['49,90', 49.9],
  ['-0,125', -0.125],
  ['1.234,56', 1234.56],
  ['12,500', 12500],
  ['49,90, 12,50', [49.9, 12.5]],
  ['49, 90', [49, 90]],
  ['1,2,3', [1, 2, 3]],
  ['2025,2026', [2025, 2026]],
])('the field %s is %j', (written, preis) => {
  expect(typedIn(`# A\npreis:: ${written}`)).toEqual({ preis });
});
