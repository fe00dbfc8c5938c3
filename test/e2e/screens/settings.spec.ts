import { fakeGoogle, GOOGLE_CLIENT } from '../../support/accounts/google.ts';
import { button, link, radio, region, select, textbox, toggle } from './support/by-role.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';

inBothShells((test) => {
  test('settings are saved, a bad one is refused in place, and native ones show only in the app', async ({
    open,
  }) => {
    const { ui, owner, tray } = await open('settings');
    const saved = () => owner.call('settings.get');
    await textbox(ui, 'Your guide').fill('File ideas in the inbox.');
    await expectPresentable(ui, 'settings');
    await button(ui, 'Save guide').click();
    await expect.poll(saved).toMatchObject({ guide: 'File ideas in the inbox.' });

    await expect(toggle(ui, 'Launch at login')).toHaveCount(tray ? 1 : 0);
    if (tray) {
      await toggle(ui, 'Launch at login').check();
      await expect.poll(() => ui.evaluate(() => window.desktop.launchesAtLogin())).toBe(true);
      await toggle(ui, 'Keep awake while exposed').check();
      await expect.poll(saved).toMatchObject({ keepAwake: true });
      await button(ui, 'Install command').click();
      await expect(region(ui, 'Notices')).toContainText('brainstem');
    }

    await radio(ui, 'Advanced').check();
    await button(ui, /^People who may sign in/).click();
    await textbox(ui, 'Email').fill('ann@example.com');
    await button(ui, 'Add person').click();
    await select(ui, 'The most that ann@example.com gets').selectOption('Read only');
    await expect
      .poll(() => owner.call('people.list'))
      .toMatchObject([{ profile: 'memory-reader', isOwner: false }]);
    await button(ui, /^Identity provider/).click();
    await expectPresentable(ui, 'settings-advanced');

    await button(ui, /^Allowed web origins/).click();
    const save = button(region(ui, 'Server'), 'Save');
    await textbox(ui, 'Other origins').fill('example');
    await save.click();
    await expect(region(ui, 'Server').getByRole('alert')).toBeVisible();
    await textbox(ui, 'Other origins').fill('https://a.example/page\r\n\n https://b.example ');
    await save.click();
    await expect.poll(saved).toMatchObject({ allowedOrigins: ['https://a.example', 'https://b.example'] });
  });
});

test('search by meaning says so when its model cannot be read', async ({ open, makeNotes }) => {
  const { ui, owner } = await open('settings');
  const modelFolder = await makeNotes({ 'model.onnx': 'junk', 'tokenizer.json': '{}' }, 'Model');
  await owner.call('settings.update', { modelFolder });
  await toggle(ui, 'Search by meaning').check();
  const semantic = async () => (await owner.call('app.status')).semantic;
  await expect.poll(semantic).toMatchObject({ status: 'failed' });
  await expect(region(ui, 'Search')).toContainText((await semantic()).message);
});

test('a guide that is too long is counted, not cut, and is kept through other screens and a reload', async ({
  open,
}) => {
  const { ui, owner } = await open('settings');
  const long = 'x'.repeat(8503);
  await textbox(ui, 'Your guide').fill(long);
  await expect(ui.getByText('8,503 of 8,000 characters: 503 too many')).toBeVisible();
  await button(ui, 'Save guide').click();
  await expect(ui.getByRole('alert')).toContainText(
    'Guide has 8,503 characters, and can have at most 8,000.',
  );
  await expectPresentable(ui, 'guide');

  await link(ui, 'Sources').click();
  await ui.reload();
  await expect(ui.getByText('Not saved yet: Your guide')).toBeVisible();
  await expectPresentable(ui, 'left-draft');
  await link(ui, 'Go back to it').click();
  await expect(textbox(ui, 'Your guide')).toHaveValue(long);
  await button(ui, 'Discard').click();
  await expect(textbox(ui, 'Your guide')).toHaveValue('');
  expect(await owner.call('settings.get')).toMatchObject({ guide: '' });
});

test('Accounts says which part Google allowed, and that it could not be told of a disconnection', async ({
  open,
}) => {
  const { ui, owner } = await open('settings/advanced');
  const closers: (() => Promise<void>)[] = [];
  const google = await fakeGoogle((close) => closers.push(close));
  const { addresses } = await owner.call('settings.get');
  await owner.call('settings.update', { addresses: { ...addresses, googleIssuer: google.service.origin } });
  google.unticked = ['gmail'];
  await fetch((await owner.call('accounts.connectGoogle', GOOGLE_CLIENT)).url);

  const accounts = region(ui, 'Accounts');
  await expect(button(accounts, 'Gmail Not allowed at Google')).toBeVisible();
  await expect(accounts).toContainText('Google CalendarConnected as ann@example.com');
  google.revocationDown = true;
  await button(accounts, 'Disconnect').click();
  await button(ui.getByRole('dialog'), 'Disconnect').click();
  await expect(accounts.getByRole('status')).toContainText('Google could not be told');
  await button(accounts, 'I have removed it').focus();
  await expectPresentable(ui, 'not-revoked');
  await ui.keyboard.press('Enter');
  await expect(accounts.getByRole('status')).toBeHidden();
  await Promise.all(closers.map((close) => close()));
});

test('in the app, a draft outlives the window', async ({ launchApp, makeNotes }) => {
  const app = await launchApp();
  const owner = await app.owner();
  await owner.call('sources.add', { folder: await makeNotes({ 'a.md': 'Hi' }) });
  await owner.call('settings.update', { setupDone: true });
  const ui = await app.window();
  await ui.evaluate(() => void (location.hash = '/settings'));
  await textbox(ui, 'Your guide').fill('File ideas in the inbox.');
  await app.closeWindow();
  await app.tray.click('Open Brainstem');
  await expect((await app.window()).getByText('Not saved yet: Your guide')).toBeVisible();
});
