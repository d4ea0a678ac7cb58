export const search = `

-- Ids only rise: FTS5 takes such rows fastest, and the highest are the newest.
CREATE TABLE search_documents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key INTEGER NOT NULL UNIQUE,
  scope INTEGER NOT NULL,
  conversation TEXT,
  thread INTEGER,
  minor INTEGER NOT NULL,
  at INTEGER NOT NULL,
  facets TEXT NOT NULL,
  terms TEXT NOT NULL  -- the title's, the text's, and the whole identifiers with the date, a line each
) STRICT;
CREATE INDEX search_documents_by_time ON search_documents (at);

-- It only says which documents have a term. Counts and positions are read from the few that are ranked.
CREATE VIRTUAL TABLE search_terms USING fts5 (
  terms, facets, content = search_documents, content_rowid = id, tokenize = ascii, detail = none, columnsize = 0
);

CREATE TABLE search_unembedded (id INTEGER PRIMARY KEY) STRICT;
-- One vector for each passage, end to end: a byte for each dimension.
CREATE TABLE search_vectors (id INTEGER PRIMARY KEY, vectors BLOB NOT NULL) STRICT;
-- The same at a bit for each dimension, apart so that all of them load quickly.
CREATE TABLE search_signs (
  position INTEGER PRIMARY KEY AUTOINCREMENT,
  id INTEGER NOT NULL UNIQUE,
  signs BLOB NOT NULL
) STRICT;
CREATE TABLE search_model (fingerprint TEXT NOT NULL) STRICT;


-- What has changed since it was indexed: a memory's id, or a message's id negated.
CREATE TABLE search_backlog (key INTEGER PRIMARY KEY) STRICT;

CREATE TRIGGER memories_found AFTER INSERT ON memories BEGIN INSERT INTO search_backlog (key) VALUES (new.id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER memories_refound
  AFTER UPDATE OF project_id, session_id, kind, type, at, retired_at, deleted_at, title, narrative, facts, sections
  ON memories BEGIN INSERT INTO search_backlog (key) VALUES (new.id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER memories_lost AFTER DELETE ON memories BEGIN INSERT INTO search_backlog (key) VALUES (old.id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER memory_files_found AFTER INSERT ON memory_files BEGIN INSERT INTO search_backlog (key) VALUES (new.memory_id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER memory_files_lost AFTER DELETE ON memory_files BEGIN INSERT INTO search_backlog (key) VALUES (old.memory_id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER memory_concepts_found AFTER INSERT ON memory_concepts BEGIN INSERT INTO search_backlog (key) VALUES (new.memory_id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER memory_concepts_lost AFTER DELETE ON memory_concepts BEGIN INSERT INTO search_backlog (key) VALUES (old.memory_id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER messages_found AFTER INSERT ON pending_messages
  WHEN new.job_id IS NOT NULL AND (new.kind = 'tool_use' OR new.kind = 'prompt' OR new.kind = 'turn_end') BEGIN INSERT INTO search_backlog (key) VALUES (-new.id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER messages_refound AFTER UPDATE OF job_id, turn_id, label ON pending_messages
  WHEN (new.kind = 'tool_use' OR new.kind = 'prompt' OR new.kind = 'turn_end') BEGIN INSERT INTO search_backlog (key) VALUES (-new.id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER messages_lost AFTER DELETE ON pending_messages WHEN (old.kind = 'tool_use' OR old.kind = 'prompt' OR old.kind = 'turn_end') BEGIN INSERT INTO search_backlog (key) VALUES (-old.id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER payloads_refound AFTER UPDATE ON payloads BEGIN
    INSERT INTO search_backlog (key)
    SELECT -owner.id FROM pending_messages part JOIN pending_messages owner USING (session_id, tool_use_id)
    WHERE part.id = new.message_id AND owner.kind = iif(part.kind = 'tool_result', 'tool_use', part.kind)
    ON CONFLICT DO NOTHING;
  END;
CREATE TRIGGER payloads_lost AFTER DELETE ON payloads BEGIN
    INSERT INTO search_backlog (key)
    SELECT -owner.id FROM pending_messages part JOIN pending_messages owner USING (session_id, tool_use_id)
    WHERE part.id = old.message_id AND owner.kind = iif(part.kind = 'tool_result', 'tool_use', part.kind)
    ON CONFLICT DO NOTHING;
  END;
`;
