import { ENABLE_LINK } from '../support/tunnels/tailscale.ts';
import { connectMachine } from './support/machine-client.ts';
import { expect, test } from './support/with-tunnels.ts';

const HIDDEN = ['--hidden'];
const NOTES = { 'plan.md': '# Plan\n' };

test('a first launch opens the window, and the tray asks for a folder', async ({ launchApp }) => {
  const app = await launchApp();
  await app.window();
  await expect
    .poll(app.tray.menu)
    .toEqual([
      'Not exposed',
      'Choose a folder of notes…',
      'Expose my brain',
      'Copy MCP URL',
      'Connect an app…',
      'Pause',
      'Open Brainstem',
      'Quit Brainstem',
    ]);
  expect(await app.tray.icon()).toBe('off');
  await app.tray.click('Quit Brainstem');
  expect(await app.exited).toBe(0);
});

test('the tray gives the remedy for a blocked tunnel, and follows it until it is online', async ({
  launchApp,
  makeNotes,
  tunnels,
}) => {
  tunnels.tailscale.notEnabled = 'waits';
  const app = await launchApp({ folder: await makeNotes(NOTES), args: HIDDEN });
  const owner = await app.owner();
  await tunnels.pointProbe(owner);

  await app.tray.click('Expose my brain');
  await expect.poll(app.tray.icon).toBe('attention');
  const { remedy } = await owner.call('exposure.status');
  expect((await app.tray.menu()).join(' ')).toContain(remedy);
  await app.tray.click('Open the page that fixes it…');
  await expect.poll(app.opened).toEqual([ENABLE_LINK]);

  tunnels.tailscale.enable();
  await expect.poll(app.tray.menu).toContain('Online');
  expect(await app.tray.icon()).toBe('online');

  await app.tray.click('Stop exposing');
  await expect.poll(app.tray.icon).toBe('off');
  await expect.poll(() => tunnels.tailscale.serving).toBeUndefined();
});

test('the tray asks before it exposes the brain under another URL', async ({
  launchApp,
  makeNotes,
  tunnels,
}) => {
  const app = await launchApp({ folder: await makeNotes(NOTES), args: HIDDEN });
  const owner = await app.owner();
  await app.tray.click('Expose my brain');
  await expect.poll(() => owner.call('exposure.status')).toMatchObject({ state: 'unverified' });
  await owner.call('exposure.stop');
  tunnels.tailscale.rename('attic');
  await app.electron.evaluate(({ dialog }) => {
    const asked = (globalThis.asked = []);
    dialog.showMessageBox = async ({ message }) => ({ response: asked.push(message) === 1 ? 0 : 1 });
  });

  await expect.poll(app.tray.menu).toContain('Expose my brain');
  await app.tray.click('Expose my brain');
  await expect
    .poll(() => app.electron.evaluate(() => globalThis.asked))
    .toEqual([expect.stringContaining('attic')]);
  expect((await owner.call('exposure.status')).state).toBe('off');
  await app.tray.click('Expose my brain');
  await expect
    .poll(() => owner.call('exposure.status'))
    .toMatchObject({ url: expect.stringContaining('attic') });
});

test('copying the URL lets an app register, and "Connect an app" opens its guide', async ({
  launchApp,
  makeNotes,
}) => {
  const app = await launchApp({ folder: await makeNotes(NOTES), args: HIDDEN });
  const owner = await app.owner();
  await owner.call('settings.update', { setupDone: true });
  const isOpen = async () => (await owner.call('app.status')).registrationOpen;
  expect(await isOpen()).toBe(false);

  await app.tray.click('Copy MCP URL');
  await expect.poll(isOpen).toBe(true);
  expect(await app.clipboard()).toBe((await owner.call('app.status')).mcpUrl);
  expect(app.electron.windows()).toEqual([]);

  await app.tray.click('Connect an app…');
  await expect(await app.window()).toHaveURL(/#\/connect$/);
});

test('Pause turns every app away until Resume', async ({ launchApp, makeNotes }) => {
  const app = await launchApp({ folder: await makeNotes(NOTES), args: HIDDEN });
  await expect.poll(app.tray.menu).not.toContain('Choose a folder of notes…');
  const client = await connectMachine(await app.owner());

  await app.tray.click('Pause');
  await expect.poll(app.tray.icon).toBe('paused');
  expect(await client.pingStatus()).toBe(503);

  await app.tray.click('Resume');
  await expect.poll(client.pingStatus).toBe(200);
});

test.describe('a new connection', () => {
  test('can be revoked from its notification', async ({ launchApp, makeNotes }) => {
    const app = await launchApp({ folder: await makeNotes(NOTES), args: HIDDEN });
    await expect.poll(app.tray.menu).toContain('Pause');
    const client = await connectMachine(await app.owner());
    await expect.poll(app.notifications).toMatchObject([{ title: 'Nightly job is connected' }]);
    expect(await client.pingStatus()).toBe(200);

    await app.electron.evaluate(() => desktopSpy.notifications[0].emit('action', {}, 0));
    await expect.poll(client.pingStatus).toBe(401);
  });

  test('can be revoked from the tray where there are no notifications', async ({ launchApp, makeNotes }) => {
    const app = await launchApp({ folder: await makeNotes(NOTES), args: HIDDEN });
    await expect.poll(app.tray.menu).toContain('Pause');
    await app.electron.evaluate(({ Notification }) => void (Notification.isSupported = () => false));
    const client = await connectMachine(await app.owner(), 'R&D');

    await app.tray.click('R&&D is connected', 'Revoke');
    await expect.poll(client.pingStatus).toBe(401);
    await expect.poll(app.tray.menu).not.toContain('R&&D is connected');
  });

  test('leaves the tray once it is revoked elsewhere, and the others stay', async ({ launchApp }) => {
    const app = await launchApp({ args: HIDDEN });
    const owner = await app.owner();
    await expect.poll(app.tray.menu).toContain('Pause');
    await connectMachine(owner, 'Gone');
    await connectMachine(owner, 'Kept');
    const notices = async () => (await app.tray.menu()).filter((label) => label.endsWith('is connected'));
    await expect.poll(notices).toEqual(['Kept is connected', 'Gone is connected']);

    const [{ id }] = await owner.call('connections.list');
    await owner.call('connections.revoke', { id });
    await expect.poll(notices).toEqual(['Kept is connected']);
  });
});

test('the computer is kept awake only while that is set, the brain is exposed and the power is on', async ({
  launchApp,
}) => {
  const app = await launchApp({ args: HIDDEN });
  const owner = await app.owner();
  const isKeptAwake = () =>
    app.electron.evaluate(({ powerSaveBlocker }) => [0, 1, 2].some((id) => powerSaveBlocker.isStarted(id)));
  const plugIn = (plugged: boolean) =>
    app.electron.evaluate(({ powerMonitor }, on) => {
      powerMonitor.isOnBatteryPower = () => !on;
      powerMonitor.emit(on ? 'on-ac' : 'on-battery');
    }, plugged);

  await plugIn(true);
  await owner.call('exposure.start', {});
  await expect.poll(app.tray.menu).toContain('Stop exposing');
  expect(await isKeptAwake()).toBe(false);
  await owner.call('settings.update', { keepAwake: true });
  await expect.poll(isKeptAwake).toBe(true);
  await plugIn(false);
  expect(await isKeptAwake()).toBe(false);
  await plugIn(true);
  expect(await isKeptAwake()).toBe(true);
  await owner.call('exposure.stop');
  await expect.poll(isKeptAwake).toBe(false);
});
