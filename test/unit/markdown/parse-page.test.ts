import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { parsePage } from '../../../server/markdown/parse-page.ts';
import { readPlainYaml } from '../../../server/markdown/plain-yaml.ts';
import { simplifiedSlug } from '../../../server/markdown/simplified-slug.ts';
import { factsTable, jumble, row, SEEDED } from '../../support/markdown-samples.ts';

const read = (text: string, path = 'a.md') => parsePage(text, path);
const targets = (text: string) => read(text).links.map(({ target }) => target);

describe('properties', () => {
  test('digits stay text where a number would lose some of them', () => {
    const yaml = 'zip: 01234\nphone: [+447700900123]\nparcel: 9400111899223197428490\nday: 07\nsum: 12345';
    expect(read(`---\n${yaml}\n---\n`).properties).toEqual({
      zip: '01234',
      phone: ['+447700900123'],
      parcel: '9400111899223197428490',
      day: 7,
      sum: 12_345,
    });
  });

  test("only the first thousand of Logseq's are read, but a later one still makes the page private", () => {
    const lines = Array.from({ length: 1200 }, (_, at) => `key${at}:: value\n`).join('');
    const page = read(`${lines}private:: true\n`);
    expect([Object.keys(page.properties).length, page.private]).toEqual([1000, true]);
  });

  test.each([
    '---\r\ntitle: A\r\n---\r\nbody',
    '---\ntitle: A\n---',
    '\uFEFF---\r\ntitle: A\r\n---\r\nbody',
    '\uFEFF---\ntitle: A\n---',
    '---\rtitle: A\r---\rbody',
    '--- \nTitle: "A"\n...\n',
    'title:: A\n- block',
    '- title:: A\n  alias:: B\n- block',
    '\uFEFF# A #\n',
    '```\n# code\n```\nA\n===\n',
    '---\ntitle: [~, {a: b}, "", " A "]\n---\n',
    '---\nb: &b {title: A}\n<<: *b\n---\n',
    '---\rb: 1\rtitle: A\r---\r',
    'title::  A \n- title:: B',
    '# A\n- b',
  ])('the title of %j is A', (text) => {
    expect(read(text, 'b.md').title).toBe('A');
  });

  test('a page with no title takes its file name, as Logseq spells it too', () => {
    expect(read('- # A block', 'pages/a___b%3F.md').title).toBe('a/b?');
    expect(read('', 'x/50% of C#.md').title).toBe('50% of C#');
  });

  test('a level-1 heading below another heading is a section, and no title', () => {
    expect(read('## Books\n\n# Clippings\n', 'Ann Lee.md').title).toBe('Ann Lee');
  });

  test('a title that looks like a number keeps its digits', () => {
    expect(read('---\ntitle: 1.10\n---\n').title).toBe('1.10');
  });

  test('invalid YAML costs the properties and nothing else', () => {
    const page = read('---\ndescription: plan: phase two\nwho: "[[Ann]]"\n---\nzebra #animal\n');
    expect(page).toMatchObject({ properties: {}, tags: ['animal'], links: [{ target: 'Ann' }] });
    expect(page.text.slice(page.bodyStart)).toBe('zebra #animal\n');
  });

  test('aliases that explode or loop, and endless nesting, give no properties', () => {
    const levels = 'bcdefghij'
      .split('')
      .map((name, at) => `${name}: &${name} [${`*${'abcdefghi'[at]},`.repeat(9)}]`);
    for (const yaml of [['a: &a [x]', ...levels].join('\n'), 'a: &a [*a]', `a: ${'['.repeat(30_000)}`]) {
      expect(read(`---\n${yaml}\n---\n# T`)).toEqual(expect.objectContaining({ properties: {}, title: 'T' }));
    }
  });

  test('tags and aliases are read as lists, as text with commas and in Logseq syntax', () => {
    expect(read('---\ntags: [a, "#b"]\naliases:\n  - Lee, Ann\n---\n#A #c/d')).toMatchObject({
      tags: ['a', 'b', 'c/d'],
      aliases: ['Lee, Ann'],
    });
    expect(read('---\ntags: a, b\n---\n').tags).toEqual(['a', 'b']);
    expect(read('tags:: [[x y]], z\nalias:: [[B]]\n- #[[two words]]')).toMatchObject({
      tags: ['x y', 'z', 'two words'],
      aliases: ['B'],
    });
  });

  test('numbers, anchors, colours in quotes and code are no tags', () => {
    expect(read('#1 page#top "#fff" `#x` \\#y &#35; [[a#b]] http://a.example/?q=#z **#yes**').tags).toEqual([
      'yes',
    ]);
  });

  test.each([
    ['---\ndate: 2026-03-16T10:00:00Z\nevent_date: 2026-03-01\n---\n', 'a.md', '2026-03-01'],
    ['---\ndate: 2026-03-16\n---\n', 'daily/2026-01-02.md', '2026-01-02'],
    ['', 'journals/2026_01_02.md', '2026-01-02'],
    ['date:: [[Mar 16th, 2026]]', 'a.md', '2026-03-16'],
    ['---\ndate: 16 March 2026\n---\n', 'a.md', '2026-03-16'],
    ['---\ndate: 01/02/2026\n---\n', 'a.md', null],
    ['---\ndate: 2026-02-30\n---\n', 'a.md', null],
    ['---\ndate: soon\n---\n', '2026-01-02.md', '2026-01-02'],
    ['---\ndate: 0026-01-02\n---\n', 'a.md', null],
  ])('the date of %j at %s is %s', (text, path, date) => {
    expect(read(text, path).date).toBe(date);
  });

  test('the type is the stated one, else the folder’s', () => {
    expect(read('---\ntype: book\n---\n', 'people/a.md').type).toBe('book');
    expect([read('', 'People/a.md').type, read('').type]).toEqual(['person', 'note']);
  });

  test('the quick reader agrees with the YAML parser whenever it answers', () => {
    const value = fc
      .array(
        fc.constantFrom(
          'a',
          'b',
          'é',
          ' ',
          ':',
          '#',
          '"',
          "'",
          '-',
          '[',
          ',',
          '\t',
          '\\',
          '1',
          'null',
          'True',
          '2026-01-02',
        ),
        { maxLength: 4 },
      )
      .map((all) => all.join(''));
    const line = fc.tuple(
      fc.constantFrom('a: ', 'b: ', 'c:', '  - ', '  - ', 'null: ', ''),
      fc.oneof(
        value,
        value.map((items) => `[${items}]`),
      ),
    );
    expect(readPlainYaml('tags: [a, b c,d/e]\n')).toEqual({ tags: ['a', 'b c', 'd/e'] });
    let answered = 0;
    fc.assert(
      fc.property(fc.array(line, { minLength: 1, maxLength: 3 }), (lines) => {
        const yaml = lines.map((parts) => `${parts.join('')}\n`).join('');
        const quick = readPlainYaml(yaml);
        if (quick === null) return;
        answered++;
        expect(quick).toEqual(parse(yaml));
      }),
      { ...SEEDED, numRuns: 20_000 },
    );
    expect(answered).toBeGreaterThan(500);
  });
});

describe('the body', () => {
  test('links are read in every syntax, without alias or anchor', () => {
    const text =
      '[[a|x]] ![[b.png#H]] [l](c%20d.md#e "t") ![i](<f g.png>) [[C#]] <img src="h.png">\n| [[i\\|x]] |\n\n[r]: j(1).md';
    expect(
      read(text).links.map(({ target, embed, start, end }) => [target, embed, text.slice(start, end)]),
    ).toEqual([
      ['a', false, 'a'],
      ['b.png', true, 'b.png'],
      ['c d.md', false, 'c%20d.md'],
      ['f g.png', true, 'f g.png'],
      ['C#', false, 'C#'],
      ['h.png', true, 'h.png'],
      ['i', false, 'i'],
      ['j(1).md', false, 'j(1).md'],
    ]);
  });

  test('code, other sites and anchors hold no links', () => {
    const text =
      '`[[a]]` ``[[b]] ` ``\n\n    [[c]]\n\n- ```\n  [[d]]\n  ```\n> ~~~\n> [[e]]\n> ~~~\n[x](https://a.example) [y](#top) [[#top]]';
    expect(targets(text)).toEqual([]);
  });

  test('Logseq’s labelled link leads to its page', () => {
    expect(targets('[label]([[Page]])')).toEqual(['Page']);
  });

  test('an outline nested with tabs is not code', () => {
    expect(targets('## Title\n\t- [[a]]\n\t\t- [[b]]\n\t\t  [[c]]')).toEqual(['a', 'b', 'c']);
  });

  test('a frontmatter link has its key for a type, and GBrain’s keys take plain names', () => {
    const { links } = read(
      '---\nwho: [[Ann]]\ncompany: Acme\nattendees:\n  - "Bo"\nsource: https://a.example\n---\n',
    );
    expect(links.map(({ type, target }) => [type, target])).toEqual([
      ['who', 'Ann'],
      ['company', 'Acme'],
      ['attendees', 'Bo'],
    ]);
  });

  test('timeline entries have a date, a source and detail', () => {
    const text =
      '- 2025-01-01: no entry\n<!-- timeline -->\n- **2026-01-02** | call — Met Ann\n  At noon\n- 2026-01-03 - Left';
    expect(read(text).timeline).toEqual([
      { date: '2026-01-02', source: 'call', summary: 'Met Ann', detail: 'At noon' },
      { date: '2026-01-03', source: '', summary: 'Left', detail: '' },
    ]);
  });

  test('facts are read from their table', () => {
    expect(read(factsTable(row(1, 'a \\| b'), row(2, '~~old~~'))).facts).toMatchObject([
      {
        number: 1,
        claim: 'a | b',
        confidence: 1,
        validFrom: '2026-01-02',
        provenance: 'a call',
        retired: false,
      },
      { number: 2, claim: 'old', retired: true },
    ]);
  });
});

describe('quarantine', () => {
  test.each([
    '---\ntitle: Just a moment...\n---\nEnable JavaScript and cookies to continue',
    '# Attention Required! | Cloudflare\n\nSorry, you have been blocked\nYou are unable to access a.example\nCloudflare Ray ID: 8a1b',
    "# Access Denied\nYou don't have permission to access this server.\nReference #18.2d",
    '# 404 Not Found\nnginx',
    '---\nquarantine:\n  reason: junk_pattern\n---\nAnything',
    '---\ntitle: Access denied\n---\nAre you a robot?\nA reference that is longer than the sentence',
    '---\ntitle: 403 Forbidden\n---\nAre you a robot?\nA reference that is longer than the sentence',
    'Just a moment! Please enable cookies',
    '**Page not found.** ',
    'Page not found?\nFourteen chars',
    `---\nsaved: ${'a'.repeat(400)}\n---\nPage not found`,
  ])('%j is junk', (text) => {
    expect(read(text).quarantine).toEqual(expect.any(String));
  });

  test.each([
    'Access denied\nis what the door said, so I called Ann.',
    'Access denied errors on S3',
    '# Codes to learn\n403 Forbidden\n404 Not Found\n502 Bad Gateway',
    '---\ntitle: Access denied\n---\n# Access Denied\nA film that Ann liked a lot.',
    '500',
    '# 404 Not Found\nThe status for a resource that the server cannot find. See also 410.',
    `# Just a moment\nEnable JavaScript and cookies to continue.\n${'That is what our scraper got. '.repeat(12)}`,
    '---\nquarantine: false\n---\nA note',
    '',
    'Code\n404 Not Found',
    'Page not found\n404 Not Found, said Ann\n403 Forbidden',
    'Page not found\n403 Forbidden\nAnn',
    'Page not found.txt',
    `Page not found${'\n'.repeat(3000)}A note`,
  ])('%j is a note', (text) => {
    expect(read(text, '404.md').quarantine).toBeNull();
  });
});

test.each([
  ['My Folder/My NOTE.md', 'my-folder/my-note'],
  ['Café.md', 'cafe'],
  ['日本語 ノート.md', '日本語-ノート'],
  ['C++.md', 'c'],
  ['🐘/a - b.md', 'a-b'],
  ['a.md/b.mdx', 'a.md/b'],
])('GBrain’s slug for %s is %s', (path, slug) => {
  expect(simplifiedSlug(path)).toBe(slug);
});

test('any text is read, with ranges inside it, and alike whatever its line endings or BOM', () => {
  const meaning = (text: string) => {
    const { headings, links, text: _text, bodyStart: _start, ...rest } = read(text);
    return { ...rest, headings: headings.map(({ text }) => text), links: links.map(({ target }) => target) };
  };
  fc.assert(
    fc.property(jumble, (text) => {
      const page = read(text);
      for (const { start, end } of [...page.links, ...page.headings]) {
        expect(start >= 0 && start < end && end <= page.text.length).toBe(true);
      }
      const clean = text.replaceAll(/[\r\uFEFF]/g, '');
      expect(meaning(`\uFEFF${clean.replaceAll('\n', '\r\n')}`)).toEqual(meaning(clean));
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

// Quadratic work on half a million characters would outlast the test.
test.each(['[[', '](a', '![', '`` ` ', '> ', '- ', ' ', '#', '|', '<img ', ', ', '猫', 'a::'])(
  'a page of nothing but %j is read to its end',
  (unit) => {
    const run = unit.repeat(500_000 / unit.length);
    expect(read(`---\nvisibility: world\nx: ${run}\n---\n${run}\n\n#last`).tags).toContain('last');
  },
);

test.each(['猫 http://', 'key:: 猫', 'tags:: 猫, private', '猫 #', '猫 [a]('])(
  'a 10 MB line that starts %j is read',
  (start) => {
    expect(read(`${start}${'_'.repeat(10_000_000)}\n#last`).tags).toContain('last');
  },
);

test.each(['-', '—-'])('a page that is one unended line of %j is read', (unit) => {
  expect(read(`${unit}${'-'.repeat(1_000_000)} #last`).tags).toEqual(['last']);
});

test.each(
  [
    ['# A - b', { title: 'A - b' }],
    ['  - # A', { title: 'a' }],
    [`---\ntitle: ${'a'.repeat(400)}\n---\n`, { title: 'a'.repeat(300) }],
    ['---\ntitle: True\n---\n', { properties: { title: true } }],
    ['- b\n\n# A', { title: 'A' }],
    ['# A\rb\r# C', { headings: [{ text: 'A' }, { text: 'C' }] }],
    ['A  \n  B\n===', { title: 'A B' }],
    ['a::  1 \n- b:: 2', { properties: { a: '1' } }],
    ['alias:: C#, a [[b]] #c,, d]]e, f[[g', { aliases: ['C#', 'a', 'b', 'c', 'd]]e', 'f[[g'] }],
    ['#[[ a ]] [[ b ]]', { tags: ['a'], links: [{ start: 4 }, { target: 'b', start: 12 }] }],
    [
      '[[C#|a]] [a](b\\_c\\d) [a](%C3%A9) [a](<b)',
      { links: ['C#', 'b_c\\d', 'é', '<b'].map((target) => ({ target })) },
    ],
    [
      '![a [b [c]]](d) a](e) <embed src="f">\n\n[r]: g.png',
      { links: [true, false, true, true].map((embed) => ({ embed })) },
    ],
    [
      '---\ncompany: Acme\nnote: a[b]\n? related\n[a]: "[[b]]"\n---\n',
      { links: [{ target: 'Acme', embed: false }] },
    ],
    ['---\nrelated: [1, {a: b}, "a\\tb"]\n---\n', { links: [] }],
    ['---\ncompany: Acme\n---\n', { links: [{ target: 'Acme' }] }],
    ['---\na: b: [[c]]\n---\n[[d]]', { links: [{ target: 'c' }, { target: 'd' }] }],
    ['- **2026-01-02** | A\n\n b\n \n c\nText\n d', { timeline: [{ detail: 'b\nc' }] }],
    ['## History\n- 2026-01-02: A', { timeline: [{ summary: 'A' }] }],
    [`---\na: ${'b'.repeat(70_000)}\ntitle: A\n---\n`, { title: 'a' }],
  ].map(([text, page]) => [text.slice(0, 60), text, page]),
)('%j is read as written', (_start, text, page) => {
  expect(read(text)).toMatchObject(page);
});

test('only a folder gives a type, at any depth', () => {
  expect([read('', 'a/people/b.md').type, read('', 'a/people').type]).toEqual(['person', 'note']);
});

test('a fact needs a number and a claim, and its other cells have defaults', () => {
  const rows = [
    '| 12 | a | Event | 0.5 | world | Low | | 2026-01-02 | b | c |',
    '2 | ~~a~~ b | | high | world',
    '  | 3 | a | | | world | | | | | c',
    '| 4 | | fact | 1 | world |',
    '| a | 5 | fact | 1 | world |',
  ];
  expect(read(factsTable(...rows)).facts).toMatchObject([
    { number: 12, kind: 'event', confidence: 0.5, validUntil: '2026-01-02', context: 'c' },
    { number: 2, claim: '~~a~~ b', kind: 'fact', confidence: null, validUntil: null, retired: false },
    { number: 3, confidence: null, context: 'c' },
  ]);
});

test('in a Logseq graph a tag is a link, and embeds nothing', () => {
  expect(parsePage('- #a', 'b.md', { logseq: true }).links).toMatchObject([{ target: 'a', embed: false }]);
});

test('only GBrain’s keys take a plain name for a link', () => {
  expect(targets('---\ncompany: Acme\nstatus: open\n---\n')).toEqual(['Acme']);
});
