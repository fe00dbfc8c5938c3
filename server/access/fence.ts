import type { FolderRule, Grant } from '../contract/grant.ts';

/** Folded folder paths in one source. The empty path is the whole source, and `deny` wins. */
export interface SourceFence {
  source: string;
  allow: string[];
  deny: string[];
}

/** Which paths a grant reaches. Plain data, so that it can go to a worker. */
export type Fence = readonly SourceFence[];

interface FencedSource {
  id: string;
  hiddenFolders: readonly string[];
}

const ASCII = /^[ -~]*$/;

/** One spelling for all that a disk may take for the same name: any letter case, any Unicode form. */
export function foldPath(path: string): string {
  if (ASCII.test(path)) return path.toUpperCase();
  // Upper case last, so that ß meets ss and final sigma meets sigma.
  return path.normalize('NFD').toLowerCase().toUpperCase().normalize('NFC');
}

/** As `isWithin`, for paths as they are spelled. */
export const liesIn = (folder: string, path: string): boolean => isWithin(foldPath(folder), foldPath(path));

/** Whether a path is a folder or lies below it, by whole segments. Both are folded. */
export function isWithin(folder: string, path: string): boolean {
  return (
    folder === '' ||
    (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/'))
  );
}

function foldersIn(source: string, rules: readonly FolderRule[]): string[] {
  return rules.filter((rule) => (rule.source ?? source) === source).map((rule) => foldPath(rule.path));
}

function fenceOf(grant: Grant, allowed: readonly FolderRule[], sources: readonly FencedSource[]): Fence {
  return sources
    .filter(({ id }) => grant.sources.includes(id))
    .map(({ id, hiddenFolders }) => ({
      source: id,
      allow: allowed.length === 0 ? [''] : foldersIn(id, allowed),
      deny: [...hiddenFolders.map(foldPath), ...foldersIn(id, grant.hiddenFolders)],
    }));
}

export function readFence(grant: Grant, sources: readonly FencedSource[]): Fence {
  return fenceOf(grant, grant.readFolders, sources);
}

/** A write needs both fences: a client never writes where it cannot read. */
export function writeFence(grant: Grant, sources: readonly FencedSource[]): Fence {
  return fenceOf(grant, grant.writeFolders, sources);
}

/** Where a grant that asks may edit without asking. Unlike the other lists, an empty one means nowhere. */
export function editFence(grant: Grant, sources: readonly FencedSource[]): Fence {
  return grant.editFolders.length === 0 ? [] : fenceOf(grant, grant.editFolders, sources);
}

export function admits(fence: Fence, source: string, path: string): boolean {
  const folded = foldPath(path);
  const contains = (folder: string): boolean => isWithin(folder, folded);
  return fence.some(
    (each) => each.source === source && each.allow.some(contains) && !each.deny.some(contains),
  );
}
