import type { Database } from '../../platform/sqlite.ts';
import { openActivityDb } from '../../state/activity-db.ts';
import { type ChangeLog, changeLog } from './change-log.ts';
import { type MadeFolders, madeFolders } from './made-folders.ts';
import { type PageRefs, pageRefs } from './page-refs.ts';
import { type WriteLimit, writeLimit } from './write-limit.ts';

export interface HistoryPlace {
  home: string;
  refKey: string;
}

/** The brain's tables in `activity.db`. The main thread and the writer each open their own. */
export interface History {
  db: Database;
  log: ChangeLog;
  refs: PageRefs;
  folders: MadeFolders;
  limit: WriteLimit;
}

export function openHistory({ home, refKey }: HistoryPlace): History {
  const db = openActivityDb(home, { durable: false });
  // Old text that has expired must not linger in the file's free pages.
  db.exec('PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON');
  return {
    db,
    log: changeLog(db),
    refs: pageRefs(db, refKey),
    folders: madeFolders(db),
    limit: writeLimit(db),
  };
}
