import { admits, type Fence, foldPath, isWithin } from '../../access/fence.ts';
import { AppError } from '../../contract/errors.ts';
import type { Place } from '../catalog/config.ts';
import type { GateParts } from './parts.ts';
import { wasLastHidden } from './verdict.ts';

const named = (ids: string[]): string => ids.map((id) => `"${id}"`).join(' and of ');

export function sourceUnavailable(ids: string[]): AppError {
  return new AppError(
    'source_unavailable',
    `The folder of the source ${named(ids)} cannot be found or read.`,
    'Its drive may be unplugged, the folder was moved, or Brainstem is not allowed to read it. Ask the owner to see to it, then try again.',
  );
}

/** It names no folder, since the name of one that was never read has not been judged. */
export function partlyUnread(ids: string[]): AppError {
  return new AppError(
    'source_unavailable',
    `Some folders or files of the source ${named(ids)} cannot be read.`,
    'The owner can see which, and why, under Sources.',
  );
}

/** What the scans could not look into, as far as it lies inside the fence or above a part of it. */
export function unreadWithin(parts: GateParts, fence: Fence): Place[] {
  return fence.flatMap(({ source, allow }) =>
    [...(parts.scanners.get(source)?.unread ?? [])]
      .flatMap((path) => [path, ...allow.filter((folder) => isWithin(foldPath(path), folder))])
      .filter((path) => admits(fence, source, path) && !wasLastHidden(parts, { source, path }, fence))
      .map((path) => ({ source, path })),
  );
}
