import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { pdfSaying } from '../../support/pdf.ts';

const folders = (...paths) => paths.map((path) => ({ source: 'default', path }));

test('a folder moves with its attachments and links, as one change that is undone whole', async () => {
  const files = {
    'Old/a.md': '[[b]] [b](sub/b.md) [[Old/sub/b]] [home](../home.md) ![](pic.png)\n',
    'Old/sub/b.md': '[a](../a.md)\r\n',
    'Old/what?.md': 'Odd name.\n',
    'Old/pic.png': 'an image',
    'home.md': '[[a]] [[Old/a|A]] ![[Old/pic.png]] [b](Old/sub/b.md)\n',
    'map.canvas':
      '{"nodes":[{"id":"1","type":"file","file":"Old/a.md"},{"id":"2","type":"file","file":"Old/pic.png"}]}',
  };
  if (process.platform === 'win32') delete files['Old/what?.md'];
  const { client, disk, owner } = await startBrain(files);
  const answer = await client.call('move_page', { slug: 'old/', to: 'Archive/New' });
  expect(answer).toMatchObject({
    slug: 'Archive/New/',
    from: 'Old/',
    files: Object.keys(files).length - 2,
    links_updated: 1,
  });
  expect(await disk.read('Archive/New/a.md')).toBe(
    '[[b]] [b](sub/b.md) [[Archive/New/sub/b]] [home](../../home.md) ![](pic.png)\n',
  );
  expect(await disk.read('home.md')).toBe(files['home.md'].replaceAll('Old/', 'Archive/New/'));
  expect(await disk.read('map.canvas')).toBe(files['map.canvas'].replaceAll('Old/', 'Archive/New/'));
  expect(disk.has('Old')).toBe(false);

  const changes = await owner.call('changes.list', {});
  expect(changes).toMatchObject([{ summary: 'Move the folder Old/ to Archive/New/', staleLinks: [] }]);
  await owner.call('changes.undo', { id: changes[0].id });
  for (const [path, text] of Object.entries(files)) expect(await disk.read(path)).toBe(text);
  expect(disk.has('Archive')).toBe(false);
});

test("links in HTML follow a move, and so do a folder's own links to its folders", async () => {
  const others =
    '<a href="#top"> <a href="{{ url }}/x"> <a href="?page=2"> <a href="https://a.test/?#private">';
  const files = {
    'Old/a.md': `[s](sub/) [s](./sub) [gone](gone/) <a href='../home.md'>H</a> ${others}\n`,
    'Old/sub/b.md': '[up](../) [top](../../)\n',
    'Old/pic.png': 'an image',
    'home.md': '<a class="x" href="Old/a.md#top">A</a> <img src="Old/pic.png">\n',
  };
  const { client, disk, owner } = await startBrain(files);
  await client.call('move_page', { slug: 'Old/', to: 'Past/R&D {1}' });
  expect(await disk.read('home.md')).toBe(files['home.md'].replaceAll('Old/', 'Past/R&D%20%7B1%7D/'));
  expect(await disk.read('Past/R&D {1}/a.md')).toBe(
    `[s](sub/) [s](./sub) [gone](../../Old/gone/) <a href='../../home.md'>H</a> ${others}\n`,
  );
  expect(await disk.read('Past/R&D {1}/sub/b.md')).toBe('[up](../) [top](../../../)\n');

  const [change] = await owner.call('changes.list', {});
  await owner.call('changes.undo', { id: change.id });
  for (const [path, text] of Object.entries(files)) expect(await disk.read(path)).toBe(text);
});

test('a move takes no part of an HTML address for a path', async () => {
  const kept = [
    '<a href="&#109;ailto&#58;ann">',
    '<a href="\\\\nas\\scans">',
    '<a href="/en/docs/">',
    '<a href=" ">',
    '`<a href="Ann.md">`\n',
  ].join(' ');
  const { client, disk } = await startBrain({
    'a.md': `<a href="Ann's.md"> ${kept}`,
    'Ann.md': 'Ann',
    "Ann's.md": 'Hers',
  });
  await client.call('move_page', { slug: 'Ann', to: 'Bob' });
  expect(await disk.read('a.md')).toBe(`<a href="Ann's.md"> ${kept}`);
  await client.call('move_page', { slug: 'a', to: 'Old/a' });
  expect(await disk.read('Old/a.md')).toBe(`<a href="../Ann%27s.md"> ${kept}`);
});

test('hidden files stay where they are, and no answer tells whether there were any', async () => {
  const open = { 'Old/a.md': '[s](secret.md) ![](scan.png)\n' };
  const hidden = {
    'Old/secret.md': '#private ![[scan.png]]\n',
    'Old/scan.png': 'x',
    'Old/Vault/b.md': 'b\n',
    'Old/song.mp3': 'x',
  };
  async function answersWith(files) {
    const app = await startBrain(files, {
      grant: { profile: 'memory-writer', hiddenFolders: folders('Old/Vault') },
    });
    const answers = [];
    for (const [tool, input] of [
      ['move_page', { slug: 'Old/', to: 'New/' }],
      ['get_page', { slug: 'New/a' }],
      ['move_page', { slug: 'Old/', to: 'Again/' }],
      ['move_page', { slug: 'Old/scan.png', to: 'New/' }],
      ['get_versions', { slug: 'New/a' }],
      ['put_page', { slug: 'OLD/probe', content: 'x' }],
    ]) {
      const { status, slug, files, content, error, results } = (await app.client.attempt(tool, input)).json;
      answers.push({ status, slug, files, content, error, versions: results?.length });
    }
    return { ...app, answers };
  }
  const { answers, disk, owner } = await answersWith({ ...open, ...hidden });
  expect(answers).toEqual((await answersWith(open)).answers);
  expect(answers[0]).toMatchObject({ status: 'moved', files: 1 });
  for (const [path, text] of Object.entries(hidden)) expect(await disk.read(path)).toBe(text);
  const { unseen } = (await owner.call('changes.list', {})).at(-1);
  expect(unseen.map(({ slug }) => slug).sort()).toEqual([
    'Old/Vault/b',
    'Old/scan.png',
    'Old/secret',
    'Old/song.mp3',
  ]);
});

test('an attachment moves by its path or name, and keeps its kind', async () => {
  const { client, disk, owner } = await startBrain({
    'a.md': '![[pic.png|200]] [r](in/r.pdf)\n',
    'in/pic.png': 'x',
    'in/r.pdf': pdfSaying('hi'),
  });
  await client.call('move_page', { slug: 'pic.png', to: 'img/cat' });
  await client.call('move_page', { slug: 'in/r.pdf', to: 'my docs/' });
  expect(await disk.read('a.md')).toBe('![[cat.png|200]] [r](my%20docs/r.pdf)\n');
  expect((await client.call('get_page', { slug: 'my docs/r.pdf' })).content).toContain('hi');
  expect((await client.refusal('move_page', { slug: 'img/cat.png', to: 'cat.md' })).message).toContain(
    'kind',
  );
  await owner.call('changes.undoSince', { id: (await owner.call('changes.list', {})).at(-1).id });
  expect(await disk.read('in/pic.png')).toBe('x');
});

test('a move that one file cannot make moves none', async () => {
  const files = {
    'A/x.md': '1',
    'A/Deep/y.md': '2',
    'B/X.md': '3',
    'Shared/pic.png': '4',
    'Diary/d.md': '![[Shared/pic.png]]',
  };
  const app = await startBrain(files, {
    grant: { profile: 'memory-writer', writeFolders: folders('A', 'B', 'Shared', 'C') },
  });
  await app.connect({ profile: 'memory-reader', hiddenFolders: folders('A/Deep', 'Diary') });
  for (const [slug, to, error] of [
    ['B/', 'A/', 'page_exists'],
    ['A/', 'A/in/', 'invalid_params'],
    ['/', 'C/', 'invalid_params'],
    ['A/', '../out/', 'invalid_params'],
    ['A/', 'Else/', 'permission_denied'],
    ['A/', 'C/', 'move_widens_access'],
    ['Shared/pic.png', 'Shared/new.png', 'move_widens_access'],
  ])
    expect([slug, to, (await app.client.refusal('move_page', { slug, to })).error]).toEqual([
      slug,
      to,
      error,
    ]);
  for (const path of Object.keys(files)) expect(app.disk.has(path)).toBe(true);
});

test('a folder that an inbox writer asks to move goes once the owner accepts', async () => {
  const files = { 'Old/a.md': '![[Old/pic.png]]', 'Old/pic.png': 'x', 'b.md': '[[Old/a]]' };
  const { client, disk, owner } = await startBrain(files, { grant: { profile: 'inbox-writer', ask: true } });
  const { proposal_id: id } = await client.call('move_page', { slug: 'Old/', to: '/' });
  expect(await disk.read('b.md')).toBe(files['b.md']);
  await owner.call('proposals.accept', { id });
  expect([await disk.read('a.md'), await disk.read('b.md')]).toEqual(['![[pic.png]]', '[[a]]']);
  expect(disk.has('Old')).toBe(false);
});

test('a base that filters by a folder follows it', async () => {
  const filters = (folder) =>
    `filters:\n  or:\n    - file.inFolder("${folder}/Seen")\n    - file.inFolder("Movies 2")\n`;
  const { client, disk } = await startBrain({ 'Movies/Seen/a.md': 'a', 'all.base': filters('Movies') });
  await client.call('move_page', { slug: 'Movies/', to: 'Films/' });
  expect(await disk.read('all.base')).toBe(filters('Films'));
});

const withBlocks = (folder: string, note: string) =>
  [
    `[[${note}]]\r\n`,
    '```base',
    `filters: file.inFolder("${folder}/Seen") && file.hasLink("${note}")`,
    '```\r\n',
    '> [!note]',
    '> ```base',
    '> filters:',
    '>   or:',
    `>     - 'file.hasLink("${note.replaceAll("'", "''")}")'`,
    `>     - file.folder == "${folder}"`,
    '> ```\r\n',
    '```js',
    'file.inFolder("Movies") && file.hasLink("Note")',
    '```\r\n',
  ].join('\r\n');

test('the base blocks of a page follow a folder and a page, and are undone with them', async () => {
  const old = withBlocks('Movies', 'Note');
  const { client, disk, owner } = await startBrain({
    'Movies/Seen/a.md': 'a',
    'Movies/index.md': old,
    'Note.md': 'n',
    'home.md': old,
  });
  expect(await client.call('move_page', { slug: 'Movies/', to: 'Films/' })).toMatchObject({
    links_updated: 1,
  });
  await client.call('move_page', { slug: 'Note', to: "Ann's" });
  for (const path of ['home.md', 'Films/index.md'])
    expect(await disk.read(path)).toBe(withBlocks('Films', "Ann's"));

  for (const { id } of await owner.call('changes.list', {})) await owner.call('changes.undo', { id });
  for (const path of ['home.md', 'Movies/index.md']) expect(await disk.read(path)).toBe(old);
});

test('a base block that the client may not write is named and left, and a hidden one is only left', async () => {
  const block = '```base\nfilters: file.hasLink("Note")\n```\n';
  const files = { 'Work/Note.md': 'n', 'home.md': block, 'Work/diary.md': `#private\n\n${block}` };
  const { client, disk } = await startBrain(files, {
    grant: { profile: 'memory-writer', writeFolders: folders('Work'), ask: false },
  });
  const answer = await client.call('move_page', { slug: 'Work/Note', to: 'Work/Memo' });
  expect(answer).toMatchObject({ links_updated: 0, links_not_updated: ['home'] });
  for (const path of ['home.md', 'Work/diary.md']) expect(await disk.read(path)).toBe(files[path]);
});
