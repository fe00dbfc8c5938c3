import { expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { found, problems } from '../sources/looks.ts';

test('invalid frontmatter and a PDF without text are listed until mended, and can be read meanwhile', async () => {
  const page = '---\ntitle: Zebra\nsays: a: b\n---\nzebra\n';
  const app = await startBrain({ 'a.md': page, 'scan.pdf': pdfSaying('') });

  expect(Object.fromEntries((await problems(app)).map(({ path, reason }) => [path, reason]))).toEqual({
    'a.md': expect.stringMatching(/not valid YAML.*line 3/),
    'scan.pdf': expect.stringContaining('holds no text'),
  });
  expect((await app.client.call('fetch', { id: 'a' })).text).toBe(page);
  expect((await app.client.call('fetch', { id: 'scan.pdf' })).text).toBe('');
  expect(await found(app.client, 'zebra')).toEqual(['a']);

  await app.disk.write('a.md', page.replace('a: b', 'b'));
  await app.disk.write('scan.pdf', pdfSaying('zebra'));
  await expect.poll(() => problems(app)).toEqual([]);
});
