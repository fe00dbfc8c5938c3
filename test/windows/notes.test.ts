import { readdirSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { found, listed } from '../integration/sources/looks.ts';
import { HOME, lacksWine, NOTES, startOnWindows, WINDOWS_CLI } from './wine.ts';

const append = (slug: string, text: string) => ({ slug, append: { text } });

describe.skipIf(lacksWine())('on Windows', { timeout: 120_000 }, () => {
  test.each([NOTES, 'D:\\'])(
    'a client signs in, searches, edits and moves in %s, and the owner undoes it',
    async (folder) => {
      const files = {
        'Work/Plan.md': '# Plan\r\n\r\nFeed the zebra.\r\n',
        'Café.md': 'See [[Work/Plan]].\r\n',
      };
      const { client, owner, disk } = await startOnWindows(files, folder);
      expect(await owner.call('sources.list')).toMatchObject([{ folder, pages: 2 }]);
      expect(await found(client, 'zebra')).toEqual(['Work/Plan']);

      await client.call('edit_page', append('work/PLAN', 'And the okapi.'));
      expect(await disk.read('Work/Plan.md')).toMatch(/zebra\.\r\n(\r\n)?And the okapi\.\r\n$/);
      await client.call('put_page', { slug: 'WORK/New', content: 'gnu' });
      expect(readdirSync(disk.path('Work'))).toEqual(['New.md', 'Plan.md']);
      expect((await client.refusal('move_page', { slug: 'Work/Plan', to: 'work/NEW' })).error).toBe(
        'page_exists',
      );

      await client.call('move_page', { slug: 'Work/Plan', to: 'Done/Zoo' });
      await client.call('delete_page', { slug: 'Work/New' });
      expect(await found(client, 'okapi')).toEqual(['Done/Zoo']);
      expect(await disk.read('Café.md')).toBe('See [[Done/Zoo]].\r\n');

      const changes = await owner.call('changes.list', {});
      expect(changes).toHaveLength(4);
      for (const { id } of changes) await owner.call('changes.undo', { id });
      expect(await listed(client)).toEqual(['Café', 'Work/Plan']);
      for (const [path, text] of Object.entries(files)) expect(await disk.read(path)).toBe(text);
    },
  );

  test("the owner's saves, renames and private marks are heard", async () => {
    const { client, disk } = await startOnWindows({ 'Work/a.md': 'zebra', 'Work/b.md': 'zebra' });
    const expectFound = (slugs: string[]) => expect.poll(() => found(client, 'zebra')).toEqual(slugs);

    await disk.write('Work/c.md', 'zebra');
    await expectFound(['Work/a', 'Work/b', 'Work/c']);
    await rename(disk.path('Work/a.md'), disk.path('Work/A.md'));
    await expectFound(['Work/A', 'Work/b', 'Work/c']);
    await disk.write('Work/b.md', 'zebra #private');
    await rm(disk.path('Work/c.md'));
    await expectFound(['Work/A']);
    await rename(disk.path('Work'), disk.path('Job'));
    await expectFound(['Job/A']);
  });

  test('no other spelling reaches a hidden folder, a private page or a dot-folder', async () => {
    const files = {
      'Medical records/scan.md': 'zebra',
      'Medical records/scan.png': 'zebra',
      'Private thoughts.md': 'zebra #private',
      '.obsidian/notes.md': 'zebra',
      'Open to everyone/page.md': 'okapi',
    };
    const { client, owner, disk, windows, indexed } = await startOnWindows(files);
    await owner.call('sources.update', { id: 'default', hiddenFolders: ['Medical records'] });
    await indexed();
    const short = (name: string) => windows.shortPath(`${NOTES}\\${name}`).split('\\').at(-1);
    // Short names do work on this disk, so a refusal below is Brainstem's.
    expect(short('Open to everyone')).toContain('~');
    expect((await client.call('get_page', { slug: `${short('Open to everyone')}/page` })).content).toBe(
      'okapi',
    );

    const folders = [
      'MEDICAL RECORDS/',
      'Medical records\\',
      'Medical records./',
      'Medical records /',
      'Medical records::$INDEX_ALLOCATION/',
      'Medical records:$I30:$INDEX_ALLOCATION/',
      'Open to everyone\\..\\Medical records\\',
      `${short('Medical records')}/`,
      `${NOTES}\\Medical records\\`,
      `${short('.obsidian')}/`,
    ];
    const pages = [
      'PRIVATE THOUGHTS',
      'Private thoughts.md.',
      'Private thoughts.md ',
      'Private thoughts.md::$DATA',
      'Private thoughts.md:stream',
      short('Private thoughts.md'),
      `${short('.obsidian')}/notes`,
    ];
    const onDisk = () => new Set(readdirSync(disk.folder, { recursive: true }));
    const before = onDisk();

    for (const slug of [...pages, ...folders.map((folder) => `${folder}scan`)]) {
      expect([slug, (await client.refusal('get_page', { slug })).error]).toEqual([slug, 'page_not_found']);
      await client.refusal('edit_page', append(slug, 'x'));
      await client.refusal('delete_page', { slug });
    }
    for (const folder of folders) {
      await client.refusal('get_attachment', { path: `${folder}scan.png` });
      await client.refusal('put_page', { slug: `${folder}new`, content: 'x' });
      await client.refusal('move_page', { slug: 'Open to everyone/page', to: `${folder}moved` });
      const { json } = await client.attempt('list_pages', { folder });
      expect([folder, json.results ?? []]).toEqual([folder, []]);
    }
    for (const slug of ['PRIVATE THOUGHTS', short('Private thoughts.md')])
      await client.refusal('put_page', { slug, content: 'x' });

    expect(await found(client, 'zebra')).toEqual([]);
    expect(onDisk()).toEqual(before);
    for (const [path, text] of Object.entries(files)) expect(await disk.read(path)).toBe(text);
  });

  test('a write waits for a program that holds the page, and names one that never lets go', async () => {
    const { client, disk, windows } = await startOnWindows({ 'a.md': 'A\n' });
    // Windows does not replace a file that is open. This lets go once it sees Brainstem's draft, if it is told to.
    const holder = windows.node(
      '--eval',
      `const fs = require('node:fs'), folder = process.argv[1];
       fs.openSync(folder + '/a.md');
       console.log('holding');
       setInterval(() => {
         const names = fs.readdirSync(folder);
         if (names.includes('let-go') && names.some((name) => name.endsWith('.tmp'))) process.exit();
       }, 500);`,
      NOTES,
    );
    await expect.poll(holder.printed).toContain('holding');

    expect(await client.refusal('edit_page', append('a', 'B'))).toMatchObject({
      error: 'write_failed',
      message: expect.stringContaining('Another program holds the page open'),
    });
    expect(readdirSync(disk.folder)).toEqual(['a.md']);

    await disk.write('let-go', '');
    await client.call('edit_page', append('a', 'C'));
    expect(await disk.read('a.md')).toMatch(/^A\s+C\n$/);
  });

  test('a folder with a locked file in it is not moved by halves', async () => {
    const { client, disk, windows } = await startOnWindows({ 'Work/a.md': 'A', 'Work/z.png': 'Z' });
    // libuv's UV_FS_O_EXLOCK shares the file with no other program.
    const holder = windows.node(
      '--eval',
      "require('node:fs').openSync(process.argv[1], 0x10000000); console.log('holding'); setInterval(() => {}, 1000);",
      `${NOTES}\\Work\\z.png`,
    );
    await expect.poll(holder.printed).toContain('holding');

    expect((await client.refusal('move_page', { slug: 'Work/', to: 'Done/' })).error).toBe('write_failed');
    expect(readdirSync(disk.folder, { recursive: true })).toEqual(['Work', 'Work/a.md', 'Work/z.png']);
  });

  test("with Electron's ended `process.stdin`, the command still hears a local agent, and ends with it", async () => {
    const { windows } = await startOnWindows({ 'a.md': 'zebra' });
    const preload = new URL('../support/electron-on-windows.js', import.meta.url).pathname;
    const params = {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'a', version: '1' },
    };
    const agent = windows.node(
      '--eval',
      `const [request, ...words] = process.argv.slice(1);
       const server = require('node:child_process').spawn(process.execPath, words);
       server.stdin.write(request + '\\n');
       server.stdout.once('data', (answer) => (console.log(String(answer)), server.stdin.end()));
       server.on('close', (code) => console.log('ended with', code));`,
      JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params }),
      `--import=file:///Z:${preload}`,
      WINDOWS_CLI,
      'serve',
      `--home=${HOME}`,
    );
    await expect.poll(agent.printed).toContain('ended with');
    expect(agent.printed()).toMatch(/"serverInfo".*ended with 0/s);
  });
});
