import type { ActivityFilter, ActivityRow, GivenPage, PageKey } from '../contract/calls/activity.ts';
import { DAY_MS, MINUTE_MS } from '../contract/limits.ts';
import { type Statement, transaction } from '../platform/sqlite.ts';
import { openActivityDb } from '../state/activity-db.ts';
import { clockCheck } from '../state/clock-check.ts';
import { rowCap } from './row-cap.ts';
import { type SeenLog, seenLog } from './seen-log.ts';

export const KEPT_EVENTS = 200_000;
/** Events with no connection are a stranger's to cause, so they cannot push out the others. */
export const KEPT_ANONYMOUS_EVENTS = 10_000;
const KEPT_MS = 90 * DAY_MS;

export interface ChartBucket {
  at: number;
  calls: number;
  problems: number;
}

export type ChartQuery = ActivityFilter & { spanMs: number; buckets: number };

export interface EventLog {
  lastId: () => number;
  append: (batch: { row: ActivityRow; pages: readonly GivenPage[] }[]) => void;
  list: (query: ActivityFilter & { before?: number | undefined; limit: number }) => ActivityRow[];
  pagesOf: (id: number) => PageKey[];
  chart: (until: number, query: ChartQuery) => ChartBucket[];
  seen: SeenLog;
  lastUsedAt: (connectionId: string) => number | null;
  close: () => void;
}

/** A filter as more conditions for a `WHERE`. */
function narrowing({ connectionId, tool, problemsOnly }: ActivityFilter): string {
  return [
    connectionId !== undefined && 'AND connection_id = :connectionId',
    tool !== undefined && 'AND tool = :tool',
    problemsOnly && 'AND problem = 1',
  ]
    .filter(Boolean)
    .join(' ');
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
  const pagesById = db.prepare('SELECT pages FROM events WHERE id = ?');
  const seen = seenLog(db);
  const isClockSound = clockCheck(db);
  const dropOldMinutes = db.prepare('DELETE FROM calls_by_minute WHERE minute < ?');

  function capOf(anonymous: boolean, kept: number): (added: number) => void {
    const where = `WHERE (connection_id IS NULL) = ${Number(anonymous)}`;
    return rowCap(
      kept,
      db.prepare(`SELECT count(*) AS n FROM events ${where}`),
      db.prepare(`DELETE FROM events WHERE id IN (SELECT id FROM events ${where} ORDER BY id LIMIT ?)`),
    );
  }
  const capAnonymous = capOf(true, KEPT_ANONYMOUS_EVENTS);
  const capConnected = capOf(false, KEPT_EVENTS);

  function filtered(
    sql: string,
    filter: ActivityFilter,
    values: Record<string, number>,
  ): ReturnType<Statement['all']> {
    const select = db.prepare(sql);
    select.setAllowUnknownNamedParameters(true);
    return select.all({ ...values, connectionId: filter.connectionId ?? null, tool: filter.tool ?? null });
  }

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
    if (batch[0]) seen.tally(batch[0].row.id);
    capAnonymous(totals.anonymous);
    capConnected(batch.length - totals.anonymous);
    if (!isClockSound(totals.at)) return;
    while (dropOld.run(totals.at - KEPT_MS).changes > 0);
    dropOldMinutes.run((totals.at - KEPT_MS) / MINUTE_MS);
  }

  return {
    lastId: () => Number(db.prepare('SELECT max(id) AS id FROM events').get().id),
    append: (batch) => transaction(db, () => append(batch)),
    list({ before = Number.MAX_SAFE_INTEGER, limit, ...filter }) {
      const select = `SELECT id, at, entry FROM events WHERE id < :before ${narrowing(filter)} ORDER BY id DESC LIMIT :limit`;
      return filtered(select, filter, { before, limit }).map(({ id, at, entry }) => ({
        id,
        at,
        ...JSON.parse(entry),
      }));
    },
    pagesOf(id) {
      const pages: PageKey[] = JSON.parse(pagesById.get(id)?.pages ?? '[]');
      return pages.map(({ source, slug }) => ({ source, slug }));
    },
    chart(until, { spanMs, buckets, ...filter }) {
      const minutes = Math.ceil(spanMs / buckets / MINUTE_MS);
      const first = Math.floor(until / MINUTE_MS) + 1 - minutes * buckets;
      const conditions = narrowing(filter);
      const byMinute = conditions
        ? `(SELECT at / ${MINUTE_MS} AS minute, 1 AS calls, problem AS problems FROM events
            WHERE tool IS NOT NULL AND connection_id IS NOT NULL ${conditions})`
        : 'calls_by_minute';
      const select = `SELECT CAST((minute - :first) / :minutes AS INTEGER) AS bucket,
        total(calls) AS calls, total(problems) AS problems FROM ${byMinute} WHERE minute >= :first GROUP BY bucket`;
      const sums = filtered(select, filter, { first, minutes });
      return Array.from({ length: buckets }, (_, bucket) => {
        const { calls = 0, problems = 0 } = sums.find((sum) => sum.bucket === bucket) ?? {};
        return { at: (first + bucket * minutes) * MINUTE_MS, calls, problems };
      });
    },
    seen,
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
