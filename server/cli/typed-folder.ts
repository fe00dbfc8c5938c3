import { readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { foldPath } from '../access/fence.ts';
import { pathBelow } from '../platform/path-below.ts';
import { isFullPath, typedPath } from '../platform/typed-path.ts';

/** A folder that is not there yet is taken as it was typed. */
const realFolder = (path: string): Promise<string> => realpath(path).catch(() => path);

/** A folder is named from its source down, but a shell completes full paths. Null unless it is one in `root`. */
export async function belowRoot(root: string, typed: string): Promise<string | null> {
  if (!isFullPath(typed)) return null;
  return pathBelow(await realFolder(root), await realFolder(typedPath(typed)));
}

/** Whether `root` has this folder, in any letter case. One that cannot be read, as on another computer, may. */
export async function mayHold(root: string, path: string): Promise<boolean> {
  const [first, ...rest] = path.split(/[\\/]/).filter((name) => name !== '' && name !== '.');
  const names = await readdir(root).catch(() => null);
  if (first === undefined || !names) return true;
  const matches = names.filter((name) => foldPath(name) === foldPath(first));
  return (await Promise.all(matches.map((name) => mayHold(join(root, name), rest.join('/'))))).includes(true);
}

export const noSuchFolder = (typed: string): string =>
  `There is no folder "${typed}" yet. Check its spelling: it is named from the top of its source down.`;
