import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { runCli } from '../../support/cli.ts';
import { canvasOf, docxOf, paragraph, startSharingAll } from '../../support/formats.ts';
import { fetchError, found, listed, notices, problems } from '../sources/looks.ts';

const FURTHER = {
  'a.canvas': canvasOf([{ text: 'zebra' }]),
  'a.csv': 'name\nzebra',
  'a.docx': docxOf(paragraph('zebra')),
  'a.html': '<p>zebra',
  'a.org': '* zebra',
  'a.txt': 'zebra',
};
const PNG = Buffer.from('89504e470d0a1a0a', 'hex');

test('a further format exists for clients only while its source lists it', async () => {
  const app = await startBrain({
    ...FURTHER,
    'a.md': 'zebra ![[a.txt]]',
    'torn.docx': 'zebra',
    '~$a.docx': 'Ann',
  });
  const { client, home } = app;
  const formats = async (...words: string[]) => {
    const { json } = await runCli(home, ['sources', 'formats', 'default', ...words, '--json']);
    await app.indexed();
    return json;
  };
  async function expectOnlyMarkdown() {
    expect(await found(client, 'zebra')).toEqual(['a']);
    expect(await listed(client)).toEqual(['a']);
    for (const path of [...Object.keys(FURTHER), 'torn.docx']) {
      expect(await fetchError(client, path)).toBe('page_not_found');
      expect(await client.refusal('get_attachment', { path })).toEqual(
        await client.refusal('get_attachment', { path: `no${path}` }),
      );
    }
  }

  expect(await formats()).toEqual([]);
  await expectOnlyMarkdown();
  expect(await problems(app)).toEqual([]);
  expect((await runCli(home, ['sources', 'formats', 'default'])).stdout).toMatch(/docx\s+2\s+no/);
  expect((await runCli(home, ['sources', 'formats', 'default', 'exe'])).stderr).toContain(
    'no further format "exe"',
  );

  expect(await formats('.TXT, csv')).toEqual(['csv', 'txt']);
  expect(await found(client, 'zebra')).toEqual(['a', 'a.csv', 'a.txt']);

  expect(await formats('all')).toContain('canvas');
  expect(await found(client, 'zebra')).toEqual(['a', ...Object.keys(FURTHER)]);
  for (const id of Object.keys(FURTHER)) expect((await client.call('fetch', { id })).text).toContain('zebra');
  expect(await problems(app)).toMatchObject([{ path: 'torn.docx' }]);

  await app.owner.call('sources.update', { id: 'default', formats: [] });
  await expectOnlyMarkdown();
  await expect.poll(() => problems(app)).toEqual([]);
});

test('a source from before there were further formats is offered them once', async () => {
  const app = await startBrain({ 'passwords.txt': 'zebra' });
  const file = join(app.home, 'state.json');
  const heard = { events: [] };
  const onEvent = (event) => heard.events.push(event);
  const forget = () =>
    writeFileSync(file, readFileSync(file, 'utf8').replace(/,\s*"formatsOffered": true/, ''));
  await app.restart(forget, { borrowedBy: 'command' });
  await app.indexed();
  await app.restart(undefined, { onEvent });
  await expect.poll(() => notices(heard)).toMatchObject([{ body: expect.stringContaining('1 .txt') }]);
  await app.restart(undefined, { onEvent });
  await app.indexed();
  expect(await found(await app.connect(), 'zebra')).toEqual([]);
  expect(notices(heard)).toHaveLength(1);
});

test('marks, hidden folders and hidden pages hide files of every format', async () => {
  const app = await startSharingAll({
    'open.txt': 'zebra',
    'marked.txt': 'zebra #private',
    'marked.canvas': canvasOf([{ text: 'zebra #private' }]),
    'Health/a.csv': 'zebra',
    'mine.md': '#private ![[pay.csv]] [[quote.docx]]',
    'pay.csv': 'zebra',
    'quote.docx': docxOf(paragraph('zebra')),
  });
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'] });
  expect(await found(app.client, 'zebra')).toEqual(['open.txt']);
  expect(await listed(app.client)).toEqual(['open.txt']);
});

test('a private canvas hides its attachments though canvases are not shared, and no other does', async () => {
  const { client } = await startBrain({
    'mine.canvas': canvasOf([{ text: '#private' }, { file: 'scan.png' }]),
    'torn.canvas': canvasOf([{ file: 'maybe.png' }]).slice(0, -9),
    'open.canvas': canvasOf([{ file: 'logo.png' }]),
    'scan.png': PNG,
    'maybe.png': PNG,
    'logo.png': PNG,
  });
  for (const path of ['scan.png', 'maybe.png'])
    expect(await client.refusal('get_attachment', { path })).toEqual(
      await client.refusal('get_attachment', { path: 'none.png' }),
    );
  expect(await fetchError(client, 'torn.canvas')).toBe('page_not_found');
  await client.call('get_attachment', { path: 'logo.png' });
});

test('a canvas names the files that the client may see, and gives nothing of the others', async () => {
  const { client } = await startSharingAll({
    'Map.canvas': canvasOf(
      [
        { file: 'Plans/Open.md' },
        { file: 'Divorce.md' },
        { text: 'See ![[Divorce#Lawyer|it]] now' },
        { file: 'Gone.md' },
      ],
      [{ fromNode: 'n0', toNode: 'n1', label: 'leads to' }],
    ),
    'Plans/Open.md': 'Open words',
    'Divorce.md': '#private\n# Lawyer\nzebra',
  });
  const page = await client.call('get_page', { slug: 'Map.canvas' });
  expect(page.content).toContain('- Card 1 [[Plans/Open]] → Card 2 (file): leads to');
  expect((await client.call('get_page', { slug: 'Map.canvas', section: 'Card 3' })).content).toBe(
    '## Card 3\nSee (file) now\n\n',
  );
  const answers = [
    page,
    await client.call('fetch', { id: 'Map.canvas' }),
    await client.call('get_links', { slug: 'Map.canvas' }),
    await client.call('search', { query: 'leads' }),
    await client.call('grep', { pattern: 'Card' }),
    await client.call('query', { fields: ['file.links', 'file.embeds', 'file.unresolved'] }),
  ];
  expect(JSON.stringify(answers)).not.toMatch(/Divorce|Lawyer|zebra|Gone/);
  expect(await found(client, 'Divorce')).toEqual([]);
  expect(await client.refusal('get_backlinks', { slug: 'Divorce' })).toMatchObject({
    error: 'page_not_found',
  });
  expect((await client.call('get_backlinks', { slug: 'Plans/Open' })).results).toMatchObject([
    { from_slug: 'Map.canvas' },
  ]);
});
