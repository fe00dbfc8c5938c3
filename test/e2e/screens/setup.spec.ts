import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beginAuthorization, callTool, CHATGPT_CALLBACK, registerItself } from '../../support/oauth.ts';
import { button, checkbox, group, heading, link, radio, textbox, toggle } from './support/by-role.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';

inBothShells((test) => {
  test('setup leads from a folder to the first call, and a ticked folder stays hidden', async ({
    open,
    tunnels,
  }) => {
    const app = await open('home', { pages: null });
    const { ui, tray, folder } = app;
    await expect(button(ui, 'Create a new brain')).toBeVisible();
    await expectPresentable(ui, 'setup-notes');
    if (tray) await tray.willPickFolder(folder);
    else await textbox(ui, 'Folder path').fill(folder);
    await button(ui, tray ? 'Choose a folder…' : 'Add this folder').click();

    await checkbox(ui, 'Health').check();
    await expect(toggle(ui, 'Search by meaning')).not.toBeChecked();
    await expectPresentable(ui, 'setup-privacy');
    await button(ui, 'Continue').click();

    await expect(radio(ui, 'Tailscale Funnel')).toBeChecked();
    await expectPresentable(ui, 'setup-expose');
    await button(ui, 'Expose my brain').click();
    await button(ui, 'Continue').click();

    app.server.mcpUrl = `${tunnels.tailscale.origin}/mcp`;
    await expect(group(ui, 'MCP URL').locator('code')).toHaveText(app.server.mcpUrl);
    await expectPresentable(ui, 'setup-connect');
    const { json: client } = await registerItself(app, {
      client_name: 'ChatGPT',
      redirect_uris: [CHATGPT_CALLBACK],
    });
    const asking = await beginAuthorization(app, client);
    await textbox(ui, 'Six-digit code').fill(asking.code);
    await button(ui, 'Approve').click();
    await button(ui, 'Continue').click();

    await button(ui, 'Back').click();
    await expect(ui.getByText('Waiting: Token')).toBeInViewport();
    await button(ui, 'Continue').click();
    await expect(ui.getByText('Waiting for the first call')).toBeVisible();
    const { json: tokens } = await asking.exchange((await asking.reload()).redirected.code);
    const { result } = await callTool(app, tokens.access_token, 'search', { query: 'lighthouse' });
    expect(result.results.map(({ slug }) => slug).sort()).toEqual(['Work/Meetings/Kickoff', 'Work/Roadmap']);
    await expect(heading(ui, 'The first call arrived')).toBeVisible();
    await expectPresentable(ui, 'setup-done');
    await button(ui, 'Finish').click();
    await expect(heading(ui, 'Your brain is online')).toBeVisible();
  });
});

test('setup names a folder that is not there, offers a vault it found, and can be skipped', async ({
  open,
  scratch,
}) => {
  const settings = join(
    scratch,
    'user',
    process.platform === 'darwin' ? 'Library/Application Support' : '.config',
    'obsidian',
  );
  await mkdir(settings, { recursive: true });
  await mkdir(join(scratch, 'Notes'));
  await writeFile(
    join(settings, 'obsidian.json'),
    JSON.stringify({ vaults: { a: { path: join(scratch, 'Notes') } } }),
  );
  const { ui, owner, folder } = await open('home', { pages: null });

  await textbox(ui, 'Folder path').fill(join(folder, 'Missing'));
  await ui.keyboard.press('Enter');
  await expect(ui.getByRole('alert')).toContainText('Missing');
  await button(ui, 'Create a new brain').click();
  await button(ui, 'Use another folder').click();
  await button(ui, 'Use this vault: Notes').click();
  await checkbox(ui, 'Health').check();
  await checkbox(ui, 'Work').check();
  await button(ui, 'Skip setup').click();

  await expect(heading(ui, 'Home')).toBeVisible();
  await expect
    .poll(() => owner.call('sources.list'))
    .toMatchObject([{ folder, hiddenFolders: ['Health', 'Work'] }]);
});

test('an owner who only uses apps on this computer is not asked for a public URL again', async ({ open }) => {
  const { ui } = await open('setup');
  // Setup picks its first step when it opens, which may have been before the source was added.
  await ui.reload();
  await button(ui, 'Continue').click();
  await button(ui, 'I only use apps on this computer').click();
  await expect(group(ui, 'Command')).toContainText('claude mcp add');
  await ui.reload();
  await expect(heading(ui, 'Connect your first app')).toBeVisible();
});

test('setup goes on where it was after a look at another screen, and says when the server stops', async ({
  open,
}) => {
  const { ui, owner, headless, folder, goTo } = await open('home', { pages: null });
  await owner.call('sources.add', { folder });
  await owner.call('local.call', { agent: 'Codex', name: 'whoami' });
  await goTo('connections');
  await expect(link(ui, /^Codex/)).toBeVisible();
  await link(ui, 'Home').click();
  await expect(heading(ui, 'The first call arrived')).toBeVisible();

  await headless.stop();
  await expect(ui.getByRole('alert')).toContainText('Brainstem is not answering.');
  await expectPresentable(ui, 'setup-stopped');
});
