import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { factRow, factsTable, folders, JUNK, PNG, slugsOf, snapshot } from '../../support/pages.ts';

test('links follow a move in the style that they were written in, and undo restores every byte', async () => {
  const files = {
    'inbox/idea.md': '# Idea\n',
    'a.md': '[[inbox/idea|x]] ![[inbox/idea#H]] [l](inbox/idea.md) `[[inbox/idea]]`\n',
    'notes/b.md':
      '---\nrelated: "[[idea]]"\n---\r\n[up](../inbox/idea.md#h) [top](/inbox/idea.md) [[idea.md]] [[other]]\r\n',
    'other.md': 'inbox/idea is only mentioned\n',
  };
  const { client, disk, owner } = await startBrain(files);
  expect(await client.call('move_page', { slug: 'inbox/idea', to: 'work/big idea' })).toMatchObject({
    slug: 'work/big idea',
    links_updated: 2,
  });
  expect(snapshot(disk.folder)).toEqual({
    'inbox/': '',
    'work/big idea.md': '# Idea\n',
    'a.md': '[[work/big idea|x]] ![[work/big idea#H]] [l](work/big%20idea.md) `[[inbox/idea]]`\n',
    'notes/b.md':
      '---\nrelated: "[[big idea]]"\n---\r\n[up](../work/big%20idea.md#h) [top](/work/big%20idea.md) [[big idea.md]] [[other]]\r\n',
    'other.md': files['other.md'],
  });
  const [change] = await owner.call('changes.list', {});
  expect(change).toMatchObject({ kind: 'move', slug: 'inbox/idea', to: 'work/big idea', staleLinks: [] });
  await owner.call('changes.undo', change);
  expect(snapshot(disk.folder)).toEqual(files);
});

test("a moved page's own links still lead where they did", async () => {
  const { client, disk } = await startBrain({
    'a/page.md':
      '[s](sib.md) ![](./pic.png) [z](files/x.zip) [out](../../x.md) [[sib]] [[far]] [me](page.md#h) [[page]] [w](https://example.com)\n',
    'a/sib.md': '',
    'a/pic.png': PNG,
    'b/c/sib.md': '',
    'far.md': '',
  });
  await client.call('move_page', { slug: 'a/page', to: 'b/c/moved' });
  expect(await disk.read('b/c/moved.md')).toBe(
    '[s](../../a/sib.md) ![](../../a/pic.png) [z](../../a/files/x.zip) [out](../../../x.md) [[a/sib]] [[far]] [me](moved.md#h) [[moved]] [w](https://example.com)\n',
  );
});

test('a bare link stays as it is while it means one page, and gains its folder when it would not', async () => {
  const { client, disk } = await startBrain({
    'a/one.md': '---\naliases: [Uno]\n---\n',
    'two.md': '',
    'links.md': '[[One]] [[Uno]] [[two]]',
  });
  await client.call('move_page', { slug: 'a/one', to: 'b/one' });
  expect(await disk.read('links.md')).toBe('[[One]] [[Uno]] [[two]]');
  await client.call('move_page', { slug: 'b/one', to: 'b/two' });
  expect(await disk.read('links.md')).toBe('[[b/two]] [[Uno]] [[two]]');
});

test('a change of letter case leaves one file and one hit', async () => {
  const { client, disk } = await startBrain({ 'config.md': 'settings' });
  await client.call('move_page', { slug: 'config', to: 'Config' });
  expect(snapshot(disk.folder)).toEqual({ 'Config.md': 'settings' });
  expect(slugsOf(await client.call('search', { query: 'settings' }))).toEqual(['Config']);
});

test('a move never lands on another page, nor on a name that its links cannot hold', async () => {
  const files = { 'a.md': 'a', 'b.md': '[[a]]' };
  const { client, disk } = await startBrain(files);
  for (const to of ['b', 'B'])
    expect(await client.refusal('move_page', { slug: 'a', to })).toMatchObject({ error: 'page_exists' });
  expect(await client.refusal('move_page', { slug: 'a', to: 'x]]y' })).toMatchObject({
    error: 'link_not_rewritable',
  });
  expect(await client.call('move_page', { slug: 'a', to: 'a' })).toMatchObject({ status: 'skipped' });
  expect(snapshot(disk.folder)).toEqual(files);
});

test('links that the client may not write are left for the owner, and hidden ones are not named to it', async () => {
  const files = {
    'code/a.md': 'a',
    'code/b.md': '[[a]]',
    'seen.md': '[[a]]',
    'code/diary.md': '[l](a.md) #private',
  };
  const { client, disk, owner } = await startBrain(files, {
    grant: { profile: 'coding-agent', writeFolders: folders('code') },
  });
  expect(await client.call('move_page', { slug: 'code/a', to: 'code/z' })).toMatchObject({
    links_updated: 1,
    links_not_updated: ['seen'],
  });
  const [change] = await owner.call('changes.list', {});
  expect(change.staleLinks.sort()).toEqual(['code/diary', 'seen']);
  expect(await disk.read('seen.md')).toBe('[[a]]');

  expect(await owner.call('changes.fixLinks', change)).toMatchObject({ staleLinks: [] });
  expect(snapshot(disk.folder)).toEqual({
    'code/z.md': 'a',
    'code/b.md': '[[z]]',
    'seen.md': '[[code/z]]',
    'code/diary.md': '[l](z.md) #private',
  });
  await owner.call('changes.undo', change);
  expect(snapshot(disk.folder)).toEqual(files);
});

test('a page that a move names as left alone has its row in seen', async () => {
  const grant = { profile: 'memory-writer', writeFolders: folders('Work') };
  const { client, owner } = await startBrain({ 'Work/a.md': 'A', 'Home/b.md': '[[Work/a]]' }, { grant });
  expect(JSON.stringify(await client.call('move_page', { slug: 'Work/a', to: 'Work/c' }))).toContain(
    'Home/b',
  );
  const seen = await owner.call('seen.pages', { id: client.connectionId });
  expect(seen.map(({ slug }) => slug)).toContain('Home/b');
});

test("a hidden page's link to the old name is listed, though the moved page's heading still has that name", async () => {
  const { client, disk, owner } = await startBrain({
    'Plan.md': '---\naliases: [Roadmap]\n---\n# Plan\n',
    'diary.md': '#private [[Plan]]',
    'log.md': '#private [[Roadmap]]',
  });
  await client.call('move_page', { slug: 'Plan', to: 'Aims' });
  const [change] = await owner.call('changes.list', {});
  expect(change.staleLinks).toEqual(['diary']);
  await owner.call('changes.fixLinks', change);
  expect(await disk.read('diary.md')).toBe('#private [[Aims]]');
});

test('a link that the new name catches is listed for the owner, and tells the client of no withheld file', async () => {
  const { client, disk, owner } = await startBrain({
    'a.md': '',
    'deep/er/plan.md': '',
    'by name.md': '[[plan#Goals|it]] [[er/plan]]',
    'b.md': '',
    'Roadmap.md': '---\naliases: [Future]\n---\n',
    'by alias.md': '[[Future]]',
    'new.png': PNG,
    'Oncology/scan.png': 'a scan',
    'diary.md': '#private ![[Oncology/scan.png]]',
    'open.md': '![[scan.png]]',
  });
  for (const [slug, to] of Object.entries({ a: 'plan', b: 'Future', 'new.png': 'scan.png' }))
    expect(await client.call('move_page', { slug, to })).toMatchObject({ links_updated: 0 });
  expect(await disk.read('open.md')).toBe('![[scan.png]]');

  const changes = await owner.call('changes.list', {});
  expect(changes.map(({ staleLinks }) => staleLinks)).toEqual([['open'], ['by alias'], ['by name']]);
  for (const change of changes) await owner.call('changes.fixLinks', change);
  expect(snapshot(disk.folder)).toMatchObject({
    'by name.md': '[[deep/er/plan#Goals|it]] [[er/plan]]',
    'by alias.md': '[[Roadmap]]',
  });
});

test('a link that is caught from a hidden page, or by one, is listed for the owner', async () => {
  const { client, disk, owner } = await startBrain({
    'x/a.md': '',
    'deep/er/plan.md': '#private',
    'x/links.md': '[[plan]]',
    'y/b.md': '',
    'secret.md': '#private',
    'c.md': '[[b]]',
  });
  expect(await client.call('move_page', { slug: 'x/a', to: 'x/plan' })).toMatchObject({ links_updated: 0 });
  await client.call('move_page', { slug: 'y/b', to: 'y/secret' });
  expect(await disk.read('c.md')).toBe('[[secret]]');
  for (const change of await owner.call('changes.list', {})) await owner.call('changes.fixLinks', change);
  expect([await disk.read('x/links.md'), await disk.read('c.md')]).toEqual([
    '[[deep/er/plan]]',
    '[[y/secret]]',
  ]);
});

test("a page's link to itself is listed when a move catches it", async () => {
  const { client, disk, owner } = await startBrain({ 'a.md': '', 'deep/plan.md': '[[plan#Goals]]' });
  await client.call('move_page', { slug: 'a', to: 'plan' });
  const [change] = await owner.call('changes.list', {});
  expect(change.staleLinks).toEqual(['deep/plan']);
  await owner.call('changes.fixLinks', change);
  expect(await disk.read('deep/plan.md')).toBe('[[deep/plan#Goals]]');
});

test('undoing a move lists the links that were written since', async () => {
  const { client, disk, owner } = await startBrain({ 'a.md': '' });
  await client.call('move_page', { slug: 'a', to: 'b' });
  await client.call('put_page', { slug: 'later', content: '[[b]]' });
  const [, move] = await owner.call('changes.list', {});
  expect(await owner.call('changes.undo', move)).toMatchObject({ staleLinks: ['later'] });
  await owner.call('changes.fixLinks', move);
  expect(await disk.read('later.md')).toBe('[[a]]');
});

test('a move may not show a page to a connection that cannot see it now', async () => {
  const { client, owner, ...app } = await startBrain({ 'home/a.md': 'a', 'work/b.md': 'b' });
  const colleague = await app.connect({ profile: 'memory-reader', readFolders: folders('work') });
  expect(await client.refusal('move_page', { slug: 'home/a', to: 'WORK/a' })).toMatchObject({
    error: 'move_widens_access',
  });
  await client.call('move_page', { slug: 'work/b', to: 'home/b' });
  await owner.call('clients.remove', { id: colleague.clientId });
  await client.call('move_page', { slug: 'home/a', to: 'work/a' });
});

test("a link by alias stays, and GBrain's spelling of a link follows", async () => {
  const { client, disk } = await startBrain({
    'Net/The Stack.md': '---\naliases: [TCP/IP]\n---\n',
    'a.md': '[[TCP/IP]] [[net/the-stack]] [[default:net/the-stack]]',
  });
  await client.call('move_page', { slug: 'net/the-stack', to: 'tech/stack' });
  expect(await disk.read('a.md')).toBe('[[TCP/IP]] [[tech/stack]] [[default:tech/stack]]');
});

test("in a Logseq graph a link takes the page's new name, and never a path", async () => {
  const { client, disk, owner } = await startBrain({
    'logseq/config.edn': '{}',
    'pages/plans___old.md': '- a\n',
    'pages/titled.md': 'title:: titled\n',
    'pages/links.md': '- [[plans/old]] [[titled]]\n',
    'pages/diary.md': 'private:: true\n- [[plans/old]]\n',
  });
  await client.call('move_page', { slug: 'pages/titled', to: 'pages/other' });
  await client.call('move_page', { slug: 'pages/plans___old', to: 'pages/plans___new' });
  await owner.call('changes.fixLinks', (await owner.call('changes.list', {}))[0]);
  expect(await disk.read('pages/links.md')).toBe('- [[plans/new]] [[titled]]\n');
  expect(await disk.read('pages/diary.md')).toBe('private:: true\n- [[plans/new]]\n');
});

test('in a Logseq graph a page cannot take the name of one in another folder', async () => {
  const { client, disk } = await startBrain({
    'logseq/config.edn': '{}',
    'pages/plans___Roof.md': '- a\n',
    'pages/Roof.md': '- b\n',
    'pages/links.md': '- [[plans/Roof]]\n',
  });
  const move = (to) => client.call('move_page', { slug: '[[plans/Roof]]', to });
  await expect(move('pages/house/Roof')).rejects.toThrow(/pages\/Roof.. has that name/);
  await move('[[house/Roof]]');
  expect(await disk.read('pages/links.md')).toBe('- [[house/Roof]]\n');
});

test.each([
  ['a Logseq graph', { 'logseq/config.edn': '{}' }, 'tags:: big plan, b\n- #[[big plan]], #plans\n'],
  ['any other folder', {}, 'tags:: plan, b\n- #plan, #plans\n'],
])('tags follow a renamed page only where they are links: %s', async (_where, settings, renamed) => {
  const tagged = 'tags:: plan, b\n- #plan, #plans\n';
  const files = {
    ...settings,
    'pages/plan.md': '- a\n',
    'pages/open.md': tagged,
    'pages/diary.md': `private:: true\n${tagged}`,
  };
  const { client, disk, owner } = await startBrain(files);
  await client.call('move_page', { slug: 'pages/plan', to: 'pages/big plan' });
  expect(await disk.read('pages/open.md')).toBe(renamed);
  const [change] = await owner.call('changes.list', {});
  await owner.call('changes.fixLinks', change);
  expect(await disk.read('pages/diary.md')).toBe(`private:: true\n${renamed}`);
  await owner.call('changes.undo', change);
  expect(snapshot(disk.folder)).toEqual(files);
});

test('a plain name in a property is never turned into a relative path', async () => {
  const meeting = '---\nattendees: [Ann, Bo Chen]\nsource: Zoom call\ncompany: Acme\n---\n';
  const { client, disk } = await startBrain({ 'a/meeting.md': meeting, 'a/Acme.md': '', 'a/Ann.md': '' });
  await client.call('move_page', { slug: 'a/Acme', to: 'companies/' });
  await client.call('move_page', { slug: 'a/meeting', to: 'b/' });
  expect(await disk.read('b/meeting.md')).toBe(meeting);
  await client.call('move_page', { slug: 'a/Ann', to: 'people/Ann Lee' });
  expect(await disk.read('b/meeting.md')).toBe(meeting.replace('Ann', 'Ann Lee'));
});

test('a linking page that cannot be written is left for the owner, and private rows stay in one that can', async () => {
  const rows = factsTable(factRow(1, 'secret', 'private'));
  const files = {
    'rows.md': `[[a]]\n\n${rows}`,
    'junk.md': `${JUNK}[[a]]`,
    'huge.md': `[[a]]\n${'-'.repeat(6 << 20)}`,
  };
  const { client, disk } = await startBrain({ 'a.md': `[[a]]\n\n${rows}`, ...files });
  const moved = await client.call('move_page', { slug: 'a', to: 'b' });
  expect(moved.links_not_updated).toEqual(expect.arrayContaining(['huge']));
  expect(await disk.read('junk.md')).toBe(files['junk.md']);
  expect([await disk.read('b.md'), await disk.read('rows.md')]).toEqual(Array(2).fill(`[[b]]\n\n${rows}`));
});

test('links in private rows are left for the owner', async () => {
  const rows = (link: string) => factsTable(factRow(1, link, 'private'));
  const { client, disk, owner } = await startBrain({
    'x/a.md': rows('[s](./sib.md)'),
    'x/sib.md': '',
    'b.md': `[[a]]\n\n${rows('[[a]]')}`,
    'c.md': rows('[[a]]'),
  });
  const moved = await client.call('move_page', { slug: 'x/a', to: 'y/z' });
  expect([moved.links_updated, moved.links_not_updated]).toEqual([1, undefined]);
  await owner.call('changes.fixLinks', (await owner.call('changes.list', {}))[0]);
  expect(snapshot(disk.folder)).toEqual({
    'y/z.md': rows('[s](../x/sib.md)'),
    'x/sib.md': '',
    'b.md': `[[z]]\n\n${rows('[[y/z]]')}`,
    'c.md': rows('[[y/z]]'),
  });
});

test('a link that the owner has only just saved follows a move', async () => {
  const { client, disk } = await startBrain({ 'a.md': '' });
  await disk.write('new.md', '[[a]]');
  await client.call('move_page', { slug: 'a', to: 'b' });
  expect(await disk.read('new.md')).toBe('[[b]]');
});

test("a move to a folder's name is refused until it says whether it means the folder", async () => {
  const { client } = await startBrain({
    'a.md': '',
    'b.md': '',
    'c.md': '',
    'x/d.md': '',
    'y/e.md': '#private',
  });
  expect((await client.refusal('move_page', { slug: 'a', to: 'x' })).suggestion).toMatch(/"x\/".*"x\.md"/);
  const move = async (slug: string, to: string) => (await client.call('move_page', { slug, to })).slug;
  expect([await move('a', 'x/'), await move('b', 'x.md'), await move('c', 'y')]).toEqual(['x/a', 'x', 'y']);
});

test('a move to "/" takes a page to the top of its source', async () => {
  const { client } = await startBrain({ 'x/a.md': '' });
  expect(await client.call('move_page', { slug: 'x/a', to: '/' })).toMatchObject({ slug: 'a' });
});

test('a move may not show a page to a client that has yet to connect', async () => {
  const { client, owner } = await startBrain({ 'home/a.md': 'a' });
  await owner.call('clients.register', {
    name: 'Colleague',
    redirectUris: ['http://127.0.0.1/callback'],
    grant: { profile: 'memory-reader', readFolders: folders('work') },
  });
  expect(await client.refusal('move_page', { slug: 'home/a', to: 'work/a' })).toMatchObject({
    error: 'move_widens_access',
  });
});

test("a moved page's links do not give away where a hidden page is", async () => {
  const files = { 'a/page.md': '[[plan]]', 'a/plan.md': '#private', 'b/plan.md': '' };
  const { client, disk } = await startBrain(files);
  await client.call('move_page', { slug: 'a/page', to: 'b/' });
  expect(await disk.read('b/page.md')).toBe('[[plan]]');
});

test('links follow a move in a very long page with properties', async () => {
  const filler = 'A line of ordinary words.\n'.repeat(8000);
  const text = `---\nup: "[[Hub]]"\nday: 2026-01-02\nmore: { a: [1] }\n---\n${filler}[[Hub|there]]\n`;
  const { client, disk } = await startBrain({ 'long.md': text, 'Hub.md': 'Hub\n' });
  await client.call('move_page', { slug: 'Hub', to: 'Centre' });
  expect(await disk.read('long.md')).toBe(text.replaceAll('[[Hub', '[[Centre'));
});
