import { posix } from 'node:path';
import { foldPath } from '../../../access/fence.ts';
import type { Database } from '../../../platform/sqlite.ts';
import { identityOf, statOf } from '../../sync/disk.ts';
import { foldersAbove } from '../../paths.ts';
import { isFolder, removeIfEmpty } from '../source-folder.ts';
import { foldersOf, type Step } from '../step.ts';
import type { Entry } from './change-log.ts';

/** Knows the folders that changes made from the owner's, which only a move of that folder removes. */
export interface MadeFolders {
  /** Before they are made, so that recovery can take them away again. `vacated` count as made from now on. */
  note(id: number, paths: string[], vacated?: string[]): void;
  notedFor(id: number): string[];
  /** Once a change is on disk: removes each folder that a change made and this one left empty. */
  settle(change: { id: number; folder: string; steps: Step[] }): void;
  /**
   * Whether a path's folders are still those of the time of a change, or were removed here since. Any other
   * may have been renamed, and be hidden under its new name.
   */
  accountsFor(change: Pick<Entry, 'id' | 'folder'>, path: string): boolean;
  /**
   * The path of a new file, in the letter case of the folders that changes have removed. A folder with hidden
   * files in it stays, and lends its spelling: were the others not to, that would tell a client which is which.
   */
  respelled(folder: string, existing: string, fresh: string[]): string;
}

/** In place of the change that made a folder, for one of the owner's. */
const SINCE_EVER = 0;

export function madeFolders(db: Database): MadeFolders {
  const insert = db.prepare('INSERT INTO made_folders (change_id, path, made_by) VALUES (?, ?, ?)');
  const ofChange = db.prepare('SELECT path FROM made_folders WHERE change_id = ? ORDER BY path');
  const identify = db.prepare('UPDATE made_folders SET identity = ? WHERE change_id = ? AND path = ?');
  // A change has one row for a path, so its own comes before that of the change that made the folder.
  const standing = db.prepare(
    'SELECT rowid FROM made_folders WHERE path = ? AND identity = ? AND NOT removed ORDER BY change_id DESC',
  );
  const markRemoved = db.prepare('UPDATE made_folders SET removed = 1, change_id = ? WHERE rowid = ?');
  const vacatedIn = db.prepare(`SELECT path FROM made_folders JOIN changes ON id = change_id
    WHERE made_by = ${SINCE_EVER} AND removed AND folder = ? ORDER BY id DESC`);
  const fate =
    db.prepare(`SELECT max(removed AND :id BETWEEN made_by AND change_id) AS removed, max(made_by > :id) AS remade
    FROM made_folders JOIN changes ON id = change_id WHERE path = :path AND folder = :folder`);

  return {
    note(id, paths, vacated = []) {
      for (const path of paths) insert.run(id, path, id);
      for (const path of vacated) insert.run(id, path, SINCE_EVER);
    },
    respelled(folder, existing, fresh) {
      const paths: string[] = fresh.length > 1 ? vacatedIn.all(folder).map(({ path }) => path) : [];
      const spelled = (path: string): string =>
        paths.find((each) => foldPath(each) === foldPath(path)) ?? path;
      return fresh.reduce((above, name) => spelled(posix.join(above, name)), existing);
    },
    notedFor: (id) => ofChange.all(id).map(({ path }) => path),
    settle({ id, folder, steps }) {
      const identityAt = (path: string): string | null => {
        const stats = statOf(folder, path);
        return stats && identityOf(stats);
      };
      for (const { path } of ofChange.all(id)) identify.run(identityAt(path), id, path);
      for (const path of foldersOf(steps.filter(({ from, to }) => from && from !== to)).toReversed()) {
        const made = standing.get(path, identityAt(path));
        if (made && removeIfEmpty(folder, path)) markRemoved.run(id, made.rowid);
      }
    },
    accountsFor: ({ id, folder }, file) =>
      foldersAbove(file).every((path) => {
        const { removed, remade } = fate.get({ id, folder, path });
        return removed || (!remade && isFolder(folder, path));
      }),
  };
}
