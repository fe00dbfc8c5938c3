import type {
  ActivityFilter,
  ActivityRow,
  GivenPage,
  PageKey,
  UseEvent,
} from '../contract/calls/activity.ts';
import { AppError } from '../contract/errors.ts';
import type { Notice } from '../contract/events.ts';
import type { Context } from '../state/context.ts';
import { boundEvent } from './bound-event.ts';
import { type ChartBucket, type ChartQuery, openEventLog } from './event-log.ts';
import type { SeenLog } from './seen-log.ts';

const FLUSH_MS = 50;
const UNWRITABLE: Notice = {
  kind: 'storage',
  title: 'The request log cannot be saved',
  body: 'Check that the disk has free space.',
};

export interface Audit {
  /** The one way into the record of use. `pages` reaches the owner's screens and no log line. */
  record(event: UseEvent, pages?: readonly GivenPage[]): void;
  /** Hears each event as it is recorded. */
  subscribe(listener: (row: ActivityRow) => void): void;
  list(query: ActivityFilter & { before?: number | undefined; limit: number }): ActivityRow[];
  pagesOf(id: number): PageKey[];
  chart(query: ChartQuery): ChartBucket[];
  seenPages: SeenLog['pages'];
  seenConnections: SeenLog['connections'];
  /** A page has a new slug. What was seen of it goes along. */
  follow(source: string, from: string, to: string): void;
  lastUsedAt(connectionId: string): number | null;
  close(): void;
}

export function openAudit({ home, now, emit }: Context): Audit {
  const log = openEventLog(home);
  const listeners: ((row: ActivityRow) => void)[] = [];
  let lastId = log.lastId();
  let waiting: { row: ActivityRow; pages: readonly GivenPage[] }[] = [];
  let moves: Parameters<SeenLog['follow']>[0] = [];
  let timer: NodeJS.Timeout | undefined;
  let unwritable = false;
  let closed = false;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (waiting.length === 0 && moves.length === 0) return;
    const [batch, moved] = [waiting, moves];
    waiting = [];
    moves = [];
    if (batch.length > 0) emit({ type: 'activity', rows: batch.map(({ row }) => row) });
    try {
      if (moved.length > 0) log.seen.follow(moved);
      if (batch.length > 0) log.append(batch);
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
    follow(source, from, to) {
      if (closed) return;
      // A flush takes its moves first, so the calls from before this one must be in by then.
      if (waiting.length > 0) flush();
      moves.push({ source, from, to });
      timer ??= setTimeout(flush, FLUSH_MS);
    },
    subscribe: (listener) => void listeners.push(listener),
    list: flushed(log.list),
    pagesOf: flushed(log.pagesOf),
    chart: flushed((query) => log.chart(now(), query)),
    seenPages: flushed(log.seen.pages),
    seenConnections: flushed(log.seen.connections),
    lastUsedAt: flushed(log.lastUsedAt),
    close() {
      flush();
      closed = true;
      log.close();
    },
  };
}
