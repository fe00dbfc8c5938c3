import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addFact } from '../../../server/markdown/edit-facts.ts';
import { factsOf } from '../../../server/markdown/facts.ts';
import { hiddenTargets } from '../../../server/brain/formats/hidden-links.ts';
import { visibleText } from '../../../server/markdown/hidden-spans.ts';
import { assertNothingLifted, withHiddenKept } from '../../../server/markdown/keep-hidden.ts';
import { parsePage } from '../../../server/markdown/parse-page.ts';
import {
  BEGIN,
  END,
  factsTable,
  HEADER,
  jumble,
  refusalOf,
  row,
  SEEDED,
  TAKES,
} from '../../support/markdown-samples.ts';

const front = (yaml: string) => `---\n${yaml}\n---\nBody\n`;
const SECRET = row(2, 'SECRET [[Clinic]] #ill', 'private');
const FILE = `# Ann\n\n${factsTable(row(1, 'one'), SECRET, row(3, 'three'))}\n${TAKES}\nLast\n`;

describe('private pages', () => {
  test.each([
    ...[
      'visibility: private',
      'Visibility: PRIVATE',
      '"visibility": \'Private\' # mine',
      'visibility:private',
      'visibility: [private]',
      'visibility:\n  - private',
      'visibility: >\n  private',
      'visibility: "\\x70rivate"',
      'visibility: secret',
      'visibility: world\nvisibility: private',
      'a: &a private\nvisibility: *a',
      '{a: 1, private: true}',
      'private: True',
      'private: "yes"',
      'private: 1',
      'private:: true',
      'tags: [a, Private]',
      'tags: a private',
      'tag: private/health',
      'tags: #private',
      'title: A\n#private',
      'Notes between two rules #Private',
      'tags:\n  - a\n  - #private',
      'tags:\n- "#private"',
      'tags: [\n  a,\n  private\n]',
    ]
      .flatMap((yaml) => [front(yaml), front(`broken: a: b\n${yaml}`)])
      .filter((text) => !/broken[^]*x70/.test(text)),
    '---\nbroken: a: b\ntags:\n  - a, b: c\n  - private\n---\n',
    'title: a --- b\nprivate: true',
    '---\n" private ": [1]\n---\n',
    '---\nvisibility: private\nNever closed',
    '\n\n---\nvisibility: private\n---\n',
    'title: A\nvisibility: private\n---\n',
    '\n \ntitle: A\nprivate: true',
    '+++\nprivate = true\n+++\n',
    '\uFEFF---\r\nprivate: true\r\n---\r\n',
    'Private:: TRUE\n- a',
    '- a\n\t- b\n\t  private:: true',
    'Text [tags:: a] [visibility:: secret]',
    'tags:: a, [[Private]]',
    '- a #[[private]]',
    '#Private',
    '# Title #private',
    'a #private/health.',
    '(#private) ',
    '_#private_',
    '"#private"',
    '日记#private的',
    '%% #private %%',
    '<div>\n#private\n</div>',
    '| a | #private |',
    'a ` b\n\n#private `c`',
    '`a\nb` #private `c`',
    '```\nnever closed\n\n#private',
    '- a\n\n    #private',
    factsTable(row(1, '#private', 'private')),
  ])('%j is private', (text) => {
    expect(parsePage(text, 'a.md').private).toBe(true);
  });

  test('frontmatter too large to parse still makes a page private', () => {
    expect(parsePage(front(`x: ${'y'.repeat(70_000)}\nprivate: true`), 'a.md').private).toBe(true);
  });

  test.each([
    front('visibility: world'),
    front('visibility: "Public" # for all'),
    front('visibility:'),
    front('private: false'),
    front('title: Access, private: a study\ntags: [private-equity, privateer]'),
    front('tags: [a]\ntopics:\n  - private'),
    front('repo:\n  visibility: public\n  name: a'),
    front('visibility:\n- world'),
    front('visibility:\n    - world'),
    front('visibility:#a'),
    front('{private: false}  # mine'),
    '#unprivate',
    'See this: a\nvisibility: private',
    'private:: false',
    'A private matter.\n\nvisibility: private',
    '`#private` and `private:: true`',
    '```js\nclass A {\n  #private = 1;\n}\n```',
    '- ```\n  #private\n  ```',
    'Code:\n\n    #private',
    'https://a.example/#private https://a.example/?a=#private [a](#private) [[b#private]] <a href="#private">',
    '#private-equity #privateer \\#private',
  ])('%j is not private', (text) => {
    expect(parsePage(text, 'a.md').private).toBe(false);
  });
});

describe('hidden rows', () => {
  test('nothing of a page comes from private rows or takes', () => {
    const page = parsePage(FILE, 'a.md');
    expect(JSON.stringify(page)).not.toMatch(/SECRET|Clinic|ill/);
    expect(factsOf(FILE)).toEqual(page.facts);
    expect(page.facts.map(({ claim }) => claim)).toEqual(['one', 'three']);
  });

  test.each([
    ['an unknown visibility', factsTable(row(1, 'SECRET', 'team'))],
    ['an empty visibility', factsTable(row(1, 'SECRET', ''))],
    ['a row that lost cells', factsTable('| 1 | SECRET |')],
    ['a row broken over two lines', factsTable('| 1 | a', 'SECRET | fact | 1 | private |')],
    ['a row that quotes the end marker', factsTable(row(1, END, 'private'), SECRET)],
    ['a marker with two dashes, in capitals', `<!-- GBRAIN:FACTS:BEGIN -->\n${SECRET}\n${END}`],
    ['a marker that lost its bracket', `-- gbrain: facts: begin\n${SECRET}`],
    ['a row on the marker’s line', `${BEGIN} ${SECRET}\n${END}`],
    ['no end marker', `${BEGIN}\n${HEADER}\n\n## Next\n${SECRET}`],
    ['no begin marker', `${SECRET}\n\n${END}`],
    ['no markers', `${HEADER}\n${row(1, 'a')}\n\n${SECRET}`],
    ['a row typed below the end marker', `${factsTable(row(1, 'a'))}${SECRET}`],
    ['takes with no markers', TAKES.replaceAll(/<!.*\n/g, '')],
    ['takes closed by the wrong marker', `<!--- gbrain:takes:begin -->\n${END}\nSECRET`],
    ['takes after an unclosed facts table', `${BEGIN}\n${TAKES}`],
    ['a table in a code fence', `\`\`\`\n${factsTable(SECRET)}\`\`\``],
    ['a table in a quote', factsTable(SECRET).replaceAll(/^/gm, '> ')],
    ['old Mac line endings', FILE.replaceAll('\n', '\r')],
    ['no begin marker and no header', `| 1 | SECRET |\n${END}`],
    ['no markers and no header', `| 1 | SECRET |\n${SECRET}`],
    ['no markers, below another table', `| a |\n${HEADER}\n| 1 | SECRET |`],
    ['no markers, and a gap above a row', `${HEADER}\n \n|1| SECRET |\n\n  |  2 | SECRET |`],
    ['a marker with no dashes', 'gbrain:facts:begin\nSECRET'],
    ['a marker with no colons', '<!-- gbrain facts begin -->\nSECRET'],
    ['a marker beside one backtick', `${BEGIN} \`\nSECRET\n${END}\n\` ${BEGIN}\nSECRET`],
    ['a take that says world', TAKES.replace('0.7', 'world')],
  ])('%s stays hidden', (_case, text) => {
    expect(visibleText(text)).not.toContain('SECRET');
  });

  test('losing any one line, or any few characters of a marker or header, uncovers nothing', () => {
    const lines = FILE.split('\n');
    const damaged = lines.flatMap((line, at) => {
      const cuts = line.includes('SECRET')
        ? []
        : Array.from(line, (_, from) => line.slice(0, from) + line.slice(from + 3));
      return [lines.toSpliced(at, 1), ...cuts.map((cut) => lines.with(at, cut))];
    });
    expect(
      damaged.map((one) => visibleText(one.join('\n'))).filter((text) => text.includes('SECRET')),
    ).toEqual([]);
  });

  test('a marker quoted in a sentence, and an ordinary table, hide nothing', () => {
    const text = `Write \`${BEGIN}\` first. GBrain facts begin there.\n\n| # | claim | paid |\n|---|---|---|\n| 1 | flood | no |\n`;
    expect(visibleText(text)).toBe(text);
  });

  test.each([
    `${HEADER}\n \n| a | 1 |\n`,
    `${HEADER}\nText\n| 1 | a |\n`,
    '| no | claim | visibility |\n| 1 | a | b |\n',
    '| # | a | claim | visibility |\n| 1 | a | b |\n',
    '| # | claim | who |\n| 1 | a | b |\n',
    'GBrain facts begin here.\nText\n',
  ])('%j hides nothing', (text) => {
    expect(visibleText(text)).toBe(text);
  });

  test('the links of hidden rows are known, even when a fence around the table makes them code', () => {
    const links = (text: string) => hiddenTargets(text, 'a.md');
    const table = factsTable(row(1, '[[open]]'), row(2, '[[a]] ![[a]] [[a]]', 'private'), row(3, '[[open]]'));
    for (const text of [table, `\`\`\`\n${table}\`\`\``]) {
      expect(links(text)).toEqual(['a']);
    }
    expect(links(factsTable('[r]: a.png', row(1, '[[open]]')))).toEqual(['a.png']);
    expect(links(`${factsTable('[[a]]')}[[open]]`)).toEqual(['a']);
    expect(links('[[open]]')).toEqual([]);
  });

  test('what follows the 100,000th line of a table is hidden', () => {
    expect(visibleText(factsTable('\n'.repeat(100_000), row(1, 'SECRET')))).not.toContain('SECRET');
  });
});

describe('carrying an edit back into the file', () => {
  const edited = (from: string, to: string, file = FILE) =>
    withHiddenKept(file, visibleText(file).replace(from, to));

  test.each([
    ['# Ann', '# Ann Lee\n\nMore'],
    ['one', 'uno'],
    [`${row(1, 'one')}\n`, ''],
    [`${row(3, 'three')}\n`, ''],
    ['Last\n', ''],
  ])('changing %j to %j leaves hidden lines where they were', (from, to) => {
    expect(edited(from, to)).toBe(FILE.replace(from, to));
  });

  test.each([`${BEGIN}\n`, `${END}\n`, '<!--- gbrain:takes:begin -->\n', '<!--- gbrain:takes:end -->\n'])(
    'removing %j is refused',
    (marker) => {
      expect(refusalOf(() => edited(marker, ''))).toBe('protected_text');
    },
  );

  test('a rewrite without the tables is refused, unless they hide nothing', () => {
    expect(refusalOf(() => withHiddenKept(FILE, 'New\n'))).toBe('protected_text');
    expect(withHiddenKept(factsTable(row(1, 'one')), 'New\n')).toBe('New\n');
  });

  test('a header with other columns uncovers nothing', () => {
    const file = factsTable(row(1, 'SECRET', 'private').replace('a call', 'world'));
    const swapped = edited(
      'visibility | notability | valid_from | valid_until | source',
      'a | b | c | d | visibility',
      file,
    );
    expect(swapped).toContain('SECRET');
    expect(visibleText(swapped)).not.toContain('SECRET');
  });

  test('text that would vanish into an unclosed table is refused', () => {
    expect(refusalOf(() => withHiddenKept('A\n', `${BEGIN}\nA\n`))).toBe('protected_text');
    expect(refusalOf(() => withHiddenKept('A\n', `${BEGIN} | A`))).toBe('protected_text');
    expect(withHiddenKept('A\n', `${SECRET}\nA\n`)).toBe(`${SECRET}\nA\n`);
  });

  test('a hidden last line is never joined to new text', () => {
    const file = `${HEADER}\n${SECRET}`;
    for (const added of ['More', row(3, 'mine', 'private')])
      expect(refusalOf(() => withHiddenKept(file, `${HEADER}\n${added}\n`))).toBe('protected_text');
  });

  test('a new table that a hidden row would join to its own is refused', () => {
    const file = `${HEADER}\n\n${SECRET}\n`;
    expect(refusalOf(() => withHiddenKept(file, `${HEADER}\n\n| a |\n`))).toBe('protected_text');
  });

  test('an end marker may not go, though its table lost the other', () => {
    expect(refusalOf(() => edited(`${END}\n`, '', `${HEADER}\n${SECRET}\n${END}\n`))).toBe('protected_text');
  });

  test('hidden rows stay below a rule that an editor has padded', () => {
    const file = factsTable(SECRET);
    expect(edited('|---|', '| :---- |', file)).toBe(file.replace('|---|', '| :---- |'));
  });

  test('privacy and quarantine cannot be lifted', () => {
    expect(refusalOf(() => assertNothingLifted(parsePage('A #private', ''), 'A `#private`'))).toBe(
      'protected_text',
    );
    expect(refusalOf(() => assertNothingLifted(parsePage(front('quarantine: true'), ''), 'Body\n'))).toBe(
      'protected_text',
    );
  });

  test('a new fact is numbered after the hidden ones', () => {
    const file = factsTable(row(1, 'one'), SECRET, row(7, 'SECRET', 'private'));
    const fact = { claim: 'new', kind: 'fact', visibility: 'world', provenance: 'chat', context: '' };
    const text = withHiddenKept(file, addFact(visibleText(file), fact));
    expect(text.match(/^\| \d/gm)).toEqual(['| 1', '| 2', '| 7', '| 8']);
  });

  test("a new fact's number owes nothing to the hidden takes", () => {
    const file = `${factsTable(row(1, 'one'))}\n${TAKES.replace('| 1 |', '| 9 |')}`;
    const fact = { claim: 'new', kind: 'fact', visibility: 'world', provenance: 'chat', context: '' };
    expect(withHiddenKept(file, addFact(visibleText(file), fact))).toContain('| 2 | new |');
  });

  test('the visible text, put back, gives the same file unless a table is too damaged to edit', () => {
    let refused = 0;
    fc.assert(
      fc.property(jumble, fc.constantFrom('\n', '\r\n', '\r'), (text, ending) => {
        const file = text.replaceAll(/\r\n?|\n/g, ending);
        const putBack = () => withHiddenKept(file, visibleText(file));
        if (!refusalOf(putBack)) return putBack() === file;
        refused++;
      }),
      SEEDED,
    );
    expect(refused).toBeLessThan(SEEDED.numRuns / 3);
  });

  test('whatever a client writes, hidden text survives, stays hidden and does not affect the answer', () => {
    const visible = visibleText(FILE);
    const answer = (file: string, text: string) =>
      refusalOf(() => withHiddenKept(file, text)) ?? visibleText(withHiddenKept(file, text));
    let accepted = 0;
    fc.assert(
      fc.property(fc.nat(visible.length), fc.nat(60), jumble, (at, cut, insert) => {
        const text = visible.slice(0, at) + insert + visible.slice(at + cut);
        const seen = answer(FILE, text);
        expect(seen).not.toContain('SECRET');
        expect(answer(FILE.replaceAll('SECRET', 'word'), text)).toBe(seen);
        if (seen === 'protected_text') return;
        accepted++;
        expect(withHiddenKept(FILE, text).match(/SECRET/g)).toHaveLength(2);
      }),
      SEEDED,
    );
    expect(accepted).toBeGreaterThan(100);
  });
});

test('a key that only YAML can read as private hides the page', () => {
  expect(parsePage(front('"\\u0070rivate": true'), 'a.md').private).toBe(true);
});

test.for(['private: true', 'quarantine: true'])('an edit that leaves %s in place is allowed', (mark) => {
  expect(() => assertNothingLifted(parsePage(front(mark), ''), `${front(mark)}More\n`)).not.toThrow();
});

test('a new row is renumbered only when a hidden row of its own kind may have its number', () => {
  const added = (file: string, number: number) =>
    withHiddenKept(file, visibleText(file).replace(END, `${row(number, 'new')}\n${END}`));
  expect(added(factsTable(row(1, 'one'), SECRET), 2)).toContain(row(3, 'new'));
  expect(added(factsTable(row(12, 'SECRET', 'private')), 11)).toContain(row(13, 'new'));
  expect(added(factsTable(row(1, 'one'), SECRET, row(9, 'nine')), 5)).toContain(row(5, 'new'));
  expect(added(`${factsTable(row(5, 'SECRET', 'private'))}\n${TAKES}`, 2)).toContain(row(6, 'new'));
  expect(added(`${factsTable()}\n${TAKES}`, 1)).toContain(row(1, 'new'));
});
