import type { ActivityFilter, ActivityRow, PageKey, UseEvent } from '../contract/calls/activity.ts';
import { AppError } from '../contract/errors.ts';
import type { Notice } from '../contract/events.ts';
import type { Context } from '../state/context.ts';
import { boundEvent } from './bound-event.ts';
import { type ChartBucket, openEventLog } from './event-log.ts';

const FLUSH_MS = 50;
const UNWRITABLE: Notice = {
  kind: 'storage',
  title: 'The request log cannot be saved',
  body: 'Check that the disk has free space.',
};

export interface Audit {
  /** The one way into the record of use. `pages` reaches the owner's screens and no log line. */
  record(event: UseEvent, pages?: readonly PageKey[]): void;
  /** Hears each event as it is recorded. */
  subscribe(listener: (row: ActivityRow) => void): void;
  list(query: ActivityFilter & { before?: number | undefined; limit: number }): ActivityRow[];
  pagesOf(id: number): PageKey[];
  chart(spanMs: number, buckets: number): ChartBucket[];
  lastUsedAt(connectionId: string): number | null;
  close(): void;
}

export function openAudit({ home, now, emit }: Context): Audit {
  const log = openEventLog(home);
  const listeners: ((row: ActivityRow) => void)[] = [];
  let lastId = log.lastId();
  let waiting: { row: ActivityRow; pages: readonly PageKey[] }[] = [];
  let timer: NodeJS.Timeout | undefined;
  let unwritable = false;
  let closed = false;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (waiting.length === 0) return;
    const batch = waiting;
    waiting = [];
    emit({ type: 'activity', rows: batch.map(({ row }) => row) });
    try {
      log.append(batch);
      unwritable = false;
    } catch (error) {
      const body = error instanceof AppError ? `${error.message} ${error.remedy}` : UNWRITABLE.body;
      // A full disk must not stop reads, so the owner hears of it once and serving goes on.
      if (!unwritable) emit({ type: 'notice', notice: { ...UNWRITABLE, body } });
      unwritable = true;
    }
  }

  const flushed =
    <Args extends unknown[], Result>(read: (...args: Args) => Result) =>
    (...args: Args): Result => {
      flush();
      return read(...args);
    };

  return {
    record(event, pages = []) {
      if (closed) return;
      const row = { id: ++lastId, at: now(), ...boundEvent(event) };
      waiting.push({ row, pages });
      timer ??= setTimeout(flush, FLUSH_MS);
      for (const listener of listeners) listener(row);
    },
    subscribe: (listener) => void listeners.push(listener),
    list: flushed(log.list),
    pagesOf: flushed(log.pagesOf),
    chart: flushed((spanMs, buckets) => log.chart(now(), spanMs, buckets)),
    lastUsedAt: flushed(log.lastUsedAt),
    close() {
      flush();
      closed = true;
      log.close();
    },
  };
}
