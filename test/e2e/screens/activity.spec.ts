import { mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openEventLog } from '../../../server/audit/event-log.ts';
import { explain } from '../../../server/contract/explain.ts';
import { button, checkbox, heading, region, select } from './support/by-role.ts';
import { connect } from './support/connect.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { pressOn } from './support/keys.ts';
import { expectPresentable } from './support/look.ts';
import { HOSTILE_NAME } from './support/notes.ts';

inBothShells((test) => {
  test('Activity shows each call as it comes, with its pages, or its error and the fix', async ({ open }) => {
    const app = await open('activity');
    const { ui } = app;
    await expect(heading(ui, 'No requests yet')).toBeVisible();
    const chatgpt = await connect(app, 'ChatGPT', { profile: 'memory-reader' });
    const other = await connect(app, HOSTILE_NAME);
    await other.call('whoami');
    await chatgpt.call('put_page', { slug: 'New', content: 'Hi' });
    await chatgpt.call('get_page', { slug: 'Work/Roadmap' });
    const rows = ui
      .getByRole('rowgroup')
      .getByRole('row', { selected: false })
      .filter({ has: ui.getByRole('gridcell') });
    await expect(rows.first()).toContainText(/get_page.*Work\/Roadmap/);
    await expect(ui.getByText('3 calls in the last 24 hours, 1 problem')).toBeVisible();
    await expectPresentable(ui, 'activity');

    await rows.first().click();
    await expect(region(ui, 'Request details')).toContainText('Work/Roadmap');
    await ui.keyboard.press('ArrowDown');
    await expect(region(ui, 'Request details')).toContainText(explain('insufficient_scope').remedy);
    await expectPresentable(ui, 'activity-error');

    await checkbox(ui, 'Problems only').check();
    await other.call('whoami');
    await other.call('get_page', { slug: 'Nowhere' });
    await expect(rows).toHaveText([/get_page/, /put_page/]);
    await select(ui, 'App').selectOption('ChatGPT');
    await expect(rows).toHaveText([/put_page/]);
    await expect(ui.getByText('1 call in the last 24 hours, 1 problem')).toBeVisible();
    await select(ui, 'Tool').selectOption('search');
    await expect(heading(ui, 'Nothing matches')).toBeVisible();
  });

  test('the export names no page, and a client’s name cannot run as a formula', async ({ open, scratch }) => {
    const app = await open('activity');
    const { ui, tray } = app;
    await (await connect(app, '=1+1;"Zoë"')).call('get_page', { slug: 'Work/Roadmap' });
    const file = join(scratch, 'export.csv');
    if (tray)
      await tray.electron.evaluate(
        ({ BrowserWindow }, path) =>
          void BrowserWindow.getAllWindows()[0].webContents.session.once('will-download', (_, item) =>
            item.setSavePath(path),
          ),
        file,
      );
    else ui.once('download', (download) => download.saveAs(file));
    await button(ui, 'Export CSV').click();

    const saved = () => readFile(file, 'utf8').catch(() => '');
    await expect.poll(saved).toContain('"get_page"');
    expect(await saved()).toMatch(/^\uFEFF"time","clientName"/);
    expect(await saved()).toContain(`,"'=1+1;""Zoë""",`);
    expect(await saved()).not.toContain('Roadmap');
  });
});

test('a long log scrolls to its first row, and holds still while new rows come', async ({ open }) => {
  const total = 6500;
  function prepare(home: string) {
    mkdirSync(home, { mode: 0o700 });
    const log = openEventLog(home);
    const row = (id: number) => ({
      id,
      at: Date.now(),
      event: 'tool_called',
      outcome: 'ok',
      connectionId: 'gone',
      clientName: `App ${id}`,
      tool: 'search',
    });
    log.append(Array.from({ length: total }, (_, index) => ({ row: row(index + 1), pages: [] })));
    log.close();
  }
  const { ui, owner } = await open('activity', { prepare });
  const grid = ui.getByRole('grid');
  const oldest = grid.getByRole('gridcell', { name: 'App 1', exact: true });
  await expect(async () => {
    await pressOn(grid, 'End');
    await expect(oldest).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
  await expect(grid).toHaveAttribute('aria-rowcount', String(total + 1));
  expect(await grid.getByRole('row').count()).toBeLessThan(60);

  await expect(region(ui, 'Request details')).toContainText('None');
  const place = await oldest.boundingBox();
  await owner.call('local.call', { agent: 'Newcomer', name: 'whoami' });
  await expect(button(ui, /new requests?$/)).toBeVisible();
  expect((await oldest.boundingBox()).y).toBe(place.y);
  await button(ui, /new requests?$/).click();
  await expect(grid.getByRole('row').nth(1)).toContainText('Newcomer');
});

test('a write that waits for the owner is shown as proposed, with its page', async ({ open }) => {
  const app = await open('activity');
  const chatgpt = await connect(app, 'ChatGPT', { profile: 'inbox-writer' });
  await chatgpt.call('delete_page', { slug: 'Work/Roadmap' });
  await expect(app.ui.getByRole('row', { name: /delete_page/ })).toContainText('ProposedWork/Roadmap');
});
