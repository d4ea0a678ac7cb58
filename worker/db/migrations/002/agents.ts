/** Lets in any agent, gives each call a neutral action, and stops message ids from being used twice. */
export const agents = `
-- Leaves alone the triggers that name a table while it is being rebuilt.
PRAGMA legacy_alter_table = ON;

CREATE TABLE new_conversations (
  session_id TEXT PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  agent TEXT NOT NULL,
  folder TEXT NOT NULL,  -- where the agent started
  root TEXT NOT NULL,    -- the top of that working tree; file paths are stored relative to it
  title TEXT NOT NULL DEFAULT '',
  started_at INTEGER NOT NULL,
  last_at INTEGER NOT NULL,
  pending INTEGER NOT NULL DEFAULT 0,
  failed INTEGER NOT NULL DEFAULT 0,
  summarized INTEGER NOT NULL DEFAULT 0,
  cancelled INTEGER NOT NULL DEFAULT 0,
  calls INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
INSERT INTO new_conversations SELECT * FROM conversations;
DROP TABLE conversations;
ALTER TABLE new_conversations RENAME TO conversations;
CREATE INDEX conversations_by_time ON conversations (last_at);
CREATE INDEX conversations_by_project ON conversations (project_id, last_at);
CREATE INDEX conversations_pending ON conversations (last_at) WHERE pending > 0;
CREATE INDEX conversations_failed ON conversations (last_at) WHERE failed > 0;
CREATE INDEX conversations_cancelled ON conversations (last_at) WHERE cancelled > 0;

-- A call is two rows, and stands for one message: its tool_use row. Neither has a job until both are there.
CREATE TABLE new_messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id TEXT NOT NULL,
  turn_id INTEGER NOT NULL,
  kind TEXT NOT NULL CHECK (
    kind = 'prompt' OR kind = 'tool_use' OR kind = 'tool_result' OR kind = 'turn_end' OR kind = 'note' OR kind = 'unreadable'
  ),
  tool_use_id TEXT NOT NULL,  -- for the other kinds, a key made from the text
  line_id TEXT,
  by_hook INTEGER NOT NULL DEFAULT 0,
  job_id INTEGER REFERENCES jobs ON DELETE CASCADE,
  tool TEXT,
  label TEXT NOT NULL DEFAULT '',
  is_error INTEGER NOT NULL DEFAULT 0,
  subagent INTEGER NOT NULL DEFAULT 0,
  at INTEGER NOT NULL,
  ingested_at INTEGER NOT NULL,
  action TEXT,                           -- of a tool_use
  never_ran INTEGER NOT NULL DEFAULT 0,  -- of a tool_result: the call was turned down, blocked or interrupted
  UNIQUE (session_id, tool_use_id, kind)
) STRICT;
INSERT INTO new_messages
SELECT message.*,
  CASE
    WHEN kind <> 'tool_use' THEN NULL
    WHEN tool IN ('Bash', 'PowerShell') THEN 'command'
    WHEN tool IN ('Edit', 'MultiEdit', 'Write', 'NotebookEdit', 'apply_patch') THEN 'edit'
    WHEN tool IN ('Read', 'NotebookRead', 'WebFetch') THEN 'read'
    WHEN tool IN ('Grep', 'Glob', 'LS', 'WebSearch', 'ToolSearch') THEN 'search'
    WHEN tool IN ('TodoWrite', 'TaskCreate', 'TaskUpdate', 'update_plan') THEN 'tasks'
    WHEN tool = 'AskUserQuestion' THEN 'question'
    WHEN tool IN ('Agent', 'Task') THEN 'delegate'
    WHEN tool GLOB 'mcp__plugin_cairn_cairn__*' THEN 'cairn'
    ELSE 'other'
  END,
  is_error AND EXISTS (
    SELECT 1 FROM payloads, json_each('[
      "<tool_use_error>*", "The user doesn?t want*", "?Request interrupted*", "Interrupted*", "Permission to use*",
      "Permission for this*", "Claude requested permission*", "PreToolUse*", "Exit code 13[07]*", "Exit code 143*",
      "*require approval*", "*requires approval*", "*was blocked*", "*has been denied*", "*rejected by user*"
    ]') WHERE message_id = message.id AND substr(body, 1, 300) GLOB value
  )
FROM pending_messages message;
DROP TABLE pending_messages;
ALTER TABLE new_messages RENAME TO pending_messages;
CREATE UNIQUE INDEX messages_by_line ON pending_messages (line_id) WHERE line_id IS NOT NULL;
CREATE INDEX messages_by_job ON pending_messages (job_id) WHERE job_id IS NOT NULL;
-- Calls are found through their jobs. In this index too, they would dirty half as many pages again at each commit.
CREATE INDEX messages_by_turn ON pending_messages (turn_id, kind) WHERE kind = 'prompt' OR kind = 'turn_end';
CREATE INDEX messages_unpaired ON pending_messages (turn_id) WHERE job_id IS NULL;
CREATE TRIGGER messages_found AFTER INSERT ON pending_messages
  WHEN new.job_id IS NOT NULL AND (new.kind = 'tool_use' OR new.kind = 'prompt' OR new.kind = 'turn_end')
  BEGIN INSERT INTO search_backlog (key) VALUES (-new.id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER messages_refound AFTER UPDATE OF job_id, turn_id, label ON pending_messages
  WHEN new.kind = 'tool_use' OR new.kind = 'prompt' OR new.kind = 'turn_end'
  BEGIN INSERT INTO search_backlog (key) VALUES (-new.id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER messages_lost AFTER DELETE ON pending_messages
  WHEN old.kind = 'tool_use' OR old.kind = 'prompt' OR old.kind = 'turn_end'
  BEGIN INSERT INTO search_backlog (key) VALUES (-old.id) ON CONFLICT DO NOTHING; END;

PRAGMA legacy_alter_table = OFF;

ALTER TABLE jobs RENAME COLUMN lane TO queue;
ALTER TABLE jobs RENAME COLUMN alone TO isolated;
ALTER TABLE marks RENAME TO numbers;

-- How far each source of an agent's history has been read. Only that agent's reader understands the cursor.
CREATE TABLE history_cursors (
  source TEXT PRIMARY KEY,
  name TEXT NOT NULL,  -- stays the same when the source is moved
  cursor TEXT NOT NULL
) STRICT;
CREATE INDEX history_cursors_by_name ON history_cursors (name);
INSERT INTO history_cursors
SELECT path, replace(substr(path, length(rtrim(path, replace(replace(path, '/', ''), char(92), ''))) + 1), '.jsonl', ''),
  json_object('offset', offset, 'checksum', checksum, 'stamp', stamp, 'position', json(iif(
    position -> '$.context.codex' IS NULL,
    position,
    json_remove(json_set(position, '$.context.own', position -> '$.context.codex'), '$.context.codex')
  )))
FROM transcript_cursors;
DROP TABLE transcript_cursors;
`;
