import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { foldPath, liesIn } from '../../access/fence.ts';
import { MINUTE_MS } from '../../contract/limits.ts';
import type { Place } from '../catalog/config.ts';
import { isOffLimits } from '../formats/off-limits.ts';
import { folderOf, foldersAbove, nameOf, pathIn } from '../paths.ts';
import { statOf } from '../sync/disk.ts';
import { isNewerThan } from './copies.ts';
import { beginningsOf } from './likeness.ts';
import type { Original } from './originals.ts';
import type { Evidence } from './parts.ts';
import { isGone, statAt } from './places.ts';
import type { Tie } from './ties.ts';
import { isInHiddenFolder } from './verdict.ts';

// Sync programs, git and moves between drives make a new folder, and fill it file by file.

const parentOf = ({ source, path }: Place): Place => ({ source, path: folderOf(path) });
const childOf = ({ source, path }: Place, name: string): Place => ({ source, path: pathIn(path, name) });
const hasSameName = (one: Place, other: Place): boolean =>
  foldPath(nameOf(one.path)) === foldPath(nameOf(other.path));

/** The share of a folder's entries that pass a test. */
function shareOf({ sources }: Evidence, { source, path }: Place, passes: (name: string) => boolean): number {
  const root = sources.get(source)?.folder;
  if (root === undefined || !statOf(root, path)?.isDirectory()) return 0;
  const names = readdirSync(join(root, path)).filter((name) => !isOffLimits(name));
  return names.filter(passes).length / Math.max(1, names.length);
}

const shareOfNamesakes = (evidence: Evidence, folder: Place, hidden: Place): number =>
  shareOf(evidence, folder, (name) => evidence.originals.knows(childOf(hidden, name)));

/** A folder that was made this shortly before a file came into it holds no pages that were open before. */
const FRESH_MS = 10 * MINUTE_MS;

function isMadeFor(evidence: Evidence, folder: Place, file: Place, original: Original): boolean {
  const arrivedAt = statAt(evidence, file)?.ctimeMs ?? 0;
  return isNewerThan(evidence, folder, { firstSeenAt: Math.max(original.firstSeenAt, arrivedAt - FRESH_MS) });
}

/** Whether a folder was made since a hidden one was known, and holds mostly the same names. */
function isRemade(evidence: Evidence, folder: Place, hidden: Place, original: Original): boolean {
  return isNewerThan(evidence, folder, original) && shareOfNamesakes(evidence, folder, hidden) >= 0.5;
}

/** What editors call every new note. */
const UNNAMED = /^(?:untitled|new note)(?: \d+)?\./i;

/** Whether a file has taken the place of a hidden one of its name, however much it was edited on the way. */
export function succeeds(evidence: Evidence, file: Place, original: Original): boolean {
  return (
    hasSameName(file, original) &&
    !UNNAMED.test(nameOf(file.path)) &&
    folderOf(file.path) !== '' &&
    isInHiddenFolder(evidence, original) &&
    isGone(evidence, original) &&
    isRemade(evidence, parentOf(file), parentOf(original), original)
  );
}

/** Whether a file lies among pages that were open before it came. To move one there is how the owner shares it. */
export function isAmongOpenPages(evidence: Evidence, file: Place, original: Original): boolean {
  const [folder, hidden] = [parentOf(file), parentOf(original)];
  if (folder.path === '') return true;
  if (isMadeFor(evidence, folder, file, original)) return false;
  return !isRemade(evidence, folder, hidden, original) && shareOfNamesakes(evidence, folder, hidden) <= 0.5;
}

/** Whether the very folder that the owner hid is gone, and not only one inside it. */
function hasLostItsFolder(evidence: Evidence, { source, path }: Place): boolean {
  const hidden = evidence.sources.get(source)?.hidden ?? [];
  return hidden.some((folder) => liesIn(folder, path) && isGone(evidence, { source, path: folder }));
}

/** The folder above a copy that stands for a hidden folder: the outermost, if several do. */
export function lookalikeAbove(evidence: Evidence, copy: Place, original: Original): Tie | undefined {
  let tie: Tie | undefined;
  let [folder, hidden] = [copy, original as Place];
  while (hasSameName(folder, hidden)) {
    [folder, hidden] = [parentOf(folder), parentOf(hidden)];
    if (folder.path === '' || !isInHiddenFolder(evidence, hidden)) break;
    const isTied = (name: string): boolean => evidence.ties.on(childOf(folder, name)).length > 0;
    const replacesIt = hasLostItsFolder(evidence, original) && isMadeFor(evidence, folder, copy, original);
    if (
      !replacesIt &&
      !isRemade(evidence, folder, hidden, original) &&
      shareOf(evidence, folder, isTied) <= 0.5
    )
      break;
    tie = { ...folder, kind: 'folder', to: { ...hidden, mark: null } };
  }
  return tie;
}

/** A folder above a file that has a hidden neighbour's name and a remark in brackets, as a sync conflict does. */
export function conflictAbove({ sources }: Evidence, { source, path }: Place): Tie | undefined {
  for (const folder of foldersAbove(path).filter((each) => each.endsWith(')'))) {
    const name = foldPath(nameOf(folder));
    const neighbours = beginningsOf(name)
      .filter((beginning) => /^ ?\(/.test(name.slice(beginning.length)))
      .map((beginning) => pathIn(foldPath(folderOf(folder)), beginning));
    const hidden = sources.get(source)?.hidden.find((each) => neighbours.includes(foldPath(each)));
    if (hidden) return { source, path: folder, kind: 'folder', to: { source, path: hidden, mark: null } };
  }
  return undefined;
}

/** Where the original of a file would most likely lie, were the file a copy. */
export function likelyOriginals(hiddenFolders: string[], path: string): string[] {
  const [, stem = '', extension = ''] = /^(.*?)(\.\w+)?$/s.exec(nameOf(path)) ?? [];
  const beside = beginningsOf(stem).map((name) => pathIn(folderOf(path), name + extension));
  const tails = foldersAbove(path).map((folder) => path.slice(folder.length + 1));
  return [
    ...beside,
    ...['', ...hiddenFolders].flatMap((folder) => tails.map((tail) => pathIn(folder, tail))),
  ];
}
