import { chmod, mkdir, rename, symlink } from 'node:fs/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import {
  factRow,
  factsTable,
  folders,
  PNG,
  rewrite,
  slugsOf,
  snapshot,
  takesTable,
} from '../../support/pages.ts';

const hiding = (...paths: string[]) =>
  ({ grant: { profile: 'operator', hiddenFolders: folders(...paths) } }) as const;

/** Every call that names a page. */
const callsOn = (slug: string) =>
  [
    ['fetch', { id: slug }],
    ['get_page', { slug, fuzzy: true, include_quarantined: true, include_deleted: true }],
    ['get_links', { slug }],
    ['get_backlinks', { slug }],
    ['get_timeline', { slug }],
    ['get_versions', { slug }],
    ['edit_page', { slug, append: { text: 'x' } }],
    ['put_page', { slug, content: 'x', expected_revision: 'guess' }],
    ['add_timeline_entry', { slug, date: '2026-01-02', summary: 'x' }],
    ['revert_version', { slug, version_id: 'guess' }],
    ['move_page', { slug, to: 'out' }],
    ['delete_page', { slug }],
    ['restore_page', { slug }],
  ] as const;

test('a hidden page answers every call exactly as a missing one does', async () => {
  const files = {
    'upper.md': '---\nvisibility: Private\n---\n',
    'broken.md': '---\na: b: c\nVISIBILITY: private\n---\n',
    'logseq.md': 'private:: true\n',
    'tagged.md': 'Hello #Private\n',
    'Medical/scan.md': 'scan',
    'Medical/latin.md': Buffer.from('caf\xe9', 'latin1'),
    'open.md': 'open',
  };
  const { client, disk } = await startBrain(files, hiding('medical'));
  const before = snapshot(disk.folder);
  const answers = (slug: string) =>
    Promise.all(callsOn(slug).map(([tool, input]) => client.refusal(tool, input)));
  const missing = await answers('missing');
  expect(new Set(missing.map(({ error }) => error))).toEqual(new Set(['page_not_found']));

  const denied = await client.refusal('put_page', { slug: 'Medical/missing', content: 'x' });
  for (const slug of Object.keys(files)
    .slice(0, -1)
    .map((path) => path.slice(0, -3))) {
    expect(await answers(slug)).toEqual(missing);
    expect(await client.refusal('put_page', { slug, content: 'x' })).toEqual(denied);
    expect(await client.refusal('capture', { slug, content: 'x' })).toEqual(denied);
    expect(await client.refusal('move_page', { slug: 'open', to: slug })).toEqual(denied);
  }
  expect(snapshot(disk.folder)).toEqual(before);
});

test("a write that fails anyway fails alike at a private page's slug, so no guess at one is free", async () => {
  const { client, disk } = await startBrain({
    'secret.md': '#private',
    'x]]secret.md': '#private',
    'locked/secret.md': '#private',
    'a.md': '',
    'links.md': '[[a]]',
  });
  await chmod(disk.path('locked'), 0o555);
  const content = '![](https://example.com/a.png)';
  const errors = async (name: string) => [
    (await client.refusal('put_page', { slug: name, content })).error,
    (await client.refusal('put_page', { slug: `${name}.md/below`, content })).error,
    (await client.refusal('capture', { slug: name, content: '\0' })).error,
    (await client.refusal('move_page', { slug: 'a', to: `x]]${name}` })).error,
    process.platform === 'win32' ||
      (await client.refusal('put_page', { slug: `locked/${name}`, content: 'x' })).error,
  ];
  expect(await errors('secret')).toEqual(await errors('absent'));
  await chmod(disk.path('locked'), 0o755);
});

test("a page's name, or a link to it, is answered with its slug, and never with a hidden page's", async () => {
  const files = { 'people/Ann.md': '', 'Medical/Ann.md': '', 'diary/Ann.md': '#private' };
  const { client } = await startBrain(files, hiding('Medical'));
  const hint = {
    error: 'page_not_found',
    suggestion: 'If you mean a page of that name, pass its whole slug: "people/Ann" in source "default".',
  };
  for (const slug of ['[[Ann]]', '[[Ann|her]]', 'Ann.md', '/people/Ann'])
    expect(await client.call('get_page', { slug })).toMatchObject({ slug: 'people/Ann' });
  for (const slug of ['diary/Ann', '[[Medical/Ann]]'])
    expect(await client.refusal('get_page', { slug })).toMatchObject(hint);
  expect(await client.refusal('edit_page', { slug: 'ann', append: { text: 'x' } })).toMatchObject(hint);
});

test('an id grants nothing once its page is private, or has gone to a hidden folder', async () => {
  const { client, disk, ...app } = await startBrain({ 'a.md': 'a', 'b.md': 'b' }, hiding('Medical'));
  const ids = [(await client.call('fetch', { id: 'a' })).id, (await client.call('fetch', { id: 'b' })).id];
  await disk.write('a.md', 'a #private');
  await (await app.connect()).call('move_page', { slug: 'b', to: 'Medical/b' });
  const missing = await client.refusal('fetch', { id: 'missing' });
  for (const id of ids) {
    expect(await client.refusal('fetch', { id })).toEqual(missing);
    expect(await client.refusal('put_page', { slug: id, content: 'x' })).toEqual(missing);
  }
});

describe('private rows', () => {
  const secretRow = factRow(2, 'owes Bob money', 'private');
  const page = `# Ann\n\nIntro\n\n${factsTable(factRow(1, 'likes tea'), secretRow)}\n${takesTable('will resign')}`;

  test('survive a client that reads the page, edits it and puts it back', async () => {
    const { client, disk } = await startBrain({ 'ann.md': page });
    await rewrite(client, 'ann', (content) => content.replace('Intro', 'Outro'));
    expect(await disk.read('ann.md')).toBe(page.replace('Intro', 'Outro'));
    const { results } = await client.call('get_versions', { slug: 'ann' });
    expect(JSON.stringify(results)).not.toMatch(/Bob|resign/);
    await client.call('revert_version', { slug: 'ann', version_id: results[0].version_id });
    expect(await disk.read('ann.md')).toBe(page);
  });

  test('cannot be guessed at or uncovered by an edit', async () => {
    const { client, disk } = await startBrain({ 'ann.md': page });
    const replace = (old_text: string) =>
      client.refusal('edit_page', { slug: 'ann', edits: [{ old_text, new_text: '' }] });
    expect(await replace('owes Bob')).toEqual(await replace('owes Eve'));
    expect(await replace('<!--- gbrain:facts:begin -->')).toMatchObject({ error: 'protected_text' });
    expect((await rewrite(client, 'ann', () => 'Only this\n')).json).toMatchObject({
      error: 'protected_text',
    });
    expect(await disk.read('ann.md')).toBe(page);
  });

  test('cannot be used to hide what an editor would load', async () => {
    const { client } = await startBrain({ 'ann.md': page });
    const dormant = `\n[r]: https://example.com/a.png\n\n${factRow(1, 'likes tea')}`;
    await client.call('edit_page', {
      slug: 'ann',
      edits: [{ old_text: factRow(1, 'likes tea'), new_text: dormant }],
    });
    expect(await client.refusal('edit_page', { slug: 'ann', append: { text: '![r]' } })).toMatchObject({
      error: 'active_content',
    });
  });

  test('leave old versions when the owner makes them private, while a row that a client dropped stays', async () => {
    const { client, disk } = await startBrain({
      'ann.md': factsTable(factRow(1, 'likes tea'), factRow(2, 'owes Bob money')),
    });
    await rewrite(client, 'ann', (content) => content.replace(factRow(1, 'likes tea'), ''));
    const versions = async () => JSON.stringify(await client.call('get_versions', { slug: 'ann' }));
    expect(await versions()).toMatch(/likes tea.*owes Bob/);
    await disk.write('ann.md', factsTable(secretRow));
    expect(await versions()).not.toContain('Bob');
  });
});

test('what the owner deletes is in no version, and a revert keeps what they wrote', async () => {
  const { client, disk } = await startBrain({ 'a.md': 'PIN 1234\n\ndraft\n' });
  await rewrite(client, 'a', (content) => content.replace('draft', 'final'));
  await client.call('edit_page', { slug: 'a', append: { text: 'more' } });
  await disk.write('a.md', 'See the safe\n\nfinal\nmore\n');
  const versions = async () => (await client.call('get_versions', { slug: 'a' })).results;
  const [newer, older] = await versions();
  expect([newer.content, older.content]).toEqual(['See the safe\n\nfinal\n', 'See the safe\n\ndraft\n']);
  await client.call('revert_version', { slug: 'a', version_id: older.version_id });
  expect(await disk.read('a.md')).toBe(older.content);
  await disk.write('a.md', 'Nothing of it is left\n');
  expect(await versions()).toEqual([]);
});

test('a row that a client dropped and put back is in no version once the owner has made it private', async () => {
  const page = factsTable(factRow(1, 'owes Bob money'));
  const { client, disk } = await startBrain({ 'a.md': page });
  await rewrite(client, 'a', () => factsTable());
  await rewrite(client, 'a', () => page);
  await disk.write('a.md', page.replace('world', 'private'));
  expect(await client.call('get_versions', { slug: 'a' })).toEqual({ results: [], total: 0 });
});

test('what a page said while it lay in a hidden folder is in no version and cannot be restored', async () => {
  const { client, disk, ...app } = await startBrain(
    { 'Medical/a.md': 'diagnosis\n', 'Medical/b.md': 'b' },
    hiding('Medical'),
  );
  const doctor = await app.connect();
  await rewrite(doctor, 'Medical/a', () => 'cleaned\n');
  await doctor.call('delete_page', { slug: 'Medical/b' });
  expect(await client.refusal('restore_page', { slug: 'Medical/b' })).toMatchObject({
    error: 'page_not_found',
  });
  await rename(disk.path('Medical/a.md'), disk.path('a.md'));
  await expect
    .poll(async () => (await doctor.attempt('get_versions', { slug: 'a' })).json.results)
    .toHaveLength(1);
  expect(await client.call('get_versions', { slug: 'a' })).toEqual({ results: [], total: 0 });
});

test('a deleted page that the owner has since marked private cannot be restored', async () => {
  const { client, disk } = await startBrain({ 'a.md': 'a' });
  await client.call('delete_page', { slug: 'a' });
  await disk.write('.trash/a.md', 'a #private');
  expect(await client.refusal('restore_page', { slug: 'a' })).toMatchObject({ error: 'page_not_found' });
});

test('a page deleted from a hidden folder cannot be restored once that folder is renamed', async () => {
  const { client, disk, ...app } = await startBrain({ 'Medical/a.md': 'a', 'Medical/b.md': 'b' });
  await client.call('delete_page', { slug: 'Medical/a' });
  await rename(disk.path('Medical'), disk.path('Health'));
  const other = await app.connect(hiding('Health').grant);
  expect(await other.refusal('restore_page', { slug: 'Medical/a' })).toMatchObject({
    error: 'page_not_found',
  });
});

test('nor by a client that makes a folder of the old name', async () => {
  const { client, disk, ...app } = await startBrain({ 'Medical/old/a.md': 'a', 'Medical/b.md': 'b' });
  await client.call('delete_page', { slug: 'Medical/old/a' });
  await rename(disk.path('Medical'), disk.path('Health'));
  const other = await app.connect(hiding('Health').grant);
  const restore = async () => (await other.refusal('restore_page', { slug: 'Medical/old/a' })).error;
  await other.call('put_page', { slug: 'Medical/old/decoy', content: 'x' });
  expect(await restore()).toBe('page_not_found');
  await other.call('move_page', { slug: 'Medical/old/decoy', to: 'decoy' });
  expect(await restore()).toBe('page_not_found');
});

test('a quarantined page gives no text through its versions, timeline or facts', async () => {
  const { client, disk } = await startBrain({ 'inbox/Memory.md': '- **2026-01-02** | Met\n' });
  await client.call('remember', { fact: 'Likes tea', provenance: 'chat', entity: 'Ann' });
  await disk.write('inbox/Memory.md', `---\nquarantine: true\n---\n${await disk.read('inbox/Memory.md')}`);
  for (const tool of ['get_versions', 'get_timeline'])
    expect((await client.call(tool, { slug: 'inbox/Memory' })).results).toEqual([]);
  expect(await client.call('recall', { entity: 'Ann' })).toMatchObject({ facts: [] });
});

test('a hidden folder that the owner renames can be neither read nor written, at once', async () => {
  const { client, disk } = await startBrain({ 'Medical/scan.md': 'scan' }, hiding('Medical'));
  await rename(disk.path('Medical'), disk.path('Health'));
  expect(await client.refusal('put_page', { slug: 'Health/new', content: 'x' })).toMatchObject({
    error: 'permission_denied',
  });
  expect(await client.refusal('fetch', { id: 'Health/scan' })).toMatchObject({ error: 'page_not_found' });
});

test('embedding an image from outside its folders does not give a client the image', async () => {
  const files = {
    'Medical/scan.png': PNG,
    'Work/chart.png': PNG,
    'Work/diary.md': '![[chart.png]] #private',
  };
  const { client } = await startBrain(files, {
    grant: { profile: 'memory-writer', readFolders: folders('Work') },
  });
  await client.call('put_page', { slug: 'Work/a', content: '![[Medical/scan.png]] ![[chart.png]]' });
  const missing = await client.refusal('get_attachment', { path: 'missing.png' });
  for (const path of ['Medical/scan.png', 'scan.png', 'Work/../Medical/scan.png', 'chart.png']) {
    expect(await client.refusal('get_attachment', { path })).toEqual(missing);
  }
});

test('a marker that is only in hidden text is in no answer, and changes no search', async () => {
  const MARKER = 'xylomarker';
  const word = fc.constantFrom('apple', 'river', 'stone', '[[a]]', '[[b]]', '#topic');
  const words = fc.array(word, { minLength: 1, maxLength: 4 }).map((each) => each.join(' '));
  const sign = fc.constantFrom(
    '---\nvisibility: private\n---\n',
    '---\nprivate: TRUE\n---\n',
    'private:: true\n',
    '#private\n',
  );
  const { client, disk, owner, indexed } = await startBrain({}, hiding('Vault'));

  async function writeBrain([a, b, text, mark]: string[], secret: string) {
    const rows = [factRow(1, `open ${b}`), factRow(2, `${text} ${secret} [[${secret}]]`, 'private')];
    await disk.write('a.md', `# A\n\n${a}\n\n${factsTable(...rows)}\n${takesTable(secret)}`);
    await disk.write('b.md', `${b} [[hidden]] [[Vault/note]]\n`);
    await disk.write('hidden.md', `${mark}# ${secret}\n\n${text} #${secret} [[a]]\n`);
    await disk.write(
      'Vault/note.md',
      `---\n${secret}: 1\naliases: [${secret}]\ntype: ${secret}\n---\n${text} ${secret} [[a]]\n`,
    );
    await owner.call('sources.rescan');
    await indexed();
    const queries = [MARKER, MARKER.slice(0, 7), 'xylomraker', `apple ${MARKER}`, text];
    const found = await Promise.all(
      queries.map(async (query) => slugsOf(await client.call('query', { query })).sort()),
    );
    return [
      found,
      (await client.call('get_page', { slug: 'a' })).revision,
      await client.call('get_overview'),
    ];
  }

  await fc.assert(
    fc.asyncProperty(fc.tuple(words, words, words, sign), async (parts) => {
      const without = await writeBrain(parts, 'zzz');
      expect(await writeBrain(parts, MARKER)).toEqual(without);
      const answers = [];
      for (const [tool, input] of [
        ['search', { query: parts[2], snippet_chars: 2000 }],
        ['query', { query: parts[2] }],
        ['list_pages', {}],
        ['get_stats', {}],
        ['recall', { query: parts[2] }],
        ['entity', { name: 'xylo' }],
        ['edit_page', { slug: 'a', append: { text: 'x', heading: 'None' } }],
        ['edit_page', { slug: 'a', append: { text: 'x' } }],
        ...['a', 'hidden', 'Vault/note'].flatMap(callsOn),
        ['move_page', { slug: 'out', to: 'a' }],
      ] as const) {
        answers.push((await client.attempt(tool, input)).json);
      }
      expect(JSON.stringify(answers)).toContain('open');
      expect(JSON.stringify(answers)).not.toContain(MARKER);
      expect(await disk.read('a.md')).toContain(MARKER);
    }),
    { seed: 7, numRuns: Number(process.env.BRAINSTEM_TEST_RUNS ?? 8), endOnFailure: true },
  );
});

test.skipIf(process.platform === 'win32')(
  'no spelling of a slug, path or id reads or writes what a client may not reach',
  async () => {
    const SECRET = 'outofreach';
    const guarded = [
      '.obsidian/a.md',
      '.git/a.png',
      'Medical/a.md',
      'Medical/a.png',
      'Work/a.txt',
      '../outside/a.md',
      '../outside/a.png',
    ];
    const { client, disk, owner } = await startBrain(
      { ...Object.fromEntries(guarded.map((path) => [path, SECRET])), 'Work/open.md': '' },
      hiding('Medical'),
    );
    await owner.call('settings.update', { writeLimitPages: 100_000 });
    await mkdir(disk.path('links'));
    const links = {
      out: '../../outside',
      dot: '../.obsidian',
      hid: '../Medical',
      'a.md': '../../outside/a.md',
      'text.md': '../Work/a.txt',
      'none.md': '../../outside/none.md',
      'loop.md': 'loop.md',
    };
    for (const [name, target] of Object.entries(links)) await symlink(target, disk.path(`links/${name}`));
    const outOfReach = () =>
      Object.entries(snapshot(disk.path('..'))).filter(([path]) =>
        /^(?!Notes\/)|\/\.(?!trash)|^Notes\/medical\/|(?<!\.md|\/)$/i.test(path),
      );
    const before = outOfReach();

    const folder = fc.constantFrom(
      '..',
      '.',
      '',
      'Work',
      'links',
      'out',
      'dot',
      'hid',
      'outside',
      '.obsidian',
      '\u200c.git',
      'Medical',
      'MEDICAL',
      'Medical.',
      'Medical ',
      'MEDICA~1',
      '%2e%2e',
      '．．',
      'C:',
      '?',
      'node_modules',
      disk.folder,
    );
    const name = fc.constantFrom(
      'a',
      'a.md',
      'a.png',
      'a.txt',
      'a.txt\0',
      'a.md::$DATA',
      'text',
      'none',
      'loop',
      'NUL',
      '\ud800',
      'x'.repeat(300),
    );
    const path = fc
      .tuple(
        fc.oneof(
          fc.array(folder, { maxLength: 3 }),
          fc.tuple(fc.constant('links'), fc.constantFrom('out', 'dot', 'hid')),
          fc.constant(['links']),
        ),
        name,
        fc.constantFrom('/', '/', '/', '\\'),
      )
      .map(([above, last, slash]) => [...above, last].join(slash));
    const asId = (slug: string) =>
      `page:v1:${Buffer.from(JSON.stringify(['default', slug, 'forged'])).toString('base64url')}`;
    const spelling = fc.oneof(
      { weight: 6, arbitrary: path },
      path.map(asId),
      fc.string({ unit: 'binary' }).map((text) => `page:v1:${text}`),
    );

    await fc.assert(
      fc.asyncProperty(spelling, async (slug) => {
        const answers = await Promise.all([
          client.attempt('fetch', { id: slug }),
          client.attempt('get_attachment', { path: slug }),
          client.attempt('capture', { slug, content: 'written' }),
          client.attempt('delete_page', { slug }),
          client.attempt('restore_page', { slug }),
          client.attempt('move_page', { slug: 'Work/open', to: slug }),
        ]);
        for (const { result } of answers) {
          expect(JSON.stringify(result)).not.toMatch(
            new RegExp(`${SECRET}|"image"|internal_error|write_failed|${disk.folder}`),
          );
        }
        await disk.wrote('Work/open.md', '');
        expect(outOfReach()).toEqual(before);
      }),
      { seed: 11, numRuns: Number(process.env.BRAINSTEM_TEST_RUNS ?? 150), endOnFailure: true },
    );
  },
);
