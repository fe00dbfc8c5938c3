import { mkdirSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { signIn } from '../../support/oauth.ts';
import { button, checkbox, dialog, group, heading, link, radio, region, textbox } from './support/by-role.ts';
import { connect } from './support/connect.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { pressOn } from './support/keys.ts';
import { expectPresentable } from './support/look.ts';

inBothShells((test) => {
  test('Home exposes, copies the URL, which lets apps register, pauses and stops', async ({
    open,
    tunnels,
  }) => {
    const { ui, owner, clipboard } = await open('home');
    await expect(link(ui, /^5 pages/)).toBeVisible();
    await expectPresentable(ui, 'home-off');
    await button(ui, 'Expose my brain').click();
    await expect(heading(ui, 'Your brain is online')).toBeVisible();

    expect((await owner.call('app.status')).registrationOpen).toBe(false);
    await button(ui, 'Copy MCP URL').click();
    await expect.poll(clipboard).toBe(`${tunnels.tailscale.origin}/mcp`);
    await expect.poll(() => owner.call('app.status')).toMatchObject({ registrationOpen: true });
    await expectPresentable(ui, 'home-online');

    await button(ui, 'Pause').click();
    await expect(heading(ui, 'Your brain is paused')).toBeVisible();
    await button(ui, 'Resume').click();
    await button(ui, 'Stop exposing').click();
    await expect(heading(ui, 'Your brain is not exposed')).toBeVisible();
  });
});

test('a blocked tunnel shows its remedy and link, and goes on once that is done', async ({
  open,
  tunnels,
}) => {
  tunnels.tailscale.notEnabled = 'waits';
  const { ui } = await open('home');
  await button(ui, 'Expose my brain').click();
  await expect(link(ui, 'Open the page')).toHaveAttribute(
    'href',
    /^https:\/\/login\.tailscale\.com\/f\/funnel/,
  );
  await expectPresentable(ui, 'home-blocked');
  tunnels.tailscale.enable();
  await expect(heading(ui, 'Your brain is online')).toBeVisible();
});

test('a URL that changes on every run needs a tick, and the change names the app it broke', async ({
  open,
}) => {
  const app = await open('home');
  const { ui, owner } = app;
  await app.expose();
  await signIn(app);
  await owner.call('exposure.stop');
  await button(dialog(ui, 'Approve a connection'), 'Close').click();

  await radio(ui, 'Cloudflare Tunnel').check();
  await button(ui, 'Expose my brain').click();
  await expect(checkbox(ui, 'Use a URL that changes anyway')).toBeVisible();
  expect((await owner.call('exposure.status')).state).toBe('off');
  await expectPresentable(ui, 'home-unstable');
  await checkbox(ui, 'Use a URL that changes anyway').check();
  await button(ui, 'Expose my brain').click();

  const change = ui.getByRole('main').getByRole('status').filter({ hasText: 'Your MCP URL changed' });
  await expect(change).toContainText('In ChatGPT, remove the connector');
  await expectPresentable(ui, 'home-url-changed');
  await button(change, 'Dismiss').click();
  await expect(change).toBeHidden();

  const warning = ui.getByRole('status').filter({ hasText: 'This URL is temporary' });
  await expect(warning).toContainText('a new URL every time it starts');
  await expectPresentable(ui, 'home-temporary');
  await link(ui, 'Connect an app').first().click();
  await expect(ui.getByText('Developer mode')).toBeVisible();
  await expect(warning).toBeVisible();
  await expectPresentable(ui, 'connect-temporary');
  await app.expose();
  await expect(warning).toBeHidden();
});

test('emptying a saved Cloudflare hostname asks for a temporary URL', async ({ open, tunnels }) => {
  const { ui, owner, server } = await open('home');
  const { cloudflared } = tunnels;
  cloudflared.namedService = server.localUrl;
  await owner.call('exposure.start', {
    mode: 'cloudflare',
    url: cloudflared.namedOrigin,
    token: cloudflared.token,
  });
  await expect(heading(ui, 'Your brain is online')).toBeVisible();
  await button(ui, 'Tunnel settings…').click();
  await textbox(ui, 'Hostname').clear();
  await button(ui, 'Expose my brain').click();
  await checkbox(ui, 'Use a URL that changes anyway').check();
  await button(ui, 'Expose my brain').click();
  await expect(group(ui, 'MCP URL')).toContainText('trycloudflare.com');
});

test('a named tunnel waits after a change of port until the owner has changed its route', async ({
  open,
  tunnels: { cloudflared },
}) => {
  const exposure = {
    mode: 'cloudflare',
    lastMode: 'cloudflare',
    origins: { cloudflare: cloudflared.namedOrigin },
  };
  function prepare(home) {
    mkdirSync(home, { recursive: true });
    writeFileSync(join(home, 'state.json'), JSON.stringify({ version: 2, port: 1, exposure }));
  }
  const { ui, server } = await open('home', { prepare });
  await expect(ui.getByText(`Route that host name to ${server.localUrl}`)).toBeVisible();
  await expectPresentable(ui, 'home-port-changed');
  await button(ui, 'Tunnel settings…').click();
  await button(ui, 'Expose my brain').click();
  await expect(checkbox(ui, 'I have changed the route')).toBeVisible();
  await expectPresentable(ui, 'home-port-asked');
  await ui.keyboard.press('Escape');
  await button(ui, 'I have changed the route').click();
  await expect(button(ui, 'Try again'), 'for the token, which is missing').toBeVisible();
});

test('a refused ngrok token is corrected from its remedy', async ({ open, tunnels }) => {
  const { ui, owner, expose } = await open('home');
  await expose();
  await owner.call('exposure.stop');
  await radio(ui, 'ngrok').check();
  await ui.getByLabel('Authtoken').fill('not-the-token');
  await button(ui, 'Expose my brain').click();
  await checkbox(ui, 'Change the URL anyway').check();
  await button(ui, 'Expose my brain').click();
  await expect(heading(ui, 'The tunnel needs your attention')).toBeVisible();
  await expect(group(ui, 'MCP URL'), 'the last tunnel’s URL').toBeHidden();
  await button(ui, 'Tunnel settings…').click();
  await ui.getByLabel('Authtoken').fill(tunnels.ngrok.token);
  await expectPresentable(ui, 'home-ngrok');
  await pressOn(ui.getByLabel('Authtoken'), 'Enter');
  await expect(heading(ui, 'Your brain is online')).toBeVisible();
});

test('exposing again offers the last provider, and another is confirmed first, by keyboard', async ({
  open,
  tunnels,
}) => {
  const app = await open('home');
  const { ui, owner } = app;
  await owner.call('exposure.start', { mode: 'ngrok', token: tunnels.ngrok.token });
  await expect(heading(ui, 'Your brain is online')).toBeVisible();
  await signIn(app);
  await button(dialog(ui, 'Approve a connection'), 'Close').click();
  await pressOn(button(ui, 'Stop exposing'), 'Enter');
  await expect(radio(ui, 'ngrok')).toBeChecked();
  await expect(textbox(ui, 'Domain (optional)')).toHaveValue(new URL(tunnels.ngrok.origin).host);
  await expectPresentable(ui, 'home-last-provider');

  await pressOn(radio(ui, 'ngrok'), 'ArrowUp');
  await pressOn(button(ui, 'Expose my brain'), 'Enter');
  await expect(ui.getByText('ChatGPT will then stop working')).toBeVisible();
  expect((await owner.call('exposure.status')).state).toBe('off');
  await expectPresentable(ui, 'home-url-question');
  for (const key of ['Tab', 'Space', 'Tab', 'Enter']) await ui.keyboard.press(key);
  const news = ui.getByRole('main').getByText('Your MCP URL changed');
  await expect(news).toBeVisible();

  await signIn(app);
  await expect(news).toBeHidden();
});

test('a tunnel’s fields are kept when left, and its token not beyond the tab', async ({ open, tunnels }) => {
  const { ui } = await open('home');
  await radio(ui, 'ngrok').check();
  await ui.getByLabel('Authtoken').fill(tunnels.ngrok.token);
  await link(ui, 'Sources').click();
  await ui.reload();
  await expect(ui.getByText('Not saved yet: Tunnel settings for ngrok')).toBeVisible();
  expect(await ui.evaluate(() => JSON.stringify(localStorage))).not.toContain(tunnels.ngrok.token);

  await link(ui, 'Go back to it').click();
  await button(ui, 'Expose my brain').click();
  await expect(heading(ui, 'Your brain is online')).toBeVisible();
  await expect(ui.getByText('Not saved yet')).toBeHidden();
  expect(await ui.evaluate(() => JSON.stringify(sessionStorage))).not.toContain(tunnels.ngrok.token);
});

test('a missing source is named on Home, and the rights sentence does not pass it off as empty', async ({
  open,
}) => {
  const app = await open('home');
  const { ui, owner, folder } = app;
  const { id } = await connect(app);
  await rename(folder, `${folder} away`);
  await owner.call('sources.rescan');
  await expect(ui.getByText('Apps cannot read Notes')).toBeVisible();
  await expectPresentable(ui, 'home-missing');
  await app.goTo(`connections/${id}`);
  await expect(ui.getByText('The count leaves out Notes, which cannot be found now.')).toBeVisible();
});

test('a notice goes when its cause does', async ({ open }) => {
  const app = await open('settings');
  const { ui, owner, folder } = app;
  const notice = (text: string) => region(ui, 'Notices').getByText(text);
  const chatgpt = await connect(app, 'ChatGPT', { profile: 'inbox-writer' });
  const { result } = await chatgpt.call('delete_page', { slug: 'Work/Roadmap' });
  await expect(notice('asks to delete')).toBeVisible();
  await rename(folder, `${folder} away`);
  await owner.call('sources.rescan');
  await expect(notice('needs attention')).toBeVisible();

  await owner.call('proposals.reject', { id: result.proposal_id });
  await expect(notice('asks to delete')).toBeHidden();
  await expect(notice('needs attention')).toBeVisible();
  await rename(`${folder} away`, folder);
  await owner.call('sources.rescan');
  await expect(notice('needs attention')).toBeHidden();
});
