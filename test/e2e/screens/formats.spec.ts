import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { button, checkbox, region, textbox } from './support/by-role.ts';
import { expect, test } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';

test('setup counts the files of each further format, and shares none until it is ticked', async ({
  open,
}) => {
  const { ui, owner, folder } = await open('home', { pages: null });
  for (const name of ['passwords.txt', 'wifi.txt', 'costs.csv']) await writeFile(join(folder, name), 'a');
  await textbox(ui, 'Folder path').fill(folder);
  await button(ui, 'Add this folder').click();

  await expect(ui.locator('label', { hasText: 'text files' })).toContainText('2 files');
  await expect(checkbox(ui, /^Share /)).toHaveCount(2);
  await checkbox(ui, 'Share CSV tables (.csv)').check();
  await expect.poll(() => owner.call('sources.list')).toMatchObject([{ formats: ['csv'] }]);
  await expectPresentable(ui, 'setup-formats');
});

test('Add a source offers the further formats that it finds, and the card can take one back', async ({
  open,
}) => {
  const { ui, owner, folder } = await open('sources');
  const work = join(folder, '..', 'Work');
  await mkdir(work);
  await writeFile(join(work, 'Map.canvas'), '{}');
  await button(ui, 'Add a source').click();
  await textbox(ui, 'Folder path').fill(work);
  await button(ui, 'Add this folder').click();

  await checkbox(ui, 'Share canvases (.canvas)').check();
  await expectPresentable(ui, 'add-source-formats');
  await button(ui, 'Done').click();
  await button(region(ui, 'Work (work)'), 'Further formats canvas').click();
  await expectPresentable(ui, 'sources-formats');
  await checkbox(ui, 'Share canvases (.canvas)').uncheck();
  await expect.poll(() => owner.call('sources.list')).toMatchObject([{ formats: [] }, { formats: [] }]);
});
