import { join } from 'node:path';
import { AppError } from '../contract/errors.ts';
import { type Database, openDatabase, transaction } from '../platform/sqlite.ts';
import { CHANGE_TABLES, FOLDER_TABLE, MANY_PAGE_COLUMNS, PROPOSAL_TABLE } from './change-tables.ts';
import { CLOCK_TABLE } from './clock-check.ts';
import { EVENT_TABLES, SEEN_TABLES } from './event-tables.ts';
import { newerFormat } from './newer-format.ts';

/** Step N takes the file from format version N to N + 1. */
const MIGRATIONS = [
  EVENT_TABLES + CHANGE_TABLES,
  FOLDER_TABLE,
  MANY_PAGE_COLUMNS + CLOCK_TABLE + PROPOSAL_TABLE + SEEN_TABLES,
];

/** By the message, since not every method gives SQLite's code. */
const DAMAGE = /disk image is malformed|^malformed|not a database/;

/** Runs a call of SQLite's, and names the file if that meets damage. The folder is left out, since a client may be told. */
function namingDamage(call: () => unknown): unknown {
  try {
    return call();
  } catch (cause) {
    if (!(cause instanceof Error && DAMAGE.test(cause.message))) throw cause;
    throw new AppError(
      'activity_damaged',
      "The file activity.db in Brainstem's data folder is damaged. No page was changed.",
      'The owner can quit Brainstem and move the file away. It then starts without the request log and undo history.',
      { cause },
    );
  }
}

/** Damage past the header shows only when some statement meets it, so each method and statement is wrapped. */
function watchedForDamage<Target extends object>(target: Target): Target {
  return new Proxy(target, {
    get(_, name) {
      const member = Reflect.get(target, name);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]) => {
        const result = namingDamage(() => member.apply(target, args));
        return name === 'prepare' ? watchedForDamage(result as object) : result;
      };
    },
  });
}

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
    return watchedForDamage(db);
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
