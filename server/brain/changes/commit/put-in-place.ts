import { existsSync, linkSync, renameSync, unlinkSync } from 'node:fs';
import { errorCode, whenLetGo } from '../../../platform/files.ts';

/** A scratch file that stays is no reason to say that a write failed, when the page has changed. */
export function discard(scratch: string): Promise<void> {
  return whenLetGo(() => unlinkSync(scratch)).catch(() => undefined);
}

/** As a rename, but false where the name is taken. */
export async function renameIfFree(from: string, to: string): Promise<boolean> {
  try {
    linkSync(from, to);
  } catch (error) {
    if (errorCode(error) === 'EEXIST' || existsSync(to)) return false;
    // FAT and some network drives have no hard links.
    renameSync(from, to);
    return true;
  }
  await discard(from);
  return true;
}

/** Puts back a file that `swapUnlessSaved` had set aside, unless there is a newer one. */
export async function putBack(aside: string, file: string): Promise<void> {
  if (!existsSync(aside)) return;
  const isBack = await whenLetGo(() => renameIfFree(aside, file));
  if (!isBack) await discard(aside);
}

/**
 * Replaces a file with a draft, or with nothing, unless the owner's editor saves it first. A save that fell between
 * a check and a plain rename would be lost. So the file is set aside and checked there, and the draft takes the
 * name only if no save has.
 */
export async function swapUnlessSaved(
  { file, aside, draft }: { file: string; aside: string; draft: string | null },
  isUnchanged: () => boolean,
): Promise<boolean> {
  renameSync(file, aside);
  let isSwapped = false;
  try {
    isSwapped = isUnchanged() && (draft === null || (await renameIfFree(draft, file)));
    return isSwapped;
  } finally {
    await (isSwapped ? discard(aside) : putBack(aside, file));
  }
}
