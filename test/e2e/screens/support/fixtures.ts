import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import type { Status } from '../../../../server/contract/calls/app.ts';
import type { OwnerClient } from '../../../../server/contract/owner-client.ts';
import { findInstance } from '../../../../server/platform/instance.ts';
import type { Program } from '../../../support/program.ts';
import { startTunnels, type Tunnels } from '../../../support/tunnels/index.ts';
import { test as base } from '../../support/fixtures.ts';
import type { TrayApp } from '../../support/tray-app.ts';
import { NOTES } from './notes.ts';

export { expect };

interface Shell {
  /** Electron's window, or a Chromium tab signed in with a login link. */
  ui: Page;
  owner: OwnerClient;
  tray?: TrayApp;
  headless?: Program;
  clipboard: () => Promise<string>;
}

interface Opening {
  /** Null starts with no source, as a first run does. */
  pages?: Record<string, string> | null;
  /** Fills the data folder before the server starts. */
  prepare?: (home: string) => void;
}

export interface Opened extends Shell {
  /** Where the helpers in support/oauth.ts find the server's URLs. */
  server: Status;
  folder: string;
  goTo: (screen: string) => Promise<void>;
  /** Puts the brain online through the stand-in for Funnel. */
  expose: () => Promise<void>;
}

interface Fixtures {
  tunnels: Tunnels;
  startShell: (home: string, watch: (ui: Page) => void) => Promise<Shell>;
  /** Starts Brainstem on some notes, at a screen. The test fails on any uncaught error or CSP violation. */
  open: (screen: string, opening?: Opening) => Promise<Opened>;
}

/** The dashboard in Chromium, against a headless server whose user's home folder is `scratch/user`. */
export const test = base.extend<Fixtures>({
  viewport: { width: 980, height: 680 },
  permissions: ['clipboard-read', 'clipboard-write'],

  // oxlint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from its first parameter.
  async tunnels({}, provide) {
    const tunnels = await startTunnels();
    await provide(tunnels);
    await tunnels.close();
  },

  startShell: ({ page, serve, scratch, tunnels }, provide) =>
    provide(async (home, watch) => {
      const user = join(scratch, 'user');
      const env = { ...tunnels.env, HOME: user, XDG_CONFIG_HOME: join(user, '.config') };
      const headless = await serve(['--port=0'], env);
      const { owner } = (await findInstance(home))!;
      watch(page);
      await page.goto((await owner.call('app.loginLink')).url);
      return {
        headless,
        owner,
        ui: page,
        clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
      };
    }),

  async open({ startShell, tunnels, scratch, makeNotes }, provide) {
    const faults: string[] = [];
    function watch(ui: Page) {
      ui.on('pageerror', (error) => faults.push(error.message));
      ui.on('console', (line) => line.text().includes('Content Security Policy') && faults.push(line.text()));
    }

    await provide(async (screen, { pages = NOTES, prepare } = {}) => {
      const home = join(scratch, 'data');
      prepare?.(home);
      const folder = await makeNotes(pages ?? NOTES);
      const shell = await startShell(home, watch);
      const { ui, owner } = shell;
      const status = () => owner.call('app.status');
      const statusBecomes = (wanted: object) =>
        expect.poll(status, { intervals: [50] }).toMatchObject(wanted);
      const goTo = (to: string) => ui.evaluate((hash) => void (location.hash = hash), `/${to}`);

      await tunnels.pointProbe(owner);
      if (pages) {
        await owner.call('sources.add', { folder });
        await owner.call('settings.update', { setupDone: true });
        await statusBecomes({ indexing: false });
      }
      await ui.getByRole('heading', { level: 1 }).waitFor();
      await goTo(screen);

      const server = await status();
      async function expose() {
        await owner.call('exposure.start', { mode: 'funnel', acceptUrlChange: true });
        await statusBecomes({ exposure: { state: 'online' } });
        Object.assign(server, await status());
      }
      return { ...shell, folder, server, goTo, expose };
    });
    expect(faults).toEqual([]);
  },
});

const electronTest = test.extend({
  startShell: ({ launchApp, tunnels }, provide) =>
    provide(async (home, watch) => {
      const tray = await launchApp({ home, env: tunnels.env });
      const ui = await tray.window();
      watch(ui);
      return { tray, ui, owner: await tray.owner(), clipboard: tray.clipboard };
    }),
});

/** Declares the tests twice: for the app's window in Electron, and for the dashboard in Chromium. */
export function inBothShells(declare: (inShell: typeof test) => void) {
  electronTest.describe('in Electron', () => declare(electronTest));
  test.describe('in Chromium', () => declare(test));
}
