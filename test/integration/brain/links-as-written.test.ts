import { expect, test } from 'vitest';
import { localDay } from '../../../server/brain/local-day.ts';
import { startBrain } from '../../support/brain.ts';
import { pdfSaying } from '../../support/pdf.ts';

const ATLAS = `---
aliases: [The map]
---
Intro
over two lines ^intro

## Risks: open
- Cost ^cost
  - Of fuel
- Time

## Later
| a |
|---|

^table
`;
const UUID = '64f0c1d2-aaaa-4bbb-8ccc-0123456789ab';
const GRAPH = {
  'pages/Beds.md': `- Carrots\n  id:: ${UUID}\n\t- Sown in May\n- Leeks #garden\n`,
  'pages/Other.md': '- [[Beds]] and [[Garden]]\n',
  'journals/2026_03_01.md': `- See ((${UUID}))\n- {{embed ((${UUID}))}}\n`,
};

test('a link reads the page, section or block that it names', async () => {
  const { client } = await startBrain({ 'p/Atlas.md': ATLAS, 'C# notes.md': 'Sharp', 'C.md': 'Plain' });
  const risks = '## Risks: open\n- Cost ^cost\n  - Of fuel\n- Time\n\n';
  for (const [slug, content] of [
    ['[[Atlas]]', ATLAS],
    ['[[the map|it]]', ATLAS],
    ['Atlas', ATLAS],
    ['[[Atlas#Risks open|these]]', risks],
    ['[these](p/Atlas.md#risks-open)', risks],
    ['Atlas#^cost', '- Cost ^cost\n  - Of fuel'],
    ['![[p/Atlas#^intro]]', 'Intro\nover two lines ^intro'],
    ['[[Atlas#^table]]', '| a |\n|---|\n\n^table'],
    ['C# notes', 'Sharp'],
  ]) {
    expect([slug, (await client.call('get_page', { slug })).content]).toEqual([slug, content]);
    expect((await client.call('fetch', { id: slug })).text).toBe(content);
  }
  expect((await client.refusal('get_page', { slug: 'Atlas#^cost', section: 'Later' })).error).toBe(
    'invalid_params',
  );
  expect((await client.refusal('get_page', { slug: '[[Atlas#No]]' })).error).toBe('heading_not_found');
  expect((await client.refusal('get_page', { slug: '[[Atlas#^no]]' })).error).toBe('block_not_found');
});

test('a name that two pages have is not guessed at', async () => {
  const { client } = await startBrain({ 'a/Plan.md': 'A', 'b/Plan.md': 'B' });
  for (const tool of ['get_page', 'delete_page'])
    expect((await client.refusal(tool, { slug: '[[Plan]]' })).error).toBe('ambiguous_id');
});

test('a day names its daily note, unless a page has that name', async () => {
  const today = localDay(Date.now());
  const { client, disk } = await startBrain({
    '.obsidian/daily-notes.json': '{"folder": "Days", "format": "YYYY.MM.DD"}',
    [`Days/${today.replaceAll('-', '.')}.md`]: 'Now\n',
    [`Meetings/${today}.md`]: 'A meeting\n',
    'Songs/Yesterday.md': 'A song\n',
  });
  const content = async (slug: string) => (await client.call('get_page', { slug })).content;
  expect([await content('today'), await content(today), await content('yesterday')]).toEqual([
    'Now\n',
    'Now\n',
    'A song\n',
  ]);
  await client.call('edit_page', { slug: 'Today', append: { text: 'More' } });
  expect(await content('today')).toContain('More');
  expect((await client.refusal('get_page', { slug: '2020-02-03' })).suggestion).toContain('no daily note');
  await client.call('put_page', { slug: '2020-02-03', content: 'Then\n' });
  expect(await disk.read('Days/2020.02.03.md')).toBe('Then\n');
});

test('a write takes a link, refuses an anchor for a whole page, and makes no twin', async () => {
  const { client, disk } = await startBrain({ 'p/Atlas.md': ATLAS, 'Baker’s list – 2.md': 'Flour\n' });
  const { revision } = await client.call('get_page', { slug: 'p/Atlas' });
  for (const [tool, input] of [
    ['put_page', { slug: '[[Atlas#Later]]', content: 'x', expected_revision: revision }],
    ['put_page', { slug: '[[New#Later]]', content: 'x' }],
    ['delete_page', { slug: 'Atlas#^cost' }],
    ['move_page', { slug: '[[Atlas#Later]]', to: 'q/' }],
    ['edit_page', { slug: 'Atlas#^cost', append: { text: 'x' } }],
  ] as const)
    expect((await client.refusal(tool, input)).message).toContain('anchor');
  expect(await disk.read('p/Atlas.md')).toBe(ATLAS);

  await client.call('edit_page', { slug: '[[The map#Risks open]]', append: { text: '- Wind' } });
  expect(await disk.read('p/Atlas.md')).toBe(ATLAS.replace('- Time\n', '- Time\n- Wind\n'));
  expect(await client.call('put_page', { slug: '[[New|it]]', content: 'x' })).toMatchObject({ slug: 'New' });
  expect(await client.call('put_page', { slug: 'Atlas', content: 'x' })).toMatchObject({ slug: 'Atlas' });

  const plain = "baker's list - 2";
  expect((await client.call('get_page', { slug: plain })).content).toBe('Flour\n');
  expect((await client.refusal('put_page', { slug: plain, content: 'x' })).error).toBe('revision_required');
});

test("Logseq's block references are read, expanded and backlinks, and a move leaves them alone", async () => {
  const { client, disk } = await startBrain(GRAPH);
  const [own, whole] = [`- Carrots\n  id:: ${UUID}`, `- Carrots\n  id:: ${UUID}\n\t- Sown in May`];
  const linking = async (slug: string) =>
    (await client.call('get_backlinks', { slug })).results.map((row) => row.from_slug);
  expect(await client.call('get_page', { slug: `((${UUID}))` })).toMatchObject({
    slug: 'pages/Beds',
    content: whole,
  });
  const { embeds } = await client.call('get_page', { slug: '[[Mar 1st, 2026]]' });
  expect(embeds.map(({ content }) => content)).toEqual([own, whole]);
  expect(await linking('#beds')).toEqual(['journals/2026_03_01', 'pages/Other']);
  expect(await linking(`((${UUID}))`)).toEqual(['journals/2026_03_01']);
  expect(await linking('[[garden]]')).toEqual(['pages/Beds', 'pages/Other']);
  expect((await client.refusal('get_backlinks', { slug: 'shed' })).error).toBe('page_not_found');
  expect((await client.refusal('get_page', { slug: 'Garden' })).suggestion).toContain('get_backlinks');

  const moved = await client.call('move_page', { slug: 'pages/Beds', to: 'pages/Plots' });
  expect([moved.links_updated, moved.links_not_updated]).toEqual([1, undefined]);
  expect(await disk.read('journals/2026_03_01.md')).toBe(GRAPH['journals/2026_03_01.md']);
});

test('embeds come beside the text, and to links a hidden page is one that does not exist', async () => {
  const home = '---\ncompany: Acme\n---\n![[Atlas#^cost]] ![[diary]] ![[Home]] [[Nowhere|x]] ![[a.png]]\n';
  const { client } = await startBrain({
    'Home.md': home,
    'p/Atlas.md': ATLAS,
    'diary.md': '#private',
    'a.png': 'png',
  });
  expect(await client.call('get_page', { slug: 'Home' })).toMatchObject({
    content: home,
    embeds: [
      { link: '![[Atlas#^cost]]', slug: 'p/Atlas', content: '- Cost ^cost\n  - Of fuel' },
      { slug: 'Home' },
    ],
  });
  expect(await client.call('get_links', { slug: 'Home' })).toMatchObject({
    results: [{ to_slug: 'p/Atlas' }],
    total: 1,
    unresolved: ['diary', 'Nowhere'],
  });
});

test('several pages share one answer, and only one that came whole can be replaced', async () => {
  const long = (word: string) => `${`## "${word}" 日本\n`.repeat(9000)}![[short]]`;
  const { client } = await startBrain({ 'short.md': 'Hi\n', 'a.md': long('a'), 'b.md': long('b') });
  const { result, json } = await client.attempt('get_page', { slugs: ['a', 'short', 'missing', 'b'] });
  expect(Buffer.byteLength(result.content[0].text)).toBeLessThanOrEqual(40_000);
  const [a, short, missing, b] = json.results;
  expect([short.content, missing.error, json.truncated]).toEqual(['Hi\n', 'page_not_found', undefined]);
  expect(Math.min(a.next_offset, b.next_offset)).toBeGreaterThan(9000);
  await client.refusal('put_page', { slug: 'a', content: a.content, expected_revision: a.revision });
  await client.call('put_page', { slug: 'short', content: 'Ho\n', expected_revision: short.revision });

  let text = a.content;
  for (let part = a; part.next_offset; text += part.content)
    part = await client.call('get_page', { slug: 'a', offset: part.next_offset });
  expect(text).toBe(long('a'));
});

test('no answer is over 40,000 bytes, however the notes are made', async () => {
  const many = (count: number, line: (at: number) => string) =>
    Array.from({ length: count }, (_, at) => line(at)).join('\n');
  const wide = '語'.repeat(250);
  const page = many(
    400,
    (at) => `## ${wide} #tag${at}${wide.slice(150)} [[${wide}${at}]]\n- [ ] word ${wide} ![[0]]`,
  );
  const files = Object.fromEntries(
    Array.from({ length: 60 }, (_, at) => [`${at}.md`, at ? `# ${wide}\nword ${wide} [[0]]` : page]),
  );
  const { client } = await startBrain(files);
  for (const [tool, input] of [
    ['search', { query: 'word', limit: 100 }],
    ['recall', { query: 'word', limit: 100 }],
    ['fetch', { id: '0' }],
    ['get_page', { slug: '0' }],
    ['get_page', { slugs: Object.keys(files).slice(0, 50) }],
    ['get_links', { slug: '0' }],
    ['get_backlinks', { slug: '0' }],
    ['get_overview', {}],
    ['list_tasks', {}],
    ['grep', { pattern: 'word' }],
    ['delta', {}],
  ] as const) {
    const { result, failed } = await client.attempt(tool, input);
    expect([tool, failed, Buffer.byteLength(result.content[0].text) <= 40_000]).toEqual([tool, false, true]);
  }
});

test('media comes in a form that Codex and Claude pass on', async () => {
  const { client } = await startBrain({
    'photo.png': Buffer.from([0xff, 0xd8, 0xff, 0xe0]),
    'logo.svg': '<svg><text>Hi</text></svg>',
    'old.bmp': 'BM',
    'lease.pdf': pdfSaying('Rent is due'),
  });
  const { result } = await client.attempt('get_attachment', { path: '![[photo.png|300]]' });
  expect(result.structuredContent).toBeUndefined();
  expect(result.content[1]).toEqual({ type: 'image', mimeType: 'image/jpeg', data: '/9j/4A==' });
  for (const [path, words] of [
    ['logo.svg', '<text>Hi'],
    ['lease.pdf', 'Rent is due'],
    ['old.bmp', 'as_file'],
  ] as const) {
    const { content } = (await client.attempt('get_attachment', { path })).result;
    expect(content).toEqual([{ type: 'text', text: expect.stringContaining(words) }]);
  }
  const whole = await client.attempt('get_attachment', { path: 'lease.pdf', as_file: true });
  expect(whole.result.content[1].resource.mimeType).toBe('application/pdf');
});

test('the suggestion to an inbox writer is a call that works', async () => {
  const { client } = await startBrain(
    { 'a.md': 'One\n' },
    { grant: { profile: 'inbox-writer', ask: false } },
  );
  const { suggestion } = await client.refusal('edit_page', { slug: 'a', properties: { done: true } });
  expect(suggestion).toMatch(/^Use capture/);
  expect(suggestion).not.toContain('edit_page');
  await client.call('capture', { title: 'On a', content: 'Done' });
});

test('recall finds a fact by the name of its page', async () => {
  const { client } = await startBrain({ 'Ann Lee.md': '# Ann Lee\n', 'Tom.md': '# Tom\n' });
  await client.call('remember', { fact: 'Is allergic to nuts', entity: 'Ann Lee', provenance: 'chat' });
  await client.call('remember', { fact: 'Knows Greek', entity: 'Tom', provenance: 'chat' });
  const { facts, results } = await client.call('recall', { query: 'what do I know about Ann Lee' });
  expect(facts[0].fact).toBe('Is allergic to nuts');
  expect(JSON.stringify(results)).not.toContain('gbrain:facts');
});

test('recall does not pick a fact for its small words', async () => {
  const { client } = await startBrain();
  for (const fact of ['Ann lives in Utrecht', 'Bo ist in der Schweiz'])
    await client.call('remember', { fact, provenance: 'chat' });
  for (const query of ['what is in the fridge', 'was ist in der Küche'])
    expect((await client.call('recall', { query })).facts).toEqual([]);
  expect((await client.call('recall', { query: 'where does Ann live' })).facts).toHaveLength(1);
});

test('a page is found by the url that cites it, and a drawing by its name', async () => {
  const { client } = await startBrain({ 'Sketch.excalidraw.md': 'One\n' });
  const { url } = await client.call('get_page', { slug: 'Sketch' });
  expect((await client.call('fetch', { id: url })).text).toBe('One\n');
});

test('an image, and a page that is not written yet, have backlinks', async () => {
  const { client } = await startBrain({
    'a.md': '[[Ridley Scott]] ![[pic.png]]',
    'b.md': '![](Files/pic.png)',
    'Files/pic.png': 'x',
  });
  const from = async (slug) =>
    (await client.call('get_backlinks', { slug })).results.map((row) => row.from_slug);
  expect([await from('Ridley Scott'), await from('pic.png')]).toEqual([['a'], ['a', 'b']]);
});

test("a journal goes by the title that its graph's settings give it", async () => {
  const { client } = await startBrain({
    'logseq/config.edn': '{:journal/page-title-format "EEE, dd.MM.yyyy"}',
    'journals/2027_01_02.md': '- Snow',
    'pages/a.md': '- [[Sat, 02.01.2027]]',
  });
  expect((await client.call('get_page', { slug: '[[Sat, 02.01.2027]]' })).content).toBe('- Snow');
  expect((await client.call('get_backlinks', { slug: '2027-01-02' })).total).toBe(1);
});

test('a page moves to a link, and a folder without its slash is named as one', async () => {
  const { client, disk } = await startBrain({ 'logseq/config.edn': '{}', 'pages/Beds.md': '- Leeks' });
  await client.call('move_page', { slug: '[[Beds]]', to: '[[Garden/Beds]]' });
  expect(await disk.read('pages/Garden___Beds.md')).toBe('- Leeks');
  expect((await client.refusal('move_page', { slug: 'pages', to: 'old' })).suggestion).toContain('"pages/"');
});
