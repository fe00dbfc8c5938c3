import { rename, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';

async function startCiting(files) {
  const app = await startBrain(files);
  const urlOf = async (slug) => (await app.client.call('get_page', { slug })).url;
  const pageAt = async (url) => (await (await fetch(url)).text()).replace(url.split('/p/')[1], 'REF');
  const editorLinkAt = async (url) =>
    /href="((?:obsidian|logseq):[^"]*)"/.exec(await pageAt(url))?.[1].replaceAll('&amp;', '&');
  const allow = () => app.owner.call('sources.update', { id: 'default', opensInEditor: true });
  return { ...app, urlOf, pageAt, editorLinkAt, allow, vault: encodeURIComponent(basename(app.disk.folder)) };
}

test('a citation opens in Obsidian only once allowed, and not while its page is hidden or withheld', async () => {
  const names = ['Work/Q&A "1"', 'marked', 'near', 'Old/note', 'Team/note', 'deleted'];
  const files = Object.fromEntries(names.map((name) => [`${name}.md`, `About ${name}\n`]));
  const app = await startCiting({
    '.obsidian/app.json': '{}',
    ...files,
  });
  const { owner, disk, server, urlOf, pageAt, editorLinkAt, allow, vault } = app;
  const [open, ...others] = await Promise.all(names.map(urlOf));
  const unknown = await pageAt(`${server.localUrl}/p/unknown`);
  expect(await pageAt(open)).toBe(unknown);

  await allow();
  expect(await editorLinkAt(open)).toBe(`obsidian://open?vault=${vault}&file=Work%2FQ%26A%20%221%22.md`);
  for (const url of others) expect(await editorLinkAt(url)).toBeDefined();

  await disk.write('marked.md', '#private\n');
  await disk.write('near.md', 'Status: private\n');
  await owner.call('sources.update', { id: 'default', hiddenFolders: ['Old'] });
  await app.connect({ hiddenFolders: [{ source: 'default', path: 'Team' }] });
  await rm(disk.path('deleted.md'));
  for (const url of others) expect(await pageAt(url)).toBe(unknown);
  await owner.call('exposure.pause', { paused: true });
  expect(await editorLinkAt(open)).toBeUndefined();
});

test('Logseq is given the name that it knows a page by', async () => {
  const { urlOf, editorLinkAt, allow, vault } = await startCiting({
    'logseq/config.edn': '{}',
    'pages/a___b.md': '- One\n',
    'pages/file.md': 'title:: Why?\n\n- Two\n',
    'journals/2027_01_02.md': '- Three\n',
  });
  await allow();
  const names = {
    'pages/a___b': 'a%2Fb',
    'pages/file': 'Why%3F',
    'journals/2027_01_02': 'Jan%202nd%2C%202027',
  };
  for (const [slug, name] of Object.entries(names))
    expect(await editorLinkAt(await urlOf(slug))).toBe(`logseq://graph/${vault}?page=${name}`);
});

test('the owner follows links to private pages too, but to nothing outside the source', async () => {
  const { owner, urlOf } = await startCiting({
    'a.md': 'Hi\n',
    'diary.md': '#private\n',
    'img/x.png': 'png',
  });
  const ref = (await urlOf('a')).split('/p/')[1];
  const targets = ['diary', 'x.png', 'nowhere', '../../home/admin-token'];
  const refs = Object.fromEntries(await owner.call('cited.links', { ref, targets }));
  expect(Object.keys(refs)).toEqual(['diary', 'x.png']);
  expect(await owner.call('pages.cited', { ref: refs.diary })).toMatchObject({ text: '#private\n' });
  expect(await owner.call('cited.image', { ref: refs['x.png'] })).toBe(
    `data:image/png;base64,${btoa('png')}`,
  );
  await expect(owner.call('cited.image', { ref })).rejects.toMatchObject({ code: 'not_found' });
});

test('a citation into a missing folder says so, and not that the page was deleted', async () => {
  const { owner, disk, urlOf } = await startCiting({ 'a.md': 'Hi\n' });
  const ref = (await urlOf('a')).split('/p/')[1];
  await rename(disk.folder, `${disk.folder} away`);
  await expect(owner.call('pages.cited', { ref })).rejects.toMatchObject({ code: 'source_unavailable' });
});
