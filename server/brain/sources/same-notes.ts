import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import type { Landmarks } from '../../state/sources.ts';
import { digestOf, identityOf } from '../sync/disk.ts';

/** Git may have changed the line ends on the way. */
export async function hasDigest(file: string, digest: string): Promise<boolean> {
  const stats = await stat(file).catch(() => null);
  if (!stats?.isFile() || stats.size > LIMITS.pageIndexedBytes) return false;
  const text = await readFile(file, 'latin1').catch(() => '');
  const withLf = text.replaceAll('\r\n', '\n');
  const spellings = [text, withLf, withLf.replaceAll('\n', '\r\n')];
  return spellings.some((spelling) => digestOf(Buffer.from(spelling, 'latin1')) === digest);
}

async function holdsMostNotes(folder: string, notes: Landmarks['notes']): Promise<boolean> {
  let [present, unchanged] = [0, 0];
  for (const { path, digest } of notes) {
    const file = join(folder, path);
    const stats = await stat(file).catch(() => null);
    if (!stats?.isFile()) continue;
    present++;
    if (await hasDigest(file, digest)) unchanged++;
  }
  // Names alone would not do: two journals have the same ones.
  return present * 2 > notes.length && unchanged * 3 >= present;
}

async function holdsMostFolders(folder: string, paths: string[]): Promise<boolean> {
  const found = await Promise.all(paths.map((path) => stat(join(folder, path)).catch(() => null)));
  return found.filter((stats) => stats?.isDirectory()).length * 2 > paths.length;
}

/**
 * Whether a folder holds these notes at the same depth, so that a rule about a path still means what it did.
 * `maybe` where only their folders are known: the index was rebuilt while they were away, or never read them.
 */
export async function holdsSameNotes(
  folder: string,
  { identity, notes, folders }: Landmarks,
): Promise<'yes' | 'maybe' | 'no'> {
  const stats = await stat(folder).catch(() => null);
  if (!stats) return 'no';
  if (identityOf(stats) === identity) return 'yes';
  if (notes.length > 0) return (await holdsMostNotes(folder, notes)) ? 'yes' : 'no';
  return (await holdsMostFolders(folder, folders)) ? 'maybe' : 'no';
}
