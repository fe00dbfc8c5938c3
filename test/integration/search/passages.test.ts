import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { pdfSaying } from '../../support/pdf.ts';

const days = (count: number, what: string) =>
  Array.from({ length: count }, (_, at) => `On day ${at} ${what}.\n\n`).join('');

test('a hit fetches a long page from its place, and a short one whole', async () => {
  const note = '## Boiler\n\nThe boiler was serviced by Ann.\n\n';
  const pages = {
    'long.md': `# Log\n\n${days(3000, 'it rained')}${note}## Later\n\n${days(3000, 'it snowed')}`,
    'short.md': `# Note\n\n${days(200, 'it rained')}${note}`,
  };
  const { client, disk } = await startBrain(pages);
  const { results } = await client.call('search', { query: 'who serviced the boiler?' });
  const [long, short] = ['long', 'short'].map((name) => results.find(({ slug }) => slug === name));
  for (const hit of [long, short])
    expect(hit).toMatchObject({ section: 'Boiler', snippet: 'The boiler was serviced by Ann.' });

  expect((await client.call('fetch', { id: short.id })).text).toBe(pages['short.md']);
  const { text, metadata } = await client.call('fetch', { id: long.id });
  expect(text.slice(0, note.length)).toBe(note);
  expect((await client.call('fetch', { id: metadata.start_id })).text).toMatch(/^# Log/);
  expect((await client.call('fetch', { id: metadata.next_id })).text).toMatch(/^\s*On day \d+ it snowed/);

  await disk.write('long.md', note);
  expect((await client.call('fetch', { id: long.id })).text).toBe(note);
});

test.each([
  ['English', 'the "river" rose by a hand', 'river'],
  ['Russian', 'река поднялась на ладонь', 'река'],
])(
  'ten hits in %s fill 5.5 KB and no more, and a sorted list quotes its matches too',
  async (_, what, query) => {
    const pages = Array.from({ length: 45 }, (_, at) => [
      `journal/river gauge ${at}.md`,
      `${days(8, 'nothing happened')}## Readings of week ${at}\n\n${days(30, what)}`,
    ]);
    const { client } = await startBrain(Object.fromEntries(pages));
    const found = await client.call('search', { query });
    expect(found.results).toHaveLength(10);
    expect(Buffer.byteLength(JSON.stringify(found))).toBeLessThanOrEqual(5500);
    expect(Buffer.byteLength(JSON.stringify(found))).toBeGreaterThan(4500);

    const sorted = await client.call('query', { query: what, sort: ['-file.name'], limit: 5 });
    for (const { snippet } of sorted.results) expect(snippet).toContain(`${what}.`);
    const capped = await client.call('search', { query, snippet_chars: 60 });
    for (const { snippet } of capped.results) expect(snippet.length).toBeLessThanOrEqual(60);
  },
);

test('long titles and headings leave less room for snippets, and the section can be read by its name', async () => {
  const [title, heading] = ['河流水位观测记录'.repeat(3), '本周的读数和说明'.repeat(4)];
  const part = (name) => `## ${name}\n### Log\n#### ${heading}\n${days(20, `${name} 河水上涨了一掌`)}`;
  const pages = Array.from({ length: 12 }, (_, at) => [`${title}${at}.md`, part('east') + part('west')]);
  const { client } = await startBrain(Object.fromEntries(pages));
  const found = await client.call('search', { query: 'west 河水' });
  expect(Buffer.byteLength(JSON.stringify(found))).toBeLessThanOrEqual(5500);
  const [{ slug, section }] = found.results;
  expect(section).toBe(`west > Log > ${heading}`);
  expect((await client.call('get_page', { slug, section })).content).toContain('On day 0 west');
});

test('get_page gives the section that a hit names, however its heading is written', async () => {
  const long = 'глава '.repeat(20).trim();
  const headings = [
    '## The **lease** of `flat_2`',
    '## [[people/Bo|Bo]] and [the map](https://example.com/map)',
    `## [A report](https://example.com/${'a'.repeat(90)})`,
    `## ${long}`,
    `## *2024*\n### ${long} 2\n#### Vet`,
    '## Log',
    '## **Log**',
    '## Assistant',
    '## Assistant',
    '## Part',
    '## Part',
    '## Part (1 of 2)',
    '## Part (1 of 2)',
    '## Part (#1 of 2)',
    '## ![](a.png)',
    '## 2025\n###',
  ];
  const text = headings.map((heading, at) => `${heading}\nIt is about item${at}x.\n`).join('\n');
  const { client } = await startBrain({ 'a.md': `# Notes\n${text}` });
  const sections = [];
  for (const at of headings.keys()) {
    const [{ slug, section }] = (await client.call('search', { query: `item${at}x` })).results;
    const { content } = await client.call('get_page', { slug, section });
    expect(content.match(/item\d+x/g)).toEqual([`item${at}x`]);
    sections.push(section);
  }
  expect(sections).toEqual(expect.arrayContaining(['A report', '2024 > Vet', 'Assistant (2 of 2)']));
  const stale = { slug: 'a', section: 'Assistant (2 of 3)' };
  expect((await client.refusal('get_page', stale)).error).toBe('heading_not_found');
});

test('a PDF keeps its marks in a snippet, and is found by a word that it splits', async () => {
  const dose = '> 5 mg a day is more than any patient here should get of *war-\nfarin*.';
  const { client } = await startBrain({
    'label.pdf': pdfSaying('Keep it in a dry place.\n'.repeat(9) + dose),
  });
  const [{ snippet }] = (await client.call('search', { query: 'warfarin' })).results;
  expect(snippet).toContain(dose.replace('\n', ' '));
});

test('an id outlasts a restart and a move, and one that was never given out finds nothing', async () => {
  const brain = await startBrain({ 'a.md': 'An okapi.' });
  const [{ id }] = (await brain.client.call('search', { query: 'okapi' })).results;
  await brain.restart();
  const client = await brain.connect({ profile: 'operator' });
  await client.call('move_page', { slug: id, to: 'b' });
  expect((await client.call('fetch', { id })).metadata.slug).toBe('b');
  expect((await client.refusal('fetch', { id: `page:v2:${'a'.repeat(16)}` })).error).toBe('page_not_found');
  expect((await client.refusal('fetch', { id: `${id}:-1` })).error).toBe('invalid_params');
});

test('a hit leads to its place in a page that is long only as JSON', async () => {
  const { client } = await startBrain({
    'a.md': `${'\t\t- "a": "b"\r\n'.repeat(2000)}\r\nThe quokka lives here.\r\n`,
  });
  const [{ id }] = (await client.call('search', { query: 'quokka' })).results;
  expect((await client.call('fetch', { id })).text).toContain('The quokka lives here.');
});

test('a number is found, and quoted, however its thousands are set apart', async () => {
  const written = ['1250000', '1,250,000', '1.250.000', "1'250'000", '1\u202f250\u202f000'];
  const pages = written.map((number, at) => [
    `${at}.md`,
    `${days(50, 'it rained')}The house cost ${number} in all.\n\n${days(50, 'it snowed')}`,
  ]);
  const { client } = await startBrain({ ...Object.fromEntries(pages), 'other.md': 'It cost 11,250,000.' });
  const snippets = async (query) =>
    (await client.call('search', { query })).results.map(({ snippet }) => snippet.replaceAll(/\D/g, ''));
  expect(await snippets('1250000')).toEqual(written.map(() => expect.stringContaining('1250000')));
  const { results } = await client.call('search', { query: '1,250,000' });
  expect(results.find(({ slug }) => slug === '0').snippet).toContain('cost 1250000');
});
