import { join } from 'node:path';
import { AppError } from '../contract/errors.ts';
import { type Database, openDatabase, transaction } from '../platform/sqlite.ts';
import { CHANGE_TABLES, FOLDER_TABLE, MANY_PAGE_COLUMNS } from './change-tables.ts';
import { EVENT_TABLES } from './event-tables.ts';
import { newerFormat } from './newer-format.ts';

/** Step N takes the file from format version N to N + 1. */
const MIGRATIONS = [EVENT_TABLES + CHANGE_TABLES, FOLDER_TABLE, MANY_PAGE_COLUMNS];

/** One connection to `activity.db`. With `durable`, each commit is synced before it returns. */
export function openActivityDb(home: string, { durable }: { durable: boolean }): Database {
  const path = join(home, 'activity.db');
  const db = openDatabase(path);
  try {
    const version = Number(db.prepare('PRAGMA user_version').get().user_version);
    if (version > MIGRATIONS.length) throw newerFormat(path, version);
    db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = ${durable ? 'FULL' : 'NORMAL'}`);
    for (const [from, migration] of [...MIGRATIONS.entries()].slice(version)) {
      transaction(db, () => db.exec(`${migration}; PRAGMA user_version = ${from + 1}`));
    }
    return db;
  } catch (cause) {
    db.close();
    if (cause instanceof AppError) throw cause;
    throw new AppError(
      'activity_damaged',
      `${path} cannot be opened. Nothing was changed.`,
      'Check the disk, or move the file away to start without the request log and undo history.',
      { cause },
    );
  }
}
