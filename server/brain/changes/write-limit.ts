import { AppError } from '../../contract/errors.ts';
import { MB, MINUTE_MS } from '../../contract/limits.ts';
import type { Settings } from '../../contract/settings.ts';
import type { Database } from '../../platform/sqlite.ts';
import { bytesWritten } from './step.ts';
import type { NewEntry } from './change-log.ts';

const WINDOW_MS = 10 * MINUTE_MS;

export type Allowance = Pick<Settings, 'writeLimitPages' | 'writeLimitMegabytes'>;

/** Stops a connection that has run wild, until the owner has looked. */
export interface WriteLimit {
  /** Whether this change would take its connection past the allowance. */
  isPassedBy(entry: NewEntry, allowance: Allowance): boolean;
  pause(connectionId: string): void;
  paused(): string[];
  /** Lifts the pause, and starts counting afresh. */
  allowMore(connectionId: string): void;
}

export function describeLimit({ writeLimitPages, writeLimitMegabytes }: Allowance): string {
  return `${writeLimitPages} changed pages or ${writeLimitMegabytes} MB in ten minutes`;
}

export function writesPaused(allowance: Allowance): AppError {
  return new AppError(
    'writes_paused',
    `This connection met its limit of ${describeLimit(allowance)}. Nothing was written.`,
    'Do not retry. Tell the user what is left to do; they can allow more on the Changes screen of Brainstem.',
  );
}

export function writeLimit(db: Database): WriteLimit {
  const used = db.prepare(`SELECT total(bytes) AS bytes,
      count(DISTINCT ref) FILTER (WHERE kind != 'create' AND ref != :ref) AS otherPages
    FROM changes WHERE connection_id = :connectionId AND at > :since AND parent IS NULL
      AND id > coalesce((SELECT after_change FROM write_limits WHERE connection_id = :connectionId), 0)`);
  const pause = db.prepare('INSERT INTO write_limits VALUES (?, 1, 0) ON CONFLICT DO UPDATE SET paused = 1');
  const paused = db.prepare('SELECT connection_id FROM write_limits WHERE paused = 1');
  const allow = db.prepare('REPLACE INTO write_limits SELECT ?, 0, coalesce(max(id), 0) FROM changes');

  return {
    isPassedBy({ connectionId, at, kind, steps }, { writeLimitPages, writeLimitMegabytes }) {
      const { bytes, otherPages } = used.get({ connectionId, since: at - WINDOW_MS, ref: steps[0]?.ref });
      const tooManyPages = kind !== 'create' && otherPages >= writeLimitPages;
      return tooManyPages || bytes + bytesWritten(steps) > writeLimitMegabytes * MB;
    },
    pause: (connectionId) => void pause.run(connectionId),
    paused: () => paused.all().map((row) => row.connection_id),
    allowMore: (connectionId) => void allow.run(connectionId),
  };
}
