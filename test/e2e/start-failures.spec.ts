import { once } from 'node:events';
import { readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test as base } from './support/fixtures.ts';
import { CLI } from './support/tray-app.ts';

const test = base.extend({
  /** A data folder from an earlier run, with one source. */
  async earlier({ serve, scratch, makeNotes }, provide) {
    const [home, folder] = [join(scratch, 'data'), await makeNotes({ 'plan.md': '# Plan\n' })];
    const server = await serve(['--source', folder]);
    const { localUrl } = JSON.parse(server.printed.stdout);
    await server.stop();
    await provide({
      home,
      folder,
      statePath: join(home, 'state.json'),
      port: Number(new URL(localUrl).port),
    });
  },
});

test('a damaged state.json is left as it is if the owner quits', async ({ launchApp, earlier }) => {
  await writeFile(earlier.statePath, '{"version": 1, "sour');
  const app = await launchApp();
  const { message } = await app.answerDialog('Quit');

  expect(message).toContain(`${earlier.statePath} is damaged`);
  expect(await app.exited).toBe(1);
  expect(await readFile(earlier.statePath, 'utf8')).toBe('{"version": 1, "sour');
});

test('the last good copy is offered for a damaged state.json, which is kept', async ({
  launchApp,
  earlier,
}) => {
  await writeFile(earlier.statePath, 'oops');
  const app = await launchApp();
  const { detail } = await app.answerDialog('Use the last good copy');

  expect(detail).toContain('sign in again');
  expect(await (await app.owner()).call('sources.list')).toMatchObject([{ folder: earlier.folder }]);
  const kept = (await readdir(earlier.home)).find((name) => name.startsWith('state.damaged'));
  expect(await readFile(join(earlier.home, kept), 'utf8')).toBe('oops');
});

test('data from a newer Brainstem is refused, untouched', async ({ launchApp, earlier }) => {
  await writeFile(earlier.statePath, '{"version": 999}');
  const app = await launchApp();

  expect(await app.answerDialog('Quit')).toMatchObject({
    detail: 'Update Brainstem.',
    buttons: ['Try again', 'Quit'],
  });
  await app.exited;
  expect(await readFile(earlier.statePath, 'utf8')).toBe('{"version": 999}');
});

test('a port in use is named, and another is taken only if the owner says so', async ({
  launchApp,
  earlier,
}) => {
  const holder = createServer().unref();
  await once(holder.listen(earlier.port, '127.0.0.1'), 'listening');
  const app = await launchApp();
  const { message } = await app.answerDialog('Use another port');

  expect(message).toContain(`Port ${earlier.port} is in use`);
  const { localUrl, sources } = await (await app.owner()).call('app.status');
  expect(new URL(localUrl).port).not.toBe(String(earlier.port));
  expect(sources).toBe(1);
  holder.close();
});

test('a data folder that cannot be used is named', async ({ launchApp, scratch }) => {
  const home = join(scratch, 'a file');
  await writeFile(home, 'mine');
  const app = await launchApp({ home });

  expect((await app.answerDialog('Quit')).message).toContain(`${home} cannot be used as the data folder`);
  expect(await app.exited).toBe(1);
  expect(await readFile(home, 'utf8')).toBe('mine');
});

test('a missing folder is named, and the app goes on without it', async ({ launchApp, scratch }) => {
  const app = await launchApp({ folder: join(scratch, 'Gone') });

  expect((await app.answerDialog('OK')).message).toContain(join(scratch, 'Gone'));
  await app.window();
  expect(await (await app.owner()).call('sources.list')).toEqual([]);
});

test('a source whose folder has gone since the last run is named in the tray, and kept', async ({
  launchApp,
  earlier,
}) => {
  await rename(earlier.folder, `${earlier.folder} moved`);
  const app = await launchApp({ args: ['--hidden'] });

  await expect.poll(app.tray.menu).toContain('The folder Notes cannot be found or read…');
  expect(await app.tray.icon()).toBe('attention');
  expect(await (await app.owner()).call('sources.list')).toMatchObject([{ folder: earlier.folder }]);
});

test('what a dialog says is also said in the terminal', async ({ start, earlier, desktopEnv }) => {
  await writeFile(earlier.statePath, 'oops');
  const command = start(process.execPath, [CLI, '--json', '--home', earlier.home], desktopEnv);

  expect(JSON.parse(await command.prints(/.*\n/))).toMatchObject({ error: 'state_damaged' });
});

test('the command names a missing folder in the terminal, and starts nothing', async ({ start, scratch }) => {
  const { code, stdout } = await start(process.execPath, [CLI, 'statsu', '--json', '--home', 'data']).ended;

  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    error: 'folder_not_found',
    message: expect.stringContaining('statsu'),
  });
  expect(await readdir(scratch)).toEqual([]);
});
