import { cp, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { button, checkbox, link, region, textbox } from './support/by-role.ts';
import { expect, inBothShells, test } from './support/fixtures.ts';
import { pressOn } from './support/keys.ts';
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

test('a copy of a hidden folder is withheld, and the owner can hide it for good', async ({ open }) => {
  const { ui, owner, folder } = await open('sources');
  await button(ui, /^Never shared/).click();
  await checkbox(ui, 'Health').check();
  await expect(button(ui, 'Never shared Health')).toBeVisible();
  await cp(join(folder, 'Health'), join(folder, 'Backup'), { recursive: true });
  await button(ui, /^Withheld/).click();
  await expect(button(ui, 'Release Backup/Checkup.md')).toBeVisible();
  await expectPresentable(ui, 'lookalike');

  await checkbox(ui, 'Backup').check();
  await expect(button(ui, /^Withheld/)).toBeHidden();
  expect(await owner.call('sources.list')).toMatchObject([{ hiddenFolders: ['Health', 'Backup'] }]);
});

test('a double click releases one file, though the next one moves under the pointer', async ({ open }) => {
  const { ui, owner, folder } = await open('sources');
  for (const name of ['a', 'b', 'c']) await writeFile(join(folder, `${name}.md`), 'status:: private\n');
  await button(ui, /^Withheld/).click();
  await expect(button(ui, 'Release c.md')).toBeVisible();
  await button(ui, 'Release a.md').click();
  await expect(button(ui, 'Release a.md')).toBeHidden();
  await button(ui, 'Release b.md').dispatchEvent('click', { detail: 2 });
  await button(ui, 'Release c.md').click();
  await expect(button(ui, 'Release c.md')).toBeHidden();
  expect(await owner.call('sources.released', { id: 'default' })).toEqual(['a', 'c']);
});

inBothShells((test) => {
  test('a folder that has moved is found again, by keyboard alone', async ({ open, scratch }) => {
    const { ui, owner, tray, folder } = await open('sources');
    await owner.call('sources.update', { id: 'default', hiddenFolders: ['Health'] });
    await owner.call('local.call', { agent: 'Codex', name: 'whoami' });
    const moved = join(scratch, 'Archive');
    await rename(folder, moved);
    await pressOn(button(ui, 'Rescan'), 'Enter');

    await expect(button(ui, 'Find the folder')).toBeVisible();
    await pressOn(button(ui, 'Remove'), 'Enter');
    await expect(ui.getByRole('dialog')).toContainText(/Codex will lose it.*Find the folder instead/);
    await expectPresentable(ui, 'remove-source');
    await ui.keyboard.press('Escape');
    await ui.keyboard.press('Tab');
    await expect(button(ui, 'Find the folder')).toBeFocused();
    await ui.keyboard.press('Enter');

    async function choose(path: string) {
      if (tray) await tray.willPickFolder(path);
      else await ui.keyboard.press('ControlOrMeta+A').then(() => ui.keyboard.type(`"${path}"`));
      await ui.keyboard.press('Enter');
    }
    await choose(join(moved, 'Work'));
    await expect(ui.getByRole('alert')).toContainText('at the same depth');
    await expectPresentable(ui, 'find-folder');
    await choose(moved);
    await expect(button(region(ui, 'Archive (default)'), 'Never shared Health')).toBeVisible();
    await expect(ui.getByText('This folder cannot be found')).toBeHidden();
  });
});

test('the inbox and daily note are previewed as they are typed, and a draft outlives its screen', async ({
  open,
}) => {
  const { ui } = await open('sources');
  await button(ui, /^Inbox and daily notes/).click();
  await textbox(ui, 'Daily note name').fill('yyyy-MM-dd');
  await textbox(ui, 'Daily notes folder').fill('Days');
  await expect(ui.getByText(`Days/${new Date().toLocaleDateString('sv')}.md`)).toBeVisible();
  await expectPresentable(ui, 'places');
  await textbox(ui, 'Inbox folder').fill('.inbox');
  await expect(ui.getByText('starts with a dot')).toBeVisible();

  await link(ui, 'Home').click();
  await link(ui, 'Go back to it').click();
  await expect(textbox(ui, 'Inbox folder')).toHaveValue('.inbox');
  await textbox(ui, 'Inbox folder').fill('Inbox');
  await ui.keyboard.press('Enter');
  await expect(textbox(ui, 'Daily note name')).toHaveValue('YYYY-MM-DD');
  await expect(button(ui, 'Discard')).toBeHidden();
});

test('a file with a problem is listed until it is mended', async ({ open }) => {
  const { ui, folder } = await open('sources');
  await writeFile(join(folder, 'Old export.md'), Buffer.from('caf\xe9\n', 'latin1'));
  await writeFile(join(folder, 'Broken.md'), '---\ntitle: Fine\ntags: [a\n---\nText\n');
  await button(ui, 'Files with problems 2').click();
  await expect(ui.getByRole('main')).toContainText(/Broken\.md.*line \d/i);
  await expectPresentable(ui, 'problems');
  await writeFile(join(folder, 'Broken.md'), 'Text\n');
  await expect(button(ui, 'Files with problems 1')).toBeVisible();
  await writeFile(join(folder, 'Old export.md'), 'café\n');
  await expect(button(ui, /^Files with problems/)).toBeHidden();
});

test('ticking a folder and unticking it leaves what was never shared inside it', async ({ open }) => {
  const { ui, owner } = await open('sources');
  const inside = ['Work/Meetings', 'Work/Roadmap.md'];
  await owner.call('sources.update', { id: 'default', hiddenFolders: inside });
  const hidden = async () => (await owner.call('sources.list'))[0].hiddenFolders;
  await button(ui, 'Never shared Work/Meetings and Work/Roadmap.md').click();
  await checkbox(ui, 'Work').check();
  await expect(button(ui, 'Never shared Work')).toBeVisible();
  expect(await hidden()).toEqual([...inside, 'Work']);
  await expectPresentable(ui, 'never-shared-nested');
  await checkbox(ui, 'Work').uncheck();
  await expect.poll(hidden).toEqual(inside);
});
