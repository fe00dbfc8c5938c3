import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { startSharingAll } from '../../support/formats.ts';

const BASE = `filters:
  and:
    - file.inFolder("Books")
    - not:
        - rating < 3
formulas:
  stars: '"*".repeat(rating / 2)'
properties:
  note.first read:
    displayName: Read
views:
  - type: table
    name: Best
    limit: 2
    order: [file.name, formula.stars, first read]
    sort:
      - property: note.rating
        direction: DESC
  - type: cards
    name: By author
    filters: author == this
  - type: table
    name: Broken
    filters: rating >
`;
const book = (rating, author, more = '') => `---\nrating: ${rating}\nauthor: "[[${author}]]"\n${more}---\n`;
const FILES = {
  'Books.base': BASE,
  'Books/Dune.md': book(8, 'Frank', 'first read: 2020-05-01\n'),
  'Books/Emma.md': book(6, 'Jane'),
  'Books/Persuasion.md': book(4, 'Jane'),
  'Books/Dull.md': book(1, 'Jane'),
  'Books/Diary.md': `${book(10, 'Jane')}#private`,
  'Jane.md': '# Jane\n\n## Books\n![[Books.base#By author]]\n\n## Life\nShort.\n',
};
const slugsIn = ({ results }) => results.map(({ slug }) => slug);

test('a base gives the rows of each view, and a mistake spoils only its own view', async () => {
  const { client } = await startSharingAll(FILES);
  const { content, views } = await client.call('get_page', { slug: 'Books.base' });
  expect(content).toBe(BASE);
  expect(views).toEqual([
    {
      base: 'Books.base',
      view: 'Best',
      labels: { 'first read': 'Read' },
      results: [
        {
          slug: 'Books/Dune',
          fields: { 'file.name': 'Dune', 'formula.stars': '****', 'first read': '2020-05-01' },
        },
        { slug: 'Books/Emma', fields: { 'file.name': 'Emma', 'formula.stars': '***', 'first read': null } },
      ],
      total: 2,
    },
    { base: 'Books.base', view: 'By author', results: [], total: 0 },
    { base: 'Books.base', view: 'Broken', error: expect.stringContaining('at character 9') },
  ]);
  expect((await client.call('fetch', { id: 'Books.base' })).metadata.views).toEqual(views);
  expect((await client.call('get_page', { slug: 'Books.base#best' })).views).toEqual([views[0]]);
  const [missing] = (await client.call('get_page', { slug: 'Books.base', section: 'Worst' })).views;
  expect(missing.error).toContain('Best, By author, Broken');
});

test('an embedded base runs for the page that holds it, and for that client', async () => {
  const app = await startSharingAll(FILES);
  const page = await app.client.call('get_page', { slug: 'Jane' });
  expect(page.content).toBe(FILES['Jane.md']);
  expect(page.embeds).toBeUndefined();
  expect(page.views.map(slugsIn)).toEqual([['Books/Emma', 'Books/Persuasion']]);
  const [{ id }] = await app.owner.call('activity.list', { tool: 'get_page' });
  const recorded = (await app.owner.call('activity.pages', { id })).map(({ slug }) => slug);
  expect(recorded.sort()).toEqual(['Books.base', 'Books/Emma', 'Books/Persuasion', 'Jane']);

  expect((await app.client.call('get_page', { slugs: ['Jane'] })).results[0].views).toEqual(page.views);
  expect((await app.client.call('get_page', { slug: 'Jane#Life' })).views).toBeUndefined();
  const fenced = await app.connect({ hiddenFolders: [{ source: null, path: 'Books' }] });
  expect((await fenced.call('get_page', { slug: 'Jane' })).views).toMatchObject([{ results: [], total: 0 }]);
});

test('where bases are not shared, only a code block runs', async () => {
  const block =
    '> [!note]\r\n> ```base\r\n> filters:\r\n>   or:\r\n>     - file.ext == "png"\r\n>     - rating > 7\r\n> ```\r\n';
  const shownAsCode = '````md\n```base\nfilters: rating\n```\n````\n';
  const { client } = await startBrain({
    ...FILES,
    'open.png': 'image',
    'closed.png': 'image',
    'Secret.md': '![[closed.png]] #private',
    'Home.md': `![[Books.base]]\n\n${block}\n${shownAsCode}\n\`\`\`base\nviews: 3\n\`\`\`\n`,
  });
  const { views } = await client.call('get_page', { slug: 'Home' });
  expect(views).toMatchObject([
    { results: [{ slug: 'Books/Dune' }, { slug: 'open.png' }], total: 2 },
    { error: 'It is not a valid base: views is not as Obsidian writes it.' },
  ]);
});

test('a link in a base is no backlink, and one to a kind of file that is not shared is not broken', async () => {
  const { client, owner, indexed } = await startBrain({
    'a.md': '[[Gone.base]] ![[talk.mp3]] ![[gone.png]] [[Node.js]]',
    'Mine.base': 'filters: author == link("a")',
  });
  const ask = { where: 'file.name == "a"', fields: ['file.unresolved', 'file.backlinks'] };
  const fields = async () => Object.values((await client.call('query', ask)).results[0].fields);
  expect(await fields()).toEqual([['Node.js', 'gone.png'], []]);
  expect((await client.call('get_links', { slug: 'a' })).unresolved).toEqual(['gone.png', 'Node.js']);
  await owner.call('sources.update', { id: 'default', formats: ['base'] });
  await indexed();
  expect(await fields()).toEqual([['Gone.base', 'Node.js', 'gone.png'], []]);
  expect((await client.call('query', { where: 'file.backlinks' })).total).toBe(0);
});
