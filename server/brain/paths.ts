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

// Logseq keeps old copies of pages, from before they were made private too. `~$a.docx` is Word's lock on `a.docx`.
const OFF_LIMITS =
  /(?:^|\/)(?:\.(?!\.+md$)|~\$[^/]*\.docx$|(?:node_modules|logseq\/(?:bak|version-files)|)(?:\/|$))|\0/i;

/**
 * Dot-files, dot-folders, program folders and whatever is not a plain path are no part of a source.
 * `..md` is no dot-file, but a page named ".".
 */
export function isOffLimits(path: string): boolean {
  return OFF_LIMITS.test(path);
}
