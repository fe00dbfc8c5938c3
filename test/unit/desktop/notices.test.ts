import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const read = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

test.each([
  ['dist/LICENSES.md', 'koa'],
  ['dist/window/LICENSES.md', 'react'],
])('each library in %s has its licence there, or a row in the notices', (list, known) => {
  const libraries = [...read(list).matchAll(/^## (\S+) - .*\n+(?=(.?.?))/gm)];
  expect(libraries.map(([, name]) => name)).toContain(known);
  const withoutText = libraries.filter(([, , next]) => next === '##' || next === '').map(([, name]) => name);
  expect(withoutText.filter((name) => !read('NOTICES.md').includes(`| \`${name}\` |`))).toEqual([]);
});
