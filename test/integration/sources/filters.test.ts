import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { makeDisk } from '../../support/disk.ts';
import { factRow, factsTable } from '../../support/pages.ts';
import { listed, manyPages } from './looks.ts';

const inOrder = async (client, input) =>
  (await client.call('list_pages', input)).results.map(({ slug }) => slug);

test('each filter keeps the pages that it names, whatever the letter case', async () => {
  const { client, disk, owner, indexed } = await startBrain({
    'Work/a.md':
      '---\ntype: Meeting\ndate: 2020-03-01\ntags: [Project/alpha]\nwith: ["[[Ann]]", Bob]\n---\nzebra',
    'Workshop/b.md': '---\ndone: true\n---\nzebra #project\n- [ ] sweep',
    'c.md': 'zebra #projects\n- [x] swept',
  });
  expect(await inOrder(client, { sort: 'updated_asc' })).toHaveLength(3);
  utimesSync(disk.path('c.md'), new Date(2021, 5, 1, 12), new Date(2021, 5, 1, 12));
  await owner.call('sources.rescan');
  await indexed();
  expect(await inOrder(client, { sort: 'updated_asc', limit: 1 })).toEqual(['c']);

  const cases: [object, string[]][] = [
    [{ folder: 'work' }, ['Work/a']],
    [{ type: 'meeting' }, ['Work/a']],
    [{ tag: 'PROJECT' }, ['Work/a', 'Workshop/b']],
    [{ tag: 'project/alpha' }, ['Work/a']],
    [{ tag: 'a" OR *' }, []],
    [{ until: '2020-03-01' }, ['Work/a']],
    [{ since: '2021-06-01', until: '2021-06-01' }, ['c']],
    [{ open_tasks: true, tag: 'project' }, ['Workshop/b']],
  ];
  for (const [filter, slugs] of cases) {
    const { results } = await client.call('query', { query: 'zebra', ...filter });
    expect([filter, results.map(({ slug }) => slug).sort()]).toEqual([filter, slugs]);
  }
  expect(await listed(client, { property: 'with=ann' })).toEqual(['Work/a']);
  expect(await listed(client, { property: 'done=true' })).toEqual(['Workshop/b']);
  expect(await listed(client, { property: 'done' })).toEqual(['Workshop/b']);
  expect(await listed(client, { updated_after: '2022-01-01' })).toEqual(['Work/a', 'Workshop/b']);
});

test('the fence comes before the limit, and a write takes its place in the order at once', async () => {
  const app = await startBrain({
    ...manyPages(20),
    'few/a.md': '',
    'few/b.md': '',
    'few/c.md': '#private',
  });
  const few = await app.connect({ readFolders: [{ source: null, path: 'few' }] });
  const many = await app.connect({ hiddenFolders: [{ source: null, path: 'few' }] });
  expect(await inOrder(few, { sort: 'slug', limit: 1, offset: 1 })).toEqual(['few/b']);
  expect(await inOrder(few, { folder: 'many' })).toEqual([]);
  expect(await inOrder(many, { sort: 'slug', limit: 2, offset: 1 })).toEqual(['many/1', 'many/10']);

  for (const client of [few, many]) expect(await inOrder(client, { limit: 1 })).toHaveLength(1);
  await app.client.call('put_page', { slug: 'many/new', content: 'New' });
  await app.client.call('put_page', { slug: 'few/new', content: 'New' });
  expect(await inOrder(few, { limit: 1 })).toEqual(['few/new']);
  expect(await inOrder(many, { limit: 1 })).toEqual(['many/new']);
  expect(await inOrder(few, { sort: 'slug', offset: 1 })).toEqual(['few/b', 'few/new']);
});

test('the overview counts folders, tags, types and properties inside a folder', async () => {
  const { client } = await startBrain({
    'Work/a.md': '#Idea',
    'Work/HR/b.md': '---\nstatus: open\n---\n#idea',
    'Work/HR/2026/c.md': '',
    'Home/d.md': '#other',
  });
  expect(await client.call('get_overview', { folder: 'work' })).toMatchObject({
    sources: [{ source_id: 'default', pages: 3, folders: [{ name: 'Work/HR', pages: 2 }] }],
    tags: [{ name: expect.stringMatching(/^idea$/i), pages: 2 }],
    types: [{ name: 'note', pages: 3 }],
    properties: [{ name: 'status', pages: 1 }],
  });
});

test('templates rank last', async () => {
  const { client } = await startBrain({
    'Templates/Meeting.md': 'meeting meeting',
    'a.md': 'We had one long meeting today',
  });
  const { results } = await client.call('search', { query: 'meeting' });
  expect(results.map(({ slug }) => slug)).toEqual(['a', 'Templates/Meeting']);
});

test('a filter by type or date follows pages that change after it was first used', async () => {
  const page = (type, date) => `---\ntype: ${type}\ndate: ${date}\n---\n`;
  const { client, disk } = await startBrain({ 'a.md': page('person', '2020-01-01') });
  expect(await listed(client, { type: 'person' })).toEqual(['a']);
  await disk.write('a.md', page('place', '2021-01-01'));
  await disk.write('b.md', page('Person', '2020-01-01'));
  await expect.poll(() => listed(client, { type: 'person' })).toEqual(['b']);
  expect(await listed(client, { type: 'place' })).toEqual(['a']);
  const { results } = await client.call('query', { since: '2021-01-01' });
  expect(results).toMatchObject([{ slug: 'a' }]);
});

test('a fact is recalled by another form of its words', async () => {
  const { client } = await startBrain({ 'Ann.md': factsTable(factRow(1, 'Prefers aisle seats')) });
  for (const query of ['seat', 'preferred'])
    expect(JSON.stringify(await client.call('recall', { query }))).toContain('aisle');
});

test.each([
  ['query', { query: 'zebra' }],
  ['list_pages', {}],
  ['get_overview', {}],
])('%s says that a source does not exist, alike for one that is not granted', async (tool, input) => {
  const { client, owner } = await startBrain({ 'a.md': 'zebra' });
  await owner.call('sources.add', { id: 'later', folder: (await makeDisk({ 'b.md': 'zebra' })).folder });
  const missing = await client.refusal(tool, { ...input, source_id: 'typo' });
  expect(missing).toMatchObject({
    error: 'source_not_found',
    suggestion: expect.stringMatching(/: default\.$/),
  });
  expect(await client.refusal(tool, { ...input, source_id: 'later' })).toEqual(missing);
});
