import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { loginItem } from '../../../main/login-item.ts';
import { dataFolder } from '../../../server/platform/data-folder.ts';

const mac = vi.hoisted(() => ({ allows: true, openAtLogin: false }));
const windows = vi.hoisted(() => ({ runKey: [] }));

vi.mock('electron', () => ({
  app: {
    isPackaged: true,
    getLoginItemSettings: () => mac,
    setLoginItemSettings({ openAtLogin, args = [] }) {
      mac.openAtLogin = mac.allows && openAtLogin;
      // As AddQuoteForArg in Electron's command_line_util_win.cc, for words that do not end in a backslash.
      windows.runKey = args.map((word) => (/[ \\"]/.test(word) ? `"${word.replaceAll('"', '\\"')}"` : word));
    },
  },
}));

beforeEach(() => {
  Object.assign(mac, { allows: true, openAtLogin: false });
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
});
afterEach(() => vi.restoreAllMocks());

test('on macOS the installed app can open at login', async () => {
  const item = loginItem({ home: dataFolder() });
  await item.set(true);
  expect(item.isOn()).toBe(true);
});

test('when macOS quietly refuses, the owner is told where to allow it', async () => {
  mac.allows = false;
  await expect(loginItem({ home: dataFolder() }).set(true)).rejects.toMatchObject({
    code: 'login_item_refused',
  });
});

test('on macOS another data folder is refused, since the app would open without it', async () => {
  await expect(loginItem({ home: '/elsewhere' }).set(true)).rejects.toMatchObject({ code: 'no_login_item' });
  expect(mac.openAtLogin).toBe(false);
});

test('on Windows each word is quoted once, so that the app starts hidden and with its data folder', async () => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  await loginItem({ home: String.raw`C:\My Data` }).set(true);
  expect(windows.runKey).toEqual([String.raw`"--home=C:\My Data"`, '--hidden']);
});
