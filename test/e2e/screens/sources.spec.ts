import { cp, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { button, checkbox, region, textbox } from './support/by-role.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';
import { NOTES } from './support/notes.ts';

inBothShells((test) => {
  test('Sources names problems and withheld pages, and edits, adds and removes a source', async ({
    open,
  }) => {
    const clipped =
      'Just a moment...\n\nChecking your browser before accessing the site.\nCloudflare Ray ID: 8a1b2c\n';
    const { ui, owner, folder } = await open('sources', { pages: { ...NOTES, 'Clipped.md': clipped } });
    await writeFile(join(folder, 'Old export.md'), Buffer.from('caf\xe9 cr\xe8me\n', 'latin1'));
    await button(ui, 'Rescan').click();
    await button(ui, /^Files with problems/).click();
    await expect(ui.getByRole('main')).toContainText(/Old export\.md.*UTF-8/);

    await button(ui, 'Private pages 1').click();
    await expect(ui.getByText('Diary').first()).toBeVisible();
    await button(ui, 'Withheld 1').click();
    await expectPresentable(ui, 'sources');
    await button(ui, /^Release/).click();
    await expect(button(ui, /^Withheld/)).toBeHidden();

    await button(ui, /^Inbox and daily notes/).click();
    await textbox(ui, 'Inbox folder').fill('Work/Captured/');
    await ui.keyboard.press('Enter');
    await expect(button(ui, 'Inbox and daily notes Work/Captured')).toBeVisible();

    await button(ui, 'Add a source').click();
    await expect(button(ui, 'Create a new brain')).toBeVisible();
    await expectPresentable(ui, 'add-source');
    await button(ui, 'Create a new brain').click();
    await expect(ui.getByRole('dialog')).toBeHidden();
    await button(region(ui, 'Notes (default)'), 'Remove').click();
    await button(ui, 'Remove source').click();
    await expect(region(ui, 'Notes (default)')).toBeHidden();
    await expect.poll(() => owner.call('sources.list')).toMatchObject([{ pages: 1 }]);
  });
});

test('a folder that has gone is said to be missing, not empty', async ({ open }) => {
  const { ui, folder } = await open('sources');
  await rename(folder, `${folder} unplugged`);
  await button(ui, 'Rescan').click();
  await expect(region(ui, 'Notes (default)').getByRole('status')).toContainText(/drive/);
  await expectPresentable(ui, 'sources-missing');
});

test('a copy of a hidden folder is hidden too, and the owner can keep it so', async ({ open }) => {
  const { ui, owner, folder } = await open('sources');
  await button(ui, /^Never shared/).click();
  await checkbox(ui, 'Health').check();
  await expect(button(ui, 'Never shared Health')).toBeVisible();
  await cp(join(folder, 'Health'), join(folder, 'Backup'), { recursive: true });
  await button(ui, /^Files with problems/).click();
  await expect(checkbox(ui, 'Backup')).toBeChecked();
  await expectPresentable(ui, 'lookalike');

  await button(ui, 'Keep hidden').click();
  await expect(button(ui, /^Files with problems/)).toBeHidden();
  expect(await owner.call('sources.list')).toMatchObject([{ hiddenFolders: ['Health', 'Backup'] }]);
});
