import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { appendText } from '../../../server/markdown/append.ts';
import { visibleText } from '../../../server/markdown/hidden-spans.ts';
import { withHiddenKept } from '../../../server/markdown/keep-hidden.ts';
import { parsePage } from '../../../server/markdown/parse-page.ts';
import { replaceSection } from '../../../server/markdown/replace-section.ts';
import { findSection } from '../../../server/markdown/sections.ts';
import { timelineSection } from '../../../server/markdown/timeline.ts';
import { refusalOf, SEEDED } from '../../support/markdown-samples.ts';
import { expectEditsStayInTheirSections } from '../../support/section-edits.ts';

const BOARD = '---\nkanban-plugin: board\n---\n\n';
const SETTINGS = '%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%\n';
const DRAWING = '---\nexcalidraw-plugin: parsed\n---\n';
const SCENE = '## Drawing\n```json\n{"backgroundColor":"transparent","points":[[0,0]]}\n```\n';

const edited = (file: string, edit: (text: string) => string) =>
  withHiddenKept(file, edit(visibleText(file)));

describe('a board', () => {
  const board = `${BOARD}## Done\n\n**Complete**\n- [x] Logo\n\n${SETTINGS}`;

  test('is read without its settings, which every edit keeps below the cards', () => {
    expect(visibleText(board)).not.toContain('settings');
    expect(edited(board, (text) => appendText(text, 'FAQ', { heading: 'Done' }))).toBe(
      board.replace('Logo\n', 'Logo\n- [ ] FAQ\n'),
    );
    expect(edited(board, (text) => replaceSection(text, 'Done', '- [x] FAQ'))).toBe(
      board.replace('Logo', 'FAQ'),
    );
    expect(edited(board, (text) => text.trimEnd())).toBe(board);
  });

  test('takes its own settings back, and no others', () => {
    expect(withHiddenKept(board, board)).toBe(board);
    expect(refusalOf(() => withHiddenKept(board, board.replace('"board"', '"list"')))).toBe('protected_text');
  });

  test('keeps the rule above its archive', () => {
    const archived = `${BOARD}## Doing\n\n- [ ] a\n\n***\n\n## Archive\n\n- [x] b\n`;
    expect(replaceSection(archived, 'Doing', '- [ ] c')).toBe(archived.replace('] a', '] c'));
    for (const card of ['- [ ] c', '- 2026-03-16: looks like a timeline entry'])
      expect(appendText(archived, card)).toBe(archived.replace('] a', `] a\n${card}`));
  });

  test('is not a page that quotes its settings', () => {
    const page = `Boards end in:\n\n${SETTINGS}\nSee?\n`;
    expect(visibleText(page)).toBe(page);
  });
});

test.each([
  `# Excalidraw Data\n## Text Elements\nDB ^a\n\n%%\n${SCENE}%%`,
  `%%\n# Excalidraw Data\n## Text Elements\nDB ^a\n\n${SCENE}%%`,
  `# Text Elements\nDB ^a\n\n%%\n${SCENE.slice(1)}%%\n`,
])('a drawing is read without its scene, and notes go above its data: %j', (data) => {
  const file = `${DRAWING}Notes\n\n${data}`;
  expect(parsePage(file, 'Plan.md')).toMatchObject({ title: 'Plan', text: expect.stringContaining('DB ^a') });
  expect(visibleText(file)).not.toContain('transparent');
  expect(edited(file, (text) => appendText(text, 'More'))).toBe(file.replace('Notes', 'Notes\nMore'));
});

const TAKES = '<!--- gbrain:takes:begin -->\n$&\n<!--- gbrain:takes:end -->';

test.each([
  ['a drawing loses its frontmatter', DRAWING + SCENE, DRAWING, 'Plain\n'],
  ['a drawing’s frontmatter is pushed down', DRAWING + SCENE, '---', 'Top\n---'],
  ['a drawing’s property goes into a private row', DRAWING + SCENE, 'excalidraw-plugin: parsed', TAKES],
  ['a board becomes a drawing', BOARD + SETTINGS, 'kanban', 'excalidraw'],
  ['a board with text below its settings loses its property', `${BOARD}${SETTINGS}End\n`, 'kanban', 'no'],
])('a plugin’s data does not turn into text when %s', (_, file, old, fresh) => {
  expect(refusalOf(() => edited(file, (text) => text.replace(old, fresh)))).toBe('protected_text');
});

describe('definitions of footnotes and links', () => {
  const foot = '[^1]: One\n    and more\n\n[site]: https://a.example "A"\n';
  const page = `See[^1] [site].\n\n## End\nOld\n\n${foot}`;

  test('stay below the last section', () => {
    expect(replaceSection(page, 'End', 'New')).toBe(page.replace('Old', 'New'));
    expect(replaceSection(page, 'End', `New\n\n${foot}`)).toBe(page.replace('Old', 'New'));
    expect(appendText(page, 'New', { heading: 'End' })).toBe(page.replace('Old', 'Old\nNew'));
    expect(appendText(page, '[^2]: Two')).toBe(`${page}[^2]: Two\n`);
  });

  test('outlast their section while the page uses them', () => {
    expect(replaceSection('A[^1]\n## B\n[^1]: One\n[^2]: Two\n\nOld[^2]\n', 'B', 'New')).toBe(
      'A[^1]\n## B\nNew\n\n[^1]: One\n',
    );
  });
});

test('two prices written as $$ hide no heading from an edit', () => {
  const sakura = '## Sakura\n$$\nSushi\n';
  expect(replaceSection(`## Luigi\n$$\n${sakura}`, 'Luigi', 'Closed')).toContain(sakura);
});

describe('in an outline', () => {
  const page = '- ## Beds\n  id:: 64f1\n\t- carrots\n- loose\n- ## Tools';
  const logseq = { bullet: true };

  test('a blank line inside a block keeps its indent when the section is sent back changed', () => {
    const page = '- ## A\n\t- one\n\t  \n\t  two\n- b\n';
    const sent = '\t- one!\n\t  \n\t  two';
    expect(replaceSection(page, 'A', sent, logseq)).toBe(page.replace('one', 'one!'));
  });

  test.each([
    [page, 'Beds', 'leeks', page.replace('carrots', 'carrots\n\t- leeks')],
    [page, 'Beds', '- ## Beds\n\t- leeks', page.replace('carrots', 'carrots\n\t- leeks')],
    [page, 'Tools', 'a\nb\n- c\n\t- d', `${page}\n\t- a\n\t  b\n\t- c\n\t\t- d`],
    ['## Beds\nid:: 1\n\t- a\n- b\n', 'Beds', 'c', '## Beds\nid:: 1\n\t- a\n\t- c\n- b\n'],
    ['- a\n  - ## Beds\n- b\n', 'Beds', 'c', '- a\n  - ## Beds\n    - c\n- b\n'],
    ['- a\n\t- b\n\t  ## Beds\n\t- d\n', 'Beds', 'c', '- a\n\t- b\n\t  ## Beds\n\t\t- c\n\t- d\n'],
  ])('added text becomes children: %j, %s, %j', (text, heading, addition, expected) => {
    expect(appendText(text, addition, { heading, ...logseq })).toBe(expected);
  });

  test.each([
    ['', '- ## A\n\t- a\n', '- b\n'],
    ['- a\n', '\t- ## A\n\t  id:: 1\n', '- b\n'],
    ['', '- ## A\n\t- # B\n\t- c\n', '- ### D\n'],
    ['- a\n', '  ## A\n  words\n', '- b\n'],
    ['- a\n', '  ## A\n  words\n', '  ## B\n  more\n'],
  ])('after %j, the section %j is read and replaced without %j', (above, section, below) => {
    const text = above + section + below;
    const { start, end } = findSection(text, parsePage(text, 'a.md').headings, 'A');
    expect(text.slice(start, end)).toBe(section);
    expect(replaceSection(text, 'A', 'new', logseq).slice(-below.length - 4)).toBe(`new\n${below}`);
  });

  test.each([
    ['', '- ## A\n- b\n\t- ### c\n- d\n- ### E\n- f\n', '- ## G\n- h\n'],
    ['- a\n', '\t- ## A\n\t  id:: 1\n\t- b\n', '- c\n\t- d\n'],
    ['', '- ## A\n  SCHEDULED: <2027-01-05 Tue>\n- b\n', '- ## C\n'],
  ])('after %j, a heading with no children heads its siblings: %j', (above, section, below) => {
    const text = above + section + below;
    const { start, end } = findSection(text, parsePage(text, 'a.md').headings, 'A');
    expect(text.slice(start, end)).toBe(section);
    expect(() => replaceSection(text, 'A', 'new', logseq)).toThrow('a list item with no children');
  });

  test('a numbered heading keeps the text that follows it without an indent', () => {
    const text = '1. ## A\n\nWords\n- b\n';
    expect(findSection(text, parsePage(text, 'a.md').headings, 'A').end).toBe(text.length);
  });

  test('a timeline ends with its block', () => {
    const text = '- ## Timeline\n\t- a\n- b\n';
    expect(timelineSection(text, parsePage(text, 'a.md').headings).end).toBe(text.indexOf('- b'));
  });

  test('a task stands under a heading only within its block', () => {
    const { tasks } = parsePage('# Top\n- ## A\n\t- ## B\n\t\t- c\n\t- TODO a\n- TODO b', 'a.md');
    expect(tasks.map(({ heading }) => heading)).toEqual(['A', 'Top']);
  });

  test.each(['leeks', '- leeks', '- ## Beds\n  id:: 64f1\n\t- leeks', '## Beds\nid:: 64f1\n- leeks'])(
    'a block whose children become %j keeps its id and its siblings',
    (content) => {
      expect(replaceSection(page, 'Beds', content, logseq)).toBe(page.replace('carrots', 'leeks'));
    },
  );
});

test.each(['## Log', '# log', '### Log ##', 'Log\n---'])(
  'the repeated heading %j is not doubled',
  (heading) => {
    expect(appendText('## Log\na\n', `${heading}\n\nb`, { heading: 'Log' })).toBe('## Log\na\nb\n');
    expect(replaceSection('## Log\na\n', 'Log', `${heading}\nb`)).toBe('## Log\nb\n');
  },
);

describe('as in Obsidian', () => {
  test('HTML attributes and comments hold no tags, and comments no links to pages', () => {
    const page = parsePage(
      '<mark style="background: #FFB86CA6;">x</mark> #a <!-- #b [[c]] ![[d.png]] --> \\[#e [[f]]',
      'a.md',
    );
    expect(page.tags).toEqual(['a', 'e']);
    expect(page.links.map(({ target }) => target)).toEqual(['d.png', 'f']);
  });

  test.each([
    '<!-- #private -->',
    '<!--\n#[[private]]\n-->',
    '<b title="x #private">',
    '<!--\nprivate:: true\n-->',
  ])('%j is private all the same', (text) => expect(parsePage(text, 'a.md').private).toBe(true));
});

const pieces = (...all: string[]) =>
  fc.array(fc.constantFrom(...all), { maxLength: 4 }).map((some) => some.join(''));
const sections = (heading: (name: string, level: number) => string, body) =>
  fc
    .array(fc.tuple(fc.integer({ min: 1, max: 3 }), body), { minLength: 1, maxLength: 5 })
    .map((all) => all.map(([level, text], at) => heading(`H${at}`, level) + text).join(''));
const atx = (name: string, level: number) => `${'#'.repeat(level)} ${name}\n`;
const joined = (...parts) => fc.tuple(...parts).map((all) => all.join(''));

const note = joined(
  fc.constantFrom('', '---\na: 1\n---\n', 'See[^1] and [site].\n\n'),
  sections(
    atx,
    pieces('\n', 'Words\n', '- [ ] a\n', '> q\n', '```\n# no\n```\n', '| a |\n|-|\n', '\n[^1]: x\n\n'),
  ),
  fc.constantFrom('', '\n[^1]: One\n', '\n[site]: a.md'),
);
const board = joined(
  fc.constant(BOARD),
  sections((name) => `## ${name}\n\n`, pieces('- [ ] a\n', '- [x] b\n\tc\n', '\n')),
  fc.constant(`\n${SETTINGS}`),
);
const outline = sections(
  (name, level) => `- ${atx(name, level)}`,
  joined(
    fc.constantFrom('', '  id:: 64f1\n', '  id:: 64f1\n  Own words\n'),
    pieces('\t- a\n', '\t- b\n\t  c:: d\n\t\t- e\n', '- f\n', '\t- ```\n\t  - g\n\t  ```\n'),
  ),
  // Some heading must have children or words of its own, or every edit may be refused.
).filter((page) => /# .*\n(?: {2}id.*\n)?(?:\t| {2}Own)/.test(page));

test.each([
  ['note', note, false],
  ['board', board, false],
  ['outline', outline, true],
])('an edit under any heading of any %s stays in its section', (_, pages, bullet) => {
  fc.assert(
    fc.property(pages, fc.constantFrom('\n', '\r\n'), (page, ending) => {
      expect(expectEditsStayInTheirSections(page.replaceAll('\n', ending), bullet)).toBeGreaterThan(0);
    }),
    { ...SEEDED, numRuns: 150 },
  );
});

// BRAINSTEM_VAULT names a folder of real notes, which is only read. One with `journals/` is taken for Logseq's.
const vault = process.env.BRAINSTEM_VAULT;
test.runIf(vault)('an edit under any heading of a real vault stays in its section', () => {
  const paths = readdirSync(vault, { recursive: true, encoding: 'utf8' });
  const failed = [];
  let edited = 0;
  for (const path of paths.filter((each) => each.endsWith('.md'))) {
    try {
      edited += expectEditsStayInTheirSections(
        readFileSync(join(vault, path), 'utf8'),
        paths.includes('journals'),
      );
    } catch (error) {
      failed.push(`${path}: ${error.stack.replaceAll(/\s+/g, ' ').slice(0, 400)}`);
    }
  }
  console.log(`${edited} sections were edited.`);
  expect(failed).toEqual([]);
  expect(edited).toBeGreaterThan(0);
});
