import { expect, test } from 'vitest';
import { parsePage } from '../../../server/markdown/parse-page.ts';

const read = (text: string) => parsePage(text, 'a.md');

test.each([
  '```\n    ```\n#x\n```',
  '````\n```\n#x\n````',
  '```\n~~~\n#x\n```',
  '```\n``` a`\n#x\n```',
  '```\n#x\n``` \t',
  '\t#x',
  '  \t#x',
  '# A\n    #x',
  '***\n    #x',
  '| a\n    #x',
  '-     a\n\n      #x',
  '-   \n      #x',
  '- a\n\n      #x',
  '  - a\n\n        #x',
  '-\ta\n\n\t\t#x',
  '- a\n\nb\n\n    #x',
  '>     #x',
  '    > #x',
  'a\nb `c #x`',
  'a `b\nc #x`',
  'a\n    - - -\n`b #x`',
  '\\\\`a #x`',
  '\\``a #x`',
  '`` ` #x ``',
  '``a `b #x`',
  '<!-- a -->\n```\n#x\n```',
  '<!--\na -->\n```\n#x\n```',
  '<div>\n\n```\n#x\n```',
  '> <div>\n```\n#x\n```',
])('in %j the tag is code', (text) => {
  expect(read(text).tags).toEqual([]);
});

test.each([
  '- ```\n#x\n  ```',
  '> ```\n#x\n> ```',
  '-    a\n\n        #x',
  '-   a\n\n       #x',
  '-\ta\n\n\t   #x',
  '>    #x',
  '>\t #x',
  '> a\n>\t  #x',
  'a `b\n- #x `',
  'a `b\n| #x `',
  '| a `b\n#x `',
  '# a `b\n#x `',
  'a `b\n<div>\n#x `',
  '\\`a #x `',
  'a`b #x ``',
  '<div>\n```\n#x\n```',
  '<pre>\n\n    #x\n</pre>',
])('in %j the tag is no code', (text) => {
  expect(read(text).tags).toEqual(['x']);
});

test.each([
  ['A\n= \nB\n-- ', ['1 A', '2 B']],
  ['A\nB\n===', ['1 A B']],
  ['A %% note %%\n===', ['1 A %% note %%']],
  ['A\n    ===', []],
  ['- A\n  ===', []],
  ['***\n===', []],
  ['> # A', []],
  ['<!--\n# A\n-->\n# B', ['1 B']],
  ['# A  ## \n## B #c C#\n### #', ['1 A', '2 B #c C#', '3 ']],
  [`# ${'a'.repeat(400)}\n${'b'.repeat(400)}\n--`, [`1 ${'a'.repeat(300)}`, `2 ${'b'.repeat(300)}`]],
])('the headings of %j are %j', (text, headings) => {
  expect(read(text).headings.map(({ level, text: title }) => `${level} ${title}`)).toEqual(headings);
});
