import { chmod, rename, stat, symlink } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { explain } from '../../../server/contract/explain.ts';
import { startBrain } from '../../support/brain.ts';
import { folders, rewrite, slugsOf, snapshot } from '../../support/pages.ts';
import { pdfSaying } from '../../support/pdf.ts';

const append = (slug: string, text: string, more = {}) => ({ slug, append: { text }, ...more });

describe('an edit changes only the bytes that it was asked to', () => {
  test('whatever the frontmatter, BOM and line endings', async () => {
    const cases = [
      [
        '---\n# keep\ndate: 2026-03-16\nwho: "[[Ann]]"\n---\nBody\n',
        { properties: { status: 'active' } },
        '---\n# keep\ndate: 2026-03-16\nwho: "[[Ann]]"\nstatus: active\n---\nBody\n',
      ],
      ['---\na: 1\nb: 2\n---\n', { properties: { a: null } }, '---\nb: 2\n---\n'],
      [
        '\uFEFF---\r\ntitle: A\r\n---\r\nbody\r\n',
        { append: { text: 'one\ntwo' } },
        '\uFEFF---\r\ntitle: A\r\n---\r\nbody\r\none\r\ntwo\r\n',
      ],
      [
        '# Top\n\n## Log\n\n- one\n\n## End\n',
        { append: { text: '- two', heading: 'Log' } },
        '# Top\n\n## Log\n\n- one\n- two\n\n## End\n',
      ],
      ['a\n', { append: { text: 'b', heading: '' } }, 'a\nb\n'],
      ['cost $1\n', { edits: [{ old_text: '$1', new_text: '$& $$' }] }, 'cost $& $$\n'],
    ] as const;
    const { client, disk } = await startBrain(
      Object.fromEntries(cases.map(([before], n) => [`${n}.md`, before])),
    );
    for (const [n, [, edit, after]] of cases.entries()) {
      await client.call('edit_page', { slug: `${n}`, ...edit });
      expect(await disk.read(`${n}.md`)).toBe(after);
    }
  });

  test('when a whole page is put back with plain line endings', async () => {
    const { client, disk } = await startBrain({ 'a.md': '\uFEFFone\r\ntwo\r\n' });
    await rewrite(client, 'a', () => 'one\n2\n');
    expect(await disk.read('a.md')).toBe('\uFEFFone\r\n2\r\n');
  });

  test.skipIf(process.platform === 'win32')(
    'and keeps the mode and name of the file, and a link to it',
    async () => {
      const { client, disk } = await startBrain({ 'My Folder/My NOTE.md': 'a\n' });
      await chmod(disk.path('My Folder/My NOTE.md'), 0o666);
      await symlink('My Folder/My NOTE.md', disk.path('alias.md'));
      expect(await client.call('edit_page', append('my-folder/my-note', 'b'))).toMatchObject({
        slug: 'My Folder/My NOTE',
      });
      await client.call('edit_page', append('alias', 'c'));
      expect(snapshot(disk.folder)).toEqual({ 'My Folder/My NOTE.md': 'a\nb\nc\n' });
      expect((await stat(disk.path('alias.md'))).mode & 0o777).toBe(0o666);
    },
  );

  test('when it replaces a section, which needs the revision', async () => {
    const { client, disk } = await startBrain({ 'a.md': '## A\n\nold\n\n## B\n\nkept\n' });
    const edit = { slug: 'a', replace_section: { heading: 'A', text: 'new' } };
    expect(await client.refusal('edit_page', edit)).toMatchObject({ error: 'revision_required' });
    const { revision } = await client.call('get_page', { slug: 'a', section: 'A' });
    await client.call('edit_page', { ...edit, expected_revision: revision });
    expect(await disk.read('a.md')).toBe('## A\n\nnew\n\n## B\n\nkept\n');
  });
});

test('a write that is refused names the cause and leaves the disk alone', async () => {
  const { client, disk, owner } = await startBrain({
    'a.md': '# Top\n\ntwice twice\n',
    'yaml.md': '---\ndescription: plan: phase two\n---\nzebra\n',
    'latin.md': Buffer.from('caf\xe9\n', 'latin1'),
    'locked.md': 'locked\n',
    'paper.pdf': pdfSaying('words'),
  });
  await chmod(disk.path('locked.md'), 0o444);
  const before = snapshot(disk.folder);
  const { revision } = await client.call('get_page', { slug: 'a' });
  const put = (slug: string, more = {}) => ({ slug, content: 'text', ...more });
  for (const [tool, input, error, words] of [
    [
      'edit_page',
      append('a', 'x', {
        edits: [
          { old_text: 'Top', new_text: 'T' },
          { old_text: 'absent', new_text: '' },
        ],
      }),
      'edit_no_match',
      'edits[1]',
    ],
    [
      'edit_page',
      { slug: 'a', edits: [{ old_text: 'twice', new_text: '' }] },
      'edit_ambiguous',
      'more than once',
    ],
    ['edit_page', { slug: 'a', append: { text: 'x', heading: 'Log' } }, 'heading_not_found', '"Top"'],
    ['edit_page', { slug: 'a', append: { text: 'x', section: 'Top' } }, 'invalid_params', 'section'],
    ['edit_page', append('a', 'x', { heading: 'Top' }), 'invalid_params', 'inside append'],
    ['edit_page', { slug: 'a' }, 'invalid_params', 'No change'],
    ['edit_page', { slug: 'a', append: 5 }, 'invalid_params', '{"text"'],
    ['edit_page', append('a', 'x', { content: 'y' }), 'invalid_params', 'put_page'],
    ['edit_page', append('a', 'x', { old_text: 'Top', new_text: '' }), 'invalid_params', 'inside edits'],
    ['edit_page', append('a', 'x', { expected_revision: 'stale' }), 'revision_conflict', 'changed'],
    ['edit_page', append('a', 'half \ud83d'), 'invalid_params', 'surrogate'],
    ['edit_page', append('a', '![](https://example.com/a.png)'), 'active_content', 'image'],
    ['edit_page', append('missing', 'x'), 'page_not_found', 'no such page'],
    ['edit_page', { slug: 'yaml', properties: { a: 1 } }, 'invalid_frontmatter', 'ine 2'],
    ['edit_page', append('latin', 'x'), 'page_unreadable', 'UTF-8'],
    ['edit_page', append('locked', 'x'), 'read_only', 'read-only'],
    ['put_page', put('latin'), 'page_unreadable', 'UTF-8'],
    ['put_page', put('a'), 'revision_required', 'expected_revision'],
    ['put_page', put('A', { force: true }), 'revision_required', 'page "a" exists'],
    ['put_page', put('a', { content: ' ', expected_revision: revision }), 'invalid_params', 'blank'],
    ['put_page', put('a', { expected_revision: revision, mode: 'append' }), 'invalid_params', 'edit_page'],
    ['put_page', put('gone', { expected_revision: revision }), 'page_not_found', 'no such page'],
    ['put_page', put('new', { dry_run: true }), 'invalid_params', 'dry_run'],
    ['put_page', put('new', { visibility: 'private' }), 'invalid_params', 'frontmatter'],
    ['put_page', put('new', { content: 'é'.repeat(3 << 20) }), 'page_too_large', '5 MB'],
    ['put_page', put('what?'), 'invalid_params', '?'],
    ['put_page', put('folder/nul'), 'invalid_params', 'Windows'],
    ['put_page', put('a.md/b'), 'permission_denied', 'may not write'],
    ['edit_page', append('paper.pdf', 'x'), 'invalid_params', 'PDF'],
    ['move_page', { slug: 'a', to: 'b', expected_revision: 'stale' }, 'revision_conflict', 'changed'],
    [
      'revert_version',
      { slug: 'a', version_id: 'x', expected_revision: 'stale' },
      'revision_conflict',
      'changed',
    ],
    ['delete_page', { slug: 'a', expected_revision: 'stale' }, 'revision_conflict', 'changed'],
    ['add_timeline_entry', { slug: 'a', date: '2026-02-30', summary: 'x' }, 'invalid_params', 'date'],
  ] as const) {
    expect(await client.refusal(tool, input)).toMatchObject({
      error,
      message: expect.stringContaining(words),
    });
  }
  expect(snapshot(disk.folder)).toEqual(before);
  expect(await owner.call('changes.list', {})).toEqual([]);
});

test('the owner can let a connection write what an editor would load', async () => {
  const { client, disk } = await startBrain({}, { grant: { profile: 'memory-writer', activeContent: true } });
  await client.call('put_page', { slug: 'a', content: '![](https://example.com/a.png)' });
  expect(disk.has('a.md')).toBe(true);
});

describe('a write consults the disk', () => {
  test('so it appends to a file that another program has only just written', async () => {
    const { client, disk } = await startBrain();
    await disk.write('new.md', 'hello\n');
    await client.call('edit_page', append('new', 'world'));
    expect(await disk.read('new.md')).toBe('hello\nworld\n');
  });

  test("so a stale revision cannot replace the owner's text", async () => {
    const { client, disk } = await startBrain({ 'a.md': 'one\n' });
    const { revision } = await client.call('get_page', { slug: 'a' });
    await disk.write('a.md', 'two\n');
    const refusal = await client.refusal('put_page', {
      slug: 'a',
      content: 'three\n',
      expected_revision: revision,
    });
    expect(refusal.error).toBe('revision_conflict');
    expect(await disk.read('a.md')).toBe('two\n');
  });

  test('so it never makes an unplugged source anew', async () => {
    const { client, disk } = await startBrain({ 'a.md': 'one\n' });
    await rename(disk.folder, `${disk.folder}-away`);
    expect(await client.refusal('put_page', { slug: 'b', content: 'b' })).toMatchObject({
      error: 'source_unavailable',
    });
    expect(disk.has('')).toBe(false);
  });
});

test('a Logseq page of a million blank lines takes an append', async () => {
  const { client } = await startBrain({ 'logseq/config.edn': '{}', 'pages/a.md': '\n'.repeat(1 << 20) });
  expect(await client.call('edit_page', append('pages/a', 'x'))).toMatchObject({ status: 'updated' });
});

test('twenty appends at once each arrive once', async () => {
  const { client, disk } = await startBrain({ 'a.md': '' });
  const lines = Array.from({ length: 20 }, (_, n) => `- line ${n}`);
  await Promise.all(lines.map((line) => client.call('edit_page', append('a', line))));
  expect((await disk.read('a.md')).trim().split('\n').sort()).toEqual(lines.toSorted());
});

test('a new page goes into the folder that exists, in any letter case, and the very next search finds it', async () => {
  const { client, disk } = await startBrain({ 'Projects/a.md': 'a' });
  const made = await client.call('put_page', { slug: 'projects/new/v1.2.md', content: 'quokka' });
  expect(made).toMatchObject({ status: 'created_or_updated', slug: 'Projects/new/v1.2' });
  expect(slugsOf(await client.call('search', { query: 'quokka' }))).toEqual([made.slug]);
  expect(await client.call('put_page', { slug: made.slug, content: 'quokka' })).toMatchObject({
    status: 'skipped',
  });
  await client.call('put_page', {
    slug: made.slug,
    content: '',
    allow_empty: true,
    expected_revision: made.revision,
  });
  expect(await disk.read('Projects/new/v1.2.md')).toBe('');
});

test('a retry with the same request_id gets the first answer, also after a restart', async () => {
  const app = await startBrain({ 'a.md': '' });
  const request = append('a', 'once', { request_id: 'r1' });
  const [first, second] = await Promise.all([1, 2].map(() => app.client.call('edit_page', request)));
  await app.restart();
  expect([second, await app.client.call('edit_page', request)]).toEqual([first, first]);
  expect(await app.client.refusal('edit_page', append('a', 'other', { request_id: 'r1' }))).toMatchObject({
    error: 'request_id_reused',
  });
  await (await app.connect()).call('edit_page', append('a', 'from another connection', { request_id: 'r1' }));
  expect(await app.disk.read('a.md')).toBe('once\nfrom another connection\n');
});

test('a timeline entry is stored once', async () => {
  const { client } = await startBrain({ 'ann.md': '# Ann\n' });
  const entry = { slug: 'ann', date: '2026-01-02', summary: 'Met' };
  expect(await client.call('add_timeline_entry', entry)).toMatchObject({ status: 'ok' });
  expect(await client.call('add_timeline_entry', entry)).toMatchObject({ status: 'skipped' });
  expect((await client.call('get_timeline', { slug: 'ann' })).results).toMatchObject([
    { date: '2026-01-02', summary: 'Met' },
  ]);
});

describe('capture', () => {
  // Late on 3 March by the local clock, which in the Americas is already the 4th in UTC.
  const now = () => new Date(2027, 2, 3, 23, 30).getTime();

  test('names an inbox page by its title or its text, and never replaces one', async () => {
    const { client, disk } = await startBrain({}, { now });
    const { slug } = await client.call('capture', { content: 'An idea' });
    expect(slug).toMatch(/^inbox\/2027-03-03-[0-9a-f]{8}$/i);
    expect(await client.call('capture', { content: 'An idea' })).toMatchObject({ slug, status: 'skipped' });
    for (const content of ['One', 'Two']) {
      expect((await client.call('capture', { content, title: '../Q1: what/why?' })).slug).toMatch(
        /^inbox\/Q1 what why$/i,
      );
    }
    expect(Object.values(snapshot(disk.folder)).sort()).toEqual(['An idea\n', 'One\nTwo\n']);
  });

  test("adds to the daily note where Obsidian's settings put it", async () => {
    const settings = JSON.stringify({ folder: 'Days', format: 'YYYY/[W]ww/dddd, MMMM Do' });
    const { client, disk } = await startBrain({ '.obsidian/daily-notes.json': settings }, { now });
    for (const content of ['- one', '- two']) await client.call('capture', { content, to: 'daily' });
    expect(await disk.read('Days/2027/W10/Wednesday, March 3rd.md')).toBe('- one\n- two\n');
  });

  test('adds a block to a Logseq journal', async () => {
    const { client, disk } = await startBrain(
      { 'logseq/config.edn': '{}', 'journals/2027_03_03.md': '- one\n' },
      { now },
    );
    await client.call('capture', { content: 'two', to: 'daily' });
    expect(await disk.read('journals/2027_03_03.md')).toBe('- one\n- two\n');
  });

  test("an inbox writer may add to the inbox and today's note, and change nothing", async () => {
    const files = {
      'inbox/a.md': 'kept\n',
      'inbox/open.md': '---\ntitle: unclosed\n',
      'days/2027-03-02.md': 'yesterday\n',
      'b.md': 'b\n',
    };
    const { client, disk, owner } = await startBrain(files, { now, grant: { profile: 'inbox-writer' } });
    await owner.call('sources.update', {
      id: 'default',
      inboxFolder: 'inbox',
      dailyFolder: 'days',
      dailyFormat: 'YYYY-MM-DD',
    });
    const { revision } = await client.call('get_page', { slug: 'inbox/a' });
    for (const [tool, input] of [
      ['put_page', { slug: 'inbox/a', content: 'not\nkept\n', expected_revision: revision }],
      ['put_page', { slug: 'inbox-old/c', content: 'c' }],
      ['put_page', { slug: 'days/2027-03-04', content: 'c' }],
      ['edit_page', { slug: 'inbox/a', edits: [{ old_text: 'kept', new_text: 'not\nkept' }] }],
      ['edit_page', { slug: 'inbox/a', properties: { a: 1 } }],
      ['edit_page', append('inbox/open', '---')],
      ['edit_page', append('days/2027-03-02', 'x')],
      ['capture', { slug: 'b', content: 'x' }],
      ['delete_page', { slug: 'inbox/a' }],
      ['move_page', { slug: 'inbox/a', to: 'inbox/z' }],
    ] as const) {
      expect(await client.refusal(tool, input)).toMatchObject({ error: 'permission_denied' });
    }
    await client.call('edit_page', append('inbox/a', 'more'));
    await client.call('put_page', { slug: 'inbox/c', content: 'c' });
    await client.call('capture', { content: 'today', to: 'daily' });
    expect(snapshot(disk.folder)).toEqual({
      ...files,
      'inbox/a.md': 'kept\nmore\n',
      'inbox/c.md': 'c',
      'days/2027-03-03.md': 'today\n',
    });
  });
});

test('an inbox at the top of a source opens no folder below it', async () => {
  const { client, owner } = await startBrain({ 'work/a.md': 'a' }, { grant: { profile: 'inbox-writer' } });
  await owner.call('sources.update', { id: 'default', inboxFolder: '' });
  expect(await client.call('capture', { content: 'x', title: 'Idea' })).toMatchObject({ slug: 'Idea' });
  expect(await client.refusal('edit_page', append('work/a', 'x'))).toMatchObject({
    error: 'permission_denied',
    suggestion: expect.stringContaining('a slug with no folder'),
  });
});

test.skipIf(process.platform === 'win32')('a link in the inbox leads an inbox writer nowhere', async () => {
  const files = { 'inbox/a.md': 'a', 'work/b.md': 'b' };
  const { client, disk } = await startBrain(files, { grant: { profile: 'inbox-writer' } });
  await symlink('../work', disk.path('inbox/link'));
  for (const slug of ['inbox/link/new', 'inbox/link/b'])
    expect(await client.refusal('capture', { slug, content: 'x' })).toMatchObject({
      error: 'permission_denied',
    });
  expect(snapshot(disk.folder)).toEqual(files);
});

test('a client cannot write where it cannot read', async () => {
  const grant = { profile: 'memory-writer', readFolders: folders('work') } as const;
  const { client } = await startBrain({}, { grant });
  expect(await client.refusal('put_page', { slug: 'home/a', content: 'x' })).toMatchObject({
    error: 'permission_denied',
  });
});

test('the revision from an edit to a long page cannot replace that page', async () => {
  const { client } = await startBrain({ 'a.md': 'line\n'.repeat(20_000) });
  const { revision } = await client.call('edit_page', append('a', 'x'));
  expect(
    await client.refusal('put_page', { slug: 'a', content: 'x', expected_revision: revision }),
  ).toMatchObject({
    error: 'revision_conflict',
  });
});

test('a client with write folders is told where it may write', async () => {
  const grant = { profile: 'coding-agent', writeFolders: folders('code') } as const;
  const { client } = await startBrain({ 'a.md': 'a' }, { grant });
  const denied = { error: 'permission_denied', suggestion: 'Choose another slug in "code/".' };
  expect(await client.refusal('edit_page', append('a', 'x'))).toMatchObject(denied);
  expect(await client.refusal('delete_page', { slug: 'a' })).toMatchObject(denied);
  expect(await client.refusal('move_page', { slug: 'a', to: 'code/a' })).toMatchObject(denied);
  await client.call('put_page', { slug: 'code/b', content: 'b' });
  expect(await client.refusal('move_page', { slug: 'code/b', to: 'b' })).toMatchObject(denied);
});

test('a client whose inbox is never shared is told only what can work, as if the inbox lay outside its folders', async () => {
  const grant = { profile: 'inbox-writer', ask: false } as const;
  const pages = { 'inbox/a.md': 'a', 'daily/b.md': 'b' };
  const { client, owner } = await startBrain(pages, { grant });
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['inbox'] });
  const refusal = await client.refusal('capture', { content: 'Milk.' });
  expect(refusal.suggestion).toBe(
    `Use capture with to "daily" and source_id "default", which adds to today's daily note.`,
  );
  await client.call('capture', { content: 'Milk.', to: 'daily', source_id: 'default' });
  const fenced = await startBrain(pages, { grant: { ...grant, writeFolders: folders('daily') } });
  expect(await fenced.client.refusal('capture', { content: 'Milk.' })).toEqual(refusal);

  await owner.call('sources.update', { id: 'default', hiddenFolders: ['inbox', 'daily'] });
  expect(await client.refusal('capture', { content: 'Milk.' })).toMatchObject({
    suggestion: 'Tell the user that this connection has no place to write here by itself.',
  });
  expect(explain(refusal.error).remedy).toContain('never shared');
});

test('a write folder that is never shared is not offered to the client', async () => {
  const grant = { profile: 'coding-agent', writeFolders: folders('code', 'docs') } as const;
  const { client, owner } = await startBrain({ 'a.md': 'a' }, { grant });
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['code'] });
  expect(await client.refusal('put_page', { slug: 'code/b', content: 'b' })).toMatchObject({
    suggestion: 'Choose another slug in "docs/".',
  });
});

describe('delete_page', () => {
  test('keeps every copy in the trash, and restore_page brings back the last', async () => {
    const { client, disk } = await startBrain({ 'x/a.md': 'first' });
    await client.call('delete_page', { slug: 'x/a' });
    expect(slugsOf(await client.call('search', { query: 'first' }))).toEqual([]);
    const { url } = await client.call('put_page', { slug: 'x/a', content: 'second' });
    expect(await client.refusal('restore_page', { slug: 'x/a' })).toMatchObject({ error: 'page_exists' });
    expect(await client.call('delete_page', { slug: 'x/a' })).toEqual({
      status: 'soft_deleted',
      slug: 'x/a',
      source_id: 'default',
    });
    expect(await client.call('restore_page', { slug: 'x/a' })).toMatchObject({ status: 'restored', url });
    expect(snapshot(disk.folder)).toEqual({ '.trash/x/a.md': 'first', 'x/a.md': 'second' });
  });

  test.skipIf(process.platform === 'win32')(
    'of a symbolic link leaves the page behind it, and can be undone',
    async () => {
      const { client, disk, owner } = await startBrain({ 'real.md': 'real' });
      await symlink('real.md', disk.path('alias.md'));
      expect(await client.refusal('move_page', { slug: 'alias', to: 'b' })).toMatchObject({
        error: 'invalid_params',
      });
      await client.call('delete_page', { slug: 'alias' });
      expect([disk.has('alias.md'), await disk.read('real.md')]).toEqual([false, 'real']);
      await owner.call('changes.undo', (await owner.call('changes.list', {}))[0]);
      expect(await disk.read('alias.md')).toBe('real');
      expect(snapshot(disk.folder)).toEqual({ 'real.md': 'real' });
    },
  );

  test.skipIf(process.platform === 'win32')(
    'is refused when the trash is a link to another place',
    async () => {
      const { client, disk } = await startBrain({ 'a.md': 'a', 'shared/b.md': 'b' });
      await symlink('shared', disk.path('.trash'));
      expect(await client.refusal('delete_page', { slug: 'a' })).toMatchObject({ error: 'write_failed' });
      expect(disk.has('a.md')).toBe(true);
    },
  );
});

describe('the write limit', () => {
  test('names the size of an edit that would pass it', async () => {
    const { client } = await startBrain(
      Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`${n}.md`, '#wip\n'])),
    );
    const refusal = await client.refusal('edit_many', { rename_tag: { from: 'wip', to: 'doing' } });
    expect(refusal.message).toMatch(/^An edit of 60 pages would take this connection past its limit of 50/);
    expect(JSON.stringify(refusal)).toContain('raise the limit in Settings');
  });

  test('pauses a connection after 50 existing pages, across restarts, until the owner allows more', async () => {
    const app = await startBrain(
      Object.fromEntries(Array.from({ length: 52 }, (_, n) => [`${n}.md`, 'see [[0]]\n'])),
    );
    const { client, owner, events } = app;
    await client.call('move_page', { slug: '0', to: 'zero' });
    for (let n = 1; n < 50; n++) await client.call('edit_page', append(`${n}`, 'x'));
    await client.call('edit_page', append('1', 'the same page again'));
    await client.call('put_page', { slug: 'new', content: 'a new page' });
    expect(await client.refusal('edit_page', append('50', 'x'))).toMatchObject({
      error: 'writes_paused',
      message: expect.stringContaining('50'),
    });

    await app.restart();
    app.clock.advance(11 * 60_000);
    expect(await client.refusal('capture', { content: 'x' })).toMatchObject({ error: 'writes_paused' });
    expect(events.filter(({ notice }) => notice?.kind === 'writes_paused')).toMatchObject([
      { notice: { connectionId: client.connectionId } },
    ]);
    expect(await owner.call('changes.paused')).toEqual([client.connectionId]);
    await (await app.connect()).call('edit_page', append('51', 'x'));
    await owner.call('changes.allowMore', { connectionId: client.connectionId });
    await client.call('edit_page', append('50', 'x'));
  });

  test('counts megabytes too, over the last ten minutes or since more was allowed', async () => {
    const { client, owner, clock } = await startBrain();
    await owner.call('settings.update', { writeLimitMegabytes: 1 });
    const put = async (slug: string) =>
      (await client.attempt('put_page', { slug, content: 'word '.repeat(120_000) })).json.error;
    expect(await put('a')).toBeUndefined();
    clock.advance(11 * 60_000);
    expect([await put('b'), await put('c')]).toEqual([undefined, 'writes_paused']);
    await owner.call('changes.allowMore', { connectionId: client.connectionId });
    expect(await put('c')).toBeUndefined();
  });
});
