// oxlint-disable no-empty-pattern -- Playwright reads what a fixture needs from its first parameter.
import { once } from 'node:events';
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test as base } from './support/fixtures.ts';

const test = base.extend({
  /** Another web server on this computer, with the paths that it has been asked for. */
  async elsewhere({}, provide) {
    const asked: string[] = [];
    const server = createServer((request, response) => {
      asked.push(request.url);
      if (request.url === '/moved') response.writeHead(302, { location: '/' }).end();
      else response.setHeader('content-type', 'text/html').end('<h1>Elsewhere</h1>');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await provide({ url: `http://127.0.0.1:${server.address().port}/`, asked });
    server.close().closeAllConnections();
  },
});

test('the window opens at its size, is destroyed when closed, and opens again', async ({ launchApp }) => {
  const app = await launchApp();
  await app.window();
  const sizes = await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().map((window) => [window.getContentSize(), window.getMinimumSize()]),
  );
  expect(sizes).toEqual([
    [
      [980, 680],
      [400, 520],
    ],
  ]);

  await app.closeWindow();
  const pageProcesses = () =>
    app.electron.evaluate(({ app }) => app.getAppMetrics().filter(({ type }) => type === 'Tab'));
  await expect.poll(pageProcesses).toEqual([]);

  await app.tray.click('Open Brainstem');
  await expect((await app.window()).getByRole('heading').first()).toBeVisible();
});

test('the page has no Node, and no permission but to copy', async ({ launchApp }) => {
  const app = await launchApp();
  const window = await app.window();
  const preferences = await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect(await window.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);

  expect(await window.evaluate(() => Notification.requestPermission())).toBe('denied');
  await window.evaluate(() => navigator.clipboard.writeText('copied'));
  await expect.poll(app.clipboard).toBe('copied');
  await expect(window.evaluate(() => navigator.clipboard.readText())).rejects.toThrow(/permission denied/i);
});

test('the window stays on the dashboard, and opens no other', async ({ launchApp, elsewhere }) => {
  const app = await launchApp();
  const window = await app.window();
  const refused = app.electron.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) =>
        BrowserWindow.getAllWindows()[0].webContents.once('will-frame-navigate', (event) =>
          resolve(event.defaultPrevented),
        ),
      ),
  );
  expect(await window.evaluate((url) => open(url), elsewhere.url)).toBeNull();
  expect((await app.answerDialog('OK')).message).toMatch(/opens links only/);
  await window.evaluate((url) => location.assign(url), elsewhere.url);

  expect(await refused).toBe(true);
  expect(app.electron.windows().map((page) => new URL(page.url()).pathname)).toEqual(['/admin/']);
  expect(elsewhere.asked).toEqual([]);
  expect(await app.opened()).toEqual([]);
});

test('the window follows no redirect', async ({ launchApp, elsewhere }) => {
  const app = await launchApp();
  await expect((await app.window()).getByRole('heading').first()).toBeVisible();
  await app.electron.evaluate(
    ({ BrowserWindow }, url) =>
      BrowserWindow.getAllWindows()[0]
        .loadURL(url)
        .catch(() => undefined),
    `${elsewhere.url}moved`,
  );
  expect(elsewhere.asked).toEqual(['/moved']);
});

test('only the dashboard is given the credential', async ({ launchApp, elsewhere }) => {
  const app = await launchApp();
  const window = await app.window();
  const credential = (await readFile(join(app.home, 'admin-token'), 'utf8')).trim();
  expect(await window.evaluate(() => desktop.credential())).toBe(credential);

  await app.electron.evaluate(
    ({ BrowserWindow }, url) => BrowserWindow.getAllWindows()[0].loadURL(url),
    elsewhere.url,
  );
  await window.waitForURL(elsewhere.url);
  await expect(window.evaluate(() => desktop.credential())).rejects.toThrow("Only Brainstem's own window");
});

test('only https links to known services reach the browser', async ({ launchApp }) => {
  const app = await launchApp();
  const window = await app.window();
  const openLink = (url: string) => window.evaluate((link) => desktop.openLink(link), url);

  for (const url of [
    'http://chatgpt.com/',
    'https://chatgpt.com.example.com/',
    'https://chatgpt.com:8443/',
    'https://ann@chatgpt.com/',
    'https://example.com/',
    'file:///tmp/a.md',
    'not a link',
  ])
    await expect(openLink(url), url).rejects.toThrow('opens links only');
  await openLink('https://chatgpt.com/#settings');
  expect(await app.opened()).toEqual(['https://chatgpt.com/#settings']);
});

test('only a page in a source is opened in the editor', async ({ launchApp, makeNotes }) => {
  const notes = await makeNotes({ 'plan.md': '# Plan\n', 'tidy.sh': 'true\n', 'folder.md/a.md': 'A\n' });
  const beside = await makeNotes({ 'other.md': '# Other\n' }, 'Notes beside');
  await symlink(join(notes, 'tidy.sh'), join(notes, 'link.md'));
  const app = await launchApp({ folder: notes });
  const window = await app.window();
  const openPage = (file: string) => window.evaluate((path) => desktop.openPage(path), file);

  for (const name of ['tidy.sh', 'link.md', 'folder.md', 'gone.md', '../Notes beside/other.md'])
    await expect(openPage(`${notes}/${name}`), name).rejects.toThrow('is not a page');
  await expect(openPage(join(beside, 'other.md'))).rejects.toThrow('is not a page');
  await openPage(join(notes, 'plan.md'));
  expect(await app.opened()).toEqual([join(notes, 'plan.md')]);
});

test('the window saves what it exports, and downloads nothing else', async ({ launchApp, scratch }) => {
  const app = await launchApp();
  const window = await app.window();
  const saved = join(scratch, 'activity.csv');
  await app.electron.evaluate(({ BrowserWindow }, path) => {
    globalThis.downloads = [];
    BrowserWindow.getAllWindows()[0].webContents.session.on('will-download', (event, item) => {
      if (event.defaultPrevented) return void downloads.push('refused');
      item.setSavePath(path);
      item.once('done', (_event, state) => downloads.push(state));
    });
  }, saved);
  const downloads = () => app.electron.evaluate(() => globalThis.downloads);

  await window.evaluate(() => {
    const href = URL.createObjectURL(new Blob(['tool\nsearch\n'], { type: 'text/csv' }));
    Object.assign(document.createElement('a'), { href, download: 'activity.csv' }).click();
  });
  await expect.poll(downloads).toEqual(['completed']);
  expect(await readFile(saved, 'utf8')).toBe('tool\nsearch\n');

  await window.evaluate(() =>
    Object.assign(document.createElement('a'), { href: '/admin/', download: 'a' }).click(),
  );
  await expect.poll(downloads).toEqual(['completed', 'refused']);
});

test.describe('on Linux', () => {
  test.skip(process.platform !== 'linux', 'Elsewhere these would change the real account.');

  test('launch at login writes an autostart entry, and takes it away', async ({
    launchApp,
    desktopEnv,
    scratch,
  }) => {
    const app = await launchApp({ home: join(scratch, '100% $mine') });
    const window = await app.window();
    const entry = join(desktopEnv.XDG_CONFIG_HOME, 'autostart/brainstem.desktop');
    expect(await window.evaluate(() => desktop.launchesAtLogin())).toBe(false);

    expect(await window.evaluate(() => desktop.setLaunchAtLogin(true))).toBe(true);
    expect(await readFile(entry, 'utf8')).toContain(
      String.raw` "--home=${scratch}/100%% \\$mine" "--hidden"`,
    );
    expect(await window.evaluate(() => desktop.setLaunchAtLogin(false))).toBe(false);
    await expect(readFile(entry)).rejects.toThrow('ENOENT');
  });

  test("installing the command leaves another program's file alone", async ({ launchApp, desktopEnv }) => {
    const path = join(desktopEnv.HOME, '.local/bin/brainstem');
    await mkdir(join(path, '..'), { recursive: true });
    await writeFile(path, 'mine');
    const window = await (await launchApp()).window();

    expect(await window.evaluate(() => desktop.installCommand())).toEqual({
      ok: false,
      message: expect.stringContaining(`${path} is there already`),
    });
    expect(await readFile(path, 'utf8')).toBe('mine');
  });
});
