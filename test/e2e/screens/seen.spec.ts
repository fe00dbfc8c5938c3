import { button, heading, link, select } from './support/by-role.ts';
import { connect } from './support/connect.ts';
import { expect, test } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';

const PAGES = {
  'Work/Roadmap.md': 'Ship it\n',
  'Work/Budget.md': '# Budget\n\nThe zebra costs much.\n',
  'Work/Team/Ann.md': 'Hi\n',
  'Work/Team/Bo.md': 'Hi\n',
  'Work/Old.md': 'Hi\n',
  'Health/Labs.md': 'Fine\n',
};

test('the tree shows what a revoked app got, and hides a page or a folder', async ({ open }) => {
  const app = await open('seen', { pages: PAGES });
  const { ui, owner } = app;
  await expect(heading(ui, 'No app has asked for anything')).toBeVisible();
  const chatgpt = await connect(app, 'ChatGPT');
  await chatgpt.call('get_page', { slug: 'Work/Roadmap' });
  await chatgpt.call('grep', { pattern: 'zebra' });
  await chatgpt.call('list_pages', { folder: 'Work/Team', limit: 1, sort: 'slug' });
  await chatgpt.call('delete_page', { slug: 'Work/Old' });
  await owner.call('connections.revoke', { id: (await owner.call('connections.list'))[0].id });

  await app.goTo('connections');
  await link(ui, /What has each app seen/).click();
  await expect(select(ui, 'App')).toHaveText('ChatGPT (revoked)');
  const row = (name) => ui.locator('.seen-row').filter({ has: ui.getByText(name, { exact: true }) });
  await expect(row('Work')).toContainText('4 of 5');
  await expect(row('Health')).toContainText('0 of 1');
  await button(ui, 'Pages seen in Work').click();
  await select(ui, 'Time').selectOption('The last hour');
  await expect(row('Roadmap')).toContainText(/1 time.*In full/);
  await expect(row('Budget')).toContainText('Snippet');
  await expectPresentable(ui, 'seen');

  for (const name of ['Work/Roadmap', 'Health']) {
    await button(ui, `Hide this: ${name}`).click();
    await button(ui, 'Hide from all apps').click();
    await expect(row(name.split('/').at(-1))).toContainText('Hidden');
  }
  expect(await owner.call('sources.list')).toMatchObject([{ hiddenFolders: ['Work/Roadmap.md', 'Health'] }]);

  await ui.getByRole('searchbox').fill('ann');
  await expect(row('Ann')).toContainText('Name only');
  await expect(row('Budget')).toHaveCount(0);
});
