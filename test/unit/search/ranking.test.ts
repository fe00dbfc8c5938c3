import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openEngine } from '../../support/search-engine.ts';

const filler = (words: number) => 'lorem ipsum '.repeat(words / 2);

test('a word counts most in the title, then in a heading, then in the text', async () => {
  const { find } = openEngine({
    x: '# One two\n\n## Three four\n\nzebra five',
    y: '# One two\n\n## Three zebra\n\nfour five',
    z: '# One zebra\n\n## Three four\n\ntwo five',
  });
  expect(await find('zebra')).toEqual(['z', 'y', 'x']);
});

test('words in one passage beat words far apart, and side by side beats both', async () => {
  const { find } = openEngine({
    far: `solar ${filler(200)} panel`,
    near: `solar ${filler(10)} panel ${filler(190)}`,
    next: `solar panel ${filler(200)}`,
  });
  expect(await find('solar panel')).toEqual(['next', 'near', 'far']);
});

test('a template comes last', async () => {
  const { find } = openEngine({ 'templates/t': 'agenda agenda', x: `agenda ${filler(100)}` });
  expect(await find('agenda')).toEqual(['x', 'templates/t']);
  expect(await find('agenda', 1)).toEqual(['x']);
});

test('a longer ranking starts with the shorter one', async () => {
  const pages = Array.from({ length: 150 }, (_, at) => [
    `p${at}`,
    `${'kiwi '.repeat(1 + (at % 7))} ${filler(2 * at)} fig`,
  ]);
  const { find } = openEngine(Object.fromEntries(pages));
  const all = await find('kiwi fig', 150);
  expect(all).toHaveLength(150);
  for (const limit of [1, 10, 60]) expect(await find('kiwi fig', limit)).toEqual(all.slice(0, limit));
});

describe('links', () => {
  const vault = {
    p: '# Blue Heron\n\nLed by [[people/x]], with a [[q]].',
    q: '# Budget\n\nFigures.',
    r: '# Minutes\n\nSee [[p]].',
    s: '# Elsewhere\n\nUnrelated status.',
    t: '# Weekly\n\nThe status is fine, and it leads nowhere.',
    'people/x': '# Ann\n\nAn engineer.',
  };

  test('a named page comes first, and brings the pages that it links to and from', async () => {
    const [first, ...rest] = await openEngine(vault).find('blue heron');
    expect([first, rest.sort()]).toEqual(['p', ['people/x', 'q', 'r']]);
  });

  test.each(['Who leads Blue Heron?', 'Blue Heron status', 'Blue Heron engineer', 'Blue Heron budget'])(
    'the named page stays first for "%s"',
    async (query) => expect(await openEngine(vault).find(query, 1)).toEqual(['p']),
  );

  test('linked pages come before a page that has the words far apart, and after one that says it all', async () => {
    const { find } = openEngine({
      ...vault,
      apart: `# Birds\n\nA heron. ${filler(40)} Blue. ${filler(40)} Status.`,
      together: '# Friday\n\nThe status of Blue Heron is good.',
    });
    const found = await find('What is the status of Blue Heron?');
    expect(found.slice(0, 2).sort()).toEqual(['p', 'together']);
    expect(found.slice(2, 6)).toEqual(['q', 'people/x', 'r', 'apart']);
  });

  test('linked pages are ordered by what else is asked', async () => {
    const { find } = openEngine(vault);
    expect(await find('Blue Heron engineer', 2)).toEqual(['p', 'people/x']);
    expect(await find('Blue Heron figures', 2)).toEqual(['p', 'q']);
  });

  test('of linked pages that match alike, backlinks come last, after those that the query names too', async () => {
    const { find } = openEngine({
      back: '# Diary\n\nSee [[p]].',
      known: '# Acme\n\nA firm.',
      news: '# Ann\n\nAn engineer.',
      p: '# Acme kickoff\n\nAttended by [[news]] of [[known]].',
    });
    expect(await find('attended Acme kickoff')).toEqual(['p', 'news', 'known', 'back']);
  });

  test("a hub's links do not crowd out a page that holds the words", async () => {
    const leaves = Array.from({ length: 40 }, (_, at) => `leaf${at}`);
    const { find } = openEngine({
      ...Object.fromEntries(leaves.map((leaf) => [leaf, 'Nothing.'])),
      hub: `# Blue Heron\n\n${leaves.map((leaf) => `[[${leaf}]]`).join(' ')}`,
      u: `# Birds\n\nA blue heron. ${filler(20)} Its status.`,
    });
    expect((await find('blue heron status', 2)).sort()).toEqual(['hub', 'u']);
  });

  test('a name that many pages bear brings nothing', async () => {
    const namesakes = Array.from({ length: 6 }, (_, at) => [`folder${at}/index`, '# Index\n\nSee [[q]].']);
    expect(await openEngine({ ...Object.fromEntries(namesakes), q: vault.q }).find('index')).not.toContain(
      'q',
    );
  });

  test('a name in passing brings nothing', async () => {
    expect(await openEngine(vault).find('unrelated status fine nowhere engineer minutes')).not.toContain('p');
  });
});

test('a long question counts a word each time that it repeats it', async () => {
  const { find } = openEngine({ x: 'Ferries and timetables.', y: 'Glaciers, at length.', z: 'Other.' });
  expect(await find('Glaciers melt. Do glaciers near ferries have timetables? List glaciers.')).toEqual([
    'y',
    'x',
  ]);
});

test('several wordings each bring their pages and sentences, and a page that two of them find leads', async () => {
  const { find, search } = openEngine({
    one: 'The car is at the garage.',
    both: 'The car, or vehicle, is old.',
    german: 'Das Fahrzeug ist nicht mehr in der Werkstatt.',
    'hidden/x': 'car vehicle Fahrzeug',
  });
  const hits = await search(['car', 'vehicle', 'Fahrzeug', 'unheard']);
  expect(hits[0].slug).toBe('both');
  expect(hits.map(({ slug }) => slug).sort()).toEqual(['both', 'german', 'one']);
  expect(await find(['car'])).toEqual(await find('car'));
});

test('any string is a query, over any text', async () => {
  const syntax = fc.constantFrom(
    '"',
    '*',
    '(',
    ')',
    '\\',
    '+',
    'c++',
    '#',
    ' ',
    'OR',
    '\0',
    '\ud800',
    '東',
    'ทำ',
    '__proto__',
    '🐘',
    '\u0301',
  );
  const anything = fc
    .array(fc.oneof(syntax, fc.string({ unit: 'binary' }), fc.string()))
    .map((parts) => parts.join(''));
  const { put, search } = openEngine({ other: 'c++ 東京 zebra' });
  await fc.assert(
    fc.asyncProperty(anything, anything, async (text, query) => {
      put({ page: `zebra ${text}` });
      for (const { score, snippet } of [...(await search(query)), ...(await search(text))]) {
        expect(score).toBeGreaterThan(0);
        expect(score).toBeLessThan(Infinity);
        expect(snippet.isWellFormed()).toBe(true);
      }
      expect((await search(`zebra ${query}`)).map(({ slug }) => slug)).toContain('page');
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a word is found inside an identifier that follows an underscore', async () => {
  const { find } = openEngine({ code: '`_refreshGizmoCache()` or `test_parseSprocketFile`' });
  expect([await find('gizmo'), await find('sprocket')]).toEqual([['code'], ['code']]);
});

test("many equal pages of one wording do not bury another wording's best", async () => {
  const pages = (name, count, text) => Array.from({ length: count }, (_, n) => [`${name}${n}`, text]);
  const { find } = openEngine(
    Object.fromEntries([
      ...pages('k', 25, 'Our kubernetes cluster.'),
      ...pages('other', 400, 'Hay.'),
      ['trip', 'We saw Svalbard.'],
    ]),
  );
  expect(await find(['kubernetes cluster', 'Svalbard'])).toContain('trip');
});
