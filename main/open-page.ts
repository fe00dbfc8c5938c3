import { realpath, stat } from 'node:fs/promises';
import { type BrowserWindow, dialog, shell } from 'electron';
import { isPage } from '../server/brain/formats/table.ts';
import { AppError } from '../server/contract/errors.ts';
import type { OwnerClient } from '../server/contract/owner-client.ts';
import { unlessMissing } from '../server/platform/files.ts';
import { pathBelow } from '../server/platform/path-below.ts';

async function holds(folder: string, file: string): Promise<boolean> {
  const root = await unlessMissing(realpath(folder));
  return root !== null && pathBelow(root, file) !== null;
}

async function isInSource(owner: OwnerClient, file: string): Promise<boolean> {
  if (!isPage(file) || !(await stat(file)).isFile()) return false;
  const sources = await owner.call('sources.list');
  return (await Promise.all(sources.map(({ folder }) => holds(folder, file)))).includes(true);
}

/** Opens a page in the owner's editor. To the system, opening any other file may mean running it. */
export async function openPage(owner: OwnerClient, path: string): Promise<void> {
  const file = await unlessMissing(realpath(path));
  if (file === null || !(await isInSource(owner, file)))
    throw new AppError(
      'not_a_page',
      `${path} is not a page in one of your sources.`,
      'It may have been moved.',
    );
  const refusal = await shell.openPath(file);
  if (refusal)
    throw new AppError(
      'no_editor',
      `The page could not be opened: ${refusal}`,
      'Choose a default app for Markdown files.',
    );
}

/** An app may have written the link, and its address may carry text out of the notes. So the owner sees it first. */
export async function openNoteLink(window: BrowserWindow, link: string): Promise<void> {
  const url = URL.parse(link);
  if (!url || !['https:', 'http:'].includes(url.protocol))
    throw new AppError(
      'link_refused',
      'This is not a link to a web page.',
      'Open the note in your editor to follow it.',
    );
  const { response } = await dialog.showMessageBox(window, {
    message: `Open ${url.host} in your browser?`,
    detail: url.href.replace(/(?<=^.{600}).+/, '…'),
    buttons: ['Open', 'Cancel'],
    cancelId: 1,
  });
  if (response === 0) await shell.openExternal(url.href);
}
