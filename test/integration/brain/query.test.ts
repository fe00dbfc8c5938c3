import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { factRow, factsTable } from '../../support/pages.ts';
import { listed, manyPages, unheardWriter } from '../sources/looks.ts';

const book = (rating, more = '') => `---\ntype: book\nrating: ${rating}\ntags: [book]\n${more}---\n`;
const LIBRARY = {
  'Books/Dune.md': `${book(9, 'author: "[[Frank]]"\nread: 2026-03-01\n')}Sand worms. [[Arrakis]] [[Emma#End|her]]`,
  'Books/Emma.md': `${book(7, 'due-date: 2026-04-01\ncompany: Murray\n')}A match. #classic`,
  'Books/Ulysses.md': `${book(10)}Sand on the strand. #classic`,
  'Books/Unread.md': book(''),
  'Frank.md': '# Frank Herbert\nbudget:: 12000',
  'Templates/Book.md': book(8, 'title: "{{title}}"\n'),
};
const slugsIn = ({ results }) => results.map(({ slug }) => slug);

test('query filters, sorts, tabulates and counts', async () => {
  const { client } = await startBrain(LIBRARY);
  const query = (input) => client.call('query', input);
  const fields = ['rating', 'author', 'read.year'];
  expect(
    await query({ where: 'rating >= 7 && file.hasTag("book")', fields, sort: ['-rating'], limit: 2 }),
  ).toEqual({
    results: [
      {
        slug: 'Books/Ulysses',
        source_id: 'default',
        title: 'Ulysses',
        fields: { rating: 10, author: null, 'read.year': null },
      },
      {
        slug: 'Books/Dune',
        source_id: 'default',
        title: 'Dune',
        fields: { rating: 9, author: '[[Frank]]', 'read.year': 2026 },
      },
    ],
    total: 3,
    next_offset: 2,
  });
  const cases: [object, string[]][] = [
    [{ folder: 'Books', sort: ['rating'], offset: 1 }, ['Books/Dune', 'Books/Ulysses', 'Books/Unread']],
    [{ sort: ['-file.name'], limit: 2 }, ['Books/Unread', 'Books/Ulysses']],
    [{ sort: 'type, -rating', limit: 1 }, ['Books/Ulysses']],
    [{ query: 'sand', sort: ['rating'], limit: 0 }, []],
    [{ where: 'budget > 10000' }, ['Frank']],
    [{ where: 'Read < today()' }, ['Books/Dune']],
    [{ where: 'file.hasLink("Emma") && author == link("Frank Herbert")' }, ['Books/Dune']],
    [
      { where: 'file.backlinks.isEmpty()', sort: ['file.name'] },
      ['Books/Dune', 'Books/Ulysses', 'Books/Unread'],
    ],
    [{ where: 'file.unresolved' }, ['Books/Dune']],
    [{ query: 'sand', where: 'rating < 10' }, ['Books/Dune']],
    [
      { query: 'worms', queries: ['strand', 'match'], sort: ['rating'] },
      ['Books/Emma', 'Books/Dune', 'Books/Ulysses'],
    ],
  ];
  for (const [input, slugs] of cases) expect([input, slugsIn(await query(input))]).toEqual([input, slugs]);

  const links = await query({ where: 'rating == 9', fields: ['file.links', 'file.unresolved'] });
  expect(links.results[0].fields).toEqual({
    'file.links': ['[[Frank|Frank]]', '[[Arrakis|Arrakis]]', '[[Emma#End|her]]'],
    'file.unresolved': ['Arrakis'],
  });
  expect((await query({ group_by: 'file.tags' })).groups).toEqual([
    { key: 'book', count: 4 },
    { key: 'classic', count: 2 },
    { key: null, count: 1 },
  ]);
  expect(await query({ query: 'sand', group_by: 'type', limit: 1 })).toMatchObject({
    total: 2,
    groups: [{ key: 'book', count: 2 }],
  });
});

test('a mistake is refused with its place, and an empty answer says what to try', async () => {
  const { client } = await startBrain(LIBRARY);
  const hint = async (where) => (await client.call('query', { where })).hint;
  expect(await hint('ratng > 7')).toContain('No page has the property "ratng". Did you mean rating?');
  expect(await hint('due-date < today()')).toContain('Did you mean note["due-date"]?');
  expect(await hint('mtime < now()')).toContain('Did you mean file.mtime?');
  expect(await hint('rating.lower()')).toContain('a number has no lower()');
  expect(await hint('rating > 10')).toMatch(/^No page passes/);
  expect((await client.refusal('query', { sort: ['rating'], offset: 20_001 })).error).toBe('too_large');
  expect(await hint('rating > 9')).toBeUndefined();
  expect(await client.refusal('query', { fields: ['rating +'] })).toMatchObject({
    error: 'invalid_params',
    message: expect.stringContaining('at character 9'),
  });
});

test('list_pages understands a comparison, and gives templates only when they are asked for', async () => {
  const { client } = await startBrain(LIBRARY);
  expect(await listed(client, { property: 'rating>=9' })).toEqual(['Books/Dune', 'Books/Ulysses']);
  expect(await listed(client, { property: 'type != BOOK' })).toEqual(['Frank']);
  expect(await listed(client, { property: 'read<2026-04-01' })).toEqual(['Books/Dune']);
  expect(await client.call('list_pages', { type: 'book', limit: 1 })).toMatchObject({
    total: 4,
    next_offset: 1,
  });
  expect(await listed(client, { type: 'book', folder: 'templates' })).toEqual(['Templates/Book']);
  const refusal = await client.refusal('list_pages', { property: 'rating>1 && rating<3' });
  expect(refusal.suggestion).toContain('query');
});

test('answers follow the pages as they change', async () => {
  const { client } = await startBrain(LIBRARY);
  const broken = async () => slugsIn(await client.call('query', { where: 'file.unresolved || rating == 1' }));
  expect(await broken()).toEqual(['Books/Dune']);
  await client.call('put_page', { slug: 'Desert', content: '---\naliases: [Arrakis]\n---\n' });
  expect(await broken()).toEqual([]);
  await client.call('edit_page', { slug: 'Books/Emma', properties: { rating: 1 } });
  expect(await broken()).toEqual(['Books/Emma']);
  await client.call('edit_page', { slug: 'Books/Emma', properties: { rating: null } });
  await client.call('edit_page', { slug: 'Desert', properties: { aliases: null } });
  expect(await broken()).toEqual(['Books/Dune']);
});

test('include_content shares one answer among the pages, and needs the right to read them', async () => {
  const app = await startBrain({ 'a.md': `Short\n\n${factsTable()}`, 'b.md': 'long '.repeat(20_000) });
  const input = { sort: ['file.name'], include_content: true };
  const { results } = await app.client.call('query', input);
  expect(results).toMatchObject([{ content: expect.stringMatching(/^Short/) }, { truncated: true }]);
  expect(results[1].content.length).toBeGreaterThan(30_000);
  const limited = await app.connect({ tools: ['query'] });
  expect((await limited.refusal('query', input)).error).toBe('permission_denied');
});

test('hidden pages change no row, total, group, hint or error', async () => {
  const open = {
    'Deep/Twin.md': book(1),
    'a.md': `${book(5)}[[Secret]] [[Twin]] [[Walled/b]] zebra`,
    'lonely.md': 'zebra',
  };
  const hidden = {
    'Secret.md': '---\nsalary: 9\nrating: high\n---\n#private [[lonely]] zebra',
    'Twin.md': '#private',
    'Walled/b.md': `${book(9, 'salary: 1\n')}[[a]] zebra`,
  };
  const grant = { hiddenFolders: [{ source: null, path: 'Walled' }] };
  const [bare, full] = [
    await startBrain(open, { grant }),
    await startBrain({ ...open, ...hidden }, { grant }),
  ];
  // Another client's questions must leave nothing behind either.
  await (await full.connect({})).call('query', { where: 'file.backlinks' });
  for (const input of [
    { fields: ['file.unresolved', 'file.backlinks', 'file.links.map(value.asFile().path)'] },
    { fields: ['file("Secret").salary', 'link("Walled/b").linksTo(file)', 'file.hasLink("Twin")'] },
    { where: 'file.backlinks.isEmpty()' },
    { where: 'salry > 0 || salary > 0 || rating.round() > 0' },
    { query: 'zebra', group_by: 'rating' },
  ]) {
    const [without, among] = await Promise.all(
      [bare, full].map(async ({ client }) => {
        const answer = await client.call('query', { ...input, sort: ['file.path'] });
        return { ...answer, results: answer.results.map(({ slug, fields }) => ({ slug, fields })) };
      }),
    );
    expect(among).toEqual(without);
  }
});

test('no field tells of a private row, or of what a quarantined page says', async () => {
  const { client } = await startBrain({
    'a.md': factsTable(factRow(1, 'Has [salary:: 9] from [[Acme]]', 'private')),
    'junk.md': '---\nquarantine: true\n---\nsalary:: 1\n\n[[a]]',
  });
  const fields = ['salary', 'file.properties', 'file.links', 'file.backlinks'];
  const { results } = await client.call('query', { fields });
  const nothing = { salary: null, 'file.properties': {}, 'file.links': [], 'file.backlinks': [] };
  expect(results.map((row) => row.fields)).toEqual([nothing, nothing]);
  const { text } = await client.call('fetch', { id: 'a' });
  expect(slugsIn(await client.call('query', { where: `file.size == ${text.length}` }))).toEqual(['a']);
});

test('among many pages, one made private that no watcher has reported gives no name or value', async () => {
  const app = await startBrain({ ...manyPages(250), 'Marker.md': 'marker:: marked\n\n[[many/1]]' });
  const write = await unheardWriter(app, 'Marker.md');
  const asks: [string, object][] = [
    ['query', { folder: 'many', where: 'file.name == "1"', fields: ['file.backlinks'] }],
    ['query', { group_by: 'note["marker"]', sort: ['file.name'], limit: 1 }],
    ['query', { folder: 'many', where: 'markr' }],
    ['get_overview', {}],
  ];
  for (const [tool, input] of asks) {
    write('marker:: marked\n\n[[many/1]]');
    await app.client.call('fetch', { id: 'Marker' });
    const answer = async () => JSON.stringify(await app.client.call(tool, input));
    expect(await answer()).toMatch(/Marker\.md|marked|mean marker|"name":"marker"/);
    write('marker:: marked\n\n[[many/1]] #private');
    expect(await answer()).not.toMatch(/Marker\.md|marked|mean marker|"name":"marker"/);
  }
});

test.each([
  [{ where: 'rating == 7', fields: ['file.backlinks'] }, ['Books/Dune', 'Books/Emma']],
  [{ where: 'rating == 7', fields: ['file.backlinks.length'] }, ['Books/Emma']],
  [{ where: 'rating == 9', fields: ['author.asFile().budget'] }, ['Books/Dune', 'Frank']],
  [{ tag: 'classic', group_by: 'file.name', offset: 9 }, ['Books/Emma', 'Books/Ulysses']],
  [{ tag: 'book', group_by: 'author', offset: 9 }, ['Books/Dune', 'Frank']],
])('%j records the pages that it names', async (input, slugs) => {
  const { client, owner } = await startBrain(LIBRARY);
  await client.call('query', input);
  const [{ id }] = await owner.call('activity.list', { tool: 'query' });
  const pages = await owner.call('activity.pages', { id });
  expect(pages.map(({ slug }) => slug).sort()).toEqual(slugs);
});

test("the overview gives the owner's guide, the date and the languages", async () => {
  const { client, owner, clock } = await startBrain({
    'a.md': 'The cat is on the mat and it was not there before.',
    'b.md': 'Der Hund ist nicht mit der Katze auf dem Sofa, aber sie sind doch hier.',
  });
  await owner.call('settings.update', { guide: 'Recipes live in Kitchen.' });
  expect(await client.call('get_overview')).toMatchObject({
    guide: 'Recipes live in Kitchen.',
    today: new Date(clock.now()).toLocaleDateString('sv'),
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    languages: [
      { name: 'english', pages: 1 },
      { name: 'german', pages: 1 },
    ],
  });
});

test("SQL's directions and Dataview's links are understood, and a count comes without rows", async () => {
  const { client } = await startBrain(LIBRARY);
  const slugs = async (input) => (await client.call('query', input)).results.map(({ slug }) => slug);
  expect(await slugs({ sort: 'rating DESC, title asc', limit: 2 })).toEqual(['Books/Ulysses', 'Books/Dune']);
  expect(await slugs({ where: 'author == [[Frank]] && file.hasLink([[Emma]])' })).toEqual(['Books/Dune']);
  expect((await client.refusal('query', { where: 'tags.includes("a")' })).message).toContain('mean contains');
  expect(await client.call('query', { folder: 'Books', group_by: 'type' })).toEqual({
    results: [],
    total: 4,
    groups: [{ key: 'book', count: 4 }],
  });
});

test('a date counts however a page gives it, and one without quotes is refused', async () => {
  const { client } = await startBrain({
    'a.md': '---\ndate: 2026-09-02\nlast: "[[2022-04-01]]"\n---\n',
    '2026-12-30.md': '---\nlast: 2026-09-01\n---\n',
    'c.md': '---\ndate: March 5, 2020\nlast: "[[2027-01-01]]"\n---\n',
  });
  const found = async (input) => (await client.call('query', input)).results.map(({ slug }) => slug);
  expect(await found({ sort: ['-date'] })).toEqual(['2026-12-30', 'a', 'c']);
  expect(await found({ sort: ['last desc'] })).toEqual(['c', '2026-12-30', 'a']);
  expect(await found({ where: 'last < "2023-01-01"' })).toEqual(['a']);
  expect(JSON.stringify(await client.refusal('query', { where: 'last > 2026-06-01' }))).toContain(
    'Put a date in quotes',
  );
});

test('a page has each type that it states, and the overview counts what a query finds', async () => {
  const { client } = await startBrain({
    'a.md': '---\ntype: [park, Shrine]\n---\n',
    'b.md': 'type:: [[Shrine]]\n',
    'Templates/actor.md': '---\ntype: Actor\n---\n',
    '.obsidian/templates.json': '{"folder": "Templates"}',
  });
  expect((await client.call('query', { type: 'shrine' })).total).toBe(2);
  expect((await client.call('get_overview', {})).types).toEqual([
    { name: 'Shrine', pages: 2 },
    { name: 'park', pages: 1 },
  ]);
});
