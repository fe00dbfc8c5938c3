import { DAY_MS, MINUTE_MS } from '../contract/limits.ts';
import type { Database } from '../platform/sqlite.ts';

/** A longer gap between two readings may be a holiday, or a clock that is wrong. */
const LONGEST_STEP_MS = 7 * DAY_MS;
/** After a gap, the clock must run on for this share of it: a week, after a gap of a year. */
const PROOF_SHARE = 1 / 50;
const LONGEST_PROOF_MS = 30 * DAY_MS;

/** One row: the last reading of the clock, and how long it must yet run steadily before it is believed. */
export const CLOCK_TABLE = `
  CREATE TABLE clock (id INTEGER PRIMARY KEY CHECK (id = 1), read_at INTEGER NOT NULL, proof_ms INTEGER NOT NULL);
  INSERT INTO clock SELECT 1, at, 0 FROM (SELECT at FROM events UNION ALL SELECT at FROM changes) ORDER BY at DESC LIMIT 1;
`;

/** Says whether history may be erased by this reading of the clock. One start on a wrong date must not erase it all. */
export function clockCheck(db: Database): (now: number) => boolean {
  const read = db.prepare('SELECT read_at AS readAt, proof_ms AS proofMs FROM clock');
  const save = db.prepare('REPLACE INTO clock VALUES (1, ?, ?)');
  return (now) => {
    const last = read.get();
    const stepMs = last ? Math.abs(now - last.readAt) : 0;
    const proofMs =
      stepMs > LONGEST_STEP_MS
        ? Math.min(Math.round(stepMs * PROOF_SHARE), LONGEST_PROOF_MS)
        : Math.max(0, (last?.proofMs ?? 0) - stepMs);
    if (!last || stepMs > MINUTE_MS) save.run(now, proofMs);
    return proofMs === 0;
  };
}
