import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { callTool, registerClient, signIn } from '../support/oauth.ts';
import { button, dialog } from './screens/support/by-role.ts';
import { expect, test } from './support/fixtures.ts';

const TASKS = '# Week\n\n- [ ] Call Ann\n';

test('a default connection asks to tick a task; the notification leads to the diff; accept, then undo', async ({
  launchApp,
  makeNotes,
}) => {
  const folder = await makeNotes({ 'Week.md': TASKS });
  const onDisk = () => readFile(join(folder, 'Week.md'), 'utf8');
  const app = await launchApp({ folder, args: ['--hidden'] });
  await expect.poll(app.tray.menu).toContain('Pause');
  const owner = await app.owner();
  const brain = { owner, server: await owner.call('app.status') };
  const { token } = await signIn(brain, { client: await registerClient(brain, { grant: {} }) });
  const ui = await app.window();
  await button(dialog(ui, 'Approve a connection'), 'Close').click();

  const [{ task_id }] = (await callTool(brain, token, 'list_tasks')).result.results;
  const { result } = await callTool(brain, token, 'update_task', { task_id, status: 'done' });
  expect(result.status).toBe('proposed');
  await expect.poll(async () => (await app.notifications()).at(-1)?.title).toBe('ChatGPT asks to edit Week');
  await expect.poll(app.tray.icon).toBe('attention');
  expect(await app.tray.menu()).toContain('1 proposed change to review…');

  await app.electron.evaluate(() => desktopSpy.notifications.at(-1).emit('click'));
  await expect(ui.getByRole('insertion')).toContainText('- [x] Call Ann');
  expect(await onDisk()).toBe(TASKS);
  await button(ui, 'Accept').click();
  await expect.poll(onDisk).toContain('- [x] Call Ann');
  await expect.poll(app.tray.icon).toBe('off');
  await expect.poll(app.tray.menu).not.toContain('ChatGPT asks to edit Week');

  await button(ui, /^Edited Week/).click();
  await button(ui, 'Undo').click();
  await expect.poll(onDisk).toBe(TASKS);
});
