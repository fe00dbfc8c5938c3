import { join } from 'node:path';
import { readOrMakeKey } from '../../../platform/files.ts';
import type { Database } from '../../../platform/sqlite.ts';
import { openActivityDb } from '../../../state/activity-db.ts';
import type { Place } from '../../catalog/config.ts';
import { type ChangeLog, changeLog } from './change-log.ts';
import { type HeldPlans, heldPlans } from './held-plans.ts';
import { type MadeFolders, madeFolders } from './made-folders.ts';
import { type PageRefs, pageRefs } from './page-refs.ts';
import { type WriteLimit, writeLimit } from './write-limit.ts';

export interface HistoryPlace {
  home: string;
  refKey: string;
}

/** The brain's tables in `activity.db`. The main thread, the planner and the writer each open their own. */
export interface History {
  db: Database;
  log: ChangeLog;
  refs: PageRefs;
  folders: MadeFolders;
  limit: WriteLimit;
  held: HeldPlans;
}

/** Whether changes were made to the page at this place, and it is not the one that `ref` names. */
export function hasOtherPast({ log, refs }: History, place: Place, ref?: string): boolean {
  const kept = refs.keptRefOf(place);
  return kept !== undefined && kept !== ref && log.pastOf(kept).length > 0;
}

export async function historyPlace(home: string): Promise<HistoryPlace> {
  return { home, refKey: await readOrMakeKey(join(home, 'citation-key')) };
}

export function openHistory({ home, refKey }: HistoryPlace): History {
  const db = openActivityDb(home, { durable: false });
  // Old text that has expired must not linger in the file's free pages.
  db.exec('PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON');
  const refs = pageRefs(db, refKey);
  return {
    db,
    log: changeLog(db),
    refs,
    folders: madeFolders(db),
    limit: writeLimit(db, refs),
    held: heldPlans(db),
  };
}
