import { admits, type Fence } from '../../access/fence.ts';
import { sourceUnavailable } from './missing.ts';
import type { IndexedSource } from '../catalog/config.ts';
import { realPathOf } from '../sync/disk.ts';
import { tiesOn, withholds } from './verdict.ts';
import type { Sight } from './sight.ts';
import type { GateParts } from './parts.ts';
import { isOffLimits } from '../formats/off-limits.ts';
import { foldersAbove } from '../paths.ts';

/** Where a path leads on the disk, if the fence admits both that and the path as it is spelled. */
export function realPathWithin(fence: Fence, { id, folder }: IndexedSource, path: string): string | null {
  const isAdmitted = (each: string): boolean => !isOffLimits(each) && admits(fence, id, each);
  const real = isAdmitted(path) ? realPathOf(folder, path) : null;
  return real !== null && isAdmitted(real) ? real : null;
}

/**
 * Whether the fence admits a path, which need not exist yet, both as it is spelled and where it leads on the disk.
 * It says nothing of privacy. Throws `source_unavailable`.
 */
export async function reaches(
  parts: GateParts,
  { granted: fence }: Sight,
  id: string,
  path: string,
): Promise<boolean> {
  const { sources, updater, folders } = parts;
  const source = sources.get(id);
  if (!source || !admits(fence, id, path)) return false;
  if (!updater.isAvailable(source)) throw sourceUnavailable([id]);
  const real = realPathWithin(fence, source, path);
  if (real === null) return false;
  await folders.meet(source, foldersAbove(real));
  const ties = tiesOn(parts, { source: id, path: real }).filter(({ kind }) => kind === 'folder');
  return !ties.some((tie) => withholds(parts, tie, fence));
}
