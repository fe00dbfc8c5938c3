import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merge as tryMerge } from '../../../server/brain/changes/plan/merge.ts';

function merge(...args: Parameters<typeof tryMerge>): string | null {
  const result = tryMerge(...args);
  return result.status === 'merged' ? result.text : null;
}

test('a merge holds every line that either side wrote and none that either removed, or is refused', () => {
  const fates = fc.array(fc.constantFrom('keep', 'keep', 'keep', 'drop', 'replace', 'add'), {
    minLength: 6,
    maxLength: 6,
  });
  const base = ['a', 'b', 'c', 'd', 'e', 'f', 'end'];
  const edited = (side: string, each: string[]) =>
    base.flatMap(
      (line, at) => ({ drop: [], replace: [side + line], add: [side + line, line] })[each[at]] ?? line,
    );
  let merged = 0;
  fc.assert(
    fc.property(fates, fates, (mine, theirs) => {
      const [one, other] = [edited('1', mine), edited('2', theirs)];
      const text = merge(base.join('\n'), one.join('\n'), other.join('\n'));
      if (text === null) return;
      merged++;
      const wanted = [...one, ...other].filter(
        (line) => !base.includes(line) || (one.includes(line) && other.includes(line)),
      );
      expect(text.split('\n').sort()).toEqual([...new Set(wanted)].sort());
    }),
    { seed: 3, numRuns: 1000 },
  );
  expect(merged).toBeGreaterThan(200);
});

const [BEFORE, AFTER] = ['## Mon\n- pills\n', '## Mon\n- pills\n- [ ] walk\n'];

test.each([
  ['ticked, and written again below', '## Mon\n- pills\n- [x] walk\n\n## Tue\n- [ ] walk\n', null],
  ['ticked, and written again above', '## Tue\n- pills\n- [ ] walk\n\n## Mon\n- pills!\n- [x] walk\n', null],
  ['left, and written again below', `${AFTER}\n## Tue\n- [ ] walk\n`, `${BEFORE}\n## Tue\n- [ ] walk\n`],
  ['left, and written again above', `## Tue\n- [x] walk\n\n${AFTER}`, `## Tue\n- [x] walk\n\n${BEFORE}`],
])("taking out a task that was %s never takes the other day's", (_how, current, merged) => {
  expect(merge(AFTER, BEFORE, current)).toBe(merged);
});

test('a deleted line counts as put back only under its own heading', () => {
  const restore = (current) => merge(BEFORE, AFTER, current, { already: 'in section' });
  expect(restore('## Mon\n- [ ] walk\n- pills\n')).toBe('## Mon\n- [ ] walk\n- pills\n');
  expect(restore(`## Sun\n- [ ] walk\n# Next\n${BEFORE}`)).toBe(`## Sun\n- [ ] walk\n# Next\n${AFTER}`);
});

test.each(['\n', '\r\n', '\r'])('lines that end in %j merge though the last has no ending', (end) => {
  const text = (...lines) => lines.join(end);
  expect(merge(text('a', 'b', 'client'), text('a', 'b'), text('a', 'b', 'client', 'owner'))).toBe(
    text('a', 'b', 'owner'),
  );
});

test.each([
  [
    'a sentence has its words',
    '- a\n- call Ann\n',
    '- a\n',
    '- do call Ann soon\n- a\n- call Ann\n',
    '- do call Ann soon\n- a\n',
  ],
  [
    'another has its first word',
    '- a\n- Buy 🥛\n',
    '- a\n',
    '- Buy 🍞 bread\n- a\n- Buy 🥛\n',
    '- Buy 🍞 bread\n- a\n',
  ],
  ['the page had a blank line', 'a\n\nb\n', '', 'a\n\nb\nmine\n', 'mine\n'],
  ['lines were nested under it', '- a\n- b\n', '- a\n', '- a\n- b\n\t- mine\n', null],
  ['its key got another item', 'n: 1\ntags:\n  - a\n', 'n: 1\n', 'n: 1\ntags:\n  - a\n  - mine\n', null],
  [
    'it was put back under a renamed heading',
    '## A\n- 1\n',
    '## A\n- 1\n- 2\n',
    '## B\n- 2\n- 1\n',
    '## B\n- 2\n- 1\n',
  ],
])('a change is taken out rightly, or not at all, where %s', (_what, from, to, current, merged) => {
  expect(merge(from, to, current, { already: 'in section' })).toBe(merged);
});

test('two lists that are begun under one heading share it, and two blocks of code stay whole', () => {
  const withLog = (...lines) => `# Ann\n\n## Log\n\n${lines.join('\n')}\n`;
  expect(merge('# Ann\n', withLog('- b'), withLog('- a'))).toBe(withLog('- a', '- b'));
  expect(merge('# Ann\n', withLog('```', 'b', '```', 'Run it.'), withLog('```', 'a', '```'))).toContain(
    '```\nb\n```',
  );
});

test.each([
  ['is taken out below a new paragraph', 'a\n\nb\n', 'a\n', 'a\n\nmine\n\nb\n', 'a\n\nmine\n'],
  ['is taken out where the one above is gone', 'a\n\nb\n\nc\n', 'a\n\nb\n', 'a\n\nc\n', 'a\n'],
  ['is gone, and the one above is taken out', 'a\n\nb\n\nc\n', 'a\n\nc\n', 'a\n\nb\n', 'a\n'],
  ['is gone, and the one above is put back', 'a\n\nc\n', 'a\n\nb\n\nc\n', 'a\n', 'a\n\nb\n'],
  ['stays if the owner wrote inside it', 'a\n\nb\n\nc\n', 'a\n', 'a\n\nb\n\nmine\n\nc\n', null],
])("a page's last paragraph %s", (_what, from, to, current, merged) => {
  expect(merge(from, to, current, { already: 'in section' })).toBe(merged);
});

test.each(['\n', '\r\n', '\r'])(
  "the owner's last line, with no %j after it, stays above a new section",
  (end) => {
    const text = (...lines) => lines.join(end);
    expect(merge(text('a', ''), text('a', '', '## New', 'client', ''), text('a', 'mine'))).toBe(
      text('a', 'mine', '', '## New', 'client'),
    );
  },
);

const TABLE = '| a |\n|---|\n| 1 |\n';

test.each([
  ['its item', '- Ann\n  - owes 50\n', '  - allergic\n', '- Bob\n'],
  ['its item in a quote', '> - Ann\n', '>   - allergic\n', '> - Bob\n'],
  ['its heading', '## Mon\n- read\n', '- gym\n', '\n## Tue\n- cook\n'],
  ['its heading, above a subsection', '# Week\n- read\n', '- gym\n', '\n## Tue\n- cook\n'],
  ['the top of the page', '- read\n', '- gym\n', '\n## Tue\n- cook\n'],
  ['its day', '## Mon\n### Log\n- read\n', '- gym\n', '## Tue\n### Log\n- cook\n'],
  ['its section', '## Mon\n- read\n', '### Log\n- gym\n', '## Tue\n- cook\n'],
  ['its underlined heading', 'Mon\n---\n- read\n', '- gym\n', '\nTue\n---\n- cook\n'],
  ['its item, below code in an item', '- ```js\n  x\n  ```\n- Ann\n', '\t- allergic\n', '- Bob\n'],
  ['its table', TABLE, '| 2 |\n', '\nTotal\n'],
  ['its table, above another', TABLE, '| 2 |\n', '\n| b |\n|---|\n'],
  ['its callout', '> [!note]\n> one\n', '> two\n', '\nText\n'],
])('an inserted line stays with %s', (_what, base, line, mine) => {
  expect(merge(base, base + line, base + mine)).toBe(base + line + mine);
});

test.each(['  ', ''])('an inserted item, indented by %j, stays with its key', (indent) => {
  const page = (...lines) => `---\ntags:\n${indent}- a\n${lines.join('')}---\nText\n`;
  const [tag, aliases] = [`${indent}- b\n`, `aliases:\n${indent}- z\n`];
  expect(merge(page(), page(tag), page(aliases))).toBe(page(tag, aliases));
});

test.each([
  ['goes last among its like', '## Todo\n- a\n- b\n', '## Todo\n- a\n- b\n- new\n'],
  ['follows a rewritten line', '## Todo\n- A\n## Done\n- z\n', '## Todo\n- A\n- new\n## Done\n- z\n'],
  ['follows a renamed heading', '## Next\n- a\n', '## Next\n- a\n- new\n'],
  ['follows its list into a subsection', '## Todo\n### Soon\n- a\n', '## Todo\n### Soon\n- a\n- new\n'],
  ['takes no comment for a heading', '## Todo\n- a\n```\n# x\n```\n', '## Todo\n- a\n```\n# x\n```\n- new\n'],
  ['does not follow its list to another section', '## Todo\n## Done\n- a\n', null],
  ['is refused when the section is gone', 'Text\n', null],
])('a line that is added to a section %s', (_what, current, merged) => {
  expect(merge('## Todo\n- a\n', '## Todo\n- a\n- new\n', current)).toBe(merged);
});

test('a nested line follows its ticked task, and is refused when the task is gone', () => {
  const restore = (current) => merge('- x\n- [ ] Ann\n', '- x\n- [ ] Ann\n  - call\n', current);
  expect(restore('- x\n- Bob\n- [x] Ann\n')).toBe('- x\n- Bob\n- [x] Ann\n  - call\n');
  expect(restore('- x\n')).toBeNull();
});

test.each([
  ['keeps the heading of a later item', '\n## Buy\n- milk\n', '- bike\n', '\n## Buy\n- bike\n'],
  ['keeps each heading above it', '# B\n\n## C\n\n- milk\n', '- bike\n', '# B\n\n## C\n\n- bike\n'],
  ['keeps an underline with its heading', '\nBuy\n---\n- milk\n', '- bike\n', '\nBuy\n---\n- bike\n'],
  ['keeps the head of a later row', `\n${TABLE}`, '| 2 |\n', '\n| a |\n|---|\n| 2 |\n'],
  ['keeps the first line of a callout', '\n> [!tip]\n> one\n', '> two\n', '\n> [!tip]\n> two\n'],
  ['leaves just a new paragraph', '\n## Buy\n- milk\n', '\nMine\n- too\n', '\nMine\n- too\n'],
  ['leaves just a new section', '\n## Buy\n- milk\n', '\n## Mine\n- x\n', '\n## Mine\n- x\n'],
  ['leaves just a paragraph below a table', `\n${TABLE}`, '\nMine\n', '\nMine\n'],
  ['is refused if only a needed heading would go', '## Buy\n', '- bike\n', null],
  ['is refused if a later line is nested, after a gap', '- milk\n', '\n  oat\n', null],
])('taking out an append %s', (_what, appended, mine, left) => {
  const base = '## Sold\n- car\n';
  expect(merge(base + appended, base, base + appended + mine)).toBe(left && base + left);
});

test.each([
  ['section', '## Buy\n', '- milk\n', '- bike\n'],
  ['table', '| a |\n|---|\n', '| 1 |\n', '| 2 |\n'],
])(
  'a %s in the middle of a page is taken out, but for its head and a later line',
  (_what, head, line, mine) => {
    const page = (middle: string) => `## Sold\n- car\n\n${middle}## Lent\n`;
    expect(merge(page(`${head}${line}\n`), page(''), page(`${head}${line}${mine}\n`))).toBe(
      page(`${head}${mine}\n`),
    );
    expect(merge(page(`${head}${line}\n`), page(`${head}${line}${mine}\n`), page(''))).toBeNull();
  },
);

test.each([
  ['tags:\n- a\n', '- b\n', 'aliases:\n- z\n', '...'],
  ['notes: |\n  a\n', '  # b\n', 'done: true\n', '---'],
])('in %j, the line %j stays with its key', (base, line, mine, closer) => {
  const page = (yaml: string) => `---\n${yaml}${closer}\nText\n`;
  expect(merge(page(base), page(base + line), page(base + mine))).toBe(page(base + line + mine));
});

test.each([
  ['heading', 'Mon\n---\n', '- read\n', '- gym\n', '## Tue\n'],
  ['item', '- Ann\n', '  - owes\n', '  - allergic\n', '- Bob\n'],
  ['table', TABLE, '| 1 |\n', '| 2 |\n', '\nTotal\n'],
])('an inserted line stays with its %s, however far above that is', (_what, head, old, line, mine) => {
  const base = `---\na: 1\n---\n${'- far\n'.repeat(200)}\n${head}${old.repeat(200)}`;
  expect(merge(base, base + line, base + mine)).toBe(base + line + mine);
});

test('a heading that was put above old lines is taken out, though they have been added to', () => {
  expect(merge('# A\n## B\n- x\n', '# A\n- x\n', '# A\n## B\n- x\n- y\n')).toBe('# A\n- x\n- y\n');
});

test('a change is not half taken out when one of its lines has been moved', () => {
  const page = (first, second) => `## A\n- a\n${first}## B\n- b\n- c\n${second}`;
  expect(tryMerge(page('- x\n', '- y\n'), page('', ''), `- y\n${page('- x\n', '')}`)).toMatchObject({
    cause: expect.stringContaining('has moved'),
  });
});

test.each([
  ['a title that an empty page has got', '', '# Day\n', '- new\n'],
  ['a list, which does not hold a quote', 'Text\n', '- mine\n', '\n> new\n'],
])('an inserted line goes below %s', (_what, base, mine, line) => {
  expect(merge(base, base + line, base + mine)).toBe(base + mine + line);
});
