import { existsSync, linkSync, renameSync, rmSync } from 'node:fs';
import { errorCode } from '../../../platform/files.ts';

/** As a rename, but false where the name is taken. */
export function renameIfFree(from: string, to: string): boolean {
  try {
    linkSync(from, to);
  } catch (error) {
    if (errorCode(error) === 'EEXIST' || existsSync(to)) return false;
    // FAT and some network drives have no hard links.
    renameSync(from, to);
    return true;
  }
  rmSync(from);
  return true;
}

/** Puts back a file that `swapUnlessSaved` had set aside, unless there is a newer one. */
export function putBack(aside: string, file: string): void {
  if (existsSync(aside) && !renameIfFree(aside, file)) rmSync(aside);
}

/**
 * Replaces a file with a draft, or with nothing, unless the owner's editor saves it first. A save that fell between
 * a check and a plain rename would be lost. So the file is set aside and checked there, and the draft takes the
 * name only if no save has.
 */
export function swapUnlessSaved(
  { file, aside, draft }: { file: string; aside: string; draft: string | null },
  isUnchanged: () => boolean,
): boolean {
  renameSync(file, aside);
  try {
    const isSwapped = isUnchanged() && (draft === null || renameIfFree(draft, file));
    if (isSwapped) rmSync(aside);
    return isSwapped;
  } finally {
    putBack(aside, file);
  }
}
