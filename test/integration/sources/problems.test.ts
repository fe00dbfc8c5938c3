import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  closeSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findInstance } from '../../../server/platform/instance.ts';
import { openDatabase, readOnce } from '../../../server/platform/sqlite.ts';
import { startApp, startBrain } from '../../support/brain.ts';
import { CLI, runCli } from '../../support/cli.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { localAgent } from '../../support/local-agent.ts';
import { lacks, onPath } from '../../support/needs.ts';
import { outdateIndex, runOn } from './former-index.ts';
import { found, listed, manyPages, notices, problems, reachable } from './looks.ts';

test('files that cannot be indexed are named once, in one notice, and left as they are', async () => {
  const latin1 = Buffer.from('zebra café', 'latin1');
  const app = await startApp({}, { sources: [] });
  const disk = await makeDisk({
    'good.md': 'zebra',
    'latin1.md': latin1,
    'utf16.md': Buffer.from('zebra #private', 'utf16le'),
    'huge.md': 'zebra '.repeat(2_000_000),
    'torn.pdf': 'zebra',
  });
  await app.owner.call('sources.add', { folder: disk.folder });
  await app.indexed();
  await app.restart();
  await app.indexed();
  const client = await app.connect();

  expect(Object.fromEntries((await problems(app)).map(({ path, reason }) => [path, reason]))).toEqual({
    'latin1.md': expect.stringContaining('not UTF-8'),
    'utf16.md': expect.stringContaining('not UTF-8'),
    'huge.md': expect.stringContaining('10 MB'),
    'torn.pdf': expect.stringContaining('cannot be searched'),
  });
  expect(notices(app)).toMatchObject([{ title: '4 files need attention' }]);
  expect(await found(client, 'zebra')).toEqual(['good']);
  expect(await client.refusal('fetch', { id: 'latin1' })).toMatchObject({ error: 'page_unreadable' });
  expect(readFileSync(disk.path('latin1.md'))).toEqual(latin1);

  await disk.write('latin1.md', 'zebra café');
  await expect.poll(() => found(client, 'zebra')).toEqual(['good', 'latin1']);
  expect(await problems(app)).toHaveLength(3);
});

test('an unreadable file in a hidden folder, or one known to be private, looks missing', async () => {
  const app = await startBrain({ 'Medical/a.md': Buffer.of(0xff), 'mine.md': '#private' });
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Medical'] });
  await app.disk.write('mine.md', Buffer.from('#private café', 'latin1'));
  for (const id of ['Medical/a', 'mine'])
    expect((await app.client.refusal('fetch', { id })).error).toBe('page_not_found');
});

// Root may read anything, unless it gives that right up.
const asUser =
  process.getuid?.() === 0 ? [onPath('setpriv'), '--bounding-set=-dac_override,-dac_read_search'] : [];

/** A server that file permissions hold back, and a local agent of it. */
async function serveAsUser(folder: string, home = scratchFolder()) {
  const serve = ['serve', '--http', '--json', '--home', home, '--source', folder];
  const [program, ...words] = [...asUser, process.execPath, CLI, ...serve];
  const server = spawn(program, words);
  const stop = async () => {
    if (server.kill()) await once(server, 'close');
  };
  onTestFinished(stop);
  await once(server.stdout, 'data');
  const status = async () => (await runCli(home, ['status', '--wait-indexed', '--json'])).json;
  return { status, stop, home, owner: (await findInstance(home)).owner, client: await localAgent(home) };
}

describe.skipIf(
  lacks(process.getuid && !asUser.includes(undefined), 'file permissions that can refuse a read'),
)('what may not be read', () => {
  test('is a problem, not a deletion, and is tried again', async () => {
    const disk = await makeDisk({ 'a.md': 'A', 'b.md': 'B', 'shut/c.md': 'C' });
    const { status } = await serveAsUser(disk.folder);
    expect(await status()).toMatchObject({ pages: 3, problems: [] });

    for (const path of ['b.md', 'shut']) chmodSync(disk.path(path), 0);
    await expect
      .poll(async () => (await status()).problems.map(({ path }) => path).sort())
      .toEqual(['b.md', 'shut', 'shut/c.md']);
    for (const path of ['b.md', 'shut']) chmodSync(disk.path(path), 0o700);
    await expect.poll(status).toMatchObject({ pages: 3, problems: [] });
  });

  test('keeps what it embeds hidden through an upgrade', async () => {
    const disk = await makeDisk({ 'shut/c.md': '#private\n![[scan.png]]', 'scan.png': 'a' });
    const before = await serveAsUser(disk.folder);
    await before.status();
    await before.stop();
    outdateIndex(before.home);
    chmodSync(disk.path('shut'), 0);
    const { status, client } = await serveAsUser(disk.folder, before.home);
    expect((await status()).problems.map(({ path }) => path)).toContain('shut/c.md');
    expect(await reachable(client, 'scan.png')).toBe(false);
    chmodSync(disk.path('shut'), 0o700);
  });

  test('never looks empty, to the owner or to a client that it is shared with', async () => {
    const disk = await makeDisk({ 'open/a.md': 'A', 'shut/c.md': 'zebra' });
    chmodSync(disk.path('shut'), 0);
    const { status, owner, client } = await serveAsUser(disk.folder);
    await status();
    const unread = { error: 'source_unavailable', message: expect.stringContaining('cannot be read') };

    expect(await client.refusal('search', { query: 'zebra' })).toMatchObject(unread);
    expect(await client.refusal('list_pages', { folder: 'shut' })).toMatchObject(unread);
    expect(await client.refusal('get_page', { slug: 'shut/c' })).toMatchObject(unread);
    expect((await client.call('get_overview')).warning).toEqual(unread.message);
    expect(await client.call('list_pages', { folder: 'open' })).not.toHaveProperty('warning');
    expect(await owner.call('sources.folders', { id: 'default', parent: '' })).toContainEqual(
      expect.objectContaining({ path: 'shut', unreadable: true }),
    );

    await owner.call('sources.update', { id: 'default', hiddenFolders: ['shut'] });
    await status();
    expect(await found(client, 'zebra')).toEqual([]);
    chmodSync(disk.path('shut'), 0o700);

    chmodSync(disk.folder, 0o100);
    expect((await client.refusal('list_pages', {})).error).toBe('source_unavailable');
    expect(await owner.call('sources.list')).toMatchObject([{ available: false }]);
    await expect
      .poll(async () => (await status()).problems[0])
      .toMatchObject({ path: '', reason: expect.stringContaining('not allowed') });
    chmodSync(disk.folder, 0o700);
    await expect.poll(status).toMatchObject({ problems: [] });
    expect(await listed(client)).toEqual(['open/a']);
  });
});

function scribbleOver(file: string, from: number, bytes = statSync(file).size - from) {
  const handle = openSync(file, 'r+');
  writeSync(handle, Buffer.alloc(bytes, 0xab), 0, undefined, from);
  closeSync(handle);
}

test.each([
  ['deleted', (file) => rmSync(file)],
  ['not a database', (file) => writeFileSync(file, 'This is not a database. '.repeat(100))],
  ['damaged past its first pages', (file) => scribbleOver(file, 8192)],
  ['damaged in its second half', (file) => scribbleOver(file, statSync(file).size / 2)],
  [
    'of another version',
    (file) =>
      runOn(
        file,
        "DROP VIEW format; CREATE VIEW format AS SELECT 'x' AS version; UPDATE files SET state = 'private'",
      ),
  ],
])('an index that is %s is rebuilt by itself', async (_, harm) => {
  const app = await startBrain({ 'a.md': 'zebra', ...manyPages(150) });
  await app.restart(() => harm(join(app.home, 'index.db')));
  await expect.poll(() => found(app.client, 'zebra')).toEqual(['a']);
  await app.indexed();
  expect(await app.owner.call('app.status')).toMatchObject({ pages: 151, problems: [] });
});

test('a damaged memory of folders is made anew', async () => {
  const app = await startBrain({ 'x/a.md': 'zebra' });
  await app.restart(() => {
    const db = openDatabase(join(app.home, 'folders.db'));
    const rootpage = readOnce(db, "SELECT rootpage FROM sqlite_schema WHERE name = 'folders'");
    db.close();
    scribbleOver(join(app.home, 'folders.db'), (rootpage - 1) * 4096, 4096);
  });
  await app.disk.write('y/b.md', 'zebra');
  await expect.poll(() => found(app.client, 'zebra')).toEqual(['x/a', 'y/b']);
});

test('an index worker that dies is replaced, and watches again', async () => {
  const workers = [];
  const keep = (worker) => workers.push(worker);
  process.on('worker', keep);
  onTestFinished(() => void process.off('worker', keep));
  const { client, disk } = await startBrain({ 'a.md': 'zebra' });

  expect(workers).toHaveLength(1);
  await workers[0].terminate();
  expect((await client.call('fetch', { id: 'a' })).text).toBe('zebra');
  await disk.write('b.md', 'zebra');
  await expect.poll(() => found(client, 'zebra')).toEqual(['a', 'b']);
});
