import type { SeenConnection, SeenPage } from '../contract/calls/activity.ts';
import { DEPTHS } from '../contract/depths.ts';
import { type Database, transaction } from '../platform/sqlite.ts';
import { MERGE_SEEN, tallySeen } from '../state/event-tables.ts';
import { rowCap } from './row-cap.ts';

/** A row is one depth of one page for one connection. */
export const KEPT_SEEN_ROWS = 500_000;

const RANK = `CASE depth ${DEPTHS.map((depth, rank) => `WHEN '${depth}' THEN ${rank}`).join(' ')} END`;

export interface SeenLog {
  /** Takes in the events from this id on. */
  tally: (firstId: number) => void;
  /** `id` is a client's or a connection's. */
  pages: (id: string, since: number) => SeenPage[];
  /** Every connection that was ever used, the latest first. */
  connections: () => SeenConnection[];
  follow: (moves: { source: string; from: string; to: string }[]) => void;
}

/** Which pages each connection got. */
export function seenLog(db: Database): SeenLog {
  const [tallyConnections, tallyPages] = tallySeen('?', `page.value ->> 'depth'`);
  const [addConnections, addPages] = [db.prepare(tallyConnections), db.prepare(tallyPages)];
  const cap = rowCap(
    KEPT_SEEN_ROWS,
    db.prepare('SELECT count(*) AS n FROM seen'),
    db.prepare(
      `DELETE FROM seen WHERE (source, slug, connection_id, depth) IN
       (SELECT source, slug, connection_id, depth FROM seen ORDER BY last_at LIMIT ?)`,
    ),
  );
  const pages = db.prepare(
    `SELECT source, slug, max(iif(last_at >= :since, ${RANK}, 0)) AS rank,
       min(first_at) AS firstAt, max(last_at) AS lastAt, sum(times) AS times
     FROM seen WHERE connection_id IN (SELECT connection_id FROM seen_by WHERE :id IN (connection_id, client_id))
     GROUP BY source, slug HAVING lastAt >= :since`,
  );
  const connections = db.prepare(
    `SELECT connection_id AS connectionId, client_id AS clientId, client_name AS clientName, last_at AS lastAt
     FROM seen_by ORDER BY last_at DESC`,
  );
  const copy = db.prepare(
    `INSERT INTO seen SELECT source, :to, connection_id, depth, first_at, last_at, times
     FROM seen WHERE source = :source AND slug = :from ${MERGE_SEEN}`,
  );
  const remove = db.prepare('DELETE FROM seen WHERE source = ? AND slug = ?');

  return {
    tally(firstId) {
      addConnections.run(firstId);
      cap(Number(addPages.run(firstId).changes));
    },
    pages: (id, since) =>
      pages
        .all({ id, since })
        .map(({ source, slug, rank, ...when }) => ({ source, slug, depth: DEPTHS[rank], ...when })),
    connections: () => connections.all(),
    follow: (moves) =>
      transaction(db, () => {
        for (const { source, from, to } of moves.filter((move) => move.from !== move.to)) {
          if (copy.run({ source, from, to }).changes > 0) remove.run(source, from);
        }
      }),
  };
}
