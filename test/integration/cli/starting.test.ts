import { readdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { holdDataFolder } from '../../../server/platform/data-folder.ts';
import { findHolder } from '../../../server/platform/instance.ts';
import { openDatabase } from '../../../server/platform/sqlite.ts';
import { standIn } from '../../support/accounts/stand-in.ts';
import { startApp, startBrain } from '../../support/brain.ts';
import { runCli, serveCli } from '../../support/cli.ts';
import { makeDisk, scratchFolder } from '../../support/disk.ts';
import { postMcp } from '../../support/raw-mcp.ts';

const failToServe = async (home: string, ...words: string[]) => {
  const { code, json } = await runCli(home, ['serve', '--http', '--json', ...words]);
  expect(code).toBe(1);
  return json;
};

test('sources and the port are saved, and a signal stops it cleanly', async () => {
  const [home, notes, work] = [
    scratchFolder(),
    await makeDisk({ 'a.md': 'A' }),
    await makeDisk({ 'b.md': '#private', 'c.md': Buffer.from([0xff, 0x41]) }),
  ];
  const first = await serveCli(home, ['--source', notes.folder, '--source', `work=${work.folder}`]);
  expect(first.mcpUrl).toBe(`${first.localUrl}/mcp`);
  first.child.kill('SIGTERM');
  expect(await first.exited).toBe(0);

  expect((await serveCli(home)).localUrl).toBe(first.localUrl);
  const status = await runCli(home, ['status', '--wait-indexed', '--json']);
  expect(status.json).toMatchObject({
    pages: 2,
    indexing: false,
    problems: [{ path: 'c.md', reason: expect.stringContaining('UTF-8') }],
  });
  expect((await runCli(home, ['sources', 'list', '--json'])).json.map(({ id }) => id)).toEqual([
    'default',
    'work',
  ]);
});

test('a killed server leaves nothing that stops the next', async () => {
  const home = scratchFolder();
  const killed = await serveCli(home);
  killed.child.kill('SIGKILL');
  await killed.exited;
  expect((await runCli(home, ['status', '--json'])).json).toMatchObject({ error: 'not_running' });
  expect((await serveCli(home)).localUrl).toBe(killed.localUrl);
});

test('a missing folder is named', async () => {
  const missing = join(scratchFolder(), 'Nope');
  expect((await failToServe(scratchFolder(), '--source', missing)).message).toContain(missing);
});

test('a port in use is named, and the saved one is kept', async () => {
  const [holder, app] = [await startApp(), await startApp()];
  const { port } = new URL(holder.server.localUrl);
  const { localUrl } = app.server;
  await app.restart(async () => {
    expect(await failToServe(app.home, '--port', port)).toMatchObject({
      error: 'port_in_use',
      message: `Port ${port} is in use by another program.`,
    });
    expect((await failToServe(app.home, '--admin-port', port)).remedy).toContain('--admin-port');
  });
  expect(app.server.localUrl).toBe(localUrl);
});

test('a second instance is refused, and the first goes on', async () => {
  const { home, client } = await startBrain();
  expect(await failToServe(home)).toMatchObject({
    error: 'already_running',
    message: expect.stringContaining(home),
  });
  expect(await client.call('whoami')).toMatchObject({ client_name: 'Test client' });
  expect((await runCli(home, ['status', '--json'])).json).toMatchObject({ connections: 1 });
});

test.for(['{"version":1,"sour', '', '{"version":1,"sources":7}'])(
  'a damaged state.json (%j) is left alone until the last good copy is asked for',
  async (damage) => {
    const app = await startBrain();
    const path = join(app.home, 'state.json');
    await app.restart(
      async () => {
        writeFileSync(path, damage);
        expect(await failToServe(app.home)).toMatchObject({
          error: 'state_damaged',
          remedy: expect.stringContaining('--restore-state'),
        });
        expect(readFileSync(path, 'utf8')).toBe(damage);
      },
      { restoreState: true },
    );
    expect(await app.owner.call('sources.list')).toHaveLength(1);
    expect(await app.owner.call('clients.list')).toHaveLength(1);
    expect((await postMcp(app.server, app.client.token, 'tools/list')).status).toBe(401);
    const kept = readdirSync(app.home).find((name) => name.startsWith('state.damaged'));
    expect(readFileSync(join(app.home, kept), 'utf8')).toBe(damage);
  },
);

test('a lost state.json does not start afresh over its last good copy', async () => {
  const { home, server } = await startApp();
  await server.close();
  rmSync(join(home, 'state.json'));
  expect(await failToServe(home)).toMatchObject({
    error: 'state_damaged',
    message: expect.stringContaining('missing'),
  });
});

test('asking for the last good copy changes nothing when state.json is sound', async () => {
  const app = await startBrain();
  await app.restart(undefined, { restoreState: true });
  expect(await app.client.call('whoami')).toMatchObject({ client_name: 'Test client' });
});

test('files from a newer version are refused, untouched', async () => {
  const [withState, withActivity] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(withState, 'state.json'), '{"version":99}');
  const db = openDatabase(join(withActivity, 'activity.db'));
  db.exec('PRAGMA user_version = 99');
  db.close();
  for (const path of [join(withState, 'state.json'), join(withActivity, 'activity.db')]) {
    const before = readFileSync(path);
    expect(await failToServe(join(path, '..'), '--restore-state')).toMatchObject({
      error: 'newer_format',
      message: expect.stringContaining(path),
    });
    expect(readFileSync(path)).toEqual(before);
  }
});

test('what a crash announced is not believed, though another program now has its pid and its port', async () => {
  const [{ home, server }, other] = [await startApp(), await standIn(() => ({ body: {} }))];
  await server.close();
  const stale = { origin: other.origin, pid: process.pid, borrowed: true };
  writeFileSync(join(home, 'running.json'), JSON.stringify(stale));
  expect(await findHolder(home)).toBeNull();
  onTestFinished(await holdDataFolder(home, { takeOver: true }));
  expect(await findHolder(home)).toBeNull();
  expect(other.requests).toEqual([]);
});

test('a ~ that no shell expanded is the home folder', async () => {
  const [home, { folder }] = [scratchFolder(), await makeDisk({ 'Work/a.md': 'A', 'Play/b.md': 'B' })];
  const env = { HOME: folder, USERPROFILE: folder };
  await serveCli(home, ['--source', 'work=~/Work'], { env });
  await runCli(home, ['sources', 'add', 'play', '~/Play'], { env });
  expect((await runCli(home, ['status', '--wait-indexed', '--json'])).json).toMatchObject({ pages: 2 });
});

test('a signal stops it though nothing reads its output', async () => {
  const home = scratchFolder();
  const { child } = await serveCli(home);
  child.stdout.pause();
  onTestFinished(() => void child.stdout.resume());
  const { owner } = await findHolder(home);
  const agent = '語'.repeat(100);
  for (let n = 0; n < 1200; n++) await owner.call('local.call', { agent, name: 'whoami' });
  child.kill();
  await expect.poll(() => child.exitCode).toBe(0);
});

test('a model folder is saved, and turns on search by meaning', async () => {
  const home = scratchFolder();
  const { folder: modelFolder } = await makeDisk({ 'model.onnx': '', 'tokenizer.json': '' });
  await serveCli(home, ['--model-folder', modelFolder]);
  expect(await (await findHolder(home)).owner.call('settings.get')).toMatchObject({
    semantic: true,
    modelFolder,
  });
});

test.skipIf(process.platform === 'win32')(
  'a signal that comes during a save stops the server cleanly',
  async () => {
    const home = scratchFolder();
    const { child, exited } = await serveCli(home);
    const { owner } = await findHolder(home);
    const watcher = watch(home, (_, name) => {
      if (!name.startsWith('state.json.')) return;
      watcher.close();
      child.kill('SIGTERM');
    });
    for (let paused = true; child.exitCode === null && child.signalCode === null; paused = !paused)
      await owner.call('exposure.pause', { paused }).catch(() => {});
    expect(await exited).toBe(0);
  },
);

test('a command names an admin token that was deleted under a running server', async () => {
  const home = scratchFolder();
  await serveCli(home);
  rmSync(join(home, 'admin-token'));
  expect((await runCli(home, ['status', '--json'])).json.error).toBe('credential_missing');
});
