import { hash } from 'node:crypto';
import {
  closeSync,
  constants,
  createReadStream,
  type Dirent,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { errorCode, howToAllow } from '../../platform/files.ts';
import { pathBelow } from '../../platform/path-below.ts';
import { isOffLimits } from '../formats/off-limits.ts';
import { folderOf, nameOf, pathIn } from '../paths.ts';

// These calls block, which is many times cheaper than the thread pool. They run only in workers.

const NOT_THERE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG']);

export function isNotThere(error: unknown): boolean {
  return NOT_THERE.has(errorCode(error) ?? '');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function unreadableReason(error: unknown): string {
  const code = errorCode(error);
  if (code === 'EACCES' || code === 'EPERM')
    return `Brainstem is not allowed to read it (${code}). ${howToAllow(error)}`;
  if (code) return `It cannot be read (${code}). If it is kept in the cloud, download it to this computer.`;
  return `It cannot be read: ${messageOf(error)}`;
}

/** Null when the disk will not say. A link is described, not followed. */
export function statOf(root: string, path: string): Stats | null {
  try {
    return lstatSync(root + sep + path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** A disk that keeps no time of birth gives the time of the last change. */
export const madeAt = ({ birthtimeMs, ctimeMs }: Stats): number => birthtimeMs || ctimeMs;

/** Before macOS 14, iCloud leaves `.NAME.icloud` in place of a file that it has not downloaded. */
export function isInCloud(root: string, path: string): boolean {
  return statOf(root, pathIn(folderOf(path), `.${nameOf(path)}.icloud`)) !== null && !statOf(root, path);
}

/** On Windows a listing calls every reparse point a link, all of OneDrive's files among them. Only `lstat` can tell. */
export function kindOf(root: string, path: string, listed: Dirent): Dirent | Stats {
  return (listed.isSymbolicLink() && statOf(root, path)) || listed;
}

/** Stays the same across a rename. Disks reuse inode numbers, hence the time of birth. */
export function identityOf({ ino, birthtimeMs }: Stats): string {
  // Joined, it is one string; V8 would keep a template's parts.
  return [ino, birthtimeMs].join(':');
}

/** Differs after any write, even one that puts the modification time back. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}:${ino}`;
}

/** The stamp, or one that matches nothing while a second write could still fall in the same tick of the disk's clock. */
export function settledStampOf(stats: Stats): string {
  const tickMs = stats.mtimeMs % 1000 === 0 ? 2100 : 25;
  return Math.abs(Date.now() - Math.max(stats.ctimeMs, stats.mtimeMs)) < tickMs ? '' : stampOf(stats);
}

export function digestOf(bytes: Buffer | string): string {
  return hash('sha256', bytes, 'base64').slice(0, 16);
}

/** A file's bytes, or null unless they can be read and still have this digest. */
export function bytesIfStill(root: string, path: string, digest: string | null): Buffer | null {
  try {
    const bytes = readFileSync(root + sep + path);
    return digestOf(bytes) === digest ? bytes : null;
  } catch {
    return null;
  }
}

/** At most so many of a file's first bytes; none if it cannot be read. */
export function headOf(root: string, path: string, bytes: number): Promise<Buffer> {
  return buffer(createReadStream(join(root, path), { end: bytes - 1 })).catch(() => Buffer.alloc(0));
}

function resolveLinks(file: string): string {
  try {
    return realpathSync.native(file);
  } catch (error) {
    // Something that is there and leads nowhere is a broken link.
    if (!isNotThere(error) || statOf(dirname(file), basename(file))) throw error;
    return join(resolveLinks(dirname(file)), basename(file));
  }
}

/**
 * Where a path, which need not exist yet, leads once links are followed, as the disk spells it.
 * Null when that is outside the source or nowhere.
 */
export function realPathOf(root: string, path: string): string | null {
  try {
    const file = resolveLinks(join(root, path));
    // The source's own folder may since have been replaced by a link to it.
    const real = file.startsWith(root + sep)
      ? file.slice(root.length + 1)
      : pathBelow(realpathSync.native(root), file);
    return real?.replaceAll(sep, '/') ?? null;
  } catch (error) {
    if (isNotThere(error)) return null;
    throw error;
  }
}

/** Stats the files of one source for one moment, giving null for any that a link stands in for or above. */
export function plainFiles(root: string): (path: string) => Stats | null {
  const folders = new Map([['', true]]);
  function isPlainFolder(path: string): boolean {
    let plain = folders.get(path);
    if (plain === undefined) {
      plain = isPlainFolder(folderOf(path)) && statOf(root, path)?.isDirectory() === true;
      folders.set(path, plain);
    }
    return plain;
  }
  return (path) => {
    const stats = isPlainFolder(folderOf(path)) ? statOf(root, path) : null;
    return stats?.isFile() ? stats : null;
  };
}

/** What a system leaves in a mount point, beside its dot-files. */
const LEFTOVER = /^(?:desktop\.ini|thumbs\.db|lost\+found|\$recycle\.bin|system volume information)$/i;

export const isLeftover = (name: string): boolean => LEFTOVER.test(name);

/** Why a folder that is there cannot be listed, or null. */
export function refusalOf(folder: string): string | null {
  try {
    // This asks for the same right as `opendirSync`, in a tenth of the time. Every call of a client comes here.
    closeSync(openSync(folder, constants.O_RDONLY | constants.O_DIRECTORY));
    return null;
  } catch (error) {
    return isNotThere(error) ? null : unreadableReason(error);
  }
}

/** Null when there is no such folder. A link in its place is followed. */
export function rootIdentityOf(root: string): string | null {
  try {
    const stats = statSync(root);
    return stats.isDirectory() ? identityOf(stats) : null;
  } catch {
    return null;
  }
}

/**
 * An unplugged drive leaves no folder, or a mount point that is not the folder we knew and has no notes in it.
 * Another folder that does have some is a restored copy, and is followed. One that cannot be listed is as good as gone.
 */
export function isPluggedIn(root: string, knownIdentity: string | undefined): boolean {
  const identity = rootIdentityOf(root);
  if (identity === null || refusalOf(root) !== null) return false;
  if (identity === (knownIdentity ?? identity)) return true;
  try {
    return readdirSync(root).some((name) => !isOffLimits(name) && !isLeftover(name));
  } catch {
    return false;
  }
}

/** None for a folder that cannot be listed: the scan names that as a problem. */
export function subfoldersOf(root: string, parent: string): string[] {
  try {
    return readdirSync(join(root, parent), { withFileTypes: true })
      .filter((entry) => kindOf(root, pathIn(parent, entry.name), entry).isDirectory())
      .map(({ name }) => pathIn(parent, name))
      .filter((path) => !isOffLimits(path))
      .sort((a, b) => a.localeCompare(b));
  } catch {
    return [];
  }
}
