import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '../contract/errors.ts';
import { type FolderRule, type Grant, type GrantEdit, spellFolderRule } from '../contract/grant.ts';
import type { StoredSource } from '../state/sources.ts';

/** Only a saved rule is followed through a rename. A folder renamed between the tick and the save would be shared. */
export function assertNewlyHiddenExist(
  before: Grant[],
  { hiddenFolders = [] }: GrantEdit,
  sources: StoredSource[],
): void {
  const saved = before.flatMap((grant) => grant.hiddenFolders).map(spellFolderRule);
  const exists = ({ source, path }: FolderRule): boolean =>
    sources.some(({ id, folder }) => id === (source ?? id) && existsSync(join(folder, path)));
  const gone = hiddenFolders.find((rule) => !saved.includes(spellFolderRule(rule)) && !exists(rule));
  if (!gone) return;
  const name = gone.path || gone.source;
  throw new AppError(
    'hidden_folder_gone',
    `The folder "${name}" is no longer there, so it cannot be hidden.`,
    `Nothing was saved. Under "Folders hidden from it", untick "${name}". If it was renamed or moved, tick it where it is now.`,
  );
}
