import type { ActivityFilter, ActivityRow, PageKey } from '../contract/calls/activity.ts';
import { DAY_MS, MINUTE_MS } from '../contract/limits.ts';
import { transaction } from '../platform/sqlite.ts';
import { openActivityDb } from '../state/activity-db.ts';
import { clockCheck } from '../state/clock-check.ts';

export const KEPT_EVENTS = 200_000;
/** Events with no connection are a stranger's to cause, so they cannot push out the others. */
export const KEPT_ANONYMOUS_EVENTS = 10_000;
const KEPT_MS = 90 * DAY_MS;

export interface ChartBucket {
  at: number;
  calls: number;
  problems: number;
}

export interface EventLog {
  lastId: () => number;
  append: (batch: { row: ActivityRow; pages: readonly PageKey[] }[]) => void;
  list: (query: ActivityFilter & { before?: number | undefined; limit: number }) => ActivityRow[];
  pagesOf: (id: number) => PageKey[];
  chart: (until: number, spanMs: number, buckets: number) => ChartBucket[];
  lastUsedAt: (connectionId: string) => number | null;
  close: () => void;
}

/** The record of use as `activity.db` keeps it. */
export function openEventLog(home: string): EventLog {
  const db = openActivityDb(home, { durable: false });
  const insert = db.prepare('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)');
  const tally = db.prepare(
    `INSERT INTO calls_by_minute VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, problems = problems + excluded.problems`,
  );
  const touch = db.prepare('INSERT OR REPLACE INTO last_use VALUES (?, ?)');
  const dropOld = db.prepare(
    'DELETE FROM events WHERE id IN (SELECT id FROM events ORDER BY id LIMIT 100) AND at < ?',
  );
  const isClockSound = clockCheck(db);
  const dropOldMinutes = db.prepare('DELETE FROM calls_by_minute WHERE minute < ?');

  /** Keeps the newest `kept` events of one class, counting as it goes so that no write scans the table. */
  function capOf(anonymous: boolean, kept: number): (added: number) => void {
    const where = `WHERE (connection_id IS NULL) = ${Number(anonymous)}`;
    const count = db.prepare(`SELECT count(*) AS n FROM events ${where}`);
    const drop = db.prepare(
      `DELETE FROM events WHERE id IN (SELECT id FROM events ${where} ORDER BY id LIMIT ?)`,
    );
    let untilCount = 0;
    return (added) => {
      untilCount -= added;
      if (untilCount >= 0) return;
      const spare = kept - Number(count.get().n);
      const slack = kept / 100;
      if (spare < slack) drop.run(slack - spare);
      untilCount = Math.max(spare, slack);
    };
  }
  const capAnonymous = capOf(true, KEPT_ANONYMOUS_EVENTS);
  const capConnected = capOf(false, KEPT_EVENTS);

  function append(batch: Parameters<EventLog['append']>[0]): void {
    const lastUse = new Map<string, number>();
    const totals = { anonymous: 0, calls: 0, problems: 0, at: 0 };
    for (const { row, pages } of batch) {
      const { id, at, ...entry } = row;
      const problem = Number(row.outcome !== 'ok');
      const pageList = pages.length > 0 ? JSON.stringify(pages) : null;
      insert.run(
        id,
        at,
        row.connectionId ?? null,
        row.tool ?? null,
        problem,
        JSON.stringify(entry),
        pageList,
      );
      totals.at = at;
      if (row.connectionId === undefined) totals.anonymous++;
      else if (row.event === 'tool_called') {
        lastUse.set(row.connectionId, at);
        totals.calls++;
        totals.problems += problem;
      }
    }
    for (const [connectionId, at] of lastUse) touch.run(connectionId, at);
    if (totals.calls > 0) tally.run(Math.floor(totals.at / MINUTE_MS), totals.calls, totals.problems);
    capAnonymous(totals.anonymous);
    capConnected(batch.length - totals.anonymous);
    if (!isClockSound(totals.at)) return;
    while (dropOld.run(totals.at - KEPT_MS).changes > 0);
    dropOldMinutes.run((totals.at - KEPT_MS) / MINUTE_MS);
  }

  return {
    lastId: () => Number(db.prepare('SELECT max(id) AS id FROM events').get().id),
    append: (batch) => transaction(db, () => append(batch)),
    list({ connectionId, tool, problemsOnly, before = Number.MAX_SAFE_INTEGER, limit }) {
      const conditions = [
        'id < :before',
        connectionId !== undefined && 'connection_id = :connectionId',
        tool !== undefined && 'tool = :tool',
        problemsOnly && 'problem = 1',
      ].filter(Boolean);
      const select = db.prepare(
        `SELECT id, at, entry FROM events WHERE ${conditions.join(' AND ')} ORDER BY id DESC LIMIT :limit`,
      );
      select.setAllowUnknownNamedParameters(true);
      return select
        .all({ before, limit, connectionId: connectionId ?? null, tool: tool ?? null })
        .map(({ id, at, entry }) => ({ id, at, ...JSON.parse(entry) }));
    },
    pagesOf: (id) => JSON.parse(db.prepare('SELECT pages FROM events WHERE id = ?').get(id)?.pages ?? '[]'),
    chart(until, spanMs, buckets) {
      const minutes = Math.ceil(spanMs / buckets / MINUTE_MS);
      const first = Math.floor(until / MINUTE_MS) + 1 - minutes * buckets;
      const sum = db.prepare(
        'SELECT total(calls) AS calls, total(problems) AS problems FROM calls_by_minute WHERE minute >= ? AND minute < ?',
      );
      return Array.from({ length: buckets }, (_, bucket) => {
        const from = first + bucket * minutes;
        return { at: from * MINUTE_MS, ...sum.get(from, from + minutes) };
      });
    },
    lastUsedAt: (connectionId) =>
      db.prepare('SELECT at FROM last_use WHERE connection_id = ?').get(connectionId)?.at ?? null,
    close() {
      // SQLite would do this only once every statement is collected. Until then a backup of the one file is not whole.
      try {
        db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
      } catch {
        // On a full disk the log stays beside the file, and nothing is lost.
      }
      db.close();
    },
  };
}
