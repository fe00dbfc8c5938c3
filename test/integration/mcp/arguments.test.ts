import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonBytes, shrunk } from '../../../server/brain/answer-size.ts';
import { success } from '../../../server/mcp/results.ts';
import { dayOf, timeOf } from '../../../server/mcp/tools/read/times.ts';
import { startBrain } from '../../support/brain.ts';

test('what can mean only one thing is understood', async () => {
  const { client, disk } = await startBrain({ 'a.md': 'One\n', '2024.md': 'Two\n' });
  const listed = await client.call('list_pages', { limit: '1', sort: '', tag: null, include_deleted: false });
  expect(listed.results).toHaveLength(1);
  expect((await client.call('list_pages', { sort: 'Slug' })).results[0].slug).toBe('2024');
  expect(await client.call('get_page', { slug: 2024, include_content: 'false' })).not.toHaveProperty(
    'content',
  );

  await client.call('edit_page', {
    slug: 'a',
    edits: '{"old_text": "One", "new_text": ""}',
    append: { text: '["x"]', heading: null },
    properties: { tags: '["one","two"]', year: '[[2024]]', note: '[1]' },
  });
  const { frontmatter, content } = await client.call('get_page', { slug: 'a' });
  expect(frontmatter).toEqual({ tags: ['one', 'two'], year: '[[2024]]', note: '[1]' });
  expect(content).toContain('["x"]');
  await client.call('edit_page', { slug: 'a', properties: '{"year": null}' });
  expect(await disk.read('a.md')).not.toContain('year');
});

test('an object of empty texts is left out, and a list of one is its item', async () => {
  const { client, disk } = await startBrain({ 'a.md': '#one\n' });
  await client.call('edit_page', {
    slug: ['a'],
    append: {},
    replace_section: { heading: '', text: '' },
    edits: [{ old_text: 'one', new_text: 'two' }],
  });
  await client.call('edit_many', {
    replace: { pattern: '', with: '', regex: false },
    rename_tag: { from: 'two', to: 'three' },
  });
  expect(await disk.read('a.md')).toBe('#three\n');
  await client.call('edit_page', { slug: 'a', properties: { done: false } });
  expect(await disk.read('a.md')).toContain('done: false');
});

test('an argument that would be ignored is refused by name, at any depth', async () => {
  const { client, disk } = await startBrain({ 'a.md': 'One\n' });
  const calls = [
    ['search', { query: 'one', author: 'Ann' }, 'author'],
    ['whoami', { constructor: 1 }, 'constructor'],
    ['list_pages', { include_deleted: true }, 'include_deleted'],
    ['edit_page', { slug: 'a', edits: [{ old_text: 'One', new_text: '1', all: true }] }, 'edits.all'],
    ['put_page', { slug: 'b', content: 'x', overwrite: false }, 'overwrite'],
  ] as const;
  for (const [tool, input, name] of calls) {
    expect(await client.refusal(tool, input)).toMatchObject({
      error: 'invalid_params',
      message: expect.stringContaining(`${name}: not a parameter of ${tool}`),
    });
  }
  expect(await disk.read('a.md')).toBe('One\n');
  const tuned = await client.call('query', { query: 'one', expand: true, detail: 'high', recency: 'on' });
  expect(tuned.results).toHaveLength(1);
});

test('m is minutes for the memory verbs, and refused elsewhere', async () => {
  const { client } = await startBrain({ 'a.md': 'One\n' });
  expect((await client.refusal('list_pages', { updated_after: '3m' })).message).toContain('3min or 3mo');
  for (const span of ['3min', '3mo', 'yesterday'])
    expect((await client.call('list_pages', { updated_after: span })).results).toHaveLength(1);
  const { valid_until } = await client.call('remember', { fact: 'Out', provenance: 'chat', ttl: '3m' });
  expect(Math.round((Date.parse(valid_until) - Date.now()) / 60_000)).toBe(3);
});

test('a span runs the way that it says, or else the way that its parameter looks', () => {
  const now = Date.parse('2027-01-02T12:00');
  const days = ['7d', 'in 7 days', '1w ago', 'tomorrow', '2027-03-04T10:00'];
  expect(days.map((given) => dayOf(given, now)).join()).toBe(
    '2026-12-26,2027-01-09,2026-12-26,2027-01-03,2027-03-04',
  );
  expect(dayOf('7d', now, 'ahead')).toBe('2027-01-09');
  expect(timeOf('today', now)).toBe(Date.parse('2027-01-02T00:00'));
});

test('any value can be cut down to a size', () => {
  const values = fc.jsonValue({ stringUnit: 'grapheme', depthSize: 'large' });
  fc.assert(
    fc.property(
      fc.array(values),
      fc.string({ size: 'xlarge' }),
      fc.integer({ min: 200, max: 3000 }),
      (list, text, bytes) => {
        expect(jsonBytes(shrunk({ list, text }, bytes))).toBeLessThanOrEqual(bytes);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test('search keeps to a folder or tag', async () => {
  const { client } = await startBrain({ 'a/x.md': 'Pear\n', 'b/y.md': 'Pear #ripe\n' });
  expect((await client.call('search', { query: 'pear', folder: 'a' })).results).toMatchObject([
    { slug: 'a/x' },
  ]);
  expect((await client.call('search', { query: 'pear', tag: 'ripe' })).results).toMatchObject([
    { slug: 'b/y' },
  ]);
});

test('an answer that has to be cut gives no revision, and passes over no row', () => {
  const long = 'x'.repeat(15_000);
  const answer = { results: [long, long, long], next_offset: 13, metadata: { revision: 'abc' } };
  expect(success(answer).structuredContent).toEqual({
    results: [long, long],
    next_offset: 12,
    metadata: {},
    truncated: true,
  });
});

test("other tools' names for a parameter are understood, unless two would collide", async () => {
  const { client, disk } = await startBrain({ 'a.md': 'One\n' });
  await client.call('edit_page', {
    path: 'a.md',
    edits: [{ old_string: 'One', new_string: '1' }],
    append: 'Two',
  });
  expect(await disk.read('a.md')).toBe('1\nTwo\n');
  expect((await client.call('grep', { query: 'Two' })).total).toBe(1);
  expect((await client.refusal('get_page', { path: 'a', page: 'b' })).message).toContain('path, page: not a');
  const { suggestion } = await client.refusal('edit_page', {
    slug: 'a',
    append: { text: 'x', under: 'Log' },
  });
  expect(suggestion).toBe('Its parameters are append.text, append.heading.');
});

test('a folder that holds no page is not taken for an empty answer', async () => {
  const { client } = await startBrain({ 'Work/Plans/a.md': 'One\n' });
  const calls = { query: { tag: 'x' }, list_pages: { tag: 'x' }, list_tasks: {}, grep: { pattern: 'x' } };
  for (const [tool, input] of Object.entries(calls)) {
    expect((await client.call(tool, { ...input, folder: 'Plans' })).hint).toContain('in this folder');
    expect((await client.call(tool, { ...input, folder: 'Work/Plans' })).hint).not.toContain(
      'in this folder',
    );
  }
});
