import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY_MS } from '../../../server/contract/limits.ts';
import {
  beginAuthorization,
  CHATGPT_CALLBACK,
  codeOn,
  registerClient,
  registerItself,
  signIn,
} from '../../support/oauth.ts';
import {
  button,
  checkbox,
  dialog,
  heading,
  link,
  radio,
  region,
  select,
  textbox,
} from './support/by-role.ts';
import { connect } from './support/connect.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { pressOn } from './support/keys.ts';
import { expectPresentable } from './support/look.ts';
import { HOSTILE_NAME } from './support/notes.ts';

inBothShells((test) => {
  test('consent opens by itself, says the consequence, and is narrowed and approved by keyboard', async ({
    open,
  }) => {
    const app = await open('sources');
    const { ui, owner } = app;
    const asking = await beginAuthorization(app, await registerClient(app));
    await expect(textbox(ui, 'Six-digit code')).toBeFocused();
    await expect(button(ui, 'Deny ChatGPT')).toBeVisible();
    await expect(ui.locator('body')).not.toContainText(asking.code);

    await ui.keyboard.type(asking.code === '000000' ? '111111' : '000000');
    await expect(ui.getByRole('alert')).toBeVisible();
    await expectPresentable(ui, 'consent-code');
    await ui.keyboard.type(`${asking.code.slice(0, 3)} ${asking.code.slice(3)}`);
    await expect(
      ui.getByText('ChatGPT can read 4 pages in Notes, and add, edit, move or delete pages there.'),
    ).toBeVisible();
    await ui.keyboard.press('Enter');
    await ui.keyboard.press('Tab');
    await ui.keyboard.press('ArrowLeft');
    await expect(ui.getByText('and add to Inbox and today’s daily note.')).toBeVisible();
    expect(await owner.call('connections.list')).toEqual([]);
    await expectPresentable(ui, 'consent');

    await pressOn(button(ui, /^Folders it can read/), 'Enter');
    await pressOn(checkbox(ui, 'Work'), 'Space');
    await expect(ui.getByText('ChatGPT can read 2 pages in Work,')).toBeVisible();
    await select(ui, 'How long it lasts').selectOption('7 days');
    await pressOn(button(ui, 'Approve'), 'Enter');

    await expect(heading(ui, 'Sources')).toBeVisible();
    await expect(dialog(ui, 'Approve a connection')).toBeHidden();
    const [connection] = await owner.call('connections.list');
    expect(connection.grant).toMatchObject({
      inboxOnly: true,
      readFolders: [{ source: 'default', path: 'Work' }],
    });
    expect(Math.round((connection.endsAt - connection.createdAt) / DAY_MS)).toBe(7);

    await button(region(ui, 'Notices'), 'Revoke').click();
    await expect.poll(() => owner.call('connections.list')).toEqual([]);
  });
});

test('a request that the owner did not start waits quietly, warns, and needs a confirmation', async ({
  open,
}) => {
  const app = await open('home');
  const { ui, owner } = app;
  await owner.call('registration.open');
  const { json: client } = await registerItself(app, {
    client_name: HOSTILE_NAME,
    redirect_uris: [CHATGPT_CALLBACK],
  });
  await signIn(app, { client });
  await button(ui, 'Close').click();
  await owner.call('registration.close');

  const asking = await beginAuthorization(app, client);
  await link(ui, 'Review').click();
  await textbox(ui, 'Six-digit code').fill(asking.code);
  await expect(ui.getByText('is already connected')).toContainText(HOSTILE_NAME);
  await expect(ui.getByText(/can read 4 pages/)).toBeVisible();
  await expectPresentable(ui, 'consent-warning');
  await button(ui, 'Approve').click();
  await expect(checkbox(ui, 'I started this connection myself, just now')).toBeFocused();
  expect(await owner.call('connections.list')).toHaveLength(1);

  await ui.keyboard.press('Space');
  await button(ui, 'Approve').click();
  await expect.poll(() => owner.call('connections.list')).toHaveLength(2);
  await expect(ui).toHaveTitle('Brainstem');
});

test('a new app that asks too late is held until the owner accepts new apps', async ({ open }) => {
  const app = await open('home');
  const { ui, owner } = app;
  await owner.call('registration.open');
  const { json: client } = await registerItself(app);
  await owner.call('registration.close');
  const asking = await beginAuthorization(app, client);
  expect(asking.code).toBeUndefined();

  await link(ui, 'Review').click();
  await expect(dialog(ui, 'Approve a connection')).toContainText('while new apps were not being accepted');
  await expectPresentable(ui, 'consent-held');
  await button(ui, 'Accept new apps').click();
  await expect(button(ui, 'Accept new apps')).toBeHidden();
  await expect(textbox(ui, 'Six-digit code')).toBeFocused();
  await ui.keyboard.type(codeOn(await asking.reload()));
  await checkbox(ui, 'I started this connection myself, just now').check();
  await button(ui, 'Approve').click();
  await expect.poll(() => owner.call('connections.list')).toMatchObject([{ clientName: 'Inspector' }]);
});

test('a hidden folder that is renamed while the owner decides stays hidden', async ({ open }) => {
  const app = await open('home');
  const { ui, owner, folder } = app;
  const client = await registerClient(app, {
    grant: { hiddenFolders: [{ source: 'default', path: 'Health' }] },
  });
  await textbox(ui, 'Six-digit code').fill((await beginAuthorization(app, client)).code);
  await expect(ui.getByText('It cannot see Health.')).toBeVisible();
  await rename(join(folder, 'Health'), join(folder, 'Medical'));
  const hidingBoth = [{ grant: { hiddenFolders: [{ path: 'Health' }, { path: 'Medical' }] } }];
  await expect.poll(() => owner.call('clients.list')).toMatchObject(hidingBoth);
  await button(ui, 'Approve').click();
  await expect.poll(() => owner.call('connections.list')).toMatchObject(hidingBoth);
});

test('Escape decides nothing, and Deny tells the app', async ({ open }) => {
  const app = await open('home');
  const { ui } = app;
  const asking = await beginAuthorization(app, await registerClient(app));
  await pressOn(textbox(ui, 'Six-digit code'), 'Escape');
  await link(ui, /^Waiting approval/).click();
  await textbox(ui, 'Six-digit code').fill(asking.code);
  await button(ui, 'Deny').click();
  await expect(dialog(ui, 'Approve a connection')).toBeHidden();
  expect((await asking.reload()).redirected.error).toBe('access_denied');
});

test('an approval that is answered late leaves the owner on the screen they went to', async ({
  open,
  page,
}) => {
  await page.clock.install();
  const app = await open('home');
  const { ui } = app;
  const asking = await beginAuthorization(app, await registerClient(app));
  const held = new Promise((resolve) => void ui.route('**/calls/consent.approve', resolve));
  await textbox(ui, 'Six-digit code').fill(asking.code);
  await button(ui, 'Approve').click();
  const approval = await held;
  await button(ui, 'Close').click();
  await link(ui, 'Sources').click();

  await approval.continue();
  // The notice leaves by itself only once the approval has been answered.
  const revoke = button(region(ui, 'Notices'), 'Revoke');
  await expect(revoke).toBeVisible();
  await expect.poll(() => ui.clock.fastForward('00:10').then(() => revoke.count())).toBe(0);
  await expect(ui).toHaveURL(/#\/sources$/);
});

test('the dialog says that an app is returning, that Brainstem is paused, and that a request is over', async ({
  open,
}) => {
  const app = await open('home');
  const { ui, owner } = app;
  const grant = { profile: 'memory-reader', hiddenFolders: [{ source: 'default', path: 'Health' }] } as const;
  const { id } = await connect(app, 'ChatGPT', grant);
  await owner.call('connections.revoke', { id });

  const client = await registerClient(app);
  const abandoned = await beginAuthorization(app, client);
  await textbox(ui, 'Six-digit code').fill(abandoned.code);
  await expect(ui.getByText('it starts from the narrowest rights that it had')).toBeVisible();
  await expect(ui.getByText('and change nothing. It cannot see Health.')).toBeVisible();
  await expectPresentable(ui, 'consent-returning');

  await owner.call('exposure.pause', { paused: true });
  await expect(ui.getByText('Resume it, then approve.')).toBeVisible();
  await expectPresentable(ui, 'consent-paused');
  await pressOn(button(dialog(ui, 'Approve a connection'), 'Resume'), 'Enter');
  await expect(ui.getByText('Resume it, then approve.')).toBeHidden();

  await owner.call('consent.deny', { id: abandoned.id });
  await expect(ui.getByText('This request is no longer waiting')).toBeVisible();
  await expectPresentable(ui, 'consent-over');
  await ui.keyboard.press('Tab');
  await ui.keyboard.press('Enter');
  await expect(textbox(ui, 'Six-digit code')).toBeFocused();
});

test('limits that were chosen outlast the dialog and the request', async ({ open }) => {
  const app = await open('home');
  const { ui, owner } = app;
  const client = await registerClient(app);
  const abandoned = await beginAuthorization(app, client);
  await textbox(ui, 'Six-digit code').fill(abandoned.code);
  await radio(ui, 'Read only').check();
  await select(ui, 'How long it lasts').selectOption('7 days');
  await ui.keyboard.press('Escape');
  await expect(ui.getByText('Not saved yet: The rights to approve for ChatGPT')).toBeVisible();
  await owner.call('consent.deny', { id: abandoned.id });

  const { code } = await beginAuthorization(app, client);
  await app.goTo('consent');
  await textbox(ui, 'Six-digit code').fill(code);
  await expect(ui.getByText('the choices that you left unfinished')).toBeVisible();
  await expectPresentable(ui, 'consent-resumed');
  await button(ui, 'Approve').click();
  await expect(dialog(ui, 'Approve a connection')).toBeHidden();
  await expect(ui.getByText('Not saved yet')).toBeHidden();
  const [{ grant, endsAt, createdAt }] = await owner.call('connections.list');
  expect([grant.scopes, Math.round((endsAt - createdAt) / DAY_MS)]).toEqual([['read'], 7]);
});

test('a folder that is renamed after it was ticked stops the approval, until it is ticked again', async ({
  open,
}) => {
  const app = await open('home');
  const { ui, owner, folder } = app;
  const client = await registerClient(app, {
    grant: { hiddenFolders: [{ source: 'default', path: 'Health' }] },
  });
  await textbox(ui, 'Six-digit code').fill((await beginAuthorization(app, client)).code);
  await button(ui, /^Folders hidden from it/).click();
  await checkbox(ui, 'Work').check();
  await rename(join(folder, 'Work'), join(folder, 'Job'));
  await rename(join(folder, 'Health'), join(folder, 'Medical'));
  await expect
    .poll(() => owner.call('clients.list'))
    .toMatchObject([{ grant: { hiddenFolders: [{ path: 'Health' }, { path: 'Medical' }] } }]);
  await button(ui, 'Approve').click();
  await expect(ui.getByRole('alert')).toContainText('The folder "Work" is no longer there');
  expect(await owner.call('connections.list')).toEqual([]);
  await expectPresentable(ui, 'consent-folder-gone');

  await button(ui, 'Untick Work').click();
  await checkbox(ui, 'Job').check();
  await button(ui, 'Approve').click();
  await expect
    .poll(() => owner.call('connections.list'))
    .toMatchObject([
      { grant: { hiddenFolders: [{ path: 'Health' }, { path: 'Job' }, { path: 'Medical' }] } },
    ]);
});

test('denying a request from the list discards the choices that were made for it', async ({ open }) => {
  const app = await open('home');
  const { ui } = app;
  const client = await registerClient(app);
  await textbox(ui, 'Six-digit code').fill((await beginAuthorization(app, client)).code);
  await radio(ui, 'Read only').check();
  await ui.keyboard.press('Escape');
  const reminder = ui.getByText('Not saved yet: The rights to approve for ChatGPT');
  await expect(reminder).toBeVisible();
  await link(ui, /^Waiting approval/).click();
  await button(ui, 'Deny ChatGPT').click();
  await expect(reminder).toHaveCount(0);

  await textbox(ui, 'Six-digit code').fill((await beginAuthorization(app, client)).code);
  await expect(radio(ui, 'Read and edit')).toBeChecked();
});

test('denying one of an app’s two requests keeps the choices for the other', async ({ open }) => {
  const app = await open('home');
  const { ui } = app;
  const client = await registerClient(app);
  await beginAuthorization(app, client);
  const { code } = await beginAuthorization(app, client);
  await textbox(ui, 'Six-digit code').fill(code);
  await radio(ui, 'Read only').check();
  await ui.keyboard.press('Escape');
  await link(ui, /^Waiting approval/).click();
  await expect(button(ui, 'Deny ChatGPT')).toHaveCount(2);
  await button(ui, 'Deny ChatGPT').last().click();
  await expect(button(ui, 'Deny ChatGPT')).toHaveCount(1);
  await textbox(ui, 'Six-digit code').fill(code);
  await expect(radio(ui, 'Read only')).toBeChecked();
});

test('unfinished choices give a later request no scope that it does not ask for', async ({ open }) => {
  const app = await open('home');
  const { ui, owner } = app;
  await owner.call('connections.revoke', {
    id: (await connect(app, 'ChatGPT', { profile: 'memory-reader' })).id,
  });
  const client = await registerClient(app);
  const abandoned = await beginAuthorization(app, client);
  await textbox(ui, 'Six-digit code').fill(abandoned.code);
  await radio(ui, 'Read and edit').check();
  await button(ui, /^Active content/).click();
  await checkbox(ui, 'Let it write remote images, frames and scripts').check();
  await owner.call('consent.deny', { id: abandoned.id });
  await button(ui, 'Type a new code').click();

  await textbox(ui, 'Six-digit code').fill((await beginAuthorization(app, client, { scope: 'read' })).code);
  await expect(radio(ui, 'Read only')).toBeChecked();
  await expect(ui.getByText('Discard them to start from its earlier limits.')).toBeVisible();
  await expect(ui.getByText('It keeps its earlier limits')).toBeHidden();
  await expectPresentable(ui, 'consent-resumed-narrower');
  await button(ui, 'Approve').click();
  await expect
    .poll(() => owner.call('connections.list'))
    .toMatchObject([{ grant: { scopes: ['read'], activeContent: false } }]);
});
