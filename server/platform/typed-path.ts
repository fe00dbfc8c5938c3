import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';

const HOME = /^~(?=$|[\\/])/;

/** Takes off the quotes that "Copy as path" in Windows, or a habit from the shell, puts around a path. */
export function unquoted(typed: string): string {
  return /^\s*["'“‘](.*)["'”’]\s*$/.exec(typed)?.[1] ?? typed;
}

/** Whether it names a place on this computer, and not one counted from some folder. */
export function isFullPath(typed: string): boolean {
  const path = unquoted(typed);
  return isAbsolute(path) || HOME.test(path);
}

/** A path as a person typed it, made absolute. No shell expands `~` in an agent's configuration, nor zsh after `id=`. */
export function typedPath(typed: string): string {
  return resolve(unquoted(typed).replace(HOME, () => homedir()));
}
