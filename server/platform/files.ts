import { randomBytes } from 'node:crypto';
import { closeSync, fsync, openSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import writeFileAtomic from 'write-file-atomic';

/** About five seconds in all. */
const HELD_WAITS_MS = [10, 20, 50, 100, 200, 400, 800, 1500, 2000];

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Null for a file that is not there; every other failure is thrown. */
export async function unlessMissing<T>(attempt: Promise<T>): Promise<T | null> {
  try {
    return await attempt;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return null;
    throw error;
  }
}

/** macOS guards Documents, Desktop, iCloud Drive and other drives with EPERM, whatever their permissions say. */
export function howToAllow(refusal: unknown): string {
  return process.platform === 'darwin' && errorCode(refusal) === 'EPERM'
    ? 'Allow Brainstem in System Settings → Privacy & Security → Files & Folders.'
    : 'Check its permissions.';
}

/** Windows refuses to rename, replace or remove a file while a virus scanner or a sync program has it open. */
export function mayBeHeld(error: unknown): boolean {
  return process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '');
}

/** Tries again for as long as another program may be about to let go of the file. */
export async function whenLetGo<T>(attempt: () => T | Promise<T>): Promise<T> {
  for (const waitMs of HELD_WAITS_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayBeHeld(error)) throw error;
    }
    await delay(waitMs);
  }
  return attempt();
}

/** Replaces a file whole or not at all. */
export function replaceFile(path: string, content: string | Buffer, mode?: number): Promise<void> {
  return whenLetGo(() => writeFileAtomic(path, content, { mode }));
}

/** A rename is durable only once its folder is synced. Windows cannot open a folder to do so. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  // Only the sync waits for the disk, so only it is worth the trip to another thread.
  const descriptor = openSync(folder, 'r');
  await promisify(fsync)(descriptor).finally(() => closeSync(descriptor));
}

/** Replaces a file that only the owner may read, whole or not at all. It is on disk when this resolves. */
export async function writePrivateFile(path: string, text: string): Promise<void> {
  await replaceFile(path, text, 0o600);
  await syncFolder(dirname(path));
}

export function randomToken(bytes = 32): string {
  return randomBytes(bytes).toString('base64url');
}

/** Reads a generated key, making it anew when it is lost or is not one of ours. */
export async function readOrMakeKey(path: string, beforeMaking?: () => Promise<void>): Promise<string> {
  const saved = (await unlessMissing(readFile(path, 'utf8')))?.trim();
  if (saved && /^[\w-]{43}$/.test(saved)) return saved;
  await beforeMaking?.();
  const key = randomToken();
  await writePrivateFile(path, `${key}\n`);
  return key;
}
