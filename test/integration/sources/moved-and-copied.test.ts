import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { namedAttachments } from '../../../server/brain/catalog/named-attachments.ts';
import { plainDocument } from '../../../server/brain/formats/format.ts';
import { startBrain } from '../../support/brain.ts';
import { startSharingAll } from '../../support/formats.ts';
import { folders } from '../../support/pages.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { listed, reachable, settled, unheardWriter, withheld } from './looks.ts';

const MARK = '---\nprivate: true\n---\n';
const NOTE = 'The biopsy came back on Friday, and mother is not to be told yet.\n';

const readable = async (client, slug) => !(await client.attempt('get_page', { slug })).failed;
const eachReachable = (client, paths) =>
  Promise.all(paths.map((path) => (path.endsWith('.md') ? readable : reachable)(client, path)));

async function start(files, hiddenFolders = []) {
  const app = await startBrain({ 'open.md': 'Leek soup', ...files });
  await app.owner.call('sources.update', { id: 'default', hiddenFolders });
  // What is written from now on must be newer than the hidden files by the disk's clock too.
  await delay(20);
  const { disk } = app;
  return Object.assign(app, {
    async add(more) {
      for (const [path, text] of Object.entries(more)) await disk.write(path, text);
      await settled(app);
    },
    move(from, to) {
      mkdirSync(dirname(disk.path(to)), { recursive: true });
      renameSync(disk.path(from), disk.path(to));
    },
  });
}

test('a withheld folder stays withheld when it is moved, and a released one stays released', async () => {
  const app = await start({ 'HR/a.md': NOTE }, ['HR']);
  await app.add({ 'HR (conflicted copy)/pay.md': 'Salaries', 'HR (2)/forms.md': 'Forms' });
  await app.owner.call('sources.release', { id: 'default', path: 'HR (2)' });
  app.move('HR (conflicted copy)', 'Old/HR then');
  app.move('HR (2)', 'Forms');
  await settled(app);
  await app.add({ 'Old/HR then/later.md': 'Bonuses' });
  expect(await listed(app.client)).toEqual(['Forms/forms', 'open']);
});

test('a hidden folder that a sync program renames file by file is withheld with its new notes', async () => {
  const app = await start({ 'Health/a.md': NOTE, 'Health/b.md': 'Pills' }, ['Health']);
  await app.restart(async () => {
    for (const name of ['x', 'y', 'z']) await app.disk.write(`Medical/${name}.md`, `Note ${name}`);
    for (const name of ['a.md', 'b.md']) app.move(`Health/${name}`, `Medical/${name}`);
    rmSync(app.disk.path('Health'), { recursive: true });
  });
  await settled(app);
  expect(await listed(app.client)).toEqual(['open']);
});

test.each([
  ['2027-01-02 10.30 Call with Dr Smith.md', '2027-01-02 10.30 Call with Dr Smith 2.md', 'utf8'],
  ['diary.md', 'Copy of diary.md', 'utf8'],
  ['diary.md', 'diary 2.md', 'utf16le'],
])('a short private %s hides %s, saved as %s', async (original, copy, encoding) => {
  const app = await start({ [original]: Buffer.from(`\ufeff${MARK}${NOTE}`, encoding) });
  await app.add({ [copy]: NOTE });
  expect(await listed(app.client)).toEqual(['open']);
});

test.each([
  ['diary 2.md', `${NOTE}![[scan.png]]`],
  ['old.md', Buffer.from(`\ufeff${MARK}![[scan.png]]`, 'utf16le')],
  ['Health/café.md', Buffer.from('Café ![[scan.png]]', 'latin1')],
])('what %s embeds stays withheld when it is trashed', async (page, text) => {
  const app = await start({ 'diary.md': MARK + NOTE, 'Health/a.md': 'Pills' }, ['Health']);
  await app.add({ [page]: text, 'scan.png': 'a scan', 'soup.png': 'a bowl' });
  app.move(page, '.trash/page.md');
  await settled(app);
  expect(await eachReachable(app.client, ['scan.png', 'soup.png'])).toEqual([false, true]);
});

test('an embed that is not quite one hides its attachment too', async () => {
  const embeds = {
    'a.png': '```ad-note\n![[a.png]]\n```',
    'b.png': '    ![[b.png|300]]',
    'c d.png': '![x](att/c d.png)',
    'bill #12.png': '![](att/bill #12.png)',
    'i#2.png': '<a href="att/i#2.png">scan</a>',
    'j"k l.png': '![](att/j"k l.png)',
    'm(1 n.png': '![](att/m(1 n.png)',
    'o p.png': "![](att/o p.png 'see a.b')",
    'q[1.png': '```\n![[q[1.png]]\n```',
    'e.png': '![x](att\\e.png)',
    'f.png': '![x](att/f.png?raw=true)',
    'g.png': '![](att/g.png =200x)',
    'h.png': '![](file:///home/ann/Notes/att/h.png)',
  };
  const images = Object.keys(embeds).map((name) => [`att/${name}`, name]);
  const { client } = await start({
    ...Object.fromEntries(images),
    'diary.md': MARK + Object.values(embeds).join('\n\n'),
  });
  for (const [path] of images) expect([path, await reachable(client, path)]).toEqual([path, false]);
});

test('a loose embed hides the image at its path, and not a namesake', async () => {
  const images = {
    'my pics/photo.png': 'mine',
    'Work/photo.png': 'a desk',
    'pics/chart.png': 'mine',
    'chart.png': 'sales',
  };
  const { client } = await start({
    ...images,
    'diary.md': `${MARK}![a](my pics/photo.png) ![b](/pics/chart.png)`,
  });
  expect(await eachReachable(client, Object.keys(images))).toEqual([false, true, false, true]);
});

test.each([
  '/home/ann/Notes/img/scan.png',
  'file:///Users/ann/Notes/img/scan.png',
  'C:\\Notes\\img\\scan.png',
])('an embed of %s hides the image at that path, though a namesake is nearer', async (path) => {
  const { client } = await start({
    'img/scan.png': 'mine',
    'scan.png': 'a desk',
    'diary.md': `${MARK}![](${path})`,
  });
  expect(await reachable(client, 'img/scan.png')).toBe(false);
});

test.each([
  '[scan](file:///home/ann/Notes/img/scan.png)',
  '[scan](/home/ann/Notes/img/scan.png)',
  '<img src="file:///home/ann/Notes/img/scan.png">',
  '<img src="img/scan.png?raw=1">',
  '<a href="/Users/ann/Notes/img/scan.png#top">scan</a>',
  '![](c:/Notes/img/scan.png)',
  '![](~/Notes/img/scan.png)',
  '![](/Volumes/Stick/Notes/img/scan.png)',
  '![](/storage/emulated/0/Notes/img/scan.png)',
  '![](file:///home/ann/Notes%20(old)/img/scan.png "My scan, v1.2")',
  '<img src=img/scan.png alt=a.b>',
  '![scan][1]\n\n[1]: file:///home/ann/Notes/img/scan.png',
  '![scan](\n  img/scan.png)',
  '[scan](obsidian://open?vault=Notes&file=img%2Fscan.png)',
  '![](../Notes/img/scan.png)',
  '![](old/../img/scan.png)',
  '```ad-note\n[[scan.png]]\n```',
  '```ad-note\n| ![[scan.png\\|200]] |\n```',
  '<IMG SRC = "img/scan.png">',
  '<video poster="img/scan.png">',
  'See file:///home/ann/Notes/img/scan.png.',
  '![](app://local/home/ann/Notes/img/scan.png)',
  '![](assets:///home/ann/Notes/img/scan.png)',
  '![](\\\\nas\\Notes\\img\\scan.png)',
  '![](/srv/notes/img/scan.png)',
  '![](smb://nas/Notes/img/scan.png)',
  '<img srcset="img/small.png 1x, img/scan.png 2x">',
  '<div style="background: url(img/scan.png)">',
  '{{< figure img/scan.png >}}',
  'The result is in scan.png.',
])('%s in a private page hides the image', async (link) => {
  const { client } = await start({ 'img/scan.png': 'mine', 'diary.md': MARK + link });
  expect(await reachable(client, 'img/scan.png')).toBe(false);
});

test.each([
  'banner: /home/ann/Notes/img/my scan.png',
  'banner: img/my%20scan.png',
  'banner: "img\\\\my\\x20scan.png"',
  'banner: >-\n  img/my\n  scan.png',
  'cover:\n  image: img/my scan.png',
])('the property %s of a private page hides the image', async (property) => {
  const { client } = await start({
    'img/my scan.png': 'mine',
    'diary.md': `---\nprivate: true\n${property}\n---\n`,
  });
  expect(await reachable(client, 'img/my scan.png')).toBe(false);
});

test.each(['scan.png (1).png', '{1F-2A}.png', "the '90s.png"])(
  'a property of a private page hides the image %s',
  async (name) => {
    const { client } = await start({
      [name]: 'mine',
      'diary.md': `---\nprivate: true\nbanner: "${name}"\n---\n`,
    });
    expect(await reachable(client, name)).toBe(false);
  },
);

test('a private web page hides an image whose name it writes with entities', async () => {
  const page = '<p>#private</p><img src="Ren&eacute;&#39;s.png">';
  const { client } = await startSharingAll({ "René's.png": 'mine', 'diary.html': page });
  expect(await reachable(client, "René's.png")).toBe(false);
});

test("a path from a website's top hides the image in its folder of static files", async () => {
  const { client } = await start({ 'static/img/scan.png': 'mine', 'diary.md': `${MARK}![](/img/scan.png)` });
  expect(await reachable(client, 'static/img/scan.png')).toBe(false);
});

test('a full path of very many steps names only a few files', () => {
  const text = `<img src="~/${'a/'.repeat(400)}scan.png">`;
  expect(namedAttachments('a', plainDocument('a.md', 'note', text)).length).toBeLessThan(20);
});

test('the image beside a private page is withheld, and no namesake that the scan met before it', async () => {
  const images = Array.from({ length: 400 }, (_, at) => [`${at}/image.png`, 'x'.repeat(at + 1)]);
  const pages = ['100', '200', '399'].map((folder) => [`${folder}/diary.md`, `${MARK}![](image.png)`]);
  const app = await start(Object.fromEntries([...images, ...pages]));
  expect(await withheld(app)).toEqual(['100/image.png', '200/image.png', '399/image.png']);
});

test.each(['image.png', 'img/image.png'])(
  'an embed of %s hides both the image at the top, which Obsidian shows, and the one beside the page',
  async (path) => {
    const images = { [path]: 'top', [`Life/${path}`]: 'next to it', [`Work/${path}`]: 'a desk' };
    const app = await start(images);
    await app.add({ 'Life/diary.md': `${MARK}![[${path}]]` });
    expect(await withheld(app)).toEqual([`Life/${path}`, path]);
  },
);

test('an image on the web hides no namesake', async () => {
  const web = 'https://example.com/img/scan.png';
  const { client } = await start({
    'img/scan.png': 'mine',
    'diary.md': `${MARK}![]( ${web}) <img src=${web}> <img src="${web.slice('https:'.length)}">\n\n[1]: <${web}>`,
  });
  expect(await reachable(client, 'img/scan.png')).toBe(true);
});

test('an image whose name seems to begin with a source is hidden by a new embed, and listed', async () => {
  const app = await start({ '10:30.png': 'a scan' });
  expect(await reachable(app.client, '10:30.png')).toBe(true);
  await app.add({ 'diary.md': `${MARK}![[10:30.png]]` });
  expect(await reachable(app.client, '10:30.png')).toBe(false);
  expect(await withheld(app)).toEqual(['10:30.png']);
});

test('the pictures that Excalidraw exports are hidden with their drawing', async () => {
  const pictures = {
    'Art/x.excalidraw.svg': '<svg/>',
    'Art/x.excalidraw.dark.png': 'x',
    'Art/y.excalidraw.png': 'y',
  };
  const { client } = await start({ ...pictures, 'Art/x.excalidraw.md': MARK, 'Art/y.excalidraw.md': 'Open' });
  expect(await eachReachable(client, Object.keys(pictures))).toEqual([false, false, true]);
});

const drawing = (words) => `---\nexcalidraw-plugin: parsed\n---\n## Text Elements\n${words} ^a1\n`;

test('the pictures of a private drawing are hidden whatever its name, and a namesake of a note is not', async () => {
  const pictures = { 'Art/plan.svg': '<svg/>', 'Art/plan.dark.png': 'x', 'Art/note.png': 'y' };
  const { client } = await start({ ...pictures, 'Art/plan.md': drawing('#private'), 'Art/note.md': MARK });
  expect(await eachReachable(client, Object.keys(pictures))).toEqual([false, false, true]);
});

test.each([
  '![[x.excalidraw]]',
  '![[X.excalidraw.md|300]]',
  '![](Art/x.excalidraw.md)',
  '![[Art/x.excalidraw#^a1]]',
])(
  'a drawing that a private page embeds as %s is withheld with its pictures, until it is released',
  async (embed) => {
    const files = { 'Art/x.excalidraw.md': drawing('biopsy'), 'Art/x.excalidraw.png': 'x' };
    const app = await start({ 'Art/y.excalidraw.md': drawing('leeks'), 'a.md': `${MARK}${embed}` });
    const { client, owner } = app;
    await app.add(files);
    expect(await listed(client)).toEqual(['Art/y.excalidraw', 'open']);
    expect((await client.call('search', { query: 'biopsy' })).results).toEqual([]);
    expect(await eachReachable(client, Object.keys(files))).toEqual([false, false]);
    const edit = { slug: 'Art/x.excalidraw', append: 'more' };
    expect((await client.refusal('edit_page', edit)).error).toBe('page_not_found');

    for (const path of Object.keys(files)) await owner.call('sources.release', { id: 'default', path });
    expect(await eachReachable(client, Object.keys(files))).toEqual([true, true]);
  },
);

test('a drawing closes and opens with the mark of its page, and stays outside a fence with it', async () => {
  const files = { 'Art/x.excalidraw.md': drawing('biopsy'), 'Art/x.excalidraw.png': 'x' };
  const app = await start({ ...files, 'Life/a.md': '![[x.excalidraw]]' });
  const fenced = await app.connect({ profile: 'memory-reader', readFolders: folders('Art') });
  expect(await listed(fenced)).toEqual([]);
  expect(await eachReachable(fenced, Object.keys(files))).toEqual([false, false]);

  const renaming = { slug: 'Art/x.excalidraw', to: 'Art/x' };
  expect((await app.client.refusal('move_page', renaming)).error).toBe('move_widens_access');

  expect(await listed(app.client)).toContain('Art/x.excalidraw');
  await app.add({ 'Life/a.md': `${MARK}![[x.excalidraw]]` });
  expect(await listed(app.client)).toEqual(['open']);
  await app.add({ 'Life/a.md': '![[x.excalidraw]]' });
  await expect.poll(() => eachReachable(app.client, Object.keys(files))).toEqual([true, true]);

  await app.add({ 'Life/a.md': 'No drawing' });
  expect(await listed(fenced)).toEqual(['Art/x.excalidraw']);
});

test('what a withheld drawing embeds is withheld at any depth, and a link by alias hides no drawing', async () => {
  const app = await start({
    'a.excalidraw.md': drawing('[[b.excalidraw]]'),
    'b.excalidraw.md': drawing('[[c.excalidraw]] [[a.excalidraw]]'),
    'c.excalidraw.md': drawing('[[c.png]] [[b.excalidraw]]'),
    'c.png': 'c',
    'd.excalidraw.md': '---\naliases: [Floor]\n---\n',
  });
  const inner = ['b.excalidraw.md', 'c.excalidraw.md', 'c.png'];
  expect(await eachReachable(app.client, inner)).toEqual([true, true, true]);
  await app.add({ 'p.md': `${MARK}![[a.excalidraw]] [[Floor]]` });
  expect(await eachReachable(app.client, inner)).toEqual([false, false, false]);
  expect(await listed(app.client)).toEqual(['d.excalidraw', 'open']);
  await app.owner.call('sources.release', { id: 'default', path: 'a.excalidraw.md' });
  expect(await eachReachable(app.client, inner)).toEqual([true, true, true]);
});

const NESTED = {
  'Art/a.excalidraw.md': drawing('[[b.excalidraw]]'),
  'Art/b.excalidraw.md': drawing('[[c.png]]'),
  'Art/c.png': 'c',
};
const EMBED = '![[a.excalidraw]]';
const release = (app, path) => app.owner.call('sources.release', { id: 'default', path });

test.each(Object.keys(NESTED))('%s goes with a mark that no watcher has reported', async (path) => {
  const app = await start({ ...NESTED, 'p.md': EMBED });
  const write = await unheardWriter(app, 'p.md');
  expect(await eachReachable(app.client, [path])).toEqual([true]);
  write(MARK + EMBED);
  expect(await eachReachable(app.client, [path])).toEqual([false]);
});

test('drawings at any depth are listed again in a fence once no page outside it embeds them', async () => {
  const app = await start({ ...NESTED, 'p.md': EMBED });
  const fenced = await app.connect({ profile: 'memory-reader', readFolders: folders('Art') });
  expect(await listed(fenced)).toEqual([]);
  await app.client.call('delete_page', { slug: 'p' });
  expect(await listed(fenced)).toEqual(['Art/a.excalidraw', 'Art/b.excalidraw']);
});

test('what is withheld only through a drawing is listed, and released on its own', async () => {
  const app = await start({ ...NESTED, 'p.md': MARK + EMBED });
  expect(await withheld(app)).toEqual(Object.keys(NESTED));
  await release(app, 'Art/b.excalidraw.md');
  expect(await eachReachable(app.client, Object.keys(NESTED))).toEqual([false, true, true]);
  expect(await withheld(app)).toEqual(['Art/a.excalidraw.md']);
});

test('an image that a private page and its copy embed is shared by one release', async () => {
  const app = await start({ 'diary.md': `${MARK}${NOTE}![[c.png]]`, 'c.png': 'c' });
  await app.add({ 'diary 2.md': `${NOTE}![[c.png]]` });
  await release(app, 'c.png');
  expect(await eachReachable(app.client, ['c.png', 'diary 2.md'])).toEqual([true, false]);
});

test('a released image is withheld again when another withheld drawing embeds it', async () => {
  const app = await start({ ...NESTED, 'p.md': MARK + EMBED });
  await release(app, 'Art/c.png');
  await app.add({
    'Art/b.excalidraw.md': drawing('[[c.png]] [[d.excalidraw]]'),
    'Art/d.excalidraw.md': drawing('[[c.png]]'),
  });
  expect(await reachable(app.client, 'Art/c.png')).toBe(false);
  expect(await withheld(app)).toContain('Art/c.png');
});

test('an image stays withheld when the inner drawing that embeds it is deleted', async () => {
  const app = await start({ ...NESTED, 'p.md': MARK + EMBED });
  rmSync(app.disk.path('Art/b.excalidraw.md'));
  await settled(app);
  expect(await reachable(app.client, 'Art/c.png')).toBe(false);
});

test.each(['Art/a.excalidraw.md', 'Art/b.excalidraw.md'])(
  'an image stays withheld while %s is empty in the middle of a save',
  async (path) => {
    const app = await start({ ...NESTED, 'p.md': MARK + EMBED });
    await app.add({ [path]: '' });
    expect(await reachable(app.client, 'Art/c.png')).toBe(false);
  },
);

test.each([
  ['Art/c.png', 'Art/d.png', renameSync],
  ['Art/c.png', 'Art/c (conflicted copy).png', cpSync],
  ['Art/b.excalidraw.md', 'Art/e.excalidraw.md', renameSync],
  ['Art/b.excalidraw.md', 'Art/b.excalidraw (conflicted copy).md', cpSync],
])('%s, which a withheld drawing embeds, is withheld as %s too', async (from, to, put) => {
  const app = await start({ ...NESTED, 'p.md': MARK + EMBED });
  put(app.disk.path(from), app.disk.path(to));
  await settled(app);
  expect(await eachReachable(app.client, [to, 'Art/c.png'])).toEqual([false, false]);
});

test('what a drawing embeds opens with its page, though the drawing was edited meanwhile', async () => {
  const app = await start({ ...NESTED, 'p.md': MARK + EMBED });
  // Saved in place, the drawing may be read while it is empty, and so seem to have dropped its link.
  await app.disk.write('.saving', drawing('[[c.png]] and more'));
  app.move('.saving', 'Art/b.excalidraw.md');
  await settled(app);
  await app.add({ 'p.md': EMBED });
  await expect.poll(() => reachable(app.client, 'Art/c.png')).toBe(true);
  await app.add({ 'Art/c (conflicted copy).png': 'c' });
  expect(await withheld(app)).toEqual([]);
});

test.each([
  ['Art/hls__labs', 'Art/notes', 'Art/more/hls__labs'],
  ['Art/labs/clip.png', 'Art/clip.png', 'Art/labs/cut.png'],
])('%s is not renamed away from the PDF that keeps it from an app', async (slug, away, along) => {
  const app = await start({
    'Life/a.md': '[[labs.pdf]]',
    'Art/labs.pdf': pdfSaying('lymphoma'),
    'Art/hls__labs.md': '[[labs.pdf]] lymphoma',
    'Art/labs/clip.png': 'clip',
  });
  await app.connect({ profile: 'memory-reader', readFolders: folders('Art') });
  expect((await app.client.refusal('move_page', { slug, to: away })).error).toBe('move_widens_access');
  await app.client.call('move_page', { slug, to: along });
});

test('a new folder of open pages stays open when it gets a hidden one', async () => {
  const app = await start({ 'Journal/2025/a.md': NOTE, 'Journal/2026/b.md': 'Pills' }, ['Journal']);
  await app.add({ 'Archive/x.md': 'Bricks', 'Archive/y.md': 'Mortar' });
  app.move('Journal/2025/a.md', 'Archive/a.md');
  rmSync(app.disk.path('Journal/2025'), { recursive: true });
  await settled(app);
  expect(await listed(app.client)).toEqual(['Archive/x', 'Archive/y', 'open']);
});

test('a mark in an indented paragraph withholds its page, and one in indented code does not', async () => {
  const { client } = await start({
    'a.md': 'Dear diary\n\n\tI did a bad thing #private',
    'b.md': 'Code\n\n    class A { #private = 1 }',
  });
  expect(await listed(client)).toEqual(['b', 'open']);
});

test('a PDF that was exported from a private page is withheld', async () => {
  const app = await start({ 'diary.md': MARK + NOTE });
  await app.add({ 'diary.pdf': pdfSaying(NOTE) });
  expect(await withheld(app)).toEqual(['diary.pdf']);
});

test('a PDF with a private mark of its own is withheld', async () => {
  const app = await start({ 'therapy.pdf': pdfSaying('Notes\n#private'), 'menu.pdf': pdfSaying('Soup') });
  expect(await withheld(app)).toEqual(['therapy.pdf']);
  expect(await eachReachable(app.client, ['therapy.pdf', 'menu.pdf'])).toEqual([false, true]);
});

test('a new version of a hidden image is withheld, and another image is not', async () => {
  const scan = 'x'.repeat(30_000);
  const app = await start({ 'diary.md': `${MARK}![[image.png]]`, 'image.png': scan });
  const images = {
    'image (conflicted copy).png': 'cropped',
    'xray.png': scan,
    'image of a bowl.png': 'a bowl',
  };
  await app.add(images);
  expect(await eachReachable(app.client, Object.keys(images))).toEqual([false, false, true]);
});

test('an attachment that a client has moved is hidden by a private page, though it has a namesake', async () => {
  const app = await start({ 'Old/labs.png': 'results', 'x/y/labs.png': 'other' });
  await app.client.call('move_page', { slug: 'Old/', to: 'New/' });
  await app.add({ 'New/diary.md': `${MARK}![[labs.png]]` });
  expect(await reachable(app.client, 'New/labs.png')).toBe(false);
});
