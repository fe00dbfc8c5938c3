import { stat } from 'node:fs/promises';
import { modelFilesIn } from '../brain/search/meaning/model-folder.ts';
import { chosenFolder } from '../brain/sources/chosen-folder.ts';
import { AppError } from '../contract/errors.ts';
import type { Settings } from '../contract/settings.ts';
import { typedPath } from '../platform/typed-path.ts';

async function assertFolder(typed: string): Promise<void> {
  const folder = await chosenFolder(typed);
  const stats = await stat(folder).catch(() => null);
  if (stats?.isDirectory()) return;
  throw new AppError(
    'folder_not_found',
    `There is no folder ${folder}.`,
    'Name the folder that holds the model, or none to have it downloaded.',
  );
}

/** An edit as it is to be saved. It refuses what fits the stored form but could never work. */
export async function checkedSettings(edit: Partial<Settings>, saved: Settings): Promise<Partial<Settings>> {
  const pattern = edit.allowedOrigins?.find((origin) => origin.includes('*'));
  if (pattern)
    throw new AppError(
      'invalid_params',
      `${pattern} would match no page.`,
      'List each origin in full, without *.',
    );
  // The saved folder may be on a drive that is not plugged in yet.
  if (!edit.modelFolder || edit.modelFolder === saved.modelFolder) return edit;
  await assertFolder(edit.modelFolder);
  const modelFolder = typedPath(edit.modelFolder);
  modelFilesIn(modelFolder);
  return { ...edit, modelFolder };
}
