import { access, constants, lstat, mkdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Desktop } from '../server/contract/desktop.ts';
import { replaceFile, unlessMissing } from '../server/platform/files.ts';
import type { Command } from '../server/platform/own-command.ts';
import { batchWord, shellWord } from './quoting.ts';

const MARK = 'Written by the Brainstem app.';
const MAC_FOLDER = '/usr/local/bin';

/** A folder that needs no administrator, and is on PATH in most set-ups. */
async function commandFolder(): Promise<string> {
  if (process.platform === 'win32') return join(homedir(), 'AppData', 'Local', 'Microsoft', 'WindowsApps');
  const own = join(homedir(), '.local', 'bin');
  if (process.platform !== 'darwin') return own;
  return access(MAC_FOLDER, constants.W_OK).then(
    () => MAC_FOLDER,
    () => own,
  );
}

function script({ command, args }: Command): string {
  const words = [command, ...args];
  // chcp is given no input, or it would use up what was piped to the command.
  return process.platform === 'win32'
    ? `@echo off\r\nrem ${MARK}\r\nchcp 65001 <nul >nul\r\n${words.map(batchWord).join(' ')} %*\r\n`
    : `#!/bin/sh\n# ${MARK}\nexec ${words.map(shellWord).join(' ')} "$@"\n`;
}

async function isAnothers(path: string): Promise<boolean> {
  const found = await unlessMissing(lstat(path));
  return found !== null && !(found.isFile() && (await readFile(path, 'utf8')).includes(MARK));
}

export async function installCommand(cli: Command): ReturnType<Desktop['installCommand']> {
  const folder = await commandFolder();
  const path = join(folder, process.platform === 'win32' ? 'brainstem.cmd' : 'brainstem');
  if (await isAnothers(path))
    return {
      ok: false,
      message: `${path} is there already, and was left alone. Remove it to install this one.`,
    };
  await mkdir(folder, { recursive: true });
  await replaceFile(path, script(cli), 0o755);
  const onPath = folder === MAC_FOLDER || process.env.PATH?.split(delimiter).includes(folder);
  const advice = onPath ? '' : ` If your terminal cannot find it, add ${folder} to your PATH.`;
  return { ok: true, message: `The command is installed at ${path}.${advice}` };
}
