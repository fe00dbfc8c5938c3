import { type BrowserWindow, dialog, type IpcMainInvokeEvent } from 'electron';
import { z } from 'zod';
import type { Desktop } from '../server/contract/desktop.ts';
import { AppError, type Failure, parseInput } from '../server/contract/errors.ts';
import { failureOf } from './failure-dialog.ts';
import { installCommand } from './install-command.ts';
import type { Launch } from './launch.ts';
import { loginItem } from './login-item.ts';
import { openNoteLink, openPage } from './open-page.ts';
import { openLink } from './outside-links.ts';
import { cliCommand } from '../server/platform/own-command.ts';
import type { Service } from './start-up.ts';

export type Answer<Output> = { output: Output } | { failure: Failure };

type Handlers = { [Name in keyof Desktop]: (input: unknown) => ReturnType<Desktop[Name]> };

function handlers(window: BrowserWindow, { owner, credential }: Service, launch: Launch): Handlers {
  const login = loginItem(launch);
  return {
    credential: async () => credential.reveal(),
    async pickFolder() {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: 'Choose a folder of notes',
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0] ?? null;
    },
    openPage: (file) => openPage(owner, parseInput(z.string(), file)),
    openLink: (url) => openLink(parseInput(z.string(), url)),
    openNoteLink: (url) => openNoteLink(window, parseInput(z.string(), url)),
    launchesAtLogin: async () => login.isOn(),
    async setLaunchAtLogin(on) {
      await login.set(parseInput(z.boolean(), on));
      // The system may say no without an error.
      return login.isOn();
    },
    installCommand: () => installCommand(cliCommand(launch.node)),
  };
}

function assertFromDashboard({ senderFrame }: IpcMainInvokeEvent, origin: string): void {
  if (senderFrame?.parent !== null || senderFrame.origin !== origin)
    throw new AppError(
      'forbidden',
      "Only Brainstem's own window may ask for this.",
      'Open it from the tray.',
    );
}

/** Answers `window.desktop` for one window. No other window's messages reach these handlers. */
export function serveBridge(window: BrowserWindow, service: Service, launch: Launch): void {
  for (const [name, handle] of Object.entries(handlers(window, service, launch)))
    window.webContents.ipc.handle(name, async (event, input: unknown): Promise<Answer<unknown>> => {
      try {
        assertFromDashboard(event, service.origin);
        return { output: await handle(input) };
      } catch (error) {
        return { failure: failureOf(error) };
      }
    });
}
