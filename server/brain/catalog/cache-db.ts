import { type Database, openDatabase, readOnce, type Statement } from '../../platform/sqlite.ts';
import { isDamage, removeDatabase } from './damage.ts';

type Value = string | number | null | Uint8Array;
/** One value, or all of a statement's by name. */
type Param = Value | Record<string, Value>;

/** A database whose statements are each prepared once. */
export interface CacheDb {
  db: Database;
  /** Gives the id of the row that it inserted, if it did. */
  run(sql: string, ...params: Param[]): number;
  get<Row>(sql: string, ...params: Param[]): Row | undefined;
  all<Row>(sql: string, ...params: Param[]): Row[];
  /** The rows of a query that gathers them as `json`, which crosses from SQLite several times faster than rows do. */
  gathered<Row>(sql: string, ...params: Param[]): Row[];
  /** One column of many rows. */
  column<Value>(select: string, ...params: Param[]): Value[];
}

export interface Format {
  version: string;
  schema: string;
  /** Reads the whole file to look for damage. */
  verify?: boolean;
  /** Gets a file of another version before it is deleted. */
  salvage?: () => void;
}

function openAs(file: string, { version, schema, verify, salvage }: Format): Database | null {
  const db = openDatabase(file);
  let isOutdated = false;
  try {
    // Only this connection uses the file, so no statement need take and release a lock.
    db.exec('PRAGMA locking_mode = EXCLUSIVE');
    db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000');
    if (!readOnce(db, 'SELECT 1 FROM sqlite_schema')) {
      db.exec(`BEGIN; ${schema}; CREATE VIEW format AS SELECT '${version}' AS version; COMMIT`);
    }
    const isSound = !verify || readOnce(db, 'SELECT * FROM pragma_quick_check') === 'ok';
    if (isSound && readOnce(db, 'SELECT version FROM format') === version) return db;
    isOutdated = isSound;
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  db.close();
  if (isOutdated) salvage?.();
  return null;
}

/** Opens a database that can be made again, and does so when it is damaged or of another version. */
export function openCacheDb(file: string, format: Format): CacheDb {
  const opened = openAs(file, format);
  if (!opened) removeDatabase(file);
  const db = opened ?? openAs(file, format);
  if (!db) throw new Error(`${file} cannot be made anew.`);

  const statements = new Map<string, Statement>();
  const prepared = (sql: string): Statement => {
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    return statement;
  };
  const gathered: CacheDb['gathered'] = (sql, ...params) => JSON.parse(prepared(sql).get(...params).json);
  return {
    db,
    run: (sql, ...params) => Number(prepared(sql).run(...params).lastInsertRowid),
    get: (sql, ...params) => prepared(sql).get(...params),
    all: (sql, ...params) => prepared(sql).all(...params),
    gathered,
    column: (select, ...params) =>
      gathered(
        `WITH found(value) AS (${select}) SELECT json_group_array(value) AS json FROM found`,
        ...params,
      ),
  };
}
