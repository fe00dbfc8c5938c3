import { AppError } from '../../../contract/errors.ts';
import { MB, MINUTE_MS } from '../../../contract/limits.ts';
import type { Settings } from '../../../contract/settings.ts';
import type { Database } from '../../../platform/sqlite.ts';
import { bytesWritten, type Plan } from '../step.ts';
import type { PageRefs } from './page-refs.ts';

const WINDOW_MS = 10 * MINUTE_MS;

export type Allowance = Pick<Settings, 'writeLimitPages' | 'writeLimitMegabytes'>;

/** Stops a connection that has run wild, until the owner has looked. */
export interface WriteLimit {
  /** Whether this change would take its connection past the allowance. */
  isPassedBy(connectionId: string, plan: Plan, now: number, allowance: Allowance): boolean;
  pause(connectionId: string): void;
  paused(): string[];
  /** Lifts the pause, and starts counting afresh. */
  allowMore(connectionId: string): void;
}

export function describeLimit({ writeLimitPages, writeLimitMegabytes }: Allowance): string {
  return `${writeLimitPages} changed pages or ${writeLimitMegabytes} MB in ten minutes`;
}

export function writesPaused(allowance: Allowance, refused?: Plan): AppError {
  const pages = refused?.kind === 'edit' ? refused.steps.length : 1;
  const what =
    pages > 1 ? `An edit of ${pages} pages would take this connection past` : 'This connection met';
  const more =
    pages > allowance.writeLimitPages
      ? ' An edit this large passes only if they raise the limit in Settings, or let this app ask them first.'
      : '';
  return new AppError(
    'writes_paused',
    `${what} its limit of ${describeLimit(allowance)}. Nothing was written.`,
    `Do not retry. Tell the user what is left to do; they can allow more on the Changes screen of Brainstem.${more}`,
  );
}

const RECENT = `connection_id = :connectionId AND at BETWEEN :since AND :now AND parent IS NULL AND proposal IS NULL
  AND id > coalesce((SELECT after_change FROM write_limits WHERE connection_id = :connectionId), 0)`;

export function writeLimit(db: Database, refs: PageRefs): WriteLimit {
  const bytesUsed = db.prepare(`SELECT total(bytes) AS bytes FROM changes WHERE ${RECENT}`);
  const pagesUsed = db.prepare(`SELECT count(*) AS count FROM (
    SELECT s.ref FROM changes JOIN change_steps s ON change_id = id
    WHERE ${RECENT} AND kind != 'create' AND (kind != 'move' OR from_path != to_path)
    UNION SELECT value FROM json_each(:pages))`);
  const stepsMade = db.prepare(
    `SELECT count(*) AS count FROM changes JOIN change_steps ON change_id = id WHERE ${RECENT} AND kind != 'create'`,
  );
  const pause = db.prepare('INSERT INTO write_limits VALUES (?, 1, 0) ON CONFLICT DO UPDATE SET paused = 1');
  const paused = db.prepare('SELECT connection_id FROM write_limits WHERE paused = 1');
  const allow = db.prepare('REPLACE INTO write_limits SELECT ?, 0, coalesce(max(id), 0) FROM changes');

  return {
    isPassedBy(connectionId, { kind, steps }, now, { writeLimitPages, writeLimitMegabytes }) {
      const recent = { connectionId, since: now - WINDOW_MS + 1, now };
      if (bytesUsed.get(recent).bytes + bytesWritten(steps) > writeLimitMegabytes * MB) return true;
      // New pages do not count, and nor do the pages whose links follow a move.
      const counted = steps.filter(({ from, to }) => kind !== 'create' && (kind !== 'move' || from !== to));
      if (counted.length === 0) return false;
      if (counted.length > writeLimitPages) return true;
      // Steps are much quicker to count than the pages that they touch, and are never fewer.
      if (stepsMade.get(recent).count + counted.length <= writeLimitPages) return false;
      const pages = counted.map(({ ref, source, from }) => ref ?? refs.refOf({ source, path: from ?? '' }));
      return pagesUsed.get({ ...recent, pages: JSON.stringify(pages) }).count > writeLimitPages;
    },
    pause: (connectionId) => void pause.run(connectionId),
    paused: () => paused.all().map((row) => row.connection_id),
    allowMore: (connectionId) => void allow.run(connectionId),
  };
}
