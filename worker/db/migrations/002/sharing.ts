/** What two stores need to agree on a memory that both may change, and what it takes to follow a file. */
export const sharing = `
ALTER TABLE memories ADD COLUMN edits TEXT NOT NULL DEFAULT '[]';  -- the ids of its edits, in order. It has the last one's text
ALTER TABLE memories ADD COLUMN first_fingerprint TEXT;            -- of its text before any edit
ALTER TABLE memories ADD COLUMN pin_changed_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN retirement_changed_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN undeleted_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN kept INTEGER NOT NULL DEFAULT 0;   -- the user has reviewed it, and left it as it is
UPDATE memories SET edits = json_array('0-' || key_of(uid || fingerprint)) WHERE edited;
CREATE INDEX memories_by_first_fingerprint ON memories (project_id, first_fingerprint) WHERE first_fingerprint IS NOT NULL;

ALTER TABLE memories ADD COLUMN shared TEXT;     -- of a teammate's: JSON that says whose it is, and which file has it
CREATE INDEX memories_shared ON memories (project_id) WHERE shared IS NOT NULL;
ALTER TABLE memories ADD COLUMN withdrawn TEXT;  -- once its file no longer says it: a key of the part that did

-- The uids under which other stores made the same memory.
CREATE TABLE memory_aliases (
  uid TEXT PRIMARY KEY,
  memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_aliases_by_memory ON memory_aliases (memory_id);

-- The earlier edits that an import kept as memories of their own.
CREATE TABLE import_conflicts (
  import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  memory_id INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE
) STRICT;
CREATE INDEX import_conflicts_by_import ON import_conflicts (import_id);

-- The versions of a memory that the user has deleted. These rows outlive it.
CREATE TABLE memory_deletions (
  uid TEXT NOT NULL,
  edit TEXT NOT NULL,  -- empty for the text before any edit
  at INTEGER NOT NULL,
  PRIMARY KEY (uid, edit)
) STRICT, WITHOUT ROWID;
INSERT INTO memory_deletions SELECT uid, '', deleted_at FROM memories WHERE deleted_at IS NOT NULL
  UNION ALL SELECT uid, edits ->> 0, deleted_at FROM memories WHERE deleted_at IS NOT NULL AND edited;
`;
