import { expect, test } from 'vitest';
import { updateTask } from '../../../server/markdown/update-task.ts';

const now = Date.parse('2027-01-02T09:30');
const update = (text, change, habits = {}) =>
  updateTask(text, 1, change, {
    now,
    habits: { spelling: 'emoji', stamps: [], isNextBelow: false, ...habits },
  }).text;
const STAMPED = { stamps: ['done', 'cancelled'] };

test.each([
  ['- [ ] a ^id\r\n', 'done', '- [x] a ✅ 2027-01-02 ^id\r\n'],
  ['> 1. [/] a [due:: 2027-01-05]', 'done', '> 1. [x] a [due:: 2027-01-05]  [completion:: 2027-01-02]'],
  [
    '- [ ] a\n- [x] b (completed:: 2026-12-01)',
    'done',
    '- [x] a (completed:: 2027-01-02)\n- [x] b (completed:: 2026-12-01)',
  ],
  ['- [x] a ✅ 2026-12-01 #t', 'open', '- [ ] a #t'],
  ['- [x] a ✅ 2026-12-01', 'cancelled', '- [-] a ❌ 2027-01-02'],
  ['- [x] a ✅ 2026-12-01', 'done', '- [x] a ✅ 2026-12-01'],
  ['- [x] a `✅ 2026-12-01`', 'open', '- [ ] a `✅ 2026-12-01`'],
  ['- [ ] visa ✅ 2026-11-02 by post', 'done', '- [x] visa ✅ 2026-11-02 by post ✅ 2027-01-02'],
  ['- DOING a', 'done', '- DONE a'],
  ['- TODO a', 'cancelled', '- CANCELED a'],
  ['- DONE a\n- NOW b', 'open', '- LATER a\n- NOW b'],
])('%j becomes %s', (before, status, after) => {
  expect(update(before, { status }, STAMPED)).toBe(after);
});

test.each([
  ['- [ ] a 📆 2027-01-05 #t', '- [ ] a 📆 2027-02-01 #t'],
  ['- [ ] a', '- [ ] a 📅 2027-02-01'],
  ['- [ ] a (was 📅 2026-12-01) 📅 2027-01-05', '- [ ] a (was 📅 2026-12-01) 📅 2027-02-01'],
  ['- [ ] pay 📅 2027-01-05 to Bo', '- [ ] pay 📅 2027-02-01 to Bo'],
  ['- [ ] a [due:: [[Jan 5th, 2027]]]', '- [ ] a [due:: [[Feb 1st, 2027]]]'],
  ['- [ ] a\n- [ ] b @{2027-01-05}', '- [ ] a @{2027-02-01}\n- [ ] b @{2027-01-05}'],
  ['- TODO a\n  DEADLINE: <2027-01-05 Tue 7:00 .+1d>', '- TODO a\n  DEADLINE: <2027-02-01 Mon 7:00 .+1d>'],
  ['- TODO a\r\n- b', '- TODO a\r\n  DEADLINE: <2027-02-01 Mon>\r\n- b'],
])('reschedules %j', (before, after) => {
  expect(update(before, { due: '2027-02-01' })).toBe(after);
});

test('takes a due date away', () => {
  expect(update('- [ ] a 📅 2027-01-05 #t', { due: null })).toBe('- [ ] a #t');
  expect(update('- TODO a\n  DEADLINE: <2027-01-05 Tue>\n- b', { due: null })).toBe('- TODO a\n- b');
});

test.each([
  ['every week', '2026-12-20', '2026-12-27'],
  ['every week when done', '2026-12-20', '2027-01-09'],
  ['every weekday', '2027-01-01', '2027-01-04'],
  ['every month', '2027-01-31', '2027-02-28'],
  ['every month on the 31st', '2027-01-31', '2027-03-31'],
  ['every month on the last Friday', '2027-01-29', '2027-02-26'],
  ['every 2 years', '2028-02-29', '2030-02-28'],
])('%s from %s comes again on %s', (rule, due, next) => {
  const task = (mark, day) => `- [${mark}] a 🔁 ${rule} 📅 ${day}`;
  expect(update(task(' ', due), { status: 'done' })).toBe(`${task(' ', next)}\n${task('x', due)}`);
});

test.each(['every blue moon', 'every February on the 30th', 'every 0 days'])(
  '%s gives no next one',
  (rule) => {
    expect(update(`- [ ] a 🔁 ${rule}`, { status: 'done' })).toBe(`- [x] a 🔁 ${rule}`);
  },
);

test('the next occurrence keeps its dates apart, and has no ids', () => {
  const task = '- [ ] a 🆔 x1 🔁 every day ➕ 2026-01-01 🛫 2027-01-01 📅 2027-01-05';
  expect(update(`${task} ^b`, { status: 'done' }, { ...STAMPED, isNextBelow: true }).split('\n')).toEqual([
    `${task.replace('[ ]', '[x]')} ✅ 2027-01-02 ^b`,
    '- [ ] a 🔁 every day 🛫 2027-01-02 📅 2027-01-06',
  ]);
});

test.each([
  ['+1w', '2026-12-21 Mon'],
  ['++1w', '2027-01-04 Mon'],
  ['.+1w', '2027-01-09 Sat'],
])("Logseq's %s leaves the task open, with a line in its logbook", (repeater, next) => {
  const entry = (from) => `  * State "DONE" from "${from}" [2027-01-02 Sat 09:30]\n`;
  const once = update(`- DOING a\n  SCHEDULED: <2026-12-14 Mon ${repeater}>\n- b`, { status: 'done' });
  expect(once).toBe(
    `- TODO a\n  SCHEDULED: <${next} ${repeater}>\n  :LOGBOOK:\n${entry('DOING')}  :END:\n- b`,
  );
  expect(update(once, { status: 'done' })).toContain(
    `:LOGBOOK:\n${entry('DOING')}${entry('TODO')}  :END:\n- b`,
  );
});

test.each([
  'read [the long\n  report](a.md) today',
  'read [the long\r\n  report](a.md) and [its\r\nnotes][1]',
  'read [the ![b](b.png)\n  long\n  report](a.md)',
  'read [it](a_(1).md\n  "The report")',
  'read [[The long\n  report]]',
  'read <a\n  href="a.html">it</a>',
  'run `npm\n  test`',
  'read <!-- not\n  yet -->',
  'read *the long\n  report*',
  'read **it** and **the *long*\r\n  report** today',
  'read _the long\n  report_ and ~~its\n  notes~~ or ==this\n  one==',
  'prove $a +\n  b$',
  'prove $$\n  a + b\n  $$',
])('a date goes after what wraps in %j, and is found there', (words) => {
  const ending = words.includes('\r') ? '\r\n' : '\n';
  const page = (date) => `- [ ] ${words}${date}${ending}  A note.`;
  const dated = update(page(''), { due: '2027-02-01' });
  expect(dated).toBe(page(' 📅 2027-02-01'));
  expect(update(dated, { due: null })).toBe(page(''));
});

test.each(['\n  A note.', '\n- [ ] b]', '\n\n  b]', '\n## b]', '\n| a | b] |'])(
  'a stray bracket does not take in %j',
  (below) => {
    expect(update(`- [ ] a [${below}`, { due: '2027-02-01' })).toBe(`- [ ] a [ 📅 2027-02-01${below}`);
  },
);

test.each([
  ['pay $5', 'or US$6'],
  ['2 * 3', 'and 4* 5'],
  ['rename a_b', 'to c_ soon'],
  ['read *this*', 'and *that*'],
  ['find *.md', 'and *.txt'],
])('nothing wraps from %j to %j', (words, below) => {
  const dated = update(`- [ ] ${words}\n  ${below}`, { due: '2027-02-01' });
  expect(dated).toBe(`- [ ] ${words} 📅 2027-02-01\n  ${below}`);
});

test('a less-than sign opens no tag', () => {
  const dated = update('- [ ] keep x <y\nand z > 3', { due: '2027-02-01' });
  expect(dated).toBe('- [ ] keep x <y 📅 2027-02-01\nand z > 3');
});

test('a deadline, a stamp and the next occurrence leave a wrapped link whole', () => {
  const link = '[the long\n  report](a.md)';
  expect(update(`- TODO ${link}`, { due: '2027-02-01' })).toBe(
    `- TODO ${link}\n  DEADLINE: <2027-02-01 Mon>`,
  );
  expect(update(`- [ ] 🔁 every day ${link}`, { status: 'done' }, { ...STAMPED, isNextBelow: true })).toBe(
    `- [x] 🔁 every day ${link} ✅ 2027-01-02\n- [ ] 🔁 every day ${link}`,
  );
});

test('both occurrences of a task have all of its lines', () => {
  expect(update('- [ ] a 🔁 every day\n  and b ^id\n  - child', { status: 'done' }, STAMPED)).toBe(
    '- [ ] a 🔁 every day\n  and b\n- [x] a 🔁 every day ✅ 2027-01-02\n  and b ^id\n  - child',
  );
});
