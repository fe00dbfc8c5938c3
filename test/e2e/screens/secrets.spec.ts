import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { samplesOf } from '../../support/secrets.ts';
import { button, textbox } from './support/by-role.ts';
import { expect, test } from './support/fixtures.ts';
import { expectPresentable } from './support/look.ts';

const [PASSWORD] = samplesOf('password', 1);
const SERVERS = `# Servers\nRouter admin password: ${PASSWORD}\n\nexport DEPLOY_TOKEN=${samplesOf('vendor key', 1)[0]}\n`;

test('Sources shows the lines with secrets, never the secrets, and releases them', async ({ open }) => {
  const { ui } = await open('sources', { pages: { 'Servers.md': SERVERS, 'Cabin.md': 'Door code: 4471\n' } });
  await button(ui, 'Masked secrets In 2 files').click();
  await expect(ui.getByRole('main')).toContainText('Line 2, a password: Router admin password: ••••••');
  await expect(ui.getByRole('main')).not.toContainText(PASSWORD);
  await expectPresentable(ui, 'sources-secrets');

  await button(ui, 'Release Servers.md').click();
  await expectPresentable(ui, 'release-secrets');
  await button(ui, 'Release secrets').click();
  await expect(button(ui, 'Masked secrets In 1 file')).toBeVisible();

  await button(ui, 'Released 1').click();
  await expectPresentable(ui, 'sources-released');
  await button(ui, 'Take back Servers').click();
  await expect(button(ui, 'Masked secrets In 2 files')).toBeVisible();
});

test('setup shows the secrets and the doubtful files that it has found', async ({ open }) => {
  const { ui, folder } = await open('home', { pages: null });
  await writeFile(join(folder, 'Servers.md'), SERVERS);
  await mkdir(join(folder, 'Private'));
  await writeFile(join(folder, 'Private/a.md'), 'Mine\n');
  await textbox(ui, 'Folder path').fill(folder);
  await button(ui, 'Add this folder').click();
  await button(ui, 'Masked secrets In 1 file').click();
  await expect(ui.getByRole('main')).toContainText('Line 4, a key');
  await button(ui, 'Withheld 1').click();
  await expectPresentable(ui, 'setup-secrets');
  await button(ui, 'Release the folder Private').click();
  await button(ui, 'Release them all').click();
  await expect(button(ui, /^Withheld/)).toBeHidden();
});
