export const recall = `
CREATE TABLE receipts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
  moment TEXT NOT NULL CHECK (moment IN ('start', 'prompt', 'file', 'error', 'compaction')),
  at INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX receipts_by_conversation ON receipts (session_id);

-- What a receipt quotes: a memory, or captured text. When either is erased, so is the whole receipt.
CREATE TABLE receipt_items (
  receipt_id INTEGER NOT NULL REFERENCES receipts ON DELETE CASCADE,
  position INTEGER NOT NULL,
  memory_id INTEGER REFERENCES memories ON DELETE CASCADE,
  message_id INTEGER REFERENCES payloads ON DELETE CASCADE,
  why TEXT NOT NULL,
  PRIMARY KEY (receipt_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX receipt_items_by_memory ON receipt_items (memory_id) WHERE memory_id IS NOT NULL;
CREATE INDEX receipt_items_by_message ON receipt_items (message_id) WHERE message_id IS NOT NULL;
CREATE TRIGGER receipts_erased AFTER DELETE ON receipt_items BEGIN DELETE FROM receipts WHERE id = old.receipt_id; END;

CREATE TABLE opened_memories (
  session_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
  memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  at INTEGER NOT NULL,
  PRIMARY KEY (session_id, memory_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX opened_by_memory ON opened_memories (memory_id);

-- What an agent has in its context, so that it is not given twice.
CREATE TABLE recalled (
  session_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
  agent_id TEXT NOT NULL,  -- empty for the main agent
  key TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (session_id, agent_id, key)
) STRICT, WITHOUT ROWID;

-- Whether each local branch was part of a working tree's HEAD, when git was last asked.
CREATE TABLE branches (
  project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  root TEXT NOT NULL,
  name TEXT NOT NULL,
  merged INTEGER NOT NULL,
  checked_at INTEGER NOT NULL,
  PRIMARY KEY (project_id, root, name)
) STRICT, WITHOUT ROWID;
`;
