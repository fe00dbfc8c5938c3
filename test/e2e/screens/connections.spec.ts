import type { Page } from '@playwright/test';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY_MS } from '../../../server/contract/limits.ts';
import { button, checkbox, heading, link, radio, region, select } from './support/by-role.ts';
import { connect } from './support/connect.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { pressOn } from './support/keys.ts';
import { expectPresentable } from './support/look.ts';
import { HOSTILE_NAME } from './support/notes.ts';

async function save(ui: Page) {
  await button(ui, 'Save changes').click();
  await expect(button(ui, 'Save changes')).toBeHidden();
}

inBothShells((test) => {
  test('a connection’s rights are edited, previewed, paused, extended and revoked', async ({ open }) => {
    const app = await open('connections');
    const { ui, owner } = app;
    await expect(heading(ui, 'No app is connected')).toBeVisible();
    const chatgpt = await connect(app, 'ChatGPT', { profile: 'memory-reader' });
    await connect(app, HOSTILE_NAME);
    await expect(link(ui, /^ChatGPT/)).toContainText('Read only · Never used');
    await expectPresentable(ui, 'connections');

    await link(ui, /^ChatGPT/).click();
    await radio(ui, 'Read and edit').check();
    await button(ui, /^Folders hidden from it/).click();
    await button(ui, 'Folders in Work').click();
    await checkbox(ui, 'Meetings').check();
    await expect(ui.getByText(/can read 3 pages.*It cannot see Work\/Meetings\./)).toBeVisible();
    await expectPresentable(ui, 'connection');
    await button(ui, 'Save changes').click();
    await expect(region(ui, 'Notices')).toContainText('Refresh the tools in ChatGPT');
    await button(ui, 'Dismiss').click();

    await button(ui, 'Preview as this client').click();
    await ui.getByRole('searchbox').fill('lighthouse');
    const { result } = await chatgpt.call('search', { query: 'lighthouse' });
    expect(result.results).toHaveLength(2);
    await expect(ui.getByRole('list', { name: 'Results' }).getByRole('listitem')).toContainText(
      result.results.map(({ slug }) => slug),
    );
    await expectPresentable(ui, 'preview');
    await ui.getByRole('searchbox').fill('budget');
    await expect(heading(ui, 'It finds nothing')).toBeVisible();
    await button(ui, 'Close').click();
    await expect(button(ui, 'Preview as this client')).toBeFocused();

    await button(ui, 'Pause').click();
    await expect(ui.getByText('Paused', { exact: true })).toBeVisible();
    expect((await chatgpt.call('whoami')).status).toBe(503);
    await button(ui, 'Resume').click();

    const endsAt = async () => (await owner.call('connections.list'))[0].endsAt;
    const before = await endsAt();
    await button(ui, 'Extend…').click();
    await select(ui, 'Extend by').selectOption('1 day');
    await button(ui, 'Extend').click();
    await expect.poll(endsAt).toBe(before + DAY_MS);

    await button(ui, 'Revoke').click();
    await expect(button(ui, 'Cancel')).toBeFocused();
    await expectPresentable(ui, 'revoke');
    await button(ui, 'Revoke access').click();
    await expect(heading(ui, 'Connections')).toBeVisible();
    expect((await chatgpt.call('whoami')).status).toBe(401);
  });
});

test('taking a tool away keeps a folder hidden meanwhile, and removing the app ends its connection', async ({
  open,
}) => {
  const app = await open('connections');
  const { ui, owner } = app;
  const client = await connect(app, HOSTILE_NAME);
  await link(ui, /^<img/).click();
  await button(ui, /^Tools/).click();
  await checkbox(ui, 'Every tool that its rights allow').uncheck();
  await checkbox(ui, 'delete_page').uncheck();
  await expectPresentable(ui, 'connection-tools');
  const hiddenFolders = [{ source: 'default', path: 'Health' }];
  await owner.call('connections.rescope', { id: client.id, grant: { hiddenFolders } });
  await button(ui, 'Save changes').click();
  await expect(region(ui, 'Notices')).toContainText('They apply from its next call.');
  expect((await owner.call('connections.list'))[0].grant).toMatchObject({ hiddenFolders });
  expect((await client.call('delete_page', { slug: 'Inbox/Idea' })).json.result.isError).toBe(true);
  expect((await client.call('get_page', { slug: 'Inbox/Idea' })).result.content).toContain('garden');

  await link(ui, 'Back to the list').click();
  await button(region(ui, 'Registered apps'), /^<img/).click();
  await button(ui, 'Remove app').click();
  await button(ui, 'Remove').click();
  await expect(heading(ui, 'No app is connected')).toBeVisible();
  expect(await owner.call('clients.list')).toEqual([]);
});

test('a folder that is renamed while the hidden ones are being edited stays hidden', async ({ open }) => {
  const app = await open('connections');
  const { ui, owner, folder } = app;
  await connect(app, 'ChatGPT', { hiddenFolders: [{ source: 'default', path: 'Health' }] });
  const hidden = async () =>
    (await owner.call('connections.list'))[0].grant.hiddenFolders.map(({ path }) => path).sort();
  await link(ui, /^ChatGPT/).click();
  await button(ui, /^Folders hidden from it/).click();
  await checkbox(ui, 'Work').check();
  await rename(join(folder, 'Health'), join(folder, 'Medical'));
  await expect(checkbox(ui, 'Medical')).toBeChecked();
  await button(ui, 'Save changes').click();
  await expect.poll(hidden).toEqual(['Health', 'Medical', 'Work']);
});

test('writes that met their limit are allowed again from Home', async ({ open }) => {
  const app = await open('home');
  const { ui, owner } = app;
  await owner.call('settings.update', { writeLimitPages: 1 });
  const chatgpt = await connect(app, 'ChatGPT', { ask: false });
  const append = async (slug: string) =>
    (await chatgpt.call('edit_page', { slug, append: { text: 'More.' } })).text;
  await append('Inbox/Idea');
  expect(await append('Work/Roadmap')).toContain('writes_paused');
  await expect(ui.getByRole('main')).toContainText('ChatGPT’s writes are paused');
  await expectPresentable(ui, 'writes-paused');
  await button(ui, 'Allow more').click();
  await expect(button(ui, 'Allow more')).toBeHidden();
  expect(await append('Work/Roadmap')).not.toContain('writes_paused');
});

test('a revoked local agent loses its notice, and stays out until it is let back in', async ({ open }) => {
  const { ui, owner } = await open('connections');
  const whoami = (agent: string) => owner.call('local.call', { agent, name: 'whoami' });
  await whoami('Codex');
  await whoami('Cursor');
  await expect(region(ui, 'Notices')).toContainText(/Codex is connected.*Cursor is connected/);
  await link(ui, /^Codex/).click();
  await button(ui.getByRole('main'), 'Revoke').click();
  await button(ui, 'Revoke access').click();
  await expect(region(ui, 'Notices')).toHaveText(/^Cursor is connected/);
  await expect(whoami('Codex')).rejects.toThrow('was revoked');

  await button(ui, 'Codex Revoked').click();
  await expectPresentable(ui, 'revoked-agent');
  await button(ui, 'Let it back in').click();
  await expect(ui.getByText(/^Codex can read 4 pages/)).toBeVisible();
  expect(await whoami('Codex')).toMatchObject({ structuredContent: { scopes: ['read', 'write'] } });
});

test('a connection near its end says so on Home, and is extended from there', async ({ open, page }) => {
  await page.clock.install();
  const app = await open('connections');
  const { ui, owner } = app;
  await connect(app);
  await expect(link(ui, /^ChatGPT/)).toContainText('Active');
  const [{ endsAt }] = await owner.call('connections.list');
  await ui.clock.setSystemTime(endsAt - 3 * DAY_MS);
  await ui.clock.fastForward('01:00');
  await expect(link(ui, /^ChatGPT/)).toContainText('Ends soon');

  await link(ui, 'Home').click();
  const alert = ui.getByText('ChatGPT’s connection ends on');
  await expect(alert).toBeVisible();
  await expectPresentable(ui, 'ending-soon');
  await button(ui, 'Extend…').click();
  await expectPresentable(ui, 'extend');
  await button(ui, 'Extend').click();
  await expect(alert).toBeHidden();
  expect(await owner.call('connections.list')).toMatchObject([{ endsAt: endsAt + 90 * DAY_MS }]);
});

test('unsaved rights outlive their screen, and the sentence and Preview follow them and a pause', async ({
  open,
}) => {
  const app = await open('connections');
  const { ui, owner } = app;
  const chatgpt = await connect(app, 'ChatGPT', { profile: 'inbox-writer' });
  await link(ui, /^ChatGPT/).click();
  await pressOn(button(ui, /^Folders it can read/), 'Enter');
  await pressOn(checkbox(ui, 'Work'), 'Space');
  await expect(
    ui.getByText('ChatGPT can read 2 pages in Work, and change nothing without asking you.'),
  ).toBeVisible();
  await expectPresentable(ui, 'writes-nowhere');

  await app.goTo('home');
  await expect(ui.getByText('The rights of ChatGPT')).toBeVisible();
  await app.goTo(`connections/${chatgpt.id}`);
  await pressOn(button(ui, 'Preview as this client'), 'Enter');
  await ui.getByRole('searchbox').fill('lighthouse');
  await expect(ui.getByRole('list', { name: 'Results' }).getByRole('listitem')).toHaveCount(2);
  await expect(ui.getByText('This shows rights that are not saved yet')).toBeVisible();
  await expectPresentable(ui, 'preview-unsaved');
  await owner.call('exposure.pause', { paused: true });
  await expect(ui.getByText('Its searches are refused')).toBeVisible();
  await ui.keyboard.press('Escape');
  await expect(ui.getByText('All paused')).toBeVisible();
  await expectPresentable(ui, 'connection-paused');
  await owner.call('exposure.pause', { paused: false });

  await pressOn(button(ui, /^Tools/), 'Enter');
  await pressOn(checkbox(ui, 'Every tool that its rights allow'), 'Space');
  await pressOn(checkbox(ui, 'search'), 'Space');
  await pressOn(radio(ui, 'Read and edit'), 'Space');
  await expect(ui.getByText('in Work, and add, edit, move or delete pages there.')).toBeVisible();
  await pressOn(button(ui, 'Save changes'), 'Enter');
  await expect(button(ui, 'Save changes')).toBeHidden();
  expect((await chatgpt.call('delete_page', { slug: 'Work/Roadmap' })).result.status).toBe('soft_deleted');
  await pressOn(button(ui, 'Preview as this client'), 'Enter');
  await expect(ui.getByText('It does not have the search tool.')).toBeVisible();
});

test('hiding a folder and showing it again leaves what was hidden inside it', async ({ open }) => {
  const app = await open('connections');
  const { ui, owner } = app;
  const hiddenFolders = [{ source: 'default', path: 'Work/Meetings' }];
  await connect(app, 'ChatGPT', { hiddenFolders });
  await link(ui, /^ChatGPT/).click();
  await button(ui, /^Folders hidden from it/).click();
  await checkbox(ui, 'Work').check();
  await expect(ui.getByText('It cannot see Work.')).toBeVisible();
  await expect(button(ui, 'Folders hidden from it Work')).toBeVisible();
  await save(ui);
  await checkbox(ui, 'Work').uncheck();
  await save(ui);
  expect((await owner.call('connections.list'))[0].grant.hiddenFolders).toEqual(hiddenFolders);
});

test('a folder that is renamed after it was ticked stops the save, until it is ticked again', async ({
  open,
}) => {
  const app = await open('connections');
  const { ui, folder } = app;
  const chatgpt = await connect(app);
  await link(ui, /^ChatGPT/).click();
  await button(ui, /^Folders hidden from it/).click();
  await checkbox(ui, 'Health').check();
  await rename(join(folder, 'Health'), join(folder, 'Medical'));
  await button(ui, 'Save changes').click();
  await expect(region(ui, 'Notices')).toContainText('The folder "Health" is no longer there');
  await expectPresentable(ui, 'connection-folder-gone');
  await button(ui, 'Dismiss').click();

  await button(ui, 'Untick Health').click();
  await checkbox(ui, 'Medical').check();
  await save(ui);
  expect((await chatgpt.call('get_page', { slug: 'Medical/Checkup' })).text).toContain('page_not_found');
});

test('a tool that was unticked stays out, whatever becomes of asking and of the level', async ({ open }) => {
  const app = await open('connections');
  const { ui, owner } = app;
  await connect(app, 'ChatGPT', { profile: 'inbox-writer' });
  const tools = async () => (await owner.call('connections.list'))[0].grant.tools;
  const asking = checkbox(ui, 'Let it ask for changes that it may not make');
  await link(ui, /^ChatGPT/).click();
  await button(ui, /^Tools/).click();
  await checkbox(ui, 'Every tool that its rights allow').uncheck();
  await checkbox(ui, 'delete_page').uncheck();
  await radio(ui, 'Read only').check();
  await radio(ui, 'Read and add to the inbox').check();
  await save(ui);
  const chosen = await tools();
  expect(chosen).toContain('move_page');
  expect(chosen).not.toContain('delete_page');

  await button(ui, /^Other changes/).click();
  await asking.uncheck();
  await asking.check();
  await save(ui);
  expect(await tools()).toEqual(chosen);

  for (const choice of [asking, asking, radio(ui, 'Read only'), radio(ui, 'Read and edit')]) {
    await choice.click();
    await save(ui);
  }
  expect(await tools()).toEqual(chosen);
});

test('a new tool list is saved without the tools that its level has no use for', async ({ open }) => {
  const app = await open('connections');
  const { ui } = app;
  const chatgpt = await connect(app);
  await link(ui, /^ChatGPT/).click();
  await button(ui, /^Tools/).click();
  await checkbox(ui, 'Every tool that its rights allow').uncheck();
  await radio(ui, 'Read only').check();
  await save(ui);
  await radio(ui, 'Read and add to the inbox').check();
  await save(ui);
  expect((await chatgpt.call('capture', { content: 'Milk.' })).result.slug).toMatch(/^Inbox/);
});

test('the inbox level edits nothing once it is chosen again, and says so only then', async ({ open }) => {
  const app = await open('connections');
  const { ui, owner } = app;
  const editFolders = [{ source: 'default', path: 'Work' }];
  await connect(app, 'ChatGPT', { profile: 'inbox-writer', ticksTasks: true, editFolders });
  const inboxLevel = radio(ui, 'Read and add to the inbox');
  await link(ui, /^ChatGPT/).click();
  await expect(inboxLevel).toHaveAccessibleDescription('Edits only what you allowed.');
  await expectPresentable(ui, 'inbox-exceptions');
  await radio(ui, 'Read only').check();
  await save(ui);
  await inboxLevel.check();
  await expect(inboxLevel).toHaveAccessibleDescription('Edits nothing by itself.');
  await save(ui);
  expect(await owner.call('connections.list')).toMatchObject([
    { grant: { ticksTasks: false, editFolders: [] } },
  ]);
});

test('a change of level keeps the write folders and the tool list', async ({ open }) => {
  const app = await open('connections');
  const { ui, owner } = app;
  const writeFolders = [{ source: 'default', path: 'Work' }];
  await connect(app, 'ChatGPT', { ask: false, writeFolders, tools: ['search', 'capture'] });
  await link(ui, /^ChatGPT/).click();
  for (const level of ['Read and add to the inbox', 'Read and edit']) {
    await radio(ui, level).check();
    await save(ui);
  }
  expect(await owner.call('connections.list')).toMatchObject([
    { grant: { writeFolders, tools: ['search', 'capture'] } },
  ]);
});
