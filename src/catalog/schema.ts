/** "pack" in ASCII. It is stored in SQLite's header to mark the file as our catalog. */
export const APPLICATION_ID = 0x7061636b;
export const SCHEMA_VERSION = 1;

/**
 * The tables of a catalog. `files` caches what each source file says, and `components`, `relationships` and
 * `component_search` are derived from it. Only `usage` cannot be rebuilt by indexing, and indexing never writes to it.
 */
export const SCHEMA = `
PRAGMA application_id = ${APPLICATION_ID};
PRAGMA user_version = ${SCHEMA_VERSION};

CREATE TABLE sources (
  location TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  archive_of TEXT,
  rank INTEGER NOT NULL,
  findings TEXT NOT NULL DEFAULT '[]'
);
CREATE TABLE files (
  source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
  path TEXT NOT NULL,
  content_hash TEXT NOT NULL,
  draft TEXT NOT NULL,
  PRIMARY KEY (source, path)
);
CREATE INDEX files_by_hash ON files (source, path, content_hash);

CREATE TABLE components (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  type TEXT NOT NULL,
  own_id TEXT NOT NULL,
  entry TEXT NOT NULL
);
CREATE TABLE relationships (
  source_id TEXT NOT NULL REFERENCES components (id) ON DELETE CASCADE,
  relation TEXT NOT NULL,
  target_id TEXT NOT NULL,
  note TEXT,
  required INTEGER,
  PRIMARY KEY (source_id, relation, target_id) ON CONFLICT IGNORE
);
CREATE INDEX relationships_by_target ON relationships (target_id);
CREATE VIRTUAL TABLE component_search USING fts5 (
  name, description, capabilities, keywords, use_when,
  tokenize = 'porter unicode61'
);

CREATE TABLE usage (
  number INTEGER PRIMARY KEY,
  type TEXT NOT NULL,
  own_id TEXT NOT NULL,
  success INTEGER NOT NULL,
  task TEXT,
  duration_ms REAL,
  recorded_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
);
CREATE INDEX usage_by_component ON usage (type, own_id, success);

CREATE TABLE revision (token TEXT NOT NULL);
INSERT INTO revision VALUES (hex(randomblob(16)));
`;
