import { expect, test } from 'vitest';
import { evaluatorFor } from '../../support/expressions.ts';

const evaluate = evaluatorFor({
  now: new Date(2026, 2, 16, 9, 30).getTime(),
  formulas: { twice: 'rating * 2', more: 'formula.twice + 1', loop: 'formula.loop' },
  files: [
    {
      path: 'Books/Dune.md',
      tags: ['book/scifi'],
      links: ['Frank Herbert|Frank', 'Arrakis', 'arrakis#Water'],
      properties: {
        rating: 9,
        pages: '412',
        status: 'Read',
        author: '[[Frank Herbert]]',
        read: '2026-03-01',
        day: '[[2026-03-02]]',
        'due date': '2026-03-20T08:00',
        shelf: { room: 'hall' },
      },
    },
    { path: 'Frank Herbert.md', links: ['Books/Dune'], properties: { born: 1920 } },
  ],
});

test.each([
  ['rating >= 7 && file.hasTag("#Book") && file.inFolder("books/")', true],
  [
    '[pages > 99, pages == 412, missing < 1, missing != 1, status == "read"]',
    [true, true, false, true, false],
  ],
  ['[missing + 1, missing.lower(), missing.isEmpty(), list(missing)]', [null, null, true, []]],
  ['[5.isEmpty(), 2.5.round(), (3.14159).toFixed(2), -7 % 4]', [false, 3, '3.14', -3]],
  ['[read < "2026-03-02", read == date("2026-03-01"), day > read]', [true, true, true]],
  ['note["due date"] > today() + "4d"', true],
  ['date("2024-12-01") + "1M" + "4h" + "3m"', '2025-01-01T04:03:00'],
  ['[date("2026-01-31") + "1 month", now().date(), now().time()]', ['2026-02-28', '2026-03-16', '09:30:00']],
  ['[(date("2026-04-01") - read).days, now() + "2h" - now()]', [31, 7_200_000]],
  [
    '[read.relative(), read.format("MMM Do"), (duration("1h") * 2).toString()]',
    ['15 days ago', 'Mar 1st', '2 hours'],
  ],
  [
    '[status.contains("EA"), status.reverse(), " a ".trim(), "a1b22".split(/\\d+/)]',
    [true, 'daeR', 'a', ['a', 'b', '']],
  ],
  [
    '["a,b,c".replace(",", "$"), "a,b,c".replace(/,/, "-"), "ab".replace(/(a)(b)/g, "$2$1")]',
    ['a$b$c', 'a-b,c', 'ba'],
  ],
  ['[/^b/.matches("a\\nb"), /^B/im.matches("a\\nb"), /a.b/s.matches("a\\nb")]', [false, true, true]],
  ['[3, 1, [2]].flat().sort().map(value * index).reduce(acc + value, 0)', 8],
  ['[[1, 2, 6].mean(), [1, 2, 6].median(), max(1, 5, 2), ["b10", "b9"].sort()]', [3, 2, 5, ['b9', 'b10']]],
  ['[shelf.room, shelf.keys(), shelf.constructor, note.__proto__]', ['hall', ['room'], null, null]],
  ['[author == link("Frank Herbert"), author == "Frank Herbert", author.asFile().born]', [true, true, 1920]],
  ['[author.linksTo(this), file.hasLink("ARRAKIS"), file.tags.contains("#book")]', [true, true, true]],
  ['[file.name, file.ext, file.unresolved]', ['Dune', 'md', ['arrakis']]],
  ['file.backlinks', ['[[Frank Herbert.md|Frank Herbert]]']],
  ['[formula.more, escapeHTML("<a>"), if(missing, 1), not(empty(rating))]', [19, '&lt;a&gt;', null, true]],
])('%s', (source, value) => {
  expect(evaluate(source)).toEqual({ value, fault: undefined });
});

test.each([
  ['rating = 7', 'Write == to compare, at character 8: rating ▶= 7'],
  ['rating > 7 AND read', 'Write && for "and", at character 12'],
  ['due date < today()', 'note["the name"], at character 5'],
  ['rating >', 'Expected expression after >, at character 9'],
  ['now() - 7d', 'Put a duration in quotes'],
  ['1 | 2', 'There is no operator |, at character 3'],
  ['file.hasTags("a")', 'Cannot find function "hasTags" (did you mean hasTag?), at character 6'],
  ['1 + file.mtme', 'Cannot find file field "mtme" (did you mean mtime?), at character 10'],
  ['contains(status, "a")', 'Call contains on a value'],
  ['status.constructor("x")', 'Cannot find function "constructor"'],
  ['true && /(a)\\1/.matches("aa")', 'at character 9'],
  ['formula.loop', 'refers to itself'],
  ['', 'Expected an expression'],
  [`${'('.repeat(60)}1${')'.repeat(60)}`, 'nested more than 50 deep'],
  ['1+'.repeat(1001), '2,000 characters at most'],
])('the mistake in %.30s is named', (source, message) => {
  expect(() => evaluate(source)).toThrow(message);
});

test.each([
  '"a".repeat(1e12)',
  '"a".repeat(99).split("").reduce(acc + acc, "a")',
  '"a".repeat(99).split("").reduce([acc, acc], 1)',
  '"a".repeat(9999).split("").reduce([acc], 1)',
  '"a".repeat(999).split("").map("a".repeat(999).split("").map(1))',
  '"a".repeat(9999).replace(/a|a*b/g, "")',
])('%s is refused as too much work', (source) => {
  expect(() => evaluate(source)).toThrow('250,000 steps for one page');
});

test('a pattern that would backtrack for ever is matched', () => {
  expect(evaluate('/^(a+)+$/.matches("a".repeat(200) + "b")').value).toBe(false);
});

test('a value of the wrong type gives null, and a fault that does not quote it', () => {
  expect(evaluate('status.round()')).toEqual({ value: null, fault: 'a string has no round()' });
  expect(evaluate('date("2026-02-30")').value).toBeNull();
});
