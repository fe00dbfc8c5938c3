// oxlint-disable no-empty-pattern -- Playwright reads what a fixture needs from its first parameter.
import { cp, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startProgram } from '../../support/program.ts';
import { needElectron } from './fixtures.ts';
import { ROOT } from './tray-app.ts';
import { test as base } from './with-tunnels.ts';

export { expect } from '@playwright/test';

const TOOLS = {
  'electron-builder': 'electron-builder/cli.js',
  'electron-fuses': '@electron/fuses/dist/bin.js',
};

export const runTool = (name: keyof typeof TOOLS, ...args: string[]) =>
  startProgram(process.execPath, [join(ROOT, 'node_modules', TOOLS[name]), ...args], { cwd: ROOT }).output();

const arch = process.arch === 'x64' ? '' : `-${process.arch}`;

/** Where electron-builder leaves the executable and the resources, and the way from Electron's own to its dist. */
const LAYOUT = {
  linux: {
    folder: `linux${arch}-unpacked`,
    executable: 'brainstem-desktop',
    resources: 'resources',
    dist: '..',
  },
  win32: { folder: `win${arch}-unpacked`, executable: 'Brainstem.exe', resources: 'resources', dist: '..' },
  darwin: {
    folder: `mac${arch}/Brainstem.app/Contents`,
    executable: 'MacOS/Brainstem',
    resources: 'Resources',
    dist: '../../../..',
  },
}[process.platform];

interface Packaged {
  /** The executable as it is shipped. */
  shipped: string;
  resources: string;
  /** On Linux, a copy beside it with the inspector's fuse on, without which Playwright cannot drive it. */
  inspectable: string;
}

/** Adds the app as `electron-builder --dir` packages it. */
export const test = base.extend<object, { packaged: Packaged }>({
  packaged: [
    async ({}, provide) => {
      const output = await mkdtemp(join(tmpdir(), 'brainstem-packaged-'));
      const dist = join(needElectron(), LAYOUT.dist);
      const version = (await readFile(join(dist, 'version'), 'utf8')).trim();
      const settings = [`electronDist=${dist}`, `electronVersion=${version}`, `directories.output=${output}`];
      await runTool('electron-builder', '--dir', ...settings.map((setting) => `-c.${setting}`));

      const shipped = join(output, LAYOUT.folder, LAYOUT.executable);
      const inspectable = `${shipped}-inspectable`;
      if (process.platform === 'linux') {
        await cp(shipped, inspectable);
        await runTool('electron-fuses', 'write', '--app', inspectable, 'EnableNodeCliInspectArguments=on');
      }
      await provide({ shipped, inspectable, resources: join(output, LAYOUT.folder, LAYOUT.resources) });
      await rm(output, { recursive: true, maxRetries: 5 });
    },
    { scope: 'worker', timeout: 300_000 },
  ],
});
