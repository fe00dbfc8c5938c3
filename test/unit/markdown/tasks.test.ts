import { expect, test } from 'vitest';
import { bodyStartOf } from '../../../server/markdown/frontmatter-place.ts';
import { readBody } from '../../../server/markdown/prose.ts';
import { tasksOf } from '../../../server/markdown/tasks.ts';

const tasks = (text: string) => tasksOf(text, readBody(text, bodyStartOf(text)));

test.each([
  ['- [ ] Pay', 'open'],
  ['* [/] Pay', 'open'],
  ['+ [!] Pay', 'open'],
  ['12) [X] Pay', 'done'],
  ['> [!todo]\n> > - [-] Pay', 'cancelled'],
  ['- a\n\t- IN-PROGRESS Pay', 'open'],
  ['- WAIT Pay', 'open'],
  ['- DONE Pay', 'done'],
  ['- CANCELED Pay', 'cancelled'],
  ['\uFEFF- [ ] Pay\r\n', 'open'],
])('%j is a task that is %s', (text, status) => {
  expect(tasks(text)).toMatchObject([{ text: 'Pay', status }]);
});

test.each([
  '[ ] Pay',
  '- [ ]',
  '- [x](a.md) Pay',
  '- TODOs pile up',
  '```\n- [ ] Pay\n```',
  '%%\n- [ ] Pay\n%%',
])('%j is no task', (text) => expect(tasks(text)).toEqual([]));

test.each([
  [
    '- [ ] Pay ⏫ 🔁 every month 🛫 2027-01-01 ⏳ 2027-01-02 📅 2027-01-03',
    { recurrence: 'every month', start: '2027-01-01' },
  ],
  ['- [ ] Pay  [priority:: high] (scheduled:: 2027-01-02) [due:: [[2027-01-03]]]', {}],
  ['- TODO [#A] Pay\n  id:: 1\n  SCHEDULED: <2027-01-02 Sat .+1w>\n  DEADLINE: <2027-01-03 Sun>', {}],
])('%j has its fields apart from its text', (text, more) => {
  const fields = { priority: 'high', scheduled: '2027-01-02', due: '2027-01-03', ...more };
  expect(tasks(text).map((task) => [task.text, task.fields])).toEqual([['Pay', fields]]);
});

test('a day that does not exist, or is in code, stays text', () => {
  const text = 'Pay 📅 2027-02-30 `📅 2027-01-01` [owner:: Ann]';
  expect(tasks(`- [ ] ${text}`).map((task) => [task.text, task.fields])).toEqual([[text, {}]]);
});

test('lines count frontmatter and code, and the heading is the nearest above', () => {
  const text = '---\na: 1\n---\n- [ ] a\n# One\n```\n# no\n```\n## Two\n- [ ] b\n';
  expect(tasks(text).map(({ line, heading }) => [line, heading])).toEqual([
    [4, undefined],
    [10, 'Two'],
  ]);
});

test('a key survives moves, and never passes to a twin', () => {
  const keys = (text: string) => tasks(text).map(({ key }) => key);
  const [pay, first, second] = keys('- [ ] Pay\n- [ ] Call\n- [ ] Call\n');
  expect(first).not.toBe(second);
  expect(keys('# New\r\n- x\r\n  - [ ] Pay\r\n')).toEqual([pay]);
  for (const changed of ['- [ ] Call\n', '- [x] Call\n- [ ] Call\n', '- [ ] Call\n'.repeat(3)]) {
    expect(keys(changed).filter((key) => key === first || key === second)).toEqual([]);
  }
});

test.each([
  '- [ ] Ask, and do not\n  sign the lease\n  - a child\n  more',
  '- [ ] Ask, and 📅 2027-01-03\r\n  do not\r\n  sign the lease\r\n\r\n  A note.',
  '> 1. [ ] Ask, and do not\n>    sign the lease\n>    > a quote',
  '- [ ] Ask, and do not\nsign the lease\nThe next thing.',
  '- [ ] Ask, and do not\n  sign the lease\n  id:: 1\n  ```\n  code\n  ```',
  '\t- TODO Ask, and do not\n\t  SCHEDULED: <2027-01-02 Sat>\n\t  :LOGBOOK:\n\t  * State "DONE"\n\t  :END:\n\t  sign the lease',
])('the text of %j is its whole paragraph', (text) => {
  expect(tasks(text).map((task) => task.text)).toEqual(['Ask, and do not sign the lease']);
});

test("Logseq's dates count below a task's further lines", () => {
  expect(tasks('- TODO Pay\n  the rent\n  DEADLINE: <2027-01-03 Sun>')).toMatchObject([
    { text: 'Pay the rent', fields: { due: '2027-01-03' } },
  ]);
});

test.each([
  ['- Meeting with [[Acme]]\n\tid:: 1\n\t- Next\n\n\t\t- TODO Pay', 'Meeting with [[Acme]] > Next'],
  ['1. Acme\r\n   - Notes\r\n     more\r\n   - [ ] Pay', 'Acme'],
  ['> - Acme\n>\n>   - [ ] Pay', 'Acme'],
  ['- Acme\n  > they said Friday\n  - [ ] Pay', 'Acme'],
  ['- Acme\n  > [!todo]\n  > - [ ] Pay', 'Acme'],
  ['- Acme\n%% check %%\n  - [ ] Pay', 'Acme'],
  ['- Acme\n<!--\ncheck\n-->\n  - [ ] Pay', 'Acme'],
  ['- Big\n\t- Acme\n\t  > quote\n\t\t- TODO Pay', 'Big > Acme'],
  [`- 与 ${'北京'.repeat(50)}\n  - [ ] Pay`, `与 ${'北京'.repeat(39)}`],
  ['> - Acme\n\n   - [ ] Pay', undefined],
  ['> - Acme\n> > - [ ] Pay', undefined],
  ['- Acme\n - [ ] Pay', undefined],
  ['- Acme\n\n> [!todo]\n> - [ ] Pay', undefined],
  ['- Acme\n```\nls\n```\n  - [ ] Pay', undefined],
  ['* * *\n  - [ ] Pay', undefined],
  [`- ${'Acme '.repeat(15)}Corporation\n  - [ ] Pay`, 'Acme '.repeat(15).trim()],
  ['- Acme\n\nLater:\n  - [ ] Pay', undefined],
  ['```\n- Acme\n```\n  - [ ] Pay', undefined],
])('the task in %j is nested in %j', (text, parent) => {
  expect(tasks(text)).toMatchObject([{ text: 'Pay', parent }]);
});
