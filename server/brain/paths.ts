import { foldPath } from '../access/fence.ts';

// A path runs from its source's folder down, with forward slashes. The empty path is the folder itself.

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function pathIn(folder: string, name: string): string {
  return folder === '' || name === '' ? folder + name : `${folder}/${name}`;
}

/** The folders above a path, outermost first, without the source's own. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder === '' ? [] : [...foldersAbove(folder), folder];
}

/** One spelling for a name in any letter case, and with any typographic quotes, dashes and spaces. */
export function foldName(name: string): string {
  return foldPath(name)
    .replaceAll(/[‘’‚‛′ʼ´]/g, "'")
    .replaceAll(/[“”„‟″]/g, '"')
    .replaceAll(/[\p{Pd}−]/gu, '-')
    .replaceAll('…', '...')
    .replaceAll(/\s+/g, ' ');
}
