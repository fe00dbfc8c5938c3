import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import {
  authorization,
  beginAuthorization,
  callTool,
  CHATGPT_CALLBACK,
  registerClient,
  send,
} from '../../support/oauth.ts';
import { button, group, heading, link, radio, select, textbox } from './support/by-role.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';

inBothShells((test) => {
  test('Connect lets apps register, ticks each step, and registers one by hand', async ({ open }) => {
    const app = await open('connect');
    const { ui, owner } = app;
    await expect(heading(ui, 'First, ChatGPT needs a public URL')).toBeVisible();
    await app.expose();
    await expect(ui.getByText('Waiting for ChatGPT')).toBeVisible();
    expect((await owner.call('app.status')).registrationOpen).toBe(true);

    await button(ui, 'Register by hand').click();
    await textbox(ui, 'Redirect URI').fill('http://example.com/callback');
    await expect(textbox(ui, 'Redirect URI')).toHaveAccessibleDescription(/https/);
    await textbox(ui, 'Redirect URI').fill(` "${CHATGPT_CALLBACK}" `);
    await expect(textbox(ui, 'App name')).toHaveValue('ChatGPT');
    await expectPresentable(ui, 'register');
    await button(ui, 'Register').click();
    const client_id = await group(ui, 'Client ID').locator('code').innerText();
    await expectPresentable(ui, 'registered');
    await button(ui, 'Done').click();

    const asking = await beginAuthorization(app, { client_id, redirect_uris: [CHATGPT_CALLBACK] });
    await textbox(ui, 'Six-digit code').fill(asking.code);
    await button(ui, 'Approve').click();
    await expect(ui.getByText('Passed: Consent')).toBeVisible();
    await expect(ui.getByText('Not reached: First call')).toBeVisible();
    await expectPresentable(ui, 'connect');
    const { json: tokens } = await asking.exchange((await asking.reload()).redirected.code);
    await callTool(app, tokens.access_token);
    await expect(ui.getByText('Passed: First call')).toBeVisible();
  });
});

test('registration is renewed while Connect is open, and not after', async ({ open, page }) => {
  await page.clock.install();
  const { ui, owner } = await open('connect');
  const isOpen = async () => (await owner.call('app.status')).registrationOpen;
  await expect.poll(isOpen).toBe(true);
  await owner.call('registration.close');
  await expect.poll(() => ui.clock.fastForward('01:01').then(isOpen)).toBe(true);

  await link(ui, 'Sources').click();
  await expect(heading(ui, 'Sources')).toBeVisible();
  await owner.call('registration.close');
  await ui.clock.fastForward('05:00');
  await link(ui, 'Changes').click();
  await expect(heading(ui, 'No changes')).toBeVisible();
  expect(await isOpen()).toBe(false);
});

test('a local agent gets a command that works, and is ticked when it arrives', async ({ open }) => {
  const { ui } = await open('connect');
  await radio(ui, 'Cursor').check();
  const configuration = JSON.parse(await group(ui, 'Configuration').locator('code').innerText());
  expect(configuration.mcpServers.brainstem.type).toBe('stdio');
  await expectPresentable(ui, 'connect-local');

  const agent = new Client({ name: 'test', version: '1' });
  await agent.connect(new StdioClientTransport(configuration.mcpServers.brainstem));
  await agent.callTool({ name: 'whoami' });
  await agent.close();
  await link(ui, 'Review its rights').click();
  await expect(heading(ui, 'Cursor')).toBeVisible();
});

test('a refused redirect shows beside the registered one, and only a known shape can be accepted', async ({
  open,
}) => {
  const app = await open('connect');
  const { ui, owner } = app;
  const client = await registerClient(app);
  const arriveWith = (redirect_uri: string) => send(app, authorization(app, client, { redirect_uri }).path);
  const warning = ui.getByRole('status').filter({ hasText: 'a different redirect URI' });

  await arriveWith('https://example.com/steal');
  await expect(warning).toContainText(CHATGPT_CALLBACK);
  await expect(warning).toContainText('https://example.com/steal');
  await expect(button(warning, 'Accept it')).toBeHidden();

  const known = 'https://chatgpt.com/connector/oauth/AbC123';
  await arriveWith(known);
  await expect(warning).toContainText(known);
  await expectPresentable(ui, 'refused-redirect');
  await button(warning, 'Accept it').click();
  await expect(warning).toBeHidden();
  expect((await owner.call('clients.list'))[0].redirect_uris).toContain(known);
});

test('a script is shown a secret that works', async ({ open }) => {
  const app = await open('connect');
  const { ui } = app;
  await button(ui, 'Register by hand').click();
  await select(ui, 'How it signs in').selectOption('A script, with no sign-in');
  await textbox(ui, 'App name').fill('Nightly job');
  await button(ui, 'Register').click();
  const shown = (label: string) => group(ui, label).locator('code').innerText();
  const form = {
    grant_type: 'client_credentials',
    client_id: await shown('Client ID'),
    client_secret: await shown('Client secret'),
  };
  expect((await send(app, '/token', { form })).json).toMatchObject({ scope: 'read write' });
});

test('registering by hand questions a mistyped callback, and a URL that is not exposed', async ({ open }) => {
  const app = await open('connect');
  const { ui, owner } = app;
  await app.expose();
  await owner.call('exposure.stop');
  await button(ui, 'Register by hand').click();
  await textbox(ui, 'Redirect URI').fill(CHATGPT_CALLBACK.replace('gpt', 'gtp'));
  await expect(textbox(ui, 'Redirect URI')).toHaveAccessibleDescription(`Did you mean ${CHATGPT_CALLBACK}?`);
  await expectPresentable(ui, 'did-you-mean');
  await ui.keyboard.press('Tab');
  await ui.keyboard.press('Enter');
  await ui.keyboard.press('Escape');
  await expect(ui.getByText('Not saved yet: Registering an app by hand')).toBeVisible();
  await button(ui, 'Register by hand').click();
  await expect(textbox(ui, 'App name')).toHaveValue('ChatGPT');
  await button(ui, 'Register').click();
  await expect(ui.getByText('Your brain is not exposed. Expose it')).toBeVisible();
  await expectPresentable(ui, 'registered-unexposed');
});
