export const imports = `
-- The transcript folders whose existing files have been given a cursor at their end.
CREATE TABLE watched_roots (path TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE transcript_cursors (
  path TEXT PRIMARY KEY,
  offset INTEGER NOT NULL,
  position TEXT,
  checksum TEXT,
  stamp TEXT
) STRICT;

CREATE INDEX turns_private ON turns (prompt_id) WHERE private;

CREATE TABLE imports (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  paths TEXT NOT NULL,
  local INTEGER NOT NULL DEFAULT 0,
  state TEXT NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'stopped', 'done')),
  started_at INTEGER NOT NULL,
  files INTEGER NOT NULL DEFAULT 0,  -- how many have been read, and so the position of the next
  bytes INTEGER NOT NULL DEFAULT 0,
  memories INTEGER NOT NULL DEFAULT 0,
  total_files INTEGER NOT NULL DEFAULT 0,
  total_bytes INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Kept until the import is done.
CREATE TABLE import_files (
  import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  position INTEGER NOT NULL,
  path TEXT NOT NULL,
  format TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  PRIMARY KEY (import_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE import_refusals (
  import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  path TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (import_id, path)
) STRICT, WITHOUT ROWID;
`;
