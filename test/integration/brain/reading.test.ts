import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { makeDisk } from '../../support/disk.ts';
import { factRow, factsTable, folders, JUNK, PNG, slugsOf } from '../../support/pages.ts';

const refOf = ({ url }) => url.split('/p/')[1];

describe('search and fetch', () => {
  test('have the shapes that deep research needs, and the url says nothing of the page', async () => {
    const text = '---\ntags: [animals]\ntype: note\n---\n# Zebras\n\nStripes confuse flies.\n';
    const { client, server } = await startBrain({ 'wild/zebra.md': text });
    await client.toolNames();
    const found = await client.call('search', { query: 'stripes', expand: true });
    expect(found).toEqual({
      results: [
        {
          id: expect.stringMatching(/^page:v2:[\w-]{16}$/),
          title: 'Zebras',
          url: expect.stringMatching(new RegExp(`^${server.localUrl}/p/[\\w-]{16}$`)),
          slug: 'wild/zebra',
          source_id: 'default',
          snippet: expect.stringContaining('Stripes confuse'),
        },
      ],
    });
    const [{ id, url }] = found.results;
    const page = {
      id,
      url,
      title: 'Zebras',
      text,
      metadata: { type: 'note', source_id: 'default', tags: ['animals'] },
    };
    for (const name of [id, 'wild/zebra', 'wild/zebra.md'])
      expect(await client.call('fetch', { id: name })).toMatchObject(page);
  });

  test('a query past the limit and a malformed id are refused by name', async () => {
    const { client } = await startBrain();
    expect((await client.refusal('search', { query: 'a'.repeat(2001) })).message).toContain('2,000');
    expect(await client.refusal('fetch', { id: 'page:v1:nonsense' })).toMatchObject({
      error: 'invalid_params',
    });
  });

  test('a bare slug works when one readable page has it, and is refused when several do', async () => {
    const [home, work] = [await makeDisk({ 'a.md': 'home' }), await makeDisk({ 'a.md': 'work' })];
    const sources = [{ folder: home.folder }, { id: 'work', folder: work.folder }];
    const { client, ...app } = await startBrain({}, { sources });
    expect(await client.refusal('fetch', { id: 'a' })).toMatchObject({ error: 'ambiguous_id' });
    expect(await client.refusal('delete_page', { slug: 'a' })).toMatchObject({ error: 'ambiguous_id' });
    expect(await client.call('get_page', { slug: 'a', source_id: 'work' })).toMatchObject({
      content: 'work',
    });
    const atWork = await app.connect({ profile: 'memory-writer', sources: ['work'] });
    expect(await atWork.call('fetch', { id: 'a' })).toMatchObject({ text: 'work' });
    const { id } = await client.call('get_page', { slug: 'a', source_id: 'default' });
    expect(await atWork.refusal('fetch', { id })).toMatchObject({ error: 'page_not_found' });
    expect(await atWork.call('put_page', { slug: 'b', content: 'b' })).toMatchObject({ source_id: 'work' });
    expect(await atWork.refusal('put_page', { slug: 'c', content: 'c', source_id: 'default' })).toMatchObject(
      { error: 'permission_denied' },
    );
  });

  test('pages with names that others confuse or skip are each found and fetched', async () => {
    const slugs = ['C', 'C++', 'C#', '🐘', 'README', 'index', 'test/a', 'shell/..md'];
    const { client } = await startBrain(
      Object.fromEntries(slugs.map((slug) => [slug.replace(/(\.md)?$/, '.md'), `common ${slug}`])),
    );
    const { results } = await client.call('search', { query: 'common' });
    expect(slugsOf({ results }).sort()).toEqual(slugs.toSorted());
    for (const { id, slug } of results)
      expect((await client.call('fetch', { id })).text).toBe(`common ${slug}`);
  });

  test('a page of three million characters is read in parts, and no part can replace it', async () => {
    const text = `# Long\n${'🐘'.repeat(40_000)}\n${'a line of ordinary length, more or less\n'.repeat(73_000)}`;
    const { client, disk } = await startBrain({ 'long.md': text });
    let fetched = '';
    for (let id = 'long'; id;) {
      const { text: part, metadata } = await client.call('fetch', { id });
      expect(part.length).toBeLessThanOrEqual(60_000);
      expect(metadata.truncated === true).toBe('next_id' in metadata);
      [fetched, id] = [fetched + part, metadata.next_id];
    }
    expect(fetched === text).toBe(true);

    const { content, next_offset, revision } = await client.call('get_page', { slug: 'long' });
    const next = await client.call('get_page', { slug: 'long', offset: next_offset });
    expect(text.startsWith(content + next.content)).toBe(true);
    const putBack = { slug: 'long', content, expected_revision: revision };
    expect(await client.refusal('put_page', putBack)).toMatchObject({ error: 'revision_conflict' });
    const edited = await client.call('edit_page', {
      slug: 'long',
      append: { text: 'end' },
      expected_revision: revision,
    });
    expect(
      await client.refusal('put_page', { ...putBack, expected_revision: edited.revision }),
    ).toMatchObject({ error: 'revision_conflict' });
    expect((await disk.read('long.md')) === `${text}end\n`).toBe(true);
  });
});

describe('an id and a url', () => {
  test('outlive a restart, the loss of the index, and moves by a client and by the owner', async () => {
    const app = await startBrain({ 'a.md': 'The first page\n', 'b/other.md': 'Another\n' });
    const { id, url } = await app.client.call('fetch', { id: 'a' });
    await app.restart(() =>
      Promise.all(['', '-wal', '-shm'].map((end) => rm(join(app.home, `index.db${end}`), { force: true }))),
    );
    await app.indexed();
    const client = await app.connect();
    expect(await client.call('fetch', { id: 'a' })).toMatchObject({ id, url });

    await client.call('move_page', { slug: 'a', to: 'b/' });
    expect(await client.call('fetch', { id })).toMatchObject({ url, metadata: { slug: 'b/a' } });
    await rename(app.disk.path('b'), app.disk.path('c'));
    await expect
      .poll(async () => (await client.attempt('fetch', { id })).json)
      .toMatchObject({ url, metadata: { slug: 'c/a' } });
    expect(await app.owner.call('pages.cited', { ref: refOf({ url }) })).toEqual({
      source: 'default',
      slug: 'c/a',
      title: 'a',
      text: 'The first page\n',
      properties: {},
      form: 'markdown',
      file: app.disk.path('c/a.md'),
    });
  });

  test.each([
    ['move_page', { to: 'b' }, { text: 'old' }],
    ['delete_page', {}, { error: 'page_not_found' }],
  ])('never lead to a new page at the slug that %s left', async (tool, input, answer) => {
    const { client } = await startBrain({ 'a.md': 'old' });
    const old = await client.call('fetch', { id: 'a' });
    await client.call(tool, { slug: 'a', ...input });
    const fresh = await client.call('put_page', { slug: 'a', content: 'new' });
    expect(fresh.url).not.toBe(old.url);
    expect((await client.attempt('fetch', { id: old.id })).json).toMatchObject(answer);
    expect(await client.call('fetch', { id: fresh.id })).toMatchObject({ text: 'new' });
  });

  test('never lead to a page with a like name', async () => {
    const { client, disk } = await startBrain({ 'c.md': 'one', 'C++.md': 'two' });
    const { id } = await client.call('fetch', { id: 'c' });
    await rm(disk.path('c.md'));
    expect(await client.refusal('fetch', { id })).toMatchObject({ error: 'page_not_found' });
  });

  test('the owner is told when a link leads nowhere', async () => {
    const { client, owner } = await startBrain({ 'a.md': 'old' });
    const ref = refOf(await client.call('fetch', { id: 'a' }));
    await client.call('delete_page', { slug: 'a' });
    for (const each of [ref, 'unknown'])
      await expect(owner.call('pages.cited', { ref: each })).rejects.toMatchObject({
        code: 'page_not_found',
      });
  });
});

describe('the other reads', () => {
  const files = {
    'work/plan.md':
      '---\nstatus: active\ndate: 2026-03-01\ntags: [launch]\n---\n# Plan\n\n## Steps\n\n- [ ] rocket fuel\n\n## End\n\nSee [[ann]].\n',
    'people/ann.md': `# Ann Lee\n\nBuilds rocket engines. ![[face.png]]\n\n${factsTable(factRow(1, 'Ann likes rocket salad'))}\n## Timeline\n\n- **2026-01-02** | Met\n- **2026-02-03** | Hired\n`,
    'people/face.png': PNG,
  };

  test('query filters, and gives facts without ids', async () => {
    const { client } = await startBrain(files);
    for (const filter of [
      { folder: '/work/' },
      { tag: '#launch' },
      { open_tasks: true },
      { since: '2026-03-01', until: '2026-03-01' },
    ]) {
      expect(slugsOf(await client.call('query', { query: 'rocket', ...filter }))).toEqual(['work/plan']);
      expect(slugsOf(await client.call('query', filter))).toEqual(['work/plan']);
    }
    const { results } = await client.call('query', {
      query: 'rocket',
      types: 'person',
      since: '7d',
      source_id: '__all__',
    });
    expect(results).toMatchObject([
      { result_type: 'page', id: (await client.call('fetch', { id: 'people/ann' })).id },
      { result_type: 'fact', fact: 'Ann likes rocket salad' },
    ]);
    expect(results[1]).not.toHaveProperty('id');
    expect((await client.refusal('query', { since: 'last week' })).message).toContain('YYYY-MM-DD');
  });

  test('a day is never guessed at, may be a span, and may be left empty', async () => {
    const { client, clock } = await startBrain(files);
    clock.advance(30 * 60_000);
    const listed = async (updated_after: string) =>
      slugsOf(await client.call('list_pages', { updated_after }));
    for (const given of ['', '7d', '2020-01-01', '2020-01-01T10:00:00Z'])
      expect(await listed(given)).toHaveLength(2);
    expect(await listed(new Date(clock.now()).toISOString())).toEqual([]);
    for (const updated_after of ['03/04/2020', '2020-01-01 or so'])
      expect((await client.refusal('list_pages', { updated_after })).message).toContain('YYYY-MM-DD');
    expect((await client.call('query', { since: '', until: '', tag: '', type: '' })).results).toHaveLength(2);
  });

  test('get_page gives the outline or one section, and takes a title with fuzzy', async () => {
    const { client } = await startBrain(files);
    const outline = await client.call('get_page', { slug: 'work/plan', include_content: false });
    expect(outline.outline.map(({ heading }) => heading)).toEqual(['# Plan', '## Steps', '## End']);
    expect(outline).not.toHaveProperty('content');
    const { content, revision } = await client.call('get_page', { slug: 'work/plan', section: 'Steps' });
    expect(content).toBe('## Steps\n\n- [ ] rocket fuel\n\n');
    expect(
      await client.refusal('put_page', { slug: 'work/plan', content, expected_revision: revision }),
    ).toMatchObject({ error: 'revision_conflict' });
    expect(await client.call('get_page', { slug: 'Ann Lee', fuzzy: true })).toMatchObject({
      slug: 'people/ann',
    });
  });

  test('lists filter, and say where they go on', async () => {
    const { client } = await startBrain(files);
    expect(await client.call('list_pages', { sort: 'slug', limit: 1 })).toMatchObject({
      results: [{ slug: 'people/ann' }],
      next_offset: 1,
    });
    expect(await client.call('list_pages', { sort: 'slug', limit: 5000, offset: 1 })).toEqual({
      results: [expect.objectContaining({ slug: 'work/plan' })],
      total: 2,
    });
    expect(slugsOf(await client.call('list_pages', { property: 'status=active' }))).toEqual(['work/plan']);
    expect(slugsOf(await client.call('list_pages', { property: 'status=done' }))).toEqual([]);
    const link = { from_slug: 'work/plan', to_slug: 'people/ann', context: 'See [[ann]].' };
    expect((await client.call('get_links', { slug: 'work/plan' })).results).toMatchObject([link]);
    expect((await client.call('get_backlinks', { slug: 'people/ann' })).results).toMatchObject([link]);
    expect((await client.call('get_timeline', { slug: 'people/ann' })).results).toMatchObject([
      { summary: 'Hired' },
      { summary: 'Met' },
    ]);
    expect(
      (await client.call('get_timeline', { slug: 'people/ann', before: '2026-01-31' })).results,
    ).toMatchObject([{ summary: 'Met' }]);
    expect(await client.call('get_overview')).toMatchObject({
      sources: [{ source_id: 'default', pages: 2 }],
      tags: [{ name: 'launch', pages: 1 }],
    });
  });

  test('a list stops at the size of one answer', async () => {
    const entries = [1, 2, 3, 4].map((day) => `- **2026-01-0${day}** | ${'word '.repeat(3000)}\n`);
    const { client } = await startBrain({ 'a.md': `## Timeline\n\n${entries.join('')}` });
    expect((await client.call('get_timeline', { slug: 'a' })).next_offset).toBe(2);
  });

  test('an image comes as an image, unless it is over the limit', async () => {
    const { client } = await startBrain({ ...files, 'huge.png': Buffer.alloc(11 << 20) });
    const { result } = await client.attempt('get_attachment', { path: 'face.png' });
    expect(result.content[1]).toEqual({ type: 'image', mimeType: 'image/png', data: PNG.toString('base64') });
    expect((await client.refusal('get_attachment', { path: 'huge.png' })).message).toContain('10 MB');
  });

  test('get_stats and the preview for the owner count what the grant can see', async () => {
    const { owner, ...app } = await startBrain(files);
    const admin = await app.connect({ profile: 'operator', readFolders: folders('work') });
    expect(await admin.call('get_stats')).toMatchObject({ page_count: 1, pages_by_source: { default: 1 } });
    const { grant } = (await owner.call('connections.list')).find(({ id }) => id === admin.connectionId);
    expect(await owner.call('pages.abilities', { grant })).toMatchObject({ pages: 1 });
    expect(await owner.call('pages.preview', { grant, query: 'rocket' })).toMatchObject([
      { slug: 'work/plan' },
    ]);
    expect(await owner.call('pages.preview', { grant: { ...grant, scopes: [] }, query: 'rocket' })).toEqual(
      [],
    );
  });
});

test('junk leaves search, has no text but for an admin who asks, and cannot be changed until it is released', async () => {
  const note =
    '# Deploy log\n\nAccess denied when I pushed to the bucket. Checking with Ann about the browser.\n';
  const { client, owner, ...app } = await startBrain({ 'junk.md': JUNK, 'note.md': note });
  expect(slugsOf(await client.call('search', { query: 'browser' }))).toEqual(['note']);
  const withheld = { text: '', metadata: { quarantined: true, notice: { code: 'page_quarantined' } } };
  expect(await client.call('fetch', { id: 'junk', include_quarantined: true })).toMatchObject(withheld);
  expect(await client.call('get_page', { slug: 'junk', include_quarantined: true })).toMatchObject({
    content: '',
  });
  const admin = await app.connect({ profile: 'operator' });
  expect(await admin.call('fetch', { id: 'junk' })).toMatchObject(withheld);
  expect(await admin.call('fetch', { id: 'junk', include_quarantined: true })).toMatchObject({ text: JUNK });
  expect(await admin.refusal('edit_page', { slug: 'junk', append: { text: 'x' } })).toMatchObject({
    error: 'page_quarantined',
  });
  expect(await admin.refusal('move_page', { slug: 'junk', to: 'kept' })).toMatchObject({
    error: 'page_quarantined',
  });

  await owner.call('sources.release', { id: 'default', path: 'junk' });
  await client.call('move_page', { slug: 'junk', to: 'kept' });
  expect(await client.call('fetch', { id: 'kept' })).toMatchObject({ text: JUNK });
});
