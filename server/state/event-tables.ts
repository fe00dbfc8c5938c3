/** The record of use. `pages` is for the owner's screens only; `entry` is the event as it is logged. */
export const EVENT_TABLES = `
  CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    connection_id TEXT,
    tool TEXT,
    problem INTEGER NOT NULL,
    entry TEXT NOT NULL,
    pages TEXT
  );
  CREATE INDEX events_by_connection ON events (connection_id);
  CREATE INDEX events_by_tool ON events (tool) WHERE tool IS NOT NULL;
  CREATE INDEX events_with_problems ON events (problem) WHERE problem = 1;
  CREATE INDEX events_by_class ON events ((connection_id IS NULL));
  CREATE TABLE calls_by_minute (minute INTEGER PRIMARY KEY, calls INTEGER NOT NULL, problems INTEGER NOT NULL);
  CREATE TABLE last_use (connection_id TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
`;

/** Adds the events from `firstId` on to the record of what was seen. `depth` is SQL for that of `page`. */
export function tallySeen(firstId: string, depth: string): [connections: string, pages: string] {
  return [
    `INSERT INTO seen_by
     SELECT connection_id, entry ->> 'clientId', entry ->> 'clientName', max(at)
     FROM events NOT INDEXED WHERE id >= ${firstId} AND connection_id IS NOT NULL GROUP BY connection_id
     ON CONFLICT DO UPDATE SET client_name = coalesce(excluded.client_name, client_name), last_at = excluded.last_at`,
    `INSERT INTO seen
     SELECT page.value ->> 'source', page.value ->> 'slug', connection_id, ${depth}, min(at), max(at), count(*)
     FROM events NOT INDEXED, json_each(pages) AS page
     WHERE events.id >= ${firstId} AND connection_id IS NOT NULL GROUP BY 1, 2, 3, 4
     ${MERGE_SEEN}`,
  ];
}

export const MERGE_SEEN = `ON CONFLICT DO UPDATE SET
  first_at = min(first_at, excluded.first_at), last_at = max(last_at, excluded.last_at), times = times + excluded.times`;

/** Older events did not say how much of a page was given, so it is taken to be the most that their tool gives. */
const DEPTH_BY_TOOL = `CASE
  WHEN tool IN ('fetch', 'get_page', 'get_attachment', 'get_versions') THEN 'full'
  WHEN tool IN ('search', 'query', 'get_links', 'get_backlinks', 'get_timeline', 'recall', 'entity', 'context_pack', 'delta')
    THEN 'snippet'
  ELSE 'name' END`;

/** What each connection got of each page. These rows outlast the events that they come from. */
export const SEEN_TABLES = `
  CREATE TABLE seen_by (
    connection_id TEXT PRIMARY KEY,
    client_id TEXT,
    client_name TEXT,
    last_at INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE seen (
    source TEXT NOT NULL,
    slug TEXT NOT NULL,
    connection_id TEXT NOT NULL,
    depth TEXT NOT NULL,
    first_at INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    times INTEGER NOT NULL,
    PRIMARY KEY (source, slug, connection_id, depth)
  ) WITHOUT ROWID;
  ${tallySeen('0', DEPTH_BY_TOOL).join(';')};
`;
