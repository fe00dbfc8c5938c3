import { foldPath, isWithin } from '../../access/fence.ts';
import type { Problem, Progress } from '../../contract/calls/sources.ts';
import { transaction } from '../../platform/sqlite.ts';
import { atOrBelow, rangeBelow } from '../catalog/catalog.ts';
import type { IndexedSource } from '../catalog/config.ts';
import { formerFilesIn } from '../catalog/former-index.ts';
import { stampOf, statOf } from './disk.ts';
import { holdsLinks, isFurther, isParsed } from '../formats/table.ts';
import type { SyncParts } from './parts.ts';
import { foldersAbove } from '../paths.ts';
import { takingTurns, walk } from './walk.ts';
import type { Watcher } from './watcher.ts';

const FOLDERS_AT_ONCE = 200;
/** Enough for the parse threads to be worth starting. */
const HEAD_START_FILES = 500;

export interface Scan {
  source: IndexedSource;
  /** Files or folders, present or gone. The empty path is the whole source. */
  paths: string[];
  watcher: Watcher;
  /** The folders and placeholders that could not be looked into. The scan keeps it up to date. */
  unread: Set<string>;
  progress: Progress;
  signal: AbortSignal;
}

type Deps = Pick<SyncParts, 'sources' | 'sql' | 'catalog' | 'folders' | 'updater'>;

interface Survey {
  /** Those with a page or attachment in or below them, parents first. */
  folders: Set<string>;
  obstacles: Problem[];
  unread: string[];
}

interface Backlog {
  add(path: string): void;
  /** Resolves when the work that has begun has ended, well or not. */
  settled(): Promise<void>;
  finish(): Promise<void>;
}

/** The changed files. Many are begun on while the disk is still being walked, so that no core waits. */
function backlogOf({ source, progress }: Scan, { updater }: Deps): Backlog {
  const [waiting, attachments]: [string[], string[]] = [[], []];
  let running = Promise.resolve();
  let isBusy = false;

  async function update(paths: string[]): Promise<void> {
    isBusy = true;
    await updater.update(source, paths, (files) => (progress.done += files));
    isBusy = false;
  }

  return {
    add(path) {
      progress.total++;
      // Attachments come last: a hidden page that embeds one may not have been found yet.
      if (!holdsLinks(path)) return void attachments.push(path);
      if (waiting.push(path) < HEAD_START_FILES || isBusy) return;
      running = update(waiting.splice(0));
      // After a failure it stays busy, and `finish` throws.
      running.catch(() => {});
    },
    settled: () => running.catch(() => {}),
    finish: () => running.then(() => update([...waiting, ...attachments])),
  };
}

async function survey(
  { source, paths, watcher, signal }: Scan,
  { sources, sql, catalog }: Deps,
  changed: Backlog,
): Promise<Survey> {
  const found: Survey = { folders: new Set(), obstacles: [], unread: [] };
  const formats = sources.get(source.id)?.formats ?? [];
  /** Whether the owner has ticked or unticked the file's format since it was indexed. */
  function wasReshared(id: number, path: string): boolean {
    const file = isFurther(path) ? catalog.byId(id) : undefined;
    return file !== undefined && (file.digest !== null || file.problem !== null) !== isParsed(path, formats);
  }

  const pause = takingTurns();
  for (const start of paths) {
    const unseen = new Set(
      sql.column<number>(
        `SELECT id FROM files WHERE source = ?1 AND ${atOrBelow('folded')}`,
        source.id,
        foldPath(start),
        ...rangeBelow(foldPath(start)),
      ),
    );
    if (!statOf(source.folder, start)?.isDirectory()) watcher.uncover(start);
    await walk(source.folder, start, {
      signal,
      folder: watcher.cover,
      obstacle: (path, reason) => found.obstacles.push({ source: source.id, path, reason }),
      unread: (path) => found.unread.push(path),
      file(path) {
        const known = sql.get<{ id: number; stamp: string }>(
          'SELECT id, stamp FROM files WHERE source = ? AND folded = ? AND path = ?',
          source.id,
          foldPath(path),
          path,
        );
        if (known) unseen.delete(known.id);
        const stats = known && statOf(source.folder, path);
        if (!stats || known.stamp !== stampOf(stats) || wasReshared(known.id, path)) changed.add(path);
        for (const folder of foldersAbove(path)) found.folders.add(folder);
      },
    });
    // The update looks for each of these itself, so one in an unreadable folder is not taken for deleted.
    for (const { path } of catalog.byIds([...unseen])) changed.add(path);
    await pause();
  }
  for (const path of found.unread)
    for (const file of formerFilesIn(sql, { source: source.id, path })) changed.add(file.path);
  return found;
}

/** Replaces what was in the way at these paths, and returns what was not before. */
function noteObstacles({ source, paths }: Scan, obstacles: Problem[], { sql }: Deps): Problem[] {
  const before = new Set(
    paths.flatMap((path) =>
      sql.column<string>(
        `SELECT path FROM obstacles WHERE source = ?1 AND ${atOrBelow('path')}`,
        source.id,
        path,
        ...rangeBelow(path),
      ),
    ),
  );
  if (before.size + obstacles.length === 0) return [];
  transaction(sql.db, () => {
    for (const path of before)
      sql.run('DELETE FROM obstacles WHERE source = ? AND path = ?', source.id, path);
    for (const { path, reason } of obstacles)
      sql.run('INSERT OR REPLACE INTO obstacles VALUES (?, ?, ?)', source.id, path, reason);
  });
  return obstacles.filter(({ path }) => !before.has(path));
}

function noteUnread({ paths, unread }: Scan, found: string[]): void {
  for (const path of unread) if (paths.some((start) => isWithin(start, path))) unread.delete(path);
  for (const path of found) unread.add(path);
}

async function meetAll(source: IndexedSource, folders: string[], deps: Deps): Promise<void> {
  const pause = takingTurns();
  for (let at = 0; at < folders.length; at += FOLDERS_AT_ONCE) {
    await deps.folders.meet(source, folders.slice(at, at + FOLDERS_AT_ONCE));
    await pause();
  }
}

/** Makes the catalog agree with a part of a source, and returns what newly stands in the way. */
export async function runScan(scan: Scan, deps: Deps): Promise<Problem[]> {
  const { source } = scan;
  const isWhole = scan.paths.includes('');
  const changed = backlogOf(scan, deps);
  try {
    const found = await survey(scan, deps, changed);
    noteUnread(scan, found.unread);
    await meetAll(source, [...found.folders], deps);
    if (isWhole && deps.updater.isAvailable(source)) deps.folders.metAllOf(source);
    await changed.finish();
    if (isWhole) deps.sql.run('DELETE FROM departed WHERE source = ?', source.id);
    return noteObstacles(scan, found.obstacles, deps);
  } finally {
    await changed.settled();
  }
}
