import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, readFileSync, realpathSync, rmdirSync, type Stats, statSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { foldPath } from '../../access/fence.ts';
import { AppError } from '../../contract/errors.ts';
import { isInCloud, isNotThere } from '../sync/disk.ts';
import { holdsLinks } from '../formats/table.ts';
import { foldersAbove, folderOf } from '../paths.ts';
import { pathsOf, type Step } from './step.ts';

const TRASH = '.trash';
const OWNER_WRITES = 0o200;

function unlessAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (isNotThere(error)) return undefined;
    throw error;
  }
}

/** What has this name, be it a file, a folder or a link to nothing. */
export function entryAt(folder: string, path: string): Stats | undefined {
  return unlessAbsent(() => lstatSync(join(folder, path), { throwIfNoEntry: false }));
}

/** The file that this name leads to. */
export function fileAt(folder: string, path: string): Stats | undefined {
  const stats = unlessAbsent(() => statSync(join(folder, path), { throwIfNoEntry: false }));
  return stats?.isFile() ? stats : undefined;
}

/** Names one save of one file, and stays the same across a rename. */
export function saveIdOf({ ino, size, mtimeMs }: Stats): string {
  return [ino, size, mtimeMs].join(':');
}

/** By the mode of the file or of its folder. The system itself would let a rename, or root, pass over that. */
export function isReadOnly(folder: string, step: Pick<Step, 'from' | 'to'>): boolean {
  // On Windows a folder's read-only flag only marks it as customised.
  const folders = process.platform === 'win32' ? [] : pathsOf([step]).map(folderOf);
  const guarded = step.from === null ? folders : [step.from, ...folders];
  return guarded.some((each) => ((entryAt(folder, each)?.mode ?? OWNER_WRITES) & OWNER_WRITES) === 0);
}

export function isFolder(folder: string, path: string): boolean {
  return unlessAbsent(() => statSync(join(folder, path)))?.isDirectory() ?? false;
}

/** The system refuses a folder that holds anything, so nothing that arrives meanwhile can be lost. */
export function removeIfEmpty(folder: string, path: string): boolean {
  try {
    rmdirSync(join(folder, path));
    return true;
  } catch {
    return false;
  }
}

/** Whether something else is where a step would put its file, or where it needs a folder. */
export function isBlocked(folder: string, { from, to }: Pick<Step, 'from' | 'to'>): boolean {
  if (to === null || to === from) return false;
  if (foldersAbove(to).some((path) => entryAt(folder, path) && !isFolder(folder, path))) return true;
  if (isInCloud(folder, to)) return true;
  // On a disk that ignores case, a new spelling already leads to the same file.
  return entryAt(folder, to) !== undefined && realPath(folder, to) !== from;
}

/** The path with its links resolved, as the disk spells it. It starts with `..` when it leaves the source. */
export function realPath(folder: string, path: string): string | undefined {
  const real = unlessAbsent(() => realpathSync.native(join(folder, path)));
  return real && relative(realpathSync.native(folder), real).replaceAll(sep, '/');
}

/** An attachment passes through a change as base64. */
export function encodingOf(path: string): 'utf8' | 'base64' {
  return holdsLinks(path) ? 'utf8' : 'base64';
}

/** Null when there is no such file. Bytes that are not UTF-8 could not be written back as they were. */
export function readText(folder: string, path: string, encoding = encodingOf(path)): string | null {
  if (!fileAt(folder, path)) return null;
  const bytes = readFileSync(join(folder, path));
  if (encoding === 'base64' || isUtf8(bytes)) return bytes.toString(encoding);
  throw new AppError(
    'page_unreadable',
    'The page is not UTF-8 text.',
    'The owner can save it again as UTF-8.',
  );
}

/** As `readText`, but undefined for a file that cannot be read. */
export function textIfReadable(folder: string, path: string): string | null | undefined {
  try {
    return readText(folder, path);
  } catch {
    return undefined;
  }
}

/**
 * Splits a new page's path into the folders that exist and the names to make. A folder is taken in any letter
 * case, so that `inbox/idea` never puts a second inbox beside `Inbox`.
 */
export function splitAtNew(folder: string, path: string): { existing: string; fresh: string[] } {
  const fresh = path.split('/');
  let existing = '';
  for (const name of fresh.slice(0, -1)) {
    const spelled = entryAt(folder, posix.join(existing, name))
      ? name
      : unlessAbsent(() => readdirSync(join(folder, existing)))?.find(
          (each) => foldPath(each) === foldPath(name),
        );
    if (spelled === undefined) break;
    const inside = posix.join(existing, spelled);
    existing = realPath(folder, inside) ?? inside;
    fresh.shift();
  }
  return { existing, fresh };
}

/** A free place in the source's trash, which Obsidian also uses and nothing of ours empties. */
export function trashPath(folder: string, path: string): string {
  const { dir, name, ext } = posix.parse(path);
  const { existing } = splitAtNew(folder, posix.join(TRASH, path));
  if (existing !== '' && foldPath(existing.split('/')[0] ?? '') !== foldPath(TRASH)) {
    throw new AppError(
      'write_failed',
      `The source's ${TRASH} is a link to another place, so nothing was deleted.`,
      `The owner can make ${TRASH} a plain folder.`,
    );
  }
  for (let copy = 1; ; copy++) {
    const candidate = posix.join(TRASH, dir, copy === 1 ? '' : String(copy), name + ext);
    if (!entryAt(folder, candidate)) return candidate;
  }
}

export function isInTrash(path: string): boolean {
  return path.startsWith(`${TRASH}/`);
}
