import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { fetchError, found, listed, unheardWriter } from './looks.ts';
import { startSharingAll } from '../../support/formats.ts';

const reachable = async (client, path) => !(await client.attempt('get_attachment', { path })).failed;

test("a PDF's text is searched and read beside the note of the same name", async () => {
  const { client } = await startBrain({ 'paper.pdf': pdfSaying('Zebras of the plain'), 'paper.md': 'Notes' });
  expect(await found(client, 'zebra')).toEqual(['paper.pdf']);
  expect((await client.call('fetch', { id: 'paper.pdf' })).text).toBe('Zebras of the plain');
  expect((await client.call('fetch', { id: 'paper' })).text).toBe('Notes');
});

test('an attachment is reached by path or name, inside the fence, unless something hidden embeds it', async () => {
  const takes = '<!--- gbrain:takes:begin -->\n| 1 | ![[in-row.png]] |\n<!--- gbrain:takes:end -->\n';
  const images = [
    'Work/img/free',
    'Work/shared',
    'Work/of-private',
    'Work/of-fenced',
    'Work/in-row',
    'Medical/scan',
  ];
  const { client } = await startBrain(
    {
      ...Object.fromEntries(images.map((name) => [`${name}.png`, 'image'])),
      'Work/data.csv': 'a,b',
      'Work/open.md': `![[shared.png]] ![[of-private.png]] ![[Medical/scan.png]]\n\n${takes}`,
      'Work/mine.md': '![[of-private.png]] #private',
      'Medical/a.md': '![x](../Work/of-fenced.png)',
    },
    { grant: { readFolders: [{ source: null, path: 'Work' }] } },
  );
  for (const path of ['free.png', 'Work/img/free.png', 'shared.png'])
    expect([path, await reachable(client, path)]).toEqual([path, true]);
  for (const path of [
    'of-private.png',
    'Work/of-fenced.png',
    'in-row.png',
    'scan.png',
    'Medical/scan.png',
    'Work/data.csv',
    'Work/open.md',
  ]) {
    expect([path, await reachable(client, path)]).toEqual([path, false]);
  }
});

test('a PDF goes with the page that embeds it, the moment that turns private', async () => {
  const app = await startBrain({ 'scan.pdf': pdfSaying('zebra'), 'a.md': '![[scan.pdf]]' });
  const write = await unheardWriter(app, 'a.md');
  expect(await found(app.client, 'zebra')).toEqual(['scan.pdf']);
  write('![[scan.pdf]] #private');
  expect(await found(app.client, 'zebra')).toEqual([]);
  expect(await listed(app.client)).toEqual([]);
  expect((await app.client.call('get_overview')).sources[0].pages).toBe(0);
  expect(await fetchError(app.client, 'scan.pdf')).toBe('page_not_found');
  expect(await reachable(app.client, 'scan.pdf')).toBe(false);
});

test('a new attachment is reached at once, but not when a new private page embeds it', async () => {
  const { client, disk } = await startBrain();
  await disk.write('free.png', 'image');
  expect(await reachable(client, 'free.png')).toBe(true);
  await disk.write('a.md', '![[scan.pdf]] #private');
  await disk.write('scan.pdf', pdfSaying('zebra'));
  expect(await fetchError(client, 'scan.pdf')).toBe('page_not_found');
});

test.each(['scan.png', 'Notes/scan.png'])(
  'a client cannot free a hidden image by making a page named %s',
  async (slug) => {
    const { client, disk } = await startBrain({
      'img/scan.png': 'image',
      'Notes/mine.md': '![[scan.png]] #private',
    });
    await client.call('put_page', { slug: `${slug}.md`, content: 'Decoy' });
    expect(disk.has(`${slug}.md`)).toBe(true);
    expect(await reachable(client, 'img/scan.png')).toBe(false);
  },
);

test('an image stays hidden when the private page that embeds it becomes unreadable', async () => {
  const app = await startBrain({ 'scan.png': 'image', 'a.md': '![[scan.png]] #private' });
  await app.disk.write('a.md', Buffer.from('![[scan.png]] #private caf\xe9', 'latin1'));
  expect(await reachable(app.client, 'scan.png')).toBe(false);
});

const PRIVATE_NOTE = '# Café\n\n![[reçu.png]] ![x](scan.png) #private\n';

test.each([
  ['Windows-1252', Buffer.from(PRIVATE_NOTE, 'latin1')],
  ['UTF-16', Buffer.from(`\ufeff${PRIVATE_NOTE}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${PRIVATE_NOTE}`, 'utf16le').swap16()],
  ['UTF-8 with one stray byte', Buffer.concat([Buffer.from(PRIVATE_NOTE), Buffer.of(0xe9)])],
  ['more than 10 MB', PRIVATE_NOTE + 'A line of a long log.\n'.repeat(500_000)],
])('what a page embeds is hidden though the page, saved as %s, was never readable', async (_, note) => {
  const images = ['reçu.png', 'scan.png', 'free.png'];
  const app = await startBrain({ 'a.md': note, ...Object.fromEntries(images.map((name) => [name, name])) });
  const reached = () => Promise.all(images.map((name) => reachable(app.client, name)));
  expect(await reached()).toEqual([false, false, true]);
  await app.disk.write('a.md', '![[reçu.png]] ![x](scan.png)');
  await expect.poll(reached).toEqual([true, true, true]);
});

test.each([
  '![](file:///home/ann/Notes/my img/scan.png)',
  '<a href="my img/scan.png">a</a>',
  '`![[scan.png]]`',
])('%s hides its image from a private row, and from a page that cannot be read', async (embed) => {
  const takes = `<!--- gbrain:takes:begin -->\n| 1 | ${embed} |\n<!--- gbrain:takes:end -->\n`;
  for (const page of [takes, Buffer.from(`Café ${embed}`, 'latin1')]) {
    const { client } = await startBrain({
      'my img/scan.png': 'a scan',
      'soup.png': 'a bowl',
      'page.md': page,
    });
    expect([await reachable(client, 'my img/scan.png'), await reachable(client, 'soup.png')]).toEqual([
      false,
      true,
    ]);
  }
});

test('a client cannot uncover what a private row embeds by deleting, moving or fencing in its page', async () => {
  const takes = '<!--- gbrain:takes:begin -->\n| 1 | ![](scan.png) |\n<!--- gbrain:takes:end -->\n';
  const { client } = await startBrain({ 'a/scan.png': 'image', 'a/page.md': `Top\n\n${takes}\nEnd\n` });
  await client.call('move_page', { slug: 'a/page', to: 'b/page' });
  expect(await reachable(client, 'a/scan.png')).toBe(false);
  await client.call('delete_page', { slug: 'b/page' });
  await client.call('put_page', {
    slug: 'a/page',
    content: `![](scan.png)\n\n${takes.replace('scan', 'own')}`,
  });
  await client.call('edit_page', { slug: 'a/page', append: { text: 'More' } });
  expect(await reachable(client, 'a/scan.png')).toBe(false);
  await client.call('restore_page', { slug: 'b/page' });
  const edits = ['Top', 'End'].map((old_text) => ({ old_text, new_text: '~~~' }));
  await client.call('edit_page', { slug: 'b/page', edits });
  expect(await reachable(client, 'a/scan.png')).toBe(false);
});

test('what a private Org file links to is hidden with it', async () => {
  const app = await startSharingAll({
    'diary.org': '* Results :private:\n[[file:img/scan.png]] [[./labs.png][the labs]]\n',
    'img/scan.png': 'a scan',
    'labs.png': 'the labs',
  });
  for (const path of ['img/scan.png', 'labs.png']) expect(await reachable(app.client, path)).toBe(false);
});
