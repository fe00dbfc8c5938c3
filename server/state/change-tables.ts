/**
 * Changes by clients with the text that they replaced, and the ref that names each page.
 *
 * A change is written as `pending` before any page is touched, so it is also the journal that a crash is
 * recovered from. One with a `parent` is the owner's undo of that change, or their repair of its links.
 */
export const CHANGE_TABLES = `
  CREATE TABLE page_refs (ref TEXT PRIMARY KEY, source TEXT NOT NULL, path TEXT) WITHOUT ROWID;
  CREATE UNIQUE INDEX page_refs_by_path ON page_refs (source, path);
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    parent INTEGER REFERENCES changes ON DELETE CASCADE,
    pending INTEGER NOT NULL,
    at INTEGER NOT NULL,
    connection_id TEXT NOT NULL,
    client_name TEXT NOT NULL,
    tool TEXT NOT NULL,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    folder TEXT NOT NULL,
    ref TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    undone_at INTEGER,
    stale_links TEXT NOT NULL,
    request_id TEXT,
    request_hash TEXT,
    answer TEXT
  );
  CREATE INDEX changes_by_age ON changes (at);
  CREATE INDEX changes_by_connection ON changes (connection_id, at, parent, kind, ref, bytes);
  CREATE INDEX changes_by_parent ON changes (parent) WHERE parent IS NOT NULL;
  CREATE INDEX changes_pending ON changes (pending) WHERE pending = 1;
  CREATE UNIQUE INDEX changes_by_request ON changes (connection_id, request_id) WHERE request_id IS NOT NULL;
  CREATE TABLE change_steps (
    change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    step INTEGER NOT NULL,
    ref TEXT NOT NULL,
    from_path TEXT,
    to_path TEXT,
    texts BLOB NOT NULL,
    PRIMARY KEY (change_id, step)
  );
  CREATE INDEX change_steps_by_page ON change_steps (ref, change_id);
  CREATE INDEX change_steps_by_origin ON change_steps (from_path);
  CREATE TABLE write_limits (connection_id TEXT PRIMARY KEY, paused INTEGER NOT NULL, after_change INTEGER NOT NULL);
`;

/**
 * Folders that a change had to make. `identity` is set once it is done. A row expires with `change_id`, the
 * change that made the folder or else the one that `removed` it.
 */
export const FOLDER_TABLE = `
  CREATE TABLE made_folders (
    change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    path TEXT NOT NULL,
    made_by INTEGER NOT NULL,
    identity TEXT,
    removed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (change_id, path)
  );
  CREATE INDEX made_folders_by_path ON made_folders (path);
`;

/**
 * For a change of many pages: a step names a source only where that is not its change's. `identity` is that of a file
 * that went into the trash.
 */
export const MANY_PAGE_COLUMNS = `
  ALTER TABLE changes ADD COLUMN summary TEXT;
  ALTER TABLE changes ADD COLUMN unseen TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE change_steps ADD COLUMN other_source TEXT;
  ALTER TABLE change_steps ADD COLUMN other_folder TEXT;
  ALTER TABLE change_steps ADD COLUMN identity TEXT;
`;

/**
 * Plans that wait for the owner. `outcome` is null until one is decided, and then its `plan` goes.
 * The change that accepting makes names its proposal, so that a crash cannot part the two.
 */
export const PROPOSAL_TABLE = `
  CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    at INTEGER NOT NULL,
    connection_id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    request_id TEXT,
    request_hash TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    about TEXT NOT NULL,
    outcome TEXT,
    change_id INTEGER,
    plan BLOB
  );
  CREATE INDEX proposals_undecided ON proposals (outcome) WHERE outcome IS NULL;
  CREATE INDEX proposals_by_request ON proposals (connection_id, request_id);
  ALTER TABLE changes ADD COLUMN proposal TEXT;
  DROP INDEX changes_by_connection;
  CREATE INDEX changes_by_connection ON changes (connection_id, at, parent, proposal, kind, bytes);
`;
