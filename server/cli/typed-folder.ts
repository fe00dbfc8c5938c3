import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { foldPath } from '../access/fence.ts';
import { realFolder } from '../brain/sources/chosen-folder.ts';
import { AppError } from '../contract/errors.ts';
import { pathBelow } from '../platform/path-below.ts';
import { isFullPath, typedPath, unquoted } from '../platform/typed-path.ts';

export const NAME_IT = 'Name it from the top of its source down, or by its full path there.';

const STARTS_WITH_DOTS = /^\.\.?(?:[\\/]|$)/;

/** A folder is named from its source down, but a shell completes full paths. Null unless it is one in `root`. */
export async function belowRoot(root: string, typed: string): Promise<string | null> {
  if (!isFullPath(typed)) return null;
  return pathBelow(await realFolder(root), await realFolder(typedPath(typed)));
}

/** Makes a full path of `.`, `./x` or `../x`, which count from the working directory, and unquotes any other. */
export async function withDotsResolved(roots: string[], typed: string): Promise<string> {
  const path = unquoted(typed);
  if (!STARTS_WITH_DOTS.test(path)) return path;
  const full = typedPath(path.replaceAll('\\', '/'));
  for (const place of [process.cwd(), full]) {
    const below = await Promise.all(roots.map((root) => belowRoot(root, place)));
    if (below.every((each) => each === null))
      throw new AppError(
        'invalid_params',
        `"${path}" counts from the working directory, and ${place} is outside ${roots.join(' and ') || 'every source'}.`,
        NAME_IT,
      );
  }
  if (existsSync(full)) return full;
  throw new AppError(
    'invalid_params',
    `"${path}" counts from the working directory, and there is no ${full}.`,
    NAME_IT,
  );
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
