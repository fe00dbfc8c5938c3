import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { closeSync, cpSync, existsSync, mkdirSync, openSync, readFileSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { createOwnerClient } from '../../server/contract/owner-client.ts';
import { CLI } from '../support/cli.ts';
import { type Files, makeDisk, scratchFolder } from '../support/disk.ts';
import { connectMcp } from '../support/mcp-client.ts';
import { lacks, onPath } from '../support/needs.ts';
import { signIn } from '../support/oauth.ts';

/** As `.ci/windows-node` leaves it. */
const INSTALLED = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'windows-node/22.22.2');

export const lacksWine = () =>
  lacks(onPath('wine') && existsSync(INSTALLED), "Wine and Windows' Node, which .ci/windows-node installs");

/** A Windows of the test's own, with the drives C: and D:. Z: is this computer. Its programs end with the test. */
function bootWindows() {
  const prefix = scratchFolder();
  const drives = { c: join(prefix, 'drive_c'), d: join(prefix, 'drive_d'), z: '/' };
  for (const folder of [drives.c, drives.d, join(prefix, 'dosdevices')]) mkdirSync(folder);
  for (const [letter, folder] of Object.entries(drives))
    symlinkSync(folder, join(prefix, `dosdevices/${letter}:`));
  for (const name of ['windows', 'node.exe'])
    symlinkSync(join(INSTALLED, 'drive_c', name), join(drives.c, name));
  for (const name of ['system.reg', 'user.reg', 'userdef.reg', '.update-timestamp'])
    cpSync(join(INSTALLED, name), join(prefix, name));

  const env = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    BRAINSTEM_OFFLINE: '1',
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=',
  };
  onTestFinished(() => {
    for (const flag of ['--kill', '--wait']) spawnSync('wineserver', [flag], { env });
  });

  let started = 0;
  /** Under Wine, Node cannot write to a pipe of this system, so what it prints goes to a file. */
  function node(...words: string[]) {
    const log = join(prefix, `${++started}.log`);
    const streams = [openSync('/dev/null', 'r'), openSync(log, 'a')];
    spawn('wine', ['C:\\node.exe', ...words], { env, cwd: drives.c, stdio: [...streams, streams[1]] });
    streams.forEach(closeSync);
    return { printed: () => readFileSync(log, 'utf8') };
  }

  return {
    node,
    /** Where a path of that Windows lies on this computer. */
    onHost: (path: string) => join(drives[path[0].toLowerCase()], ...path.slice(3).split('\\')),
    /** The same path in 8.3 names. */
    shortPath: (path: string) =>
      execFileSync('wine', ['winepath', '--short', path], { env, encoding: 'utf8' }).trim(),
  };
}

export const WINDOWS_CLI = `Z:${CLI.replaceAll('/', '\\')}`;
export const HOME = String.raw`C:\users\Zoë Lee\Brainstem`;
export const NOTES = String.raw`C:\users\Zoë Lee\My Notes`;

/** The built server on Windows' Node, and a client that has signed in to it. */
export async function startOnWindows(files: Files, folder = NOTES) {
  const windows = bootWindows();
  const disk = await makeDisk({}, windows.onHost(folder));
  for (const [path, content] of Object.entries(files)) await disk.wrote(path, content);

  const { printed } = windows.node(
    WINDOWS_CLI,
    'serve',
    '--http',
    '--json',
    '--home',
    HOME,
    '--source',
    folder,
  );
  await expect.poll(printed, { timeout: 60_000 }).toContain('"ready"');
  const server = JSON.parse(/^.*"ready".*$/m.exec(printed())[0]);

  const credential = readFileSync(windows.onHost(`${HOME}\\admin-token`), 'utf8').trim();
  const owner = createOwnerClient(new URL(server.adminUrl).origin, credential);
  const indexed = () => expect.poll(async () => (await owner.call('app.status')).indexing).toBe(false);
  await indexed();
  const { token } = await signIn({ server, owner });
  return { windows, disk, owner, indexed, client: await connectMcp(server.mcpUrl, token) };
}
