import { link, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';

const RENAME = { rename_tag: { from: '#work', to: 'job' } };

test('a rename is one change with one undo, and only the owner hears of hidden pages', async () => {
  const files = {
    'a.md': '---\ntags: [work]\n---\n`#work` #workshop\n',
    'b/c.md': '#work/x\r\n',
    'secret.md': '#private #work\n',
    'Vault/d.md': '#work\n',
    'Vault/e.md': '#other\n',
  };
  const { client, disk, owner } = await startBrain(files, {
    grant: { profile: 'memory-writer', hiddenFolders: [{ source: 'default', path: 'Vault' }] },
  });
  const results = [{ slug: 'a' }, { slug: 'b/c' }];
  expect(await client.call('edit_many', { ...RENAME, dry_run: true })).toMatchObject({
    status: 'dry_run',
    total: 2,
    results,
  });
  expect(await disk.read('a.md')).toBe(files['a.md']);

  expect(await client.call('edit_many', RENAME)).toMatchObject({ status: 'updated', total: 2, results });
  expect(await disk.read('a.md')).toBe('---\ntags: [job]\n---\n`#work` #workshop\n');
  expect(await disk.read('secret.md')).toBe(files['secret.md']);
  expect((await client.call('list_pages', { tag: 'job' })).total).toBe(2);
  expect((await client.call('edit_many', RENAME)).status).toBe('skipped');

  const changes = await owner.call('changes.list', {});
  expect(changes).toMatchObject([
    { summary: 'Rename #work to #job', unseen: [{ slug: 'secret' }, { slug: 'Vault/d' }] },
  ]);
  await owner.call('changes.undo', { id: changes[0].id });
  for (const [path, text] of Object.entries(files)) expect(await disk.read(path)).toBe(text);
});

test('replace takes its text literally unless told otherwise, and keeps every other byte', async () => {
  const { client, disk } = await startBrain({
    'a.md': 'Acme acme a.c\r\ncafe\u0301 INV-12 ne\u0301e\r\n',
    'b/b.md': 'Acme\n',
  });
  const replace = (replace, more = {}) => client.call('edit_many', { replace, ...more });
  await replace({ pattern: 'Acme', with: 'B' }, { folder: 'b' });
  expect(await disk.read('b/b.md')).toBe('B\n');
  await replace({ pattern: 'Acme', with: '$1' });
  await replace({ pattern: 'a.c', with: 'x\ny' });
  await replace({ pattern: 'caf\u00e9 INV-(\\d+)', with: '$$$1', regex: true });
  expect(await disk.read('a.md')).toBe('$1 acme x\r\ny\r\n$12 ne\u0301e\r\n');
});

test('properties go to the pages that where chooses, and not to their template', async () => {
  const book = (rating) => `---\ntype: book\nrating: ${rating}\n---\n`;
  const { client, disk } = await startBrain({
    'a.md': book(9),
    'b.md': book(2),
    'Templates/Book.md': book(9),
  });
  const answer = await client.call('edit_many', {
    where: 'rating > 7',
    properties: { good: true, type: null },
  });
  expect(answer.total).toBe(1);
  expect(await disk.read('a.md')).toBe('---\nrating: 9\ngood: true\n---\n');
});

test('an edit that one page cannot take changes none', async () => {
  const files = {
    'In/a.md': '#work x\n',
    'In/b.md': '---\nk: x\n---\n#work `#private`\n',
    'out.md': 'only out\n',
  };
  const { client, disk, owner } = await startBrain(files, {
    grant: { profile: 'memory-writer', writeFolders: [{ source: 'default', path: 'In' }] },
  });
  const refusals = [
    [{ rename_tag: { from: 'work', to: 'Private/x' } }, 'protected_text', '#private'],
    [{ rename_tag: { from: 'private', to: 'open' } }, 'protected_text', '#private'],
    [{ rename_tag: { from: 'work', to: 'work/confidential' } }, 'protected_text', 'In/a'],
    [{ replace: { pattern: '`', with: ' ' } }, 'protected_text', 'In/b'],
    [{ replace: { pattern: 'x', with: '[x' } }, 'invalid_frontmatter', 'In/b'],
    [{ replace: { pattern: 'x', with: '<% x %>' } }, 'active_content', 'In/a'],
    [{ replace: { pattern: 'o', with: '0' } }, 'permission_denied', 'out'],
    [{ replace: { pattern: 'x*', with: '', regex: true } }, 'invalid_params', 'no text'],
    [{ replace: { pattern: 'x', with: '$2', regex: true } }, 'invalid_params', '$2'],
    [{ ...RENAME, properties: { a: 1 } }, 'invalid_params', '2 edits'],
  ];
  for (const [input, error, cause] of refusals)
    expect(await client.refusal('edit_many', input)).toMatchObject({
      error,
      message: expect.stringContaining(cause),
    });
  for (const [path, text] of Object.entries(files)) expect(await disk.read(path)).toBe(text);
  const seen = await owner.call('seen.pages', { id: client.connectionId });
  expect(seen.map(({ slug }) => slug).sort()).toEqual(['In/a', 'In/b', 'out']);
});

test('a pattern finds nothing of a masked secret, and an edit beside one keeps it', async () => {
  const key = ['ghp', 'aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zC3'].join('_');
  const { client, disk } = await startBrain({ 'a.md': `Old token: ${key}\n` });
  expect((await client.call('edit_many', { replace: { pattern: 'aB3dE', with: 'x' } })).total).toBe(0);
  await client.call('edit_many', { replace: { pattern: 'Old', with: 'New' } });
  expect(await disk.read('a.md')).toBe(`New token: ${key}\n`);
});

test('a whole word is not replaced inside a longer one that has an accent', async () => {
  const { client, disk } = await startBrain({ 'a.md': 'Tomás and Tom\n' });
  await client.call('edit_many', { replace: { pattern: '\\bTom\\b', with: 'Tim', regex: true } });
  expect(await disk.read('a.md')).toBe('Tomás and Tim\n');
});

const manyPages = (textOf: (at: number) => string) =>
  Object.fromEntries(Array.from({ length: 260 }, (_, at) => [`many/${at}.md`, textOf(at)]));

test.each([
  [true, 'wait for the owner'],
  [false, 'be refused'],
])('a dry run warns of the write limit, and uses none of it (may ask: %s)', async (ask, outcome) => {
  const files = { 'a.md': 'A\n', 'x/b.md': '#work\n', 'y/c.md': '#work\n' };
  const { client, owner } = await startBrain(files, { grant: { profile: 'memory-writer', ask } });
  await owner.call('settings.update', { writeLimitPages: 2 });
  const dryRun = { ...RENAME, dry_run: true };
  expect(await client.call('edit_many', dryRun)).not.toHaveProperty('warning');

  await client.call('edit_page', { slug: 'a', append: { text: 'More' } });
  expect((await client.call('edit_many', dryRun)).warning).toContain(outcome);
  expect(await owner.call('proposals.list', {})).toEqual([]);
  expect((await client.call('edit_many', { ...RENAME, folder: 'x' })).status).toBe('updated');
});

test("a large change, and its undo, show in the connection's very next call", async () => {
  const { client, owner } = await startBrain(manyPages((at) => `Page ${at} #work\n`));
  await owner.call('settings.update', { writeLimitPages: 10_000 });
  const pagesWith = async (tag: string) => (await client.call('list_pages', { tag })).total;
  expect((await client.call('edit_many', RENAME)).total).toBe(260);
  expect((await client.call('edit_many', { rename_tag: { from: 'job', to: 'quokka' } })).total).toBe(260);
  expect((await client.call('search', { query: 'quokka' })).results).toHaveLength(10);

  const [latest] = await owner.call('changes.list', {});
  await owner.call('changes.undo', { id: latest.id });
  expect([await pagesWith('job'), await pagesWith('quokka')]).toEqual([260, 0]);
});

test('pages that a large change hides are gone for another client as soon as it is answered', async () => {
  const app = await startBrain(manyPages((at) => `Quokka ${at}\n`));
  const { client, owner } = app;
  await owner.call('settings.update', { writeLimitPages: 10_000 });
  const other = await app.connect({ profile: 'memory-reader' });
  expect((await other.call('list_pages', {})).total).toBe(260);
  await client.call('edit_many', { properties: { private: true } });
  const [found, listed] = await Promise.all([
    other.call('search', { query: 'quokka' }),
    other.call('list_pages', {}),
  ]);
  expect([found.results, listed.total]).toEqual([[], 0]);
});

test('a large move shows to every client as soon as it is answered', async () => {
  const app = await startBrain(manyPages((at) => `Page ${at}\n`));
  await app.owner.call('settings.update', { writeLimitPages: 10_000 });
  const other = await app.connect();
  await app.client.call('move_page', { slug: 'many/', to: 'moved/' });
  const [page, listed] = await Promise.all([
    other.call('get_page', { slug: '[[259]]' }),
    other.call('list_pages', { folder: 'moved' }),
  ]);
  expect([page.slug, listed.total]).toEqual(['moved/259', 260]);
});

test('undoing a large move names the links that it leaves behind', async () => {
  const { client, owner } = await startBrain({ ...manyPages(() => '[[Hub]]\n'), 'Hub.md': 'Hub\n' });
  await owner.call('settings.update', { writeLimitPages: 10_000 });
  await client.call('move_page', { slug: 'Hub', to: 'Centre' });
  const [move] = await owner.call('changes.list', {});
  await client.call('put_page', { slug: 'late', content: '[[Centre]]\n' });
  expect((await owner.call('changes.undo', { id: move.id })).staleLinks).toEqual(['late']);
});

test('a large rename takes in a page whose save no watcher heard', async () => {
  const { client, owner, disk } = await startBrain(manyPages((at) => (at === 7 ? 'x\n' : '#work\n')));
  await owner.call('settings.update', { writeLimitPages: 10_000 });
  const outside = join(dirname(disk.folder), 'link.md');
  await link(join(disk.folder, 'many/7.md'), outside);
  await writeFile(outside, 'now #work\n');
  expect((await client.call('edit_many', RENAME)).total).toBe(260);
  expect(await disk.read('many/7.md')).toBe('now #job\n');
});

test('a very long page is guarded as a short one is', async () => {
  const filler = 'A line of ordinary words.\n'.repeat(8000);
  const text = `Start\n\nwifi password: Tr0ub4dor-3x\n\n${filler}`;
  const { client, disk } = await startBrain({ 'long.md': text });
  const edit = (opening: string) => ({ slug: 'long', edits: [{ old_text: 'Start', new_text: opening }] });
  const refusal = await client.refusal('edit_page', edit('![x](https://example.com/x.png)'));
  expect(refusal.error).toBe('active_content');
  expect(await disk.read('long.md')).toBe(text);

  await client.call('edit_page', edit('Opening'));
  await client.call('edit_many', { replace: { pattern: 'Opening', with: 'First' } });
  expect(await disk.read('long.md')).toBe(text.replace('Start', 'First'));
});

test.each([
  ['# D\n\nstatus:: open\n', 'invalid_params', 'inline field'],
  ['+++\nstatus = "open"\n+++\n', 'invalid_frontmatter', 'TOML'],
])('a property is not set a second time on %j', async (text, error, cause) => {
  const { client, disk } = await startBrain({ 'a.md': text });
  const properties = { status: 'done' };
  const refusal = { error, message: expect.stringContaining(cause) };
  expect(await client.refusal('edit_many', { properties })).toMatchObject(refusal);
  expect(await client.refusal('edit_page', { slug: 'a', properties })).toMatchObject(refusal);
  expect(await disk.read('a.md')).toBe(text);
});

test('a group written with a backslash is refused, and a doubled backslash is text', async () => {
  const { client, disk } = await startBrain({ 'a.md': 'Price 5\n' });
  const replace = (text: string) => ({ replace: { pattern: '(?<what>Price) 5', with: text, regex: true } });
  expect(JSON.stringify(await client.refusal('edit_many', replace('\\1 6')))).toContain('Write $1');
  expect(JSON.stringify(await client.refusal('edit_many', replace('\\g<what>')))).toContain('Write $<what>');
  await client.call('edit_many', replace('$1 \\\\1 \\2 \\\\ 6'));
  expect(await disk.read('a.md')).toBe('Price \\1 \\2 \\\\ 6\n');
});
