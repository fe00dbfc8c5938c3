import { SEARCH_FORMAT } from '../search/engine.ts';
import type { CacheDb } from './cache-db.ts';
import { openAfterFormer } from './former-index.ts';

/** Raise it when the tables change, or what parsing puts in them. `former-index.ts` reads those of other formats. */
const CATALOG_FORMAT = 22;

// A query uses the index for one of these only when it says exactly this.
export const IS_ATTACHMENT = 'is_attachment';
export const IS_MARKED = "state = 'private' OR state = 'quarantined' OR near_miss IS NOT NULL";
/** The pages that a fence alone does not settle. */
export const IS_JUDGED =
  "state = 'quarantined' OR near_miss IS NOT NULL OR ((is_attachment OR is_further) AND state = 'page') OR folded GLOB '*HLS__*' OR folded GLOB '*.EXCALIDRAW.MD'";
export const TASK_PRIORITY = "task ->> '$.fields.priority'";
export const TASK_DONE = "task ->> '$.fields.done'";

const SCHEMA = `
  CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    path TEXT NOT NULL,
    folded TEXT NOT NULL,
    state TEXT NOT NULL,
    problem TEXT,
    near_miss TEXT,
    is_attachment INTEGER NOT NULL DEFAULT 0,
    is_further INTEGER NOT NULL DEFAULT 0,
    stamp TEXT NOT NULL,
    digest TEXT,
    identity TEXT,
    size INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER,
    simple_slug TEXT NOT NULL DEFAULT '',
    title TEXT NOT NULL DEFAULT '',
    type TEXT NOT NULL DEFAULT '',
    -- A page may state several types. The column above has the first.
    types TEXT NOT NULL DEFAULT '[]',
    date TEXT,
    -- What the file itself says. A daily note's date is its day instead.
    own_date TEXT,
    tags TEXT NOT NULL DEFAULT '[]',
    property_keys TEXT NOT NULL DEFAULT '[]'
  );
  CREATE INDEX files_by_path ON files (source, folded, state);
  CREATE INDEX files_by_simple_slug ON files (simple_slug);
  CREATE INDEX files_by_identity ON files (identity);
  CREATE INDEX files_by_update ON files (updated_at);
  CREATE INDEX files_by_creation ON files (created_at);
  CREATE INDEX files_marked ON files (source, state) WHERE ${IS_MARKED};
  CREATE INDEX files_judged ON files (source) WHERE ${IS_JUDGED};
  CREATE INDEX files_attached ON files (source, folded) WHERE ${IS_ATTACHMENT};
  CREATE INDEX files_with_problems ON files (source) WHERE problem IS NOT NULL;

  CREATE TABLE contents (
    id INTEGER PRIMARY KEY, names TEXT NOT NULL, links TEXT NOT NULL,
    body_start INTEGER NOT NULL, sketch TEXT NOT NULL DEFAULT '[]', opening INTEGER, details TEXT, text TEXT
  );
  CREATE TABLE names (name TEXT, id INTEGER, PRIMARY KEY (name, id)) WITHOUT ROWID;
  CREATE TABLE properties (key TEXT, id INTEGER, json TEXT NOT NULL, PRIMARY KEY (key, id)) WITHOUT ROWID;
  CREATE VIRTUAL TABLE terms USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
  CREATE TABLE facts (
    id INTEGER NOT NULL, words TEXT NOT NULL, valid_from TEXT, retired INTEGER NOT NULL, fact TEXT NOT NULL
  );
  CREATE INDEX facts_by_page ON facts (id);
  CREATE TABLE tasks (
    id INTEGER NOT NULL, place TEXT NOT NULL, status INTEGER NOT NULL, due TEXT NOT NULL,
    tags TEXT NOT NULL, words TEXT NOT NULL, task TEXT NOT NULL
  );
  CREATE INDEX tasks_by_page ON tasks (id);
  CREATE INDEX tasks_in_order ON tasks (status, due, place, id, tags, words, ${TASK_PRIORITY}, ${TASK_DONE});
  CREATE TABLE secrets (id INTEGER PRIMARY KEY, is_masked INTEGER NOT NULL, list TEXT NOT NULL);
  CREATE TABLE signatures (id INTEGER PRIMARY KEY, bits BLOB NOT NULL);

  -- The daily folder and format by which each source's files are dated.
  CREATE TABLE daily_namings (source TEXT PRIMARY KEY, naming TEXT NOT NULL) WITHOUT ROWID;
  -- Files that vanished since the last full scan, in case they turn up under another name.
  CREATE TABLE departed (
    identity TEXT PRIMARY KEY, source TEXT NOT NULL, path TEXT NOT NULL,
    -- Only for a file of the former index.
    size INTEGER, digest TEXT, seen_at REAL, targets TEXT
  ) WITHOUT ROWID;
  CREATE INDEX departed_by_path ON departed (source, path);
  -- What a scan could not enter: a link, an unreadable folder.
  CREATE TABLE obstacles (source TEXT, path TEXT, reason TEXT NOT NULL, PRIMARY KEY (source, path)) WITHOUT ROWID`;

export function openIndexDb(file: string): CacheDb {
  return openAfterFormer(file, { version: `${CATALOG_FORMAT}.${SEARCH_FORMAT}`, schema: SCHEMA });
}
