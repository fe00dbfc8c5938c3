import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { folders } from '../../support/pages.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { reachable, settled, withheld } from './looks.ts';

const MARK = '---\nprivate: true\n---\n';
const PDF = 'assets/labs.pdf';
const HIGHLIGHTS = 'pages/hls__labs.md';
const CLIP = 'assets/labs/1_clip.png';
const PASTED = 'assets/pasted.png';
const LOGSEQ = {
  [PDF]: pdfSaying('lymphoma'),
  [HIGHLIGHTS]: `file:: [labs.pdf](../${PDF})\n\n- lymphoma ![](../${PASTED})`,
  [CLIP]: 'clip',
  [PASTED]: 'pasted',
};
const MADE = [HIGHLIGHTS, CLIP, PASTED];

/** Those of the files that a client can get. */
async function shown(client, paths: string[]) {
  const canGet = async (path) =>
    path.endsWith('.md')
      ? !(await client.attempt('get_page', { slug: path })).failed
      : reachable(client, path);
  const answers = await Promise.all(paths.map(canGet));
  return paths.filter((_, at) => answers[at]);
}

async function move(app, from: string, to: string) {
  mkdirSync(dirname(app.disk.path(to)), { recursive: true });
  renameSync(app.disk.path(from), app.disk.path(to));
  await settled(app);
}

const release = (app, path) => app.owner.call('sources.release', { id: 'default', path });

test.each(['.trash/labs.pdf', 'assets/results.pdf', 'old/labs.pdf'])(
  'what was made from a withheld PDF stays withheld when that moves to %s',
  async (to) => {
    const app = await startBrain({ ...LOGSEQ, 'diary.md': `${MARK}[[labs.pdf]]` });
    await move(app, PDF, to);
    expect(await shown(app.client, MADE)).toEqual([]);
    await release(app, HIGHLIGHTS);
    expect(await shown(app.client, [HIGHLIGHTS, CLIP])).toEqual([HIGHLIGHTS]);
  },
);

test.each(['before', 'after'])(
  'highlights that came %s their PDF was in a hidden folder stay withheld when it is deleted',
  async (when) => {
    const app = await startBrain({ [PDF]: LOGSEQ[PDF] });
    const write = () => app.disk.write(HIGHLIGHTS, LOGSEQ[HIGHLIGHTS]).then(() => settled(app));
    if (when === 'before') await write();
    await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['assets'] });
    if (when === 'after') await write();
    rmSync(app.disk.path(PDF));
    await settled(app);
    expect(await shown(app.client, [HIGHLIGHTS])).toEqual([]);
  },
);

test.each([
  [HIGHLIGHTS, 'pages/Lab notes.md'],
  [CLIP, 'assets/clip.png'],
])('%s stays withheld when the owner renames it to %s', async (from, to) => {
  const app = await startBrain({ ...LOGSEQ, 'diary.md': `${MARK}[[labs.pdf]]` });
  await move(app, from, to);
  expect(await shown(app.client, [to])).toEqual([]);
});

test('what was made from a withheld PDF is listed, and opens with it', async () => {
  const app = await startBrain({ ...LOGSEQ, 'diary.md': `${MARK}[[labs.pdf]]` });
  expect(await shown(app.client, MADE)).toEqual([]);
  expect(await withheld(app)).toEqual([PDF, ...MADE].sort());
  await release(app, PDF);
  expect(await shown(app.client, MADE)).toEqual(MADE);
  expect(await withheld(app)).toEqual([]);

  await app.disk.write(HIGHLIGHTS, MARK + LOGSEQ[HIGHLIGHTS]);
  await settled(app);
  expect(await shown(app.client, [PDF, ...MADE])).toEqual([]);
});

test('highlights stay open when only an image in them is withheld', async () => {
  const { client } = await startBrain({ ...LOGSEQ, 'diary.md': `${MARK}![[pasted.png]]` });
  expect(await shown(client, [PDF, ...MADE])).toEqual([PDF, HIGHLIGHTS, CLIP]);
});

test("a client's own page of highlights does not tell whether a hidden PDF exists", async () => {
  const { client } = await startBrain({ ...LOGSEQ, 'diary.md': `${MARK}[[labs.pdf]]` });
  await client.attempt('put_page', { slug: 'hls__guess', content: '[[labs.pdf]]' });
  expect(await shown(client, ['hls__guess.md'])).toEqual(['hls__guess.md']);
});

test('highlights that a client has deleted and restored still go with their PDF', async () => {
  const app = await startBrain(LOGSEQ);
  await app.client.call('delete_page', { slug: HIGHLIGHTS });
  await app.client.call('restore_page', { slug: HIGHLIGHTS });
  await app.disk.write('diary.md', `${MARK}[[labs.pdf]]`);
  await settled(app);
  expect(await shown(app.client, [HIGHLIGHTS])).toEqual([]);
});

const EXPORT = 'Art/b.excalidraw.png';
const NOTE = 'The biopsy came back on Friday, and mother is not to be told yet.\n';

test.each(['.trash/b.excalidraw.md', 'Art/c.excalidraw.md', 'Old/b.excalidraw.md', 'Art/b.md'])(
  'the picture of a withheld drawing stays withheld when that moves to %s',
  async (to) => {
    const app = await startBrain({
      'b.excalidraw.md': MARK + NOTE,
      'Art/b.excalidraw.md': NOTE,
      [EXPORT]: 'b',
    });
    expect(await shown(app.client, [EXPORT])).toEqual([]);
    await move(app, 'Art/b.excalidraw.md', to);
    expect(await shown(app.client, [EXPORT])).toEqual([]);
  },
);

test('an image stays withheld when a move breaks the link of the withheld copy that embeds it', async () => {
  const app = await startBrain({
    'a/diary.md': MARK + NOTE,
    'a/diary 2.md': `${NOTE}![](./x.png)`,
    'a/x.png': 'x',
  });
  await move(app, 'a/diary 2.md', 'b/diary 2.md');
  expect(await shown(app.client, ['a/x.png'])).toEqual([]);
});

const WITH_A_COPY = { 'diary.md': MARK + NOTE, 'diary 2.md': `${NOTE}![[x.png]]`, 'x.png': 'x' };

test.each(Object.keys(WITH_A_COPY))(
  'an image that only a withheld copy embeds stays withheld when it is renamed, though %s came last',
  async (last) => {
    const { [last]: text, ...earlier } = WITH_A_COPY;
    const app = await startBrain(earlier);
    await app.disk.write(last, text);
    await settled(app);
    await move(app, 'x.png', 'y.png');
    expect(await shown(app.client, ['y.png'])).toEqual([]);
  },
);

test('an image that only a copy embeds can be renamed freely once the mark is off', async () => {
  const app = await startBrain(WITH_A_COPY);
  await app.disk.write('diary.md', NOTE);
  await expect.poll(() => shown(app.client, ['x.png'])).toEqual(['x.png']);
  await move(app, 'x.png', 'y.png');
  expect(await shown(app.client, ['y.png'])).toEqual(['y.png']);
});

const KEPT_FROM_AN_APP = {
  'Life/a.md': '---\nbanner: Art/banner.png\n---\n[[labs.pdf]] ![[b.excalidraw]]',
  'Art/banner.png': 'banner',
  'Art/old/labs.pdf': pdfSaying('lymphoma'),
  'Art/old/labs/clip.png': 'clip',
  'Art/old/hls__labs.md': '[[labs.pdf]]',
  'Art/old/b.excalidraw.md': 'Biopsy',
  'Art/old/b.excalidraw.png': 'b',
};

test.each([
  ['Art/old/labs.pdf', 'Art/old/results.pdf'],
  ['Art/old/hls__labs', 'Art/old/hls__other'],
  ['Art/old/b.excalidraw', 'Art/old/c'],
  ['Art/old/b.excalidraw.png', 'Art/old/c.png'],
  ['Art/banner.png', 'Art/other.png'],
])('a client does not rename %s, where only that name keeps a file from an app', async (slug, to) => {
  const app = await startBrain(KEPT_FROM_AN_APP);
  await app.connect({ profile: 'memory-reader', readFolders: folders('Art') });
  expect((await app.client.refusal('move_page', { slug, to })).error).toBe('move_widens_access');
});

test('a client moves a PDF and a drawing together with what was made from them', async () => {
  const app = await startBrain(KEPT_FROM_AN_APP);
  const fenced = await app.connect({ profile: 'memory-reader', readFolders: folders('Art') });
  await app.client.call('move_page', { slug: 'Art/old/', to: 'Art/new/' });
  const moved = ['labs/clip.png', 'hls__labs.md', 'b.excalidraw.png'].map((name) => `Art/new/${name}`);
  expect(await shown(app.client, moved)).toEqual(moved);
  expect(await shown(fenced, moved)).toEqual([]);
});

const DRAWING = '---\nexcalidraw-plugin: parsed\n---\nA sketch\n';

test.each([
  ['Old/M.excalidraw', 'Draw/M.excalidraw'],
  ['M.excalidraw', 'Draw/N'],
  ['M', 'N.excalidraw'],
])('the exports of %s move with it to %s, and are withheld once it is private', async (slug, to) => {
  const exportsOf = (name) => [`${name}.svg`, `${name}.dark.png`];
  const app = await startBrain({
    [`${slug}.md`]: DRAWING,
    ...Object.fromEntries(exportsOf(slug).map((path) => [path, path])),
  });
  await app.client.call('move_page', { slug, to });
  const everywhere = [...exportsOf(slug), ...exportsOf(to)];
  expect(await shown(app.client, everywhere)).toEqual(exportsOf(to));
  await app.disk.write(`${to}.md`, DRAWING.replace('parsed', 'parsed\nprivate: true'));
  await settled(app);
  expect(await shown(app.client, everywhere)).toEqual([]);
});

test('a drawing, its export and their links move as one change, and a withheld export stays', async () => {
  const files = {
    'M.excalidraw.md': DRAWING,
    'M.excalidraw.svg': '<svg/>',
    'M.excalidraw.png': 'withheld',
    'home.md': '![[M.excalidraw.svg]]\n',
    'diary.md': `${MARK}![[M.excalidraw.png]]`,
  };
  const { client, disk, owner } = await startBrain(files);
  const answer = await client.call('move_page', { slug: 'M.excalidraw', to: 'Draw/N.excalidraw' });
  expect(JSON.stringify(answer)).not.toMatch(/png|diary/);
  expect(await disk.read('home.md')).toBe('![[N.excalidraw.svg]]\n');
  expect(await disk.read('M.excalidraw.png')).toBe('withheld');

  const [{ id }] = await owner.call('changes.list', {});
  await owner.call('changes.undo', { id });
  for (const [path, text] of Object.entries(files)) expect(await disk.read(path)).toBe(text);
  expect(existsSync(disk.path('Draw'))).toBe(false);
});

test('a drawing does not move to where its export would replace a file', async () => {
  const { client } = await startBrain({ 'M.md': DRAWING, 'M.svg': '<svg/>', 'N.svg': '<svg></svg>' });
  expect((await client.refusal('move_page', { slug: 'M', to: 'N' })).error).toBe('page_exists');
});

test('a picture that is named like a plain page stays when that moves', async () => {
  const { client } = await startBrain({ 'M.md': 'Plain', 'M.png': 'm' });
  await client.call('move_page', { slug: 'M', to: 'N' });
  expect(await shown(client, ['M.png', 'N.png'])).toEqual(['M.png']);
});

test('a renamed drawing and its export stay kept from an app', async () => {
  const app = await startBrain(KEPT_FROM_AN_APP);
  const fenced = await app.connect({ profile: 'memory-reader', readFolders: folders('Art') });
  await app.client.call('move_page', { slug: 'Art/old/b.excalidraw', to: 'Art/old/c.excalidraw' });
  const moved = ['Art/old/c.excalidraw.md', 'Art/old/c.excalidraw.png'];
  expect(await shown(app.client, moved)).toEqual(moved);
  expect(await shown(fenced, moved)).toEqual([]);
});

test('the owner can accept the move of a PDF with what was made from it', async () => {
  const app = await startBrain(KEPT_FROM_AN_APP, { grant: { profile: 'inbox-writer', ask: true } });
  await app.connect({ profile: 'memory-reader', readFolders: folders('Art') });
  const { proposal_id: id } = await app.client.call('move_page', { slug: 'Art/old/', to: 'Art/new/' });
  await app.owner.call('proposals.accept', { id });
  expect(await app.disk.read('Art/new/labs/clip.png')).toBe('clip');
});

test('a client does not move a PDF away from highlights whose link it may not mend', async () => {
  const app = await startBrain(LOGSEQ, {
    grant: { profile: 'memory-writer', writeFolders: folders('assets') },
  });
  await app.connect({ profile: 'memory-reader', readFolders: folders('pages') });
  const renaming = { slug: PDF, to: 'assets/results.pdf' };
  expect((await app.client.refusal('move_page', renaming)).error).toBe('move_widens_access');
});
