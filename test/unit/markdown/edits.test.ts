import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addTimelineEntry } from '../../../server/markdown/add-timeline-entry.ts';
import { appendText } from '../../../server/markdown/append.ts';
import { addFact, retireFacts } from '../../../server/markdown/edit-facts.ts';
import { applyEdits, replaceWhole } from '../../../server/markdown/literal-edits.ts';
import { parsePage, parseText } from '../../../server/markdown/parse-page.ts';
import { replaceSection } from '../../../server/markdown/replace-section.ts';
import { rewriteLinks } from '../../../server/markdown/rewrite-links.ts';
import { findSection } from '../../../server/markdown/sections.ts';
import { setProperties } from '../../../server/markdown/set-properties.ts';
import {
  BEGIN,
  END,
  factsTable,
  jumble,
  refusalOf,
  row,
  SEEDED,
  TAKES,
} from '../../support/markdown-samples.ts';

const LOG = '# Top\n\n## Log\n\n- one\n\n## End\n';
const TIMELINE = '<!-- timeline -->\n\n## Timeline\n\n- **2026-01-02** | Met\n';

describe('literal edits', () => {
  const edit = (text: string, old_text: string, new_text: string) =>
    applyEdits(text, [{ old_text, new_text }]);

  test('\\n stands for the page’s line ending, and $ for itself', () => {
    expect(edit('\uFEFFa\r\nb\r\nc', 'b\nc', 'b\n$&\nc')).toBe('\uFEFFa\r\nb\r\n$&\r\nc');
    expect(edit('a\r\nb\nc\r\n', 'a\nb\nc', 'x\nb\nc')).toBe('x\r\nb\nc\r\n');
    expect(edit('a\r\nb\nc\r\n', 'a\nb\nc', 'a\nb\nd')).toBe('a\r\nb\nd\r\n');
  });

  test('accents that the page stores apart from their letters match, and stay so', () => {
    const apart = (text: string) => text.normalize('NFD');
    expect(edit(apart('Le café ouvre\n'), 'café ouvre', 'café fermé')).toBe(apart('Le café fermé\n'));
    expect(edit(`${apart('café')} café`, 'café', 'thé')).toBe(`${apart('café')} thé`);
    expect(refusalOf(() => edit(apart('café café'), 'café', 'thé'))).toBe('edit_ambiguous');
  });

  test("a miss by curly quotes or a no-break space gives the page's own spelling", () => {
    expect(() => edit('So it’s “Tom’s”, 5\u00a0kg.', `it's "Tom's", 5 kg`, 'x')).toThrow(
      expect.objectContaining({ remedy: expect.stringMatching(/has: it’s “Tom’s”, 5\\u00a0kg$/) }),
    );
  });

  test('each edit sees the one before', () => {
    expect(
      applyEdits('a', [
        { old_text: 'a', new_text: 'b' },
        { old_text: 'b', new_text: 'c' },
      ]),
    ).toBe('c');
  });

  test('text that is absent, empty or there twice is refused', () => {
    expect(['b', '', 'aa'].map((sought) => refusalOf(() => edit('aaa', sought, 'x')))).toEqual([
      'edit_no_match',
      'edit_no_match',
      'edit_ambiguous',
    ]);
  });

  test('replacing a page keeps its BOM and line endings', () => {
    expect(replaceWhole('', 'x\r\n')).toBe('x\r\n');
    expect(replaceWhole('\uFEFFa\r\nb\r\n', 'x\ny\n')).toBe('\uFEFFx\r\ny\r\n');
    fc.assert(
      fc.property(jumble, (text) => replaceWhole(text, text.replaceAll(/\r\n?/g, '\n')) === text),
      SEEDED,
    );
  });
});

describe('appending', () => {
  test.each([
    ['', 'x', 'x\n'],
    ['hello\n', 'x', 'hello\nx\n'],
    ['a\n\n', '\nx\n', 'a\n\nx\n'],
    ['\uFEFF---\r\ntitle: A\r\n---\r\nbody', 'x\ny', '\uFEFF---\r\ntitle: A\r\n---\r\nbody\r\nx\r\ny'],
    ['\uFEFF---\ntitle: A\n---', 'x', '\uFEFF---\ntitle: A\n---\nx'],
    ['- a\n', 'x', '- a\n\nx\n'],
    ['| a |\n|---|\n', 'x', '| a |\n|---|\n\nx\n'],
    ['| a |\n|---|\n', '| x |', '| a |\n|---|\n| x |\n'],
    ['a\n', '---', 'a\n\n---\n'],
    ['```\na\n', 'x', '```\na\n```\nx\n'],
    [`a\n\n${TIMELINE}`, 'x', `a\nx\n\n${TIMELINE}`],
    ['a\n\n---\n## History\n- b\n', 'x', 'a\nx\n\n---\n## History\n- b\n'],
    [`---\na: 1\n---\n${TIMELINE}`, 'x', `---\na: 1\n---\nx\n\n${TIMELINE}`],
    [TIMELINE, '- **2026-02-02** | Left', `${TIMELINE}- **2026-02-02** | Left\n`],
    [`a\n\n## Facts\n${factsTable()}${TIMELINE}`, 'x', `a\nx\n\n## Facts\n${factsTable()}${TIMELINE}`],
    ['a\rb\r', 'x\ry', 'a\rb\rx\ry\r'],
    ['- a\r\rb\r', 'x', '- a\r\rb\rx\r'],
    ['a\n', ' === \nx', 'a\n\n === \nx\n'],
    ['a b|\n', 'x --\n|', 'a b|\nx --\n|\n'],
    ['a\n', '|x', 'a\n\n|x\n'],
    ['<br>\n', 'x', '<br>\n\nx\n'],
    ['a\n \n', '# X', 'a\n \n# X\n'],
    ['---\na: 1\n---\n\n', '# X', '---\na: 1\n---\n# X\n\n'],
    ['- ```\n  a\n', '- x', '- ```\n  a\n- x\n'],
    [`a\n\n${TIMELINE}\`\`\`\n`, 'x', `a\nx\n\n${TIMELINE}\`\`\`\n`],
    ['a\n\n## History\n\n- 2026-01-02: b\n  c\n', 'x', 'a\nx\n\n## History\n\n- 2026-01-02: b\n  c\n'],
    ['## History\n- 2026-01-02: b\n\nc\n', 'x', '## History\n- 2026-01-02: b\n\nc\nx\n'],
    ['## History\n', 'x', '## History\nx\n'],
    ['a\n\n---\n## History\n# B\n', 'x', 'a\n\n---\n## History\n# B\nx\n'],
    ['a\n\n---\n## History\n### B\n', 'x', 'a\nx\n\n---\n## History\n### B\n'],
    [
      `# A\n\n## Facts\n${factsTable()}\n## Takes\n${TAKES}`,
      'x',
      `# A\nx\n\n## Facts\n${factsTable()}\n## Takes\n${TAKES}`,
    ],
    [`## Facts\n${factsTable()}a\n`, 'x', `## Facts\n${factsTable()}a\nx\n`],
    [`a\n\n${TIMELINE}## Facts\n${factsTable()}`, 'x', `a\nx\n\n${TIMELINE}## Facts\n${factsTable()}`],
    [TIMELINE, 'x', `x\n\n${TIMELINE}`],
    [`\uFEFF${TIMELINE}`, 'x', `\uFEFFx\n\n${TIMELINE}`],
    ['a\n## History\n', 'x', 'a\n## History\nx\n'],
    ['- a\n', 'x y', '- a\n\nx y\n'],
    ['a\n<!--\n', 'x', 'a\n<!--\n\nx\n'],
    ['- a\rb\r', 'x', '- a\rb\rx\r'],
    ['a\r<br>', 'x', 'a\r<br>\r\rx'],
  ])('%j and %j make %j', (text, addition, expected) => {
    expect(appendText(text, addition)).toBe(expected);
  });

  test.each(['Log', '## Log', 'log', 'Top > Log', ' ### LOG '])(
    'under %j, text follows the last line',
    (heading) => {
      expect(appendText(LOG, '- two', { heading })).toBe(LOG.replace('- one\n', '- one\n- two\n'));
    },
  );

  test('text goes above subsections, and a new subsection below them', () => {
    const text = '## A\na\n### B\nb\n## C\n';
    expect(appendText(text, 'x', { heading: 'A' })).toBe('## A\na\nx\n### B\nb\n## C\n');
    expect(appendText(text, '### X', { heading: 'A' })).toBe('## A\na\n### B\nb\n\n### X\n## C\n');
  });

  test('a missing or ambiguous heading is an error that lists the headings', () => {
    expect(() => appendText(LOG, 'x', { heading: 'Nope' })).toThrow('"Top", "Log", "End"');
    expect(() => appendText(`${LOG}### Log\n`, 'x', { heading: 'Log' })).toThrow('"Top > Log", "End > Log"');
  });

  test('letter case and the parent tell headings apart', () => {
    const text = '# A\n## B\n## log\n\n# C\n## Log\n\n';
    for (const heading of ['log', 'A > log'])
      expect(appendText(text, 'x', { heading })).toBe(text.replace('log\n', 'log\nx\n'));
    expect(appendText(text, 'x', { heading: 'Log' })).toBe(text.replace('Log\n', 'Log\nx\n'));
    expect(() => appendText(text, 'x', { heading: 'A > C' })).toThrow('no heading "A > C"');
  });

  test('the list of headings in an error is short', () => {
    const text = `# ${'a'.repeat(200)}\n`.repeat(100);
    expect(() => appendText(text, 'x', { heading: 'b' })).toThrow(/are (?:"a{120}"(?:, )?){40}\.$/);
  });

  test('nothing to add is refused', () => {
    expect(refusalOf(() => appendText('a', '', { bullet: true }))).toBe('invalid_params');
    expect(refusalOf(() => appendText('a', ' \n'))).toBe('invalid_params');
  });

  test('a Logseq journal gets a block', () => {
    expect(appendText('- a', '- b', { bullet: true })).toBe('- a\n- b');
    expect(appendText('- a', 'b\nc', { bullet: true })).toBe('- a\n- b\n  c');
  });
});

describe('sections', () => {
  test('a section has its subsections, and ends before the timeline', () => {
    const text = `## A\na\n### B\nb\n\n${TIMELINE}`;
    const { start, end } = findSection(text, parsePage(text, 'a.md').headings, 'A');
    expect(text.slice(start, end)).toBe('## A\na\n### B\nb\n\n');
  });

  test.each([
    [LOG, 'new', '# Top\n\n## Log\n\nnew\n\n## End\n'],
    [LOG, '## Log\n\nnew\n', '# Top\n\n## Log\n\nnew\n\n## End\n'],
    [LOG, '', '# Top\n\n## Log\n\n## End\n'],
    ['## Log\r\nold', 'a\nb', '## Log\r\na\r\nb'],
    ['## Log', 'new', '## Log\nnew'],
    ['Log\n---\n```\n## Code\n```\n## End', 'new', 'Log\n---\nnew\n## End'],
    ['## Log\n', '', '## Log\n'],
    ['## Log\n \n', 'new', '## Log\nnew\n \n'],
  ])('in %j, replacing Log with %j gives %j', (text, content, expected) => {
    expect(replaceSection(text, 'Log', content)).toBe(expected);
  });
});

describe('properties', () => {
  const front = (yaml: string) => `---\n${yaml}---\nBody\n`;

  test.each([
    [
      '# keep\ndate: 2026-03-16\nwho: "[[Ann]]"\n',
      { status: 'active' },
      '# keep\ndate: 2026-03-16\nwho: "[[Ann]]"\nstatus: active\n',
    ],
    ['a: 1 # why\nb:   2\n', { a: 2 }, 'a: 2 # why\nb:   2\n'],
    ['a:\nb: 2\n', { a: 'x: y' }, 'a: "x: y"\nb: 2\n'],
    ['a: # why\nb: 2\n', { a: 1 }, 'a: 1 # why\nb: 2\n'],
    ['"a"  :  1\n', { a: 2 }, '"a"  :  2\n'],
    ["a: 'same'\n", { a: 'same', gone: null }, "a: 'same'\n"],
    ['a: |\n  x\n  y\n\n# about b\nb: 2\n', { a: null }, '\n# about b\nb: 2\n'],
    ['tags: [a, "b"] # why\n', { tags: ['b', 'c'] }, 'tags: ["b", c] # why\n'],
    ['tags:\n- a # why\n# about b\nb: 2\n', { tags: ['a', 'c'] }, 'tags:\n- a # why\n- c\n# about b\nb: 2\n'],
    ['tags:\n    - a\n', { tags: ['a', 'c'] }, 'tags:\n    - a\n    - c\n'],
    ['  a: 1\n', { b: ['x'] }, '  a: 1\n  b:\n    - x\n'],
    ['', { a: '[[Ann]]', b: 'x\n---\ny' }, 'a: "[[Ann]]"\nb: "x\\n---\\ny"\n'],
    ['  a: 1\n  b:\n    - x\n', { a: null, b: ['x', 'y'] }, '  b:\n    - x\n    - y\n'],
    ['a:\n  # why\n  - x\n  - {b: c}\n', { a: ['x', 'y'] }, 'a:\n  # why\n  - x\n  - y\n'],
    ['a:\n    b: c\n', { a: 'x y' }, 'a: x y\n'],
    ['a:  1\n', { a: ['x'] }, 'a:\n  - x\n'],
    ['b:\n- x\na:\n    - x\n', { a: ['y'] }, 'b:\n- x\na:\n    - y\n'],
    ['a:\n- x\nb:\n  - x\n', { a: [], b: [] }, 'a: []\nb: []\n'],
    ['a:\n# why\n- x\n', { a: [] }, 'a:\n  # why\n  []\n'],
    ['a: [x]\n', { a: ['x', 'x'] }, 'a: [x, x]\n'],
    [
      'a:\n    b: Main 1  # old\n    # post\n    c: 01234\n    d: 007 # bond\n',
      { a: { e: 1, b: 'Main 1', c: '01234', d: 8 } },
      'a:\n    b: Main 1  # old\n    # post\n    c: 01234\n    d: 8 # bond\n    e: 1\n',
    ],
    [
      'a:\n  - t: A  # lent\n  - t: B # lost\n  - t: C # sold\n',
      { a: [{ t: 'B', read: true }, { t: 'A' }, { t: 'D' }] },
      'a:\n  - t: B # lost\n    read: true\n  - t: A  # lent\n  - t: D\n',
    ],
    ['a:\n  - x # one\n  - x # two\n', { a: ['x', 'x', 'y'] }, 'a:\n  - x # one\n  - x # two\n  - y\n'],
    ['a: # why\n  - x\n', { a: ['y'] }, 'a: # why\n  - y\n'],
    ['a: {b: 1} # why\n', { a: { b: 1, c: 2 } }, 'a: {b: 1, c: 2} # why\n'],
    ['a:\n  # choose one\n  v\n', { a: 'w' }, 'a:\n  # choose one\n  w\n'],
    ['a: | # keep\n  l\n', { a: 'm' }, 'a: m # keep\n'],
    ['a: | # keep\n  l\n', { a: 'l\nm' }, 'a: |- # keep\n  l\n  m\n'],
    [
      'a:\n  b: | # why\n    l\n\n    m\n  c: 1\n',
      { a: { b: 'l\n\nm\n', c: 2 } },
      'a:\n  b: | # why\n    l\n\n    m\n  c: 2\n',
    ],
    ['  a:\n  - >-\n    l\n\n    m\n', { a: ['l\nm', 'n'] }, '  a:\n  - >-\n    l\n\n    m\n  - n\n'],
    [
      'a:\n  007: # why\n  - x\n  b: [ y ]\n',
      { a: { 7: ['x'], b: ['y'], c: 1 } },
      'a:\n  007: # why\n  - x\n  b: [ y ]\n  c: 1\n',
    ],
    ['a:\n  b: # fill\n  c: 1\n', { a: { b: null, c: 2 } }, 'a:\n  b: # fill\n  c: 2\n'],
    ['a: # why\nb: x # how\n', { a: ['x'], b: ['y'] }, 'a: # why\n  - x\nb: # how\n  - y\n'],
    ['a: "2026-01-01"\n', { a: '2026-02-02' }, 'a: "2026-02-02"\n'],
    ['a:\n  - x\n\n  - y\n', { a: ['y'] }, 'a:\n  - y\n'],
    [
      'a:\n  - s: open\n    t: A # lent\n  - s: open\n    t: B # lost\n',
      { a: [{ s: 'open', t: 'B', u: 1 }] },
      'a:\n  - s: open\n    t: B # lost\n    u: 1\n',
    ],
    [
      'a:\n  - b:\n      c: 1 # why\n',
      { a: [{ b: { c: 1, d: 2 } }] },
      'a:\n  - b:\n      c: 1 # why\n      d: 2\n',
    ],
  ])('%j with %j is %j', (yaml, changes, expected) => {
    expect(setProperties(front(yaml), changes)).toBe(front(expected));
    const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    expect(setProperties(windows(front(yaml)), changes)).toBe(windows(front(expected)));
  });

  test('a very long list that is added to keeps its comments', () => {
    const items = Array.from({ length: 600 }, (_, at) => `x${at}`);
    const yaml = `a:\n${items.map((item) => `  - ${item} # why\n`).join('')}`;
    expect(setProperties(front(yaml), { a: [...items, 'y'] })).toBe(front(`${yaml}  - y\n`));
  });

  test('a page with no frontmatter gets one below its BOM', () => {
    expect(setProperties('\uFEFFBody\r\n', { a: 1 })).toBe('\uFEFF---\r\na: 1\r\n---\r\nBody\r\n');
  });

  test('invalid YAML is refused with its line', () => {
    expect(() => setProperties(front('a: 1\ndescription: plan: phase two\n'), { a: 2 })).toThrow('line 3');
    expect(() => setProperties(`---\na: 1\nb: c: d\n---\n${'\n'.repeat(50)}`, { a: 2 })).toThrow('line 3');
    expect(() => setProperties('---\ra: 1\rb: 2\rc: d: e\r---\r', { a: 2 })).toThrow('line 4');
    expect(() => setProperties(front('a: &a [*a]\n'), { a: 2 })).toThrow('cannot be expanded');
  });

  test.each([
    ['+++\ntitle = "x"\n+++\nBody\n', 'TOML'],
    ['\n---\ntitle: x\n---\nBody\n', 'blank line'],
    ['\uFEFF \r\n---\r\n# mine\r\ntitle: x\r\n---\r\n', 'blank line'],
    ['---\ntitle: x\n\nBody\n', 'no closing'],
  ])('%j gets no second frontmatter', (text, cause) => {
    expect(() => setProperties(text, { a: 1 })).toThrow(cause);
    expect(refusalOf(() => setProperties(text, { title: null }))).toBe('invalid_frontmatter');
  });

  test('rules at the top of a page are no frontmatter', () => {
    const text = '\n---\nA quote\n\n---\n';
    expect(setProperties(text, { a: 1 })).toBe(`---\na: 1\n---\n${text}`);
  });

  test('a change that would alter another property is refused', () => {
    for (const yaml of ['a: &x 1\nb: *x\n', 'a:\n  - &x 1\nb: *x\n', 'b: &x {a: 1}\n<<: *x\n'])
      expect(refusalOf(() => setProperties(front(yaml), { a: null }))).toBe('invalid_frontmatter');
    expect(refusalOf(() => setProperties(front('a: &x 1\nb: *x\n'), { a: 2 }))).toBe('invalid_frontmatter');
  });

  test('a Logseq page keeps its own syntax', () => {
    expect(setProperties('a:: 1\nb:: 2\n\n- c', { a: null, b: 3, tags: ['x', 'y'] })).toBe(
      'b:: 3\ntags:: x, y\n\n- c',
    );
    expect(setProperties('- a:: 1\n  b:: 2\n- c', { a: null, d: true })).toBe('- b:: 2\n  d:: true\n- c');
    expect(setProperties('- c', { a: 1 }, { logseq: true })).toBe('a:: 1\n\n- c');
    for (const changes of [{ a: 'x\ny' }, { a: ['x', {}] }, { 'b c': 1 }])
      expect(refusalOf(() => setProperties('a:: 1', changes))).toBe('invalid_params');
  });

  test.each([
    ['- a:: 1\n- c', { a: 2, b: null }, '- a:: 2\n- c'],
    ['a:: 1\n- c', { a: null }, '- c'],
    ['c', { a: null }, 'c'],
    ['---\na: 1\n---\na:: 1\nb:: 1', { a: 2, b: 2, c: 2 }, '---\na: 2\nc: 2\n---\na:: 1\nb:: 2'],
  ])('a property is set where it stands: %j with %j is %j', (text, changes, expected) => {
    expect(setProperties(text, changes)).toBe(expected);
  });

  test.each([
    ['# D\n\nstatus:: open\n', { status: 'done' }, false],
    ['Read on [Due Date:: 2026-01-01].\n', { 'due-date': null }, false],
    ['---\na: 1\n---\nText\n\na:: 2\n', { a: null }, false],
    ['- Block\n  a:: 1\n', { a: null }, true],
  ])('an inline field needs a literal edit: %j with %j, in Logseq %j', (text, changes, logseq) => {
    expect(() => setProperties(text, changes, { logseq, refusesInlineFields: true })).toThrow('inline field');
  });

  test.each([
    ['---\na: 1\n---\nText\n\na:: 2\n', { a: 3 }, false],
    ['a:: 1\n\nText\n', { a: null }, false],
    ['Text\n\n```\na:: 1\n```\n- [ ] Call [a:: 1]\n', { a: 2 }, false],
    ['- Block\n  a:: 1\n', { a: 2 }, true],
    ['a:: 2\n\n- Block\n  a:: 1\n', { a: null }, true],
  ])('a property of the page itself is changed: %j with %j, in Logseq %j', (text, changes, logseq) => {
    expect(setProperties(text, changes, { logseq, refusesInlineFields: true })).not.toBe(text);
  });

  test('an empty Logseq page gets only the property', () => {
    expect(setProperties('', { a: 1 }, { logseq: true })).toBe('a:: 1\n');
  });

  test('any value under any name is read back as it was set', () => {
    const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
    const name = fc.oneof(fc.constantFrom('a', 'list'), fc.string({ minLength: 1 }));
    fc.assert(
      fc.property(name, json, (key, value) => {
        fc.pre(value !== null && !JSON.stringify([key, value]).includes('"__proto__"') && key !== '<<');
        const edited = setProperties(front('# top\na: 1\nlist:\n  - x\nz: 2\n'), { [key]: value });
        expect(parseText(edited, 'a.md').properties).toEqual({ a: 1, list: ['x'], z: 2, [key]: value });
        expect(edited).toMatch(/^---\n# top\n[^]*---\nBody\n$/);
      }),
      SEEDED,
    );
  });
});

describe('the timeline', () => {
  const entry = { date: '2026-01-05', summary: 'Called' };
  const day = (number: number) => `- **2026-01-0${number}** | ${number === 5 ? 'Called' : 'Met'}\n`;

  test('a page without one gets GBrain’s divider', () => {
    expect(addTimelineEntry('A\r\n', { ...entry, source: 'mail', detail: 'x\n \n y' })).toBe(
      'A\r\n\r\n<!-- timeline -->\r\n\r\n## Timeline\r\n\r\n- **2026-01-05** | mail — Called\r\n  x\r\n  y\r\n',
    );
  });

  test.each([
    [
      [1, 9],
      [1, 5, 9],
    ],
    [
      [9, 1],
      [9, 5, 1],
    ],
    [[1], [1, 5]],
    [[], [5]],
    [[5], [5]],
    [
      [1, 2, 9],
      [1, 2, 5, 9],
    ],
    [
      [3, 4, 1],
      [5, 3, 4, 1],
    ],
  ])('days %j become %j', (before, after) => {
    const page = (days: number[]) => `## Timeline\n${days.map(day).join('')}\n## Next\n`;
    expect(addTimelineEntry(page(before), entry)).toBe(page(after));
  });

  test.each([
    ['A\n \n', `A\n \n<!-- timeline -->\n\n## Timeline\n\n${day(5)}`],
    ['```\nA\n', `\`\`\`\nA\n\`\`\`\n\n<!-- timeline -->\n\n## Timeline\n\n${day(5)}`],
    [`# My timeline\n# Timeline A\n${day(9)}## Timeline\n${day(1)}### A\n${day(2)}## B\n${day(9)}`, null],
    [`## Timeline\n${day(9)}<!-- timeline -->\n${day(2)}`, null],
    [
      `## Timeline\n${day(2)}- **2026-01-05** | Met\n`,
      `## Timeline\n${day(2)}- **2026-01-05** | Met\n${day(5)}`,
    ],
    [
      `## Timeline\n- **2026-01-05** | Met\n${day(2)}`,
      `## Timeline\n${day(5)}- **2026-01-05** | Met\n${day(2)}`,
    ],
  ])('in %j, only the timeline’s own entries decide the place', (text, expected) => {
    expect(addTimelineEntry(text, entry)).toBe(expected ?? text.replace(day(2), day(2) + day(5)));
  });

  test('a summary with a dash is read back whole', () => {
    const text = addTimelineEntry('', { ...entry, summary: 'A — B' });
    expect(parsePage(text, 'a.md').timeline).toMatchObject([{ summary: 'A — B' }]);
  });

  test('a day that does not exist, or an empty summary, is refused', () => {
    expect(() => addTimelineEntry('', { ...entry, date: '2026-02-30' })).toThrow('date');
    expect(() => addTimelineEntry('', { ...entry, summary: ' ' })).toThrow('summary');
  });
});

describe('facts', () => {
  const fact = {
    claim: 'Likes tea',
    kind: 'fact',
    visibility: 'world',
    validFrom: null,
    validUntil: null,
    provenance: 'chat',
    context: '',
  };

  test('the first fact makes a table above the timeline', () => {
    const text = addFact(`A\n\n${TIMELINE}`, fact);
    expect(text).toMatch(/^A\n\n## Facts\n[^]*facts:end -->\n\n<!-- timeline/);
    expect(parsePage(text, 'a.md').facts).toMatchObject([{ number: 1, claim: 'Likes tea' }]);
  });

  test('markers with nothing between them get a header', () => {
    expect(addFact(`${BEGIN}\n${END}\n`, fact)).toMatch(
      /^.*begin -->\n\n\| # [^]*Likes tea.*\n\n<!--- gbrain:facts:end -->\n$/,
    );
  });

  test('a fact goes into the last facts table, and never among the takes', () => {
    const text = addFact(factsTable().repeat(3) + TAKES, fact);
    expect(text.startsWith(factsTable().repeat(2)) && text.endsWith(`${END}\n${TAKES}`)).toBe(true);
  });

  test.each([
    [' |1|a|fact|1|world|', ' |1| ~~a~~ |fact|1|world|| | 2026-03-16 | | forgotten: wrong | '],
    ['1|a|fact|1|world|||||b|', '1| ~~a~~ |fact|1|world||| 2026-03-16 || b; forgotten: wrong |'],
  ])('the row %j is retired as %j', (before, after) => {
    expect(retireFacts(factsTable(before), () => true, '2026-03-16', 'wrong')).toBe(factsTable(after));
  });

  test('any claim stays one cell of one row', () => {
    fc.assert(
      fc.property(jumble, (words) => {
        const claim = `a ${words}`.replaceAll(/\s+/g, ' ').trim();
        const text = addFact(factsTable(row(4, 'old')), {
          ...fact,
          claim: `a ${words}`,
          provenance: `a ${words}`,
        });
        expect(parsePage(text, 'a.md').facts).toMatchObject([
          { number: 4 },
          { number: 5, claim, provenance: claim },
        ]);
      }),
      SEEDED,
    );
  });

  test('retiring changes three cells of one row', () => {
    const text = factsTable('|1|a|fact|1|world|low|||chat||', row(2, 'b'));
    expect(retireFacts(text, ({ number }) => number === 1, '2026-03-16', 'wrong')).toBe(
      factsTable('|1| ~~a~~ |fact|1|world|low|| 2026-03-16 |chat| forgotten: wrong |', row(2, 'b')),
    );
  });
});

describe('links', () => {
  const moved = (text: string, to: string) =>
    rewriteLinks(text, ({ target }) => ({ 'inbox/idea': to, 'inbox/idea.md': `${to}.md` })[target]);

  test('they follow a move and keep alias, anchor and !; code stays', () => {
    expect(
      moved('[[inbox/idea|x]] ![[inbox/idea#H]] [l](inbox/idea.md) `[[inbox/idea]]`', 'work/big idea'),
    ).toBe('[[work/big idea|x]] ![[work/big idea#H]] [l](work/big%20idea.md) `[[inbox/idea]]`');
  });

  test('each syntax gets its own escapes, in frontmatter too', () => {
    expect(
      moved(
        '---\nup: "[[inbox/idea]]"\nrelated: inbox/idea\n---\n[a](<inbox/idea.md>) [b](inbox/idea.md#h)',
        'é (5%)',
      ),
    ).toBe('---\nup: "[[é (5%)]]"\nrelated: é (5%)\n---\n[a](<é (5%25).md>) [b](é%20%285%25%29.md#h)');
  });

  test('an apostrophe is doubled inside YAML’s single quotes', () => {
    const text = moved("---\nup: '[[inbox/idea]]'\n---\n", "Ann's");
    expect(parsePage(text, 'a.md')).toMatchObject({
      properties: { up: "[[Ann's]]" },
      links: [{ target: "Ann's" }],
    });
  });

  test('a name that a wikilink cannot hold is refused', () => {
    expect(refusalOf(() => moved('[[a]] [[inbox/idea]]', 'a|b'))).toBe('link_not_rewritable');
    expect(refusalOf(() => moved('[[inbox/idea]]', 'a]'))).toBe('link_not_rewritable');
  });

  test('a name that would break the frontmatter is refused, unless that is broken already', () => {
    const text = '---\nup: "[[inbox/idea]]"\n---\n';
    expect(refusalOf(() => moved(text, 'a"b'))).toBe('link_not_rewritable');
    expect(moved(text.replace('up:', 'a: b:'), 'c')).toContain('[[c]]');
  });

  test('an apostrophe is doubled nowhere else, and other links keep their spelling', () => {
    const text = `---\nup: "[[inbox/idea]]"\n---\n'[[inbox/idea]]' [a](%62.md)`;
    expect(moved(text, "Ann's")).toBe(text.replaceAll('inbox/idea', "Ann's"));
    expect(moved(`---\nup: "'[[ inbox/idea]]"\n---\n`, "Ann's")).toContain("Ann's");
    expect(moved('[a](inbox/idea.md)', '[')).toBe('[a](%5B.md)');
  });

  const renamed = (text: string, from: string, to: string, logseq = true) =>
    rewriteLinks(text, ({ target }) => (target === from ? to : undefined), { logseq });

  test.each([
    ['- #old, #old. (#old) #[[old]] [[old]]', 'new', '- #new, #new. (#new) #[[new]] [[new]]'],
    ['#old [[a]] #old', 'two words', '#[[two words]] [[a]] #[[two words]]'],
    ['#old #+old', '+new', '#[[+new]] #+old'],
    ['- #old', 'Node.js', '- #Node.js'],
    ['- #old', 'Why?', '- #[[Why?]]'],
    ['tags:: a, old ,#old\r\n- b\r\n  Tags:: old', 'x y', 'tags:: a, x y ,#[[x y]]\r\n- b\r\n  Tags:: x y'],
    ['- tags:: [[a, old, b]], old', 'x, y', '- tags:: [[a, old, b]], [[x, y]]'],
  ])('in a Logseq graph, the tags of %j follow a rename to %j', (text, to, expected) => {
    expect(renamed(text, 'old', to)).toBe(expected);
  });

  test('other tags, code and anchors stay, and so do tags outside a Logseq graph', () => {
    const text = '#older #old/a #old.js a#old `#old` [[a #old]] [l](#old)\nnote:: old\nsee tags:: old';
    expect(renamed(text, 'old', 'new')).toBe(text);
    expect(renamed('#old\ntags:: old', 'old', 'new', false)).toBe('#old\ntags:: old');
  });

  test.each([
    ['#private', 'private', 'open'],
    ['#[[private]]', 'private', 'open'],
    ['tags:: [[private]]', 'private', 'open'],
    ['#[[open]]', 'open', 'private'],
  ])('a rename cannot change whether %j is private', (text, from, to) => {
    expect(() => renamed(text, from, to)).toThrow('private');
  });
});

test('in any text, an addition is one insertion that keeps every other character', () => {
  const additions = [
    (text: string) => appendText(text, 'NEW'),
    (text: string) => appendText(text, 'NEW', { heading: 'Log' }),
    (text: string) => setProperties(text, { fresh: 'NEW' }),
    (text: string) => addTimelineEntry(text, { date: '2026-01-01', summary: 'NEW' }),
    (text: string) =>
      addFact(text, { claim: 'NEW', kind: 'fact', visibility: 'world', provenance: '', context: '' }),
  ];
  fc.assert(
    fc.property(jumble, fc.constantFrom(...additions), (text, add) => {
      if (refusalOf(() => add(text))) return;
      const edited = add(text);
      let head = 0;
      while (head < text.length && text[head] === edited[head]) head++;
      expect(edited).toContain('NEW');
      expect(edited.endsWith(text.slice(head))).toBe(true);
      expect(edited.startsWith('\uFEFF')).toBe(text.startsWith('\uFEFF'));
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

describe('an ordinary note is not misread', () => {
  test('a ruled-off History section in its middle is no timeline', () => {
    const text = 'Intro\n\n---\n\n## History\n\nOld.\n\n---\n\n## Today\n\nNew.\n';
    expect(appendText(text, 'More.')).toBe(`${text}More.\n`);
  });

  test('text goes above a footnote, and does not become part of it', () => {
    expect(appendText('[^1]: note\n', 'More.')).toBe('More.\n\n[^1]: note\n');
  });

  test.each(['', 'So\n'])('a formula with = on its own line is no heading, after %j', (lead) => {
    expect(replaceSection(`## A\n${lead}$$\nx\n=\ny\n$$\n## B\n`, 'A', 'new')).toBe('## A\nnew\n## B\n');
  });
});

test('a timeline marker in code neither ends a section nor hides the real one', () => {
  const code = '```\n<!-- timeline -->\n```\n';
  expect(replaceSection(`## A\n${code}old\n\n${TIMELINE}`, 'A', 'new')).toBe(`## A\nnew\n\n${TIMELINE}`);
});

describe('Obsidian’s %% comments', () => {
  const replaced = (old: string, below = '## B\nb\n') => replaceSection(`## A\n${old}\n${below}`, 'A', 'new');

  test.each([
    '%%\n## Old\n%%\nmore',
    '%% draft\n\n# Old\n\ntext %%\nmore',
    '- %%\n  ## Old\n  %% \nmore',
    '%%\nOld\n---\n%%',
    '%%\nnote %%\n---\nmore',
    '%%\nnote\n%%\n---\nmore',
    '%% note %%\n---\nmore',
    'a %% note %% b\n%%\n## Old\n%%\n%%\n## Older\n%%',
    'a %% two\nlines %% b\n%%\n## Old\n%%',
    '%%\n`%%`\n```\n%%\n```\n## Old\n%%',
    '%%\n<!-- timeline -->\n%%\nmore',
    'a %% note %%\n%%\n## Old\n%%',
  ])('nothing inside %j ends a section', (old) => {
    expect(replaced(old)).toBe('## A\nnew\n## B\nb\n');
    expect(replaced(old, '## B\n100%%\n')).toBe('## A\nnew\n## B\n100%%\n');
  });

  test.each([
    ['%% never closed', '## B\nb\n'],
    ['`%%`', '## B\n`%%`\n'],
    ['```\n%%\n```', '## B\n```\n%%\n```\n'],
    ['\\%%', '## B\n\\%%\n'],
    ['%%%%%%', '## B\n%%%%%%\n'],
    ['%% one %%', '## B\n%% two %%\n'],
    ['%%\none\n%%', '## B\n%%\ntwo\n%%\n'],
    ['%%\none\n%%', '## B\nc %% note %%\n'],
    ['a %% note %%', '## B\n%% note %% b\n'],
  ])('%j above %j hides no heading', (old, below) => {
    expect(replaced(old, below)).toBe(`## A\nnew\n${below}`);
  });

  test.each([
    ['%% never closed', '## B\n%% note %%\n'],
    ['%% never closed', '## B\n%%\n## Old\n%%\n'],
    ['%%time', '## B\n%%time\n'],
    ['text %%', '## B\n%%\n'],
    ['100%% sure', '## B\n50%% sure\n'],
  ])('%j above %j leaves the heading in doubt, and an edit beside it is refused', (old, below) => {
    const text = `## Top\nt\n## A\n${old}\n${below}`;
    for (const heading of ['A', 'B']) {
      expect(() => replaceSection(text, heading, 'new')).toThrow('"%%" on line 4');
      expect(refusalOf(() => appendText(text, 'new', { heading }))).toBe('heading_ambiguous');
    }
    expect(replaceSection(text, 'Top', 'new')).toBe(text.replace('\nt\n', '\nnew\n'));
  });

  test('after a stray mark, not even a well-formed comment is certain', () => {
    for (const above of ['a %%\n%%\n', '%% a\n%% b\n'])
      expect(refusalOf(() => replaced(`${above}## B\n%%`, ''))).toBe('heading_ambiguous');
    expect(refusalOf(() => replaced('%%\n## Old\n%%\na %%\n%% b\nc %%', ''))).toBe('heading_ambiguous');
  });

  test('a heading that holds a stray mark is itself certain', () => {
    expect(replaced('a', '## B %%\nb %%\n')).toBe('## A\nnew\n## B %%\nb %%\n');
  });

  test('text is appended below a comment, and a timeline entry outside it', () => {
    const text = '## A\n%%\n### Old\n## Timeline\n- **2026-01-09** | Met\n%%\n';
    expect(appendText(text, 'x', { heading: 'A' })).toBe(`${text}x\n`);
    expect(addTimelineEntry(text, { date: '2026-01-02', summary: 'Met' })).toBe(`${text}\n${TIMELINE}`);
  });

  test('a comment holds no title, task or timeline entry, but its links and tags count', () => {
    expect(parsePage('%%\n# Old\n- [ ] [[a]] #b\n- **2026-01-02** | Met\n%%', 'c.md')).toMatchObject({
      title: 'c',
      tasks: [],
      timeline: [],
      links: [{ target: 'a' }],
      tags: ['b'],
    });
  });

  test('an underlined heading right below a comment stays a heading', () => {
    expect(replaced('%%\nnote\n%%', 'B\n---\nb\n')).toBe('## A\nnew\n\nB\n---\nb\n');
  });
});

test.each(['```', '<!-- note', '<pre>'])(
  'replacing a section does not take the sections that an unclosed %j runs over',
  (opener) => {
    const text = `## Top\nt\n## A\n${opener}\n### Below\n`;
    expect(() => replaceSection(`${text}## B\nb\n`, 'A', 'new')).toThrow('line 4 is never closed');
    expect(replaceSection(`${text}## B\nb\n`, 'Top', 'new')).toContain('## B\nb\n');
    expect(replaceSection(text, 'A', 'new')).toBe('## Top\nt\n## A\nnew\n');
  },
);

describe('a merge conflict', () => {
  test.each([
    '<<<<<<< HEAD\nThe cap is 500.\n=======\nThe cap is 900.\n>>>>>>> o',
    '<<<<<<< HEAD\n500\n||||||| 1a2b3c4\n100\n=======\n900\n>>>>>>> o',
    '<<<<<<< HEAD\nOne.\n\nTwo.\n=======\nThree.\n\nFour.\n>>>>>>> o',
    '<<<<<<< HEAD\r\n=======\r\n900\r\n>>>>>>> o',
  ])('%j is part of its section', (conflict) => {
    const page = (cap: string) => `## Cap\n${cap}\n\nSummary\n=======\n`;
    const before = page(`${conflict}\n\nApproved by Jo.`);
    expect(parseText(before, '').headings.map(({ text }) => text)).toEqual(['Cap', 'Summary']);
    expect(replaceSection(before, 'Cap', '900')).toBe(page('900'));
  });

  test('is not cut in two by an edit of a section', () => {
    const page = '## A\n<<<<<<< HEAD\na\n## B\nb\n=======\nc\n>>>>>>> o\n## C\n';
    for (const heading of ['A', 'B'])
      expect(() => replaceSection(page, heading, 'x')).toThrow('conflict that opens on line 2');
    expect(replaceSection(page, 'C', 'x')).toBe(`${page}x\n`);
  });
});

describe('appending near a rule', () => {
  /** `§` marks where the text should go, and stands for it in the result. */
  const appended = (page: string, text: string, heading?: string) =>
    appendText(page.replace('§', ''), text, { heading }).replace(`${text}\n`, '§');

  test.each([
    '## Log\n- a\n§\n---\n\n## Next\n',
    '## Log\n§\n***\n## Next\n',
    '## Log\n---\n- a\n§\n---\n',
    '## Log\n- got up\n§\n---\n[[yesterday]] | [[tomorrow]]\n',
    '## Log\n- a\n§\n---\n<< [Back](a.md) >>\n**Tags:** #day\nCreated: 2026-03-16\n\n[^1]: Note\n',
    '## Log\n- a\n\n---\n- b\n§\n---\nUp: [[Home]]\n',
  ])('goes above what closes %j', (page) => expect(appended(page, '- x', 'Log')).toBe(page));

  test.each([
    '## Log\nOne\n\n---\n\nTwo, with [[Ann]]\n§',
    '## Log\nOne\n\n---\n\nTwo\n\n---\n§\n## Next\n',
    '## Log\nOne\n\n---\nUpdated: we moved the launch\n§',
    '## Log\nOne\n\n---\n[[2026-03-16]]\n§',
    '## Log\nOne\n\n---\n![[a.png]] ![[b.png]]\n§',
    '## Log\n[[a]] #b\n\n---\n[[c]] #d\n§',
    '## Log\n- a\n\n---\n- [[b]] #c\n§',
    '## Log\n---\n§',
    '## Log\n```\n---\n```\n§',
  ])('keeps the order of %j', (page) => expect(appended(page, '- x', 'Log')).toBe(page));

  test('a long line of dashes and Unicode line separators is no closing rule', () => {
    const page = `Text${'---\u2028'.repeat(50_000)}`;
    expect(appendText(page, 'More').startsWith(page)).toBe(true);
  });

  test('an entry that ends in a rule follows the last rule', () => {
    const page = '## Log\nOne\n\n---\n§';
    expect(appended(page, 'Two\n\n---', 'Log')).toBe(page);
  });

  test.each(['# Day\n- a\n§\n---\n[[a]] | [[b]]\n', '# Day\n\n---\n[[a]] | [[b]]\n§', '- a\n\n---\n§'])(
    'with no heading, only a footer stays last in %j',
    (page) => expect(appended(page, '- x')).toBe(page),
  );
});
