import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';

const search = async (client, query: string) => (await client.call('search', { query })).results;
const find = async (client, query: string) => (await search(client, query)).map(({ slug }) => slug);

test('accents, word starts, typos and unspaced scripts are found, with the original text as the snippet', async () => {
  const pages = { 'a.md': '明天在東京用Docker開會', 'b.md': 'My résumé has backlinks' };
  const { client } = await startBrain(pages);
  for (const query of ['東京', 'docker']) {
    expect(await search(client, query)).toMatchObject([{ slug: 'a', snippet: pages['a.md'] }]);
  }
  for (const query of ['resume', 'backli', 'bakclinks']) {
    expect(await search(client, query)).toMatchObject([{ slug: 'b', snippet: pages['b.md'] }]);
  }
});

test('pages with awkward names are each found first by their name', async () => {
  const slugs = ['C', 'C++', 'C#', '🐘', 'README', 'index', 'test/a'];
  const { client } = await startBrain(Object.fromEntries(slugs.map((slug) => [`${slug}.md`, 'Some text.'])));
  for (const slug of slugs) expect((await find(client, slug))[0]).toBe(slug);
});

test('a page whose frontmatter does not parse is found', async () => {
  const { client } = await startBrain({ 'a.md': '---\ndescription: plan: phase two\n---\nzebra\n' });
  expect(await find(client, 'zebra')).toEqual(['a']);
});

test('no ranker reaches a private page or a hidden folder', async () => {
  const secret = 'The oncologist called about [[Heron]].';
  const brain = await startBrain({
    'Heron.md': 'Led by [[Ann]] and [[Medical/people/Bo]]. See [[Diary]].',
    'people/Ann.md': 'An engineer.',
    'Medical/people/Bo.md': secret,
    'Diary.md': `---\nvisibility: private\n---\n${secret}`,
  });
  const { client } = brain;
  const fenced = await brain.connect({
    profile: 'memory-reader',
    hiddenFolders: [{ source: null, path: 'Medical' }],
  });
  for (const query of ['oncologist', 'oncolog', 'onco*', 'oncolgist', '"oncologist called"']) {
    expect(await find(client, query)).toEqual(['Medical/people/Bo']);
    expect(await find(fenced, query)).toEqual([]);
  }
  expect(await find(client, 'Who called Heron?')).toContain('Medical/people/Bo');
  expect(await find(fenced, 'Who called Heron?')).toEqual(['Heron', 'people/Ann']);
});

test('an edit is searchable at once, and after a restart', async () => {
  const brain = await startBrain({ 'a.md': 'An okapi.' });
  await brain.client.call('edit_page', { slug: 'a', edits: [{ old_text: 'okapi', new_text: 'ibex' }] });
  const found = async (client) => [await find(client, 'okapi'), await find(client, 'ibex')];
  expect(await found(brain.client)).toEqual([[], ['a']]);
  await brain.restart();
  expect(await found(await brain.connect())).toEqual([[], ['a']]);
});

test('a page that matches only in its frontmatter shows that as its snippet', async () => {
  const { client } = await startBrain({
    'only.md': '---\nauthor: Ann Zebra\n---\nA book.\n',
    'both.md': '---\nauthor: Ann Zebra\n---\nZebra wrote it.\n',
    'Zebra.md': '---\nyear: 1994\n---\nA person.\n',
  });
  const snippets = (await search(client, 'zebra')).map(({ slug, snippet }) => [slug, snippet]);
  expect(Object.fromEntries(snippets)).toEqual({
    only: expect.stringContaining('author: Ann Zebra'),
    both: 'Zebra wrote it.',
    Zebra: 'A person.',
  });
});
