import { contextBridge, ipcRenderer } from 'electron';
import type { Desktop } from '../server/contract/desktop.ts';
import type { Answer } from './bridge.ts';

async function ask<Output>(name: keyof Desktop, input?: unknown): Promise<Output> {
  const answer: Answer<Output> = await ipcRenderer.invoke(name, input);
  // Of an error, only its message crosses into the page.
  if ('failure' in answer) throw new Error(`${answer.failure.message} ${answer.failure.remedy}`);
  return answer.output;
}

const desktop: Desktop = {
  credential: () => ask('credential'),
  pickFolder: () => ask('pickFolder'),
  openPage: (file) => ask('openPage', file),
  openLink: (url) => ask('openLink', url),
  openNoteLink: (url) => ask('openNoteLink', url),
  launchesAtLogin: () => ask('launchesAtLogin'),
  setLaunchAtLogin: (on) => ask('setLaunchAtLogin', on),
  installCommand: () => ask('installCommand'),
};

contextBridge.exposeInMainWorld('desktop', desktop);
