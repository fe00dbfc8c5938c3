import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isInCloud, isLeftover, isNotThere, kindOf, realPathOf, statOf, unreadableReason } from './disk.ts';
import { formatOf, isEditable } from '../formats/table.ts';
import { isOffLimits } from '../formats/off-limits.ts';
import { nameOf, pathIn } from '../paths.ts';

/** Resolves when this thread has taken in the calls, and heard of the saves, that came before now. */
export async function hearEvents(): Promise<void> {
  // Twice, since the first turn can come before the event loop has looked again.
  await nextTurn();
  await nextTurn();
}

const TURN_MS = 4;

/** Long works go on one at a time, so a new call waits for one turn however many of them there are. */
let lastInLine = Promise.resolve();
let inLine = 0;

/** Whether some long work is waiting for its next turn. */
export const hasLongWork = (): boolean => inLine > 0;

/** Resolves when the calls that are waiting have had their turn. */
export function giveWay(): Promise<void> {
  inLine++;
  lastInLine = lastInLine.then(async () => {
    await hearEvents();
    inLine--;
  });
  return lastInLine;
}

/** Await the result between steps of long work, and it gives way every few milliseconds. */
export function takingTurns(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < TURN_MS) return undefined;
    return giveWay().then(() => void (since = performance.now()));
  };
}

export interface Visitor {
  /** Called before the folder is listed, so that a watcher started here misses nothing. */
  folder?(path: string): void;
  file(path: string): void;
  obstacle?(path: string, reason: string): void;
  /** An obstacle that may keep notes from clients, who must not take it for an empty place. */
  unread?(path: string): void;
  signal?: AbortSignal;
}

const LINK_LEAVES =
  'It is a link to something outside this source, or to nothing, so no client can reach it. Add what it leads to as a source of its own.';
const DOT_FILE = 'Its name begins with a dot, which hides it. Rename it if clients should find it.';
const BAD_NAME = 'Its name is not UTF-8 text. Rename it.';
const IN_ICLOUD = 'It is in iCloud, and not on this computer. Choose Download Now for it in the Finder.';

const PLACEHOLDER = /^\.(.+)\.icloud$/s;

/** Not what macOS (`._`) and Emacs (`.#`) leave beside a note. */
const isHiddenNote = (path: string): boolean => isEditable(path) && /^\.[^_#].*\./s.test(nameOf(path));

/** Visits every page and attachment at or below a path. It follows no link. */
export async function walk(root: string, start: string, visitor: Visitor): Promise<void> {
  const pause = takingTurns();

  function visitLink(path: string): void {
    const real = realPathOf(root, path);
    if (real === null || (real !== '' && isOffLimits(real))) visitor.obstacle?.(path, LINK_LEAVES);
  }

  function noteUnread(path: string, reason: string): void {
    visitor.obstacle?.(path, reason);
    if (!isLeftover(nameOf(path))) visitor.unread?.(path);
  }

  function visitIfInCloud(path: string): void {
    if (!isOffLimits(path) && formatOf(path) && isInCloud(root, path)) noteUnread(path, IN_ICLOUD);
  }

  async function visitFolder(path: string): Promise<void> {
    visitor.folder?.(path);
    for (const entry of readdirSync(join(root, path), { withFileTypes: true })) {
      const child = pathIn(path, entry.name);
      if (isOffLimits(child)) {
        if (isHiddenNote(child)) visitor.obstacle?.(child, DOT_FILE);
        const [, meant] = PLACEHOLDER.exec(entry.name) ?? [];
        if (meant) visitIfInCloud(pathIn(path, meant));
        continue;
      }
      if (entry.isFile() && !formatOf(child)) continue;
      if (entry.name.includes('\uFFFD') && !statOf(root, child)) visitor.obstacle?.(child, BAD_NAME);
      else await (visit(child, kindOf(root, child, entry)) ?? pause());
      visitor.signal?.throwIfAborted();
    }
  }

  function visit(path: string, entry: Dirent | Stats): Promise<void> | undefined {
    if (entry.isDirectory()) return reporting(path, () => visitFolder(path));
    if (entry.isSymbolicLink()) return reporting(path, () => visitLink(path));
    if (entry.isFile() && formatOf(path)) visitor.file(path);
    return undefined;
  }

  async function reporting(path: string, step: () => void | Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      if (!isNotThere(error)) noteUnread(path, unreadableReason(error));
    }
  }

  await reporting(start, () => {
    const stats = statOf(root, start);
    if (!stats) return visitIfInCloud(start);
    return stats.isSymbolicLink() || realPathOf(root, start) === start ? visit(start, stats) : undefined;
  });
}
