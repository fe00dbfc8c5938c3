import { expect, test } from 'vitest';
import { renameTag } from '../../../server/markdown/rename-tag.ts';

const rename = { from: 'work', to: 'job' };

test.each([
  ['#work, #Work/Clients and **#work**', '#job, #job/Clients and **#job**'],
  ['---\ntags: [a, work, "#work/x"] # mine\n---\n', '---\ntags: [a, job, "#job/x"] # mine\n---\n'],
  [
    '\uFEFF---\r\nTags:\r\n  - work # why\r\n---\r\n#work\r\n',
    '\uFEFF---\r\nTags:\r\n  - job # why\r\n---\r\n#job\r\n',
  ],
  ['---\ntag: home, work\n---\n', '---\ntag: home, job\n---\n'],
  ['---\ntags: [job, a, work]\n---\n', '---\ntags: [job, a]\n---\n'],
  [
    'tags:: work, [[work/a b]], #work\n\n- x #[[work]]\n  tags:: work\n',
    'tags:: job, [[job/a b]], #job\n\n- x #[[job]]\n  tags:: job\n',
  ],
])('renames the tag in %j', (before, after) => {
  expect(renameTag(before, rename)).toBe(after);
});

test.each([
  '#workshop #work-log #home/work work [[work]]',
  '`#work`\n\n```\n#work\n```\n',
  'https://a.example/#work [[Page#work]] [x](#work) <!-- #work --> \\#work',
  '---\ntitle: work\ntags: [homework, work out]\n---\n',
])('leaves %j', (text) => {
  expect(renameTag(text, rename)).toBe(text);
});

test('follows Logseq in where a tag ends, and in its brackets', () => {
  const renamed = renameTag('- #work. #work.old', { from: 'work', to: 'day job' }, { logseq: true });
  expect(renamed).toBe('- #[[day job]]. #work.old');
});

test('finds a name in either Unicode form', () => {
  expect(renameTag('#cafe\u0301/x', { from: 'caf\u00e9', to: 'bar' })).toBe('#bar/x');
});

test.each(['day job', '2027', 'a.b'])('refuses %j, which Obsidian would not read as that tag', (to) => {
  expect(() => renameTag('#work', { from: 'work', to })).toThrow('would not be read as a tag');
});
