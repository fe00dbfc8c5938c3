import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';

/** Keep the database referenced for as long as its statements: they throw once it is collected. */
export type Database = DatabaseSyncInstance;
export type Statement = ReturnType<Database['prepare']>;

export function openDatabase(path: string, options: { readOnly?: boolean; timeout?: number } = {}): Database {
  return new DatabaseSync(path, { timeout: 5000, ...options });
}

/**
 * One value, read without a prepared statement. `close` leaves a file open and locked until each of those has been
 * collected, and Windows cannot delete an open file.
 */
export function readOnce(db: Database, select: string): unknown {
  let found: unknown;
  db.function('found', (value: unknown) => void (found = value));
  db.exec(`SELECT found((${select}))`);
  return found;
}

/** A transaction that is synced before it returns, on a connection whose others are not. */
export function durably<T>(db: Database, work: () => T): T {
  db.exec('PRAGMA synchronous = FULL');
  try {
    return transaction(db, work);
  } finally {
    db.exec('PRAGMA synchronous = NORMAL');
  }
}

export function transaction<T>(db: Database, work: () => T): T {
  db.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    db.exec('COMMIT');
    return result;
  } catch (error) {
    // SQLite has already rolled back after some failures, such as a full disk.
    if (db.isTransaction) db.exec('ROLLBACK');
    throw error;
  }
}
