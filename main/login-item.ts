import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { AppError } from '../server/contract/errors.ts';
import { dataFolder } from '../server/platform/data-folder.ts';
import type { Launch } from './launch.ts';
import { appCommand, type Command } from '../server/platform/own-command.ts';
import { desktopEntryWord } from './quoting.ts';

export interface LoginItem {
  isOn(): boolean;
  set(on: boolean): Promise<void>;
}

function autostartEntry({ command, args }: Command): LoginItem {
  const path = join(app.getPath('appData'), 'autostart', 'brainstem.desktop');
  const exec = [command, ...args].map(desktopEntryWord).join(' ');
  return {
    isOn: () => existsSync(path),
    async set(on) {
      if (!on) return rm(path, { force: true });
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, `[Desktop Entry]\nType=Application\nName=Brainstem\nExec=${exec}\n`);
    },
  };
}

function windowsRunKey({ command, args }: Command): LoginItem {
  // Electron quotes each word itself, whatever its docs say (FormatCommandLineString in browser_win.cc).
  const settings = { path: command, args };
  return {
    isOn: () => app.getLoginItemSettings(settings).openAtLogin,
    set: async (openAtLogin) => app.setLoginItemSettings({ ...settings, openAtLogin }),
  };
}

function macLoginItem(home: string): LoginItem {
  const isOn = (): boolean => app.getLoginItemSettings().openAtLogin;
  return {
    isOn,
    async set(openAtLogin) {
      // A login item there names an app, and can give it no arguments.
      if (openAtLogin && (!app.isPackaged || home !== dataFolder()))
        throw new AppError(
          'no_login_item',
          'macOS can open only the installed app at login, with its usual data folder.',
          'Install Brainstem from its dmg, or run it as a headless service.',
        );
      app.setLoginItemSettings({ openAtLogin });
      if (openAtLogin && !isOn())
        throw new AppError(
          'login_item_refused',
          'macOS did not let Brainstem open at login.',
          'Add or allow it in System Settings → General → Login Items.',
        );
    },
  };
}

export function loginItem({ home, node }: Launch): LoginItem {
  if (process.platform === 'darwin') return macLoginItem(home);
  const { command, args } = appCommand();
  const atLogin = {
    command,
    args: [...args, `--home=${home}`, ...(node ? [`--node=${node}`] : []), '--hidden'],
  };
  return process.platform === 'win32' ? windowsRunKey(atLogin) : autostartEntry(atLogin);
}

export const openedAtLogin = (): boolean =>
  process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
