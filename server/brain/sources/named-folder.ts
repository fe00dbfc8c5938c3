import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { foldPath } from '../../access/fence.ts';
import { realFolder } from './chosen-folder.ts';

/** `/Inbox` is how Obsidian names a folder of the vault, but `/home/ann/Inbox` is a place on this computer. */
export function countsFromSource(root: string, path: string): boolean {
  const first = /^[\\/]+([^\\/]*)/.exec(path)?.[1];
  return first !== undefined && (existsSync(join(root, first)) || !existsSync(`/${first}`));
}

/** The places that a folder rule names below `root`: in any letter case, and at the far end of symbolic links. */
export async function realPlaces(root: string, path: string): Promise<string[]> {
  const [first, ...rest] = path.split('/');
  if (!first) return [await realFolder(root)];
  const names = await readdir(root).catch(() => []);
  const matches = names.filter((name) => foldPath(name) === foldPath(first));
  const places = (matches.length > 0 ? matches : [first]).map((name) =>
    realPlaces(join(root, name), rest.join('/')),
  );
  return (await Promise.all(places)).flat();
}
