import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { findInstance } from '../../server/platform/instance.ts';
import { needElectron } from './support/fixtures.ts';
import { expect, runTool, test } from './support/packaged.ts';

const NOTES = { 'plan.md': '# Plan\n\nFeed the zebra.\n' };
const NO_DESKTOP = { DISPLAY: '' };
/** The system loads this from beside the addon, and cannot look inside the archive. */
const ONNX_LIBRARY = {
  linux: 'libonnxruntime.so.1',
  darwin: 'libonnxruntime.1.dylib',
  win32: 'onnxruntime.dll',
}[process.platform];

test.beforeEach(needElectron);

test('the shipped app cannot be run as Node, inspected, or given other code', async ({ packaged }) => {
  const fuses = stripVTControlCharacters(await runTool('electron-fuses', 'read', '--app', packaged.shipped));

  for (const fuse of [
    'RunAsNode',
    'EnableNodeOptionsEnvironmentVariable',
    'EnableNodeCliInspectArguments',
    'GrantFileProtocolExtraPrivileges',
  ])
    expect(fuses).toContain(`${fuse} is Disabled`);
  expect(fuses).toContain('OnlyLoadAppFromAsar is Enabled');
});

test('the shipped app carries its licences, and its addons outside the archive', ({ packaged }) => {
  const expected = [
    'licenses/LICENSE',
    'licenses/NOTICES.md',
    'licenses/dist/LICENSES.md',
    'licenses/dist/window/LICENSES.md',
    'app.asar.unpacked/node_modules/@photostructure/sqlite/LICENSE',
    `app.asar.unpacked/node_modules/@photostructure/sqlite/prebuilds/${process.platform}-${process.arch}`,
    `app.asar.unpacked/node_modules/onnxruntime-node/bin/napi-v6/${process.platform}/${process.arch}/${ONNX_LIBRARY}`,
  ];
  expect(expected.filter((path) => !existsSync(join(packaged.resources, path)))).toEqual([]);
});

test('the app puts a `brainstem` command on PATH that needs no Node and no desktop', async ({
  packaged,
  launchApp,
  makeNotes,
  start,
  desktopEnv,
}) => {
  test.skip(process.platform !== 'linux', 'Elsewhere this would install the command for real.');
  const app = await launchApp({ packaged: packaged.inspectable, folder: await makeNotes(NOTES) });
  const command = join(desktopEnv.HOME, '.local/bin/brainstem');
  const installed = await (await app.window()).evaluate(() => desktop.installCommand());
  expect(installed).toEqual({ ok: true, message: expect.stringContaining(command) });
  const brainstem = (...words: string[]) =>
    start(command, [...words, '--home', app.home], { ...desktopEnv, ...NO_DESKTOP });

  expect(JSON.parse(await brainstem('status', '--wait-indexed', '--json').output())).toMatchObject({
    pages: 1,
  });
  expect(await brainstem('--help').output()).toContain('Usage: brainstem');
  expect(await brainstem('status', '--nonsense').ended).toMatchObject({ code: 2, stdout: '' });

  await app.electron.close();
  const server = brainstem('serve', '--http', '--json');
  await server.prints(/"ready"/);
  expect((await server.stop()).code).toBe(0);
  expect(await findInstance(app.home)).toBeNull();

  const tray = start(command, ['--home', app.home], desktopEnv);
  await tray.prints(/Brainstem is in your tray/);
  await expect.poll(() => findInstance(app.home)).not.toBeNull();
});

test('a local agent reaches the shipped app over stdio', async ({
  packaged,
  makeNotes,
  start,
  desktopEnv,
  scratch,
}) => {
  const home = join(scratch, 'data');
  start(
    packaged.shipped,
    ['--no-sandbox', '--hidden', `--home=${home}`, `--folder=${await makeNotes(NOTES)}`],
    desktopEnv,
  );
  await expect
    .poll(async () => (await findInstance(home))?.owner.call('app.status'))
    .toMatchObject({ pages: 1, indexing: false });
  const stdio = await (await findInstance(home))!.owner.call('app.stdioCommand');

  const agent = new Client({ name: 'agent', version: '1' });
  await agent.connect(
    new StdioClientTransport({ ...stdio, env: { ...desktopEnv, ...NO_DESKTOP }, stderr: 'ignore' }),
  );
  const { structuredContent } = await agent.callTool({ name: 'search', arguments: { query: 'zebra' } });
  await agent.close();
  expect(structuredContent).toMatchObject({ results: [{ slug: 'plan' }] });
});
