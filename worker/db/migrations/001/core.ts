export const core = `
CREATE TABLE projects (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT UNIQUE,  -- the main working tree, or the folder; null if an import knew only the name
  name TEXT NOT NULL,
  remote TEXT,       -- host/owner/repository
  memories INTEGER NOT NULL DEFAULT 0,
  pending INTEGER NOT NULL DEFAULT 0,
failed INTEGER NOT NULL DEFAULT 0,
summarized INTEGER NOT NULL DEFAULT 0,
cancelled INTEGER NOT NULL DEFAULT 0,
calls INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX projects_by_name ON projects (name);

CREATE TABLE conversations (
  session_id TEXT PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  agent TEXT NOT NULL CHECK (agent = 'claude' OR agent = 'codex' OR agent = 'notes' OR agent = 'claude-mem'),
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
CREATE INDEX conversations_by_time ON conversations (last_at);
CREATE INDEX conversations_by_project ON conversations (project_id, last_at);
CREATE INDEX conversations_pending ON conversations (last_at) WHERE pending > 0;
CREATE INDEX conversations_failed ON conversations (last_at) WHERE failed > 0;
CREATE INDEX conversations_cancelled ON conversations (last_at) WHERE cancelled > 0;

CREATE TABLE turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
  prompt_id TEXT,
  line_id TEXT UNIQUE,  -- the transcript line that opened it
  branch TEXT,
  started_at INTEGER NOT NULL,
  private INTEGER NOT NULL DEFAULT 0,
  ended INTEGER NOT NULL DEFAULT 0,
  UNIQUE (session_id, prompt_id)
) STRICT;
CREATE INDEX turns_by_time ON turns (session_id, started_at);

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL CHECK (kind = 'extract' OR kind = 'summarize' OR kind = 'notes' OR kind = 'unreadable'),
  project_id INTEGER NOT NULL,
  session_id TEXT NOT NULL,
  turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
  import_id INTEGER,
  lane TEXT NOT NULL CHECK (lane = 'live' OR lane = 'background' OR lane = 'local'),
  phase TEXT NOT NULL DEFAULT 'queued'
    CHECK (phase = 'queued' OR phase = 'extracting' OR phase = 'waiting' OR phase = 'auditing' OR phase = 'merging' OR phase = 'done' OR phase = 'failed' OR phase = 'cancelled'),
  status TEXT GENERATED ALWAYS AS (
    CASE phase WHEN 'done' THEN 'summarized' WHEN 'failed' THEN 'failed' WHEN 'cancelled' THEN 'cancelled' ELSE 'pending' END
  ),
  open INTEGER NOT NULL DEFAULT 0,  -- a batch that still takes messages
  run_at INTEGER NOT NULL,          -- the end of its quiet spell or backoff; once it has ended, when that was
  at INTEGER NOT NULL,              -- the source time of its latest message
  messages INTEGER NOT NULL DEFAULT 0,
  calls INTEGER NOT NULL DEFAULT 0,
  size INTEGER NOT NULL DEFAULT 0,
  attempts INTEGER NOT NULL DEFAULT 0,
  crashes INTEGER NOT NULL DEFAULT 0,
  alone INTEGER NOT NULL DEFAULT 0, -- sent without other jobs' messages, to see whether they were at fault
  claimed_by TEXT,
  started_at INTEGER,
  observer TEXT,
  failed_reason TEXT,
  raw_reply TEXT,
  candidates TEXT,                  -- the extractor's output, kept until the merge
  CHECK (phase <> 'failed' OR failed_reason IS NOT NULL)
) STRICT;
CREATE INDEX jobs_queued ON jobs (lane, run_at) WHERE phase = 'queued';
CREATE INDEX jobs_by_phase ON jobs (phase, run_at);
CREATE INDEX jobs_by_status ON jobs (status);
CREATE INDEX jobs_by_project ON jobs (project_id, status);
CREATE INDEX jobs_by_turn ON jobs (turn_id, kind);
CREATE INDEX jobs_by_conversation ON jobs (session_id, status);
CREATE INDEX jobs_by_import ON jobs (import_id, status, messages) WHERE import_id IS NOT NULL;
CREATE INDEX jobs_open ON jobs (session_id, turn_id) WHERE open;

CREATE TRIGGER jobs_counted AFTER INSERT ON jobs WHEN new.messages BEGIN UPDATE conversations SET pending = pending + (new.status = 'pending') * new.messages - 0, failed = failed + (new.status = 'failed') * new.messages - 0, summarized = summarized + (new.status = 'summarized') * new.messages - 0, cancelled = cancelled + (new.status = 'cancelled') * new.messages - 0, calls = calls + new.calls - 0 WHERE session_id = new.session_id;
          UPDATE projects SET pending = pending + (new.status = 'pending') * new.messages - 0, failed = failed + (new.status = 'failed') * new.messages - 0, summarized = summarized + (new.status = 'summarized') * new.messages - 0, cancelled = cancelled + (new.status = 'cancelled') * new.messages - 0, calls = calls + new.calls - 0 WHERE id = new.project_id; END;
CREATE TRIGGER jobs_recounted AFTER UPDATE OF phase, messages ON jobs
  WHEN new.status <> old.status OR new.messages <> old.messages BEGIN UPDATE conversations SET pending = pending + (new.status = 'pending') * new.messages - (old.status = 'pending') * old.messages, failed = failed + (new.status = 'failed') * new.messages - (old.status = 'failed') * old.messages, summarized = summarized + (new.status = 'summarized') * new.messages - (old.status = 'summarized') * old.messages, cancelled = cancelled + (new.status = 'cancelled') * new.messages - (old.status = 'cancelled') * old.messages, calls = calls + new.calls - old.calls WHERE session_id = new.session_id;
          UPDATE projects SET pending = pending + (new.status = 'pending') * new.messages - (old.status = 'pending') * old.messages, failed = failed + (new.status = 'failed') * new.messages - (old.status = 'failed') * old.messages, summarized = summarized + (new.status = 'summarized') * new.messages - (old.status = 'summarized') * old.messages, cancelled = cancelled + (new.status = 'cancelled') * new.messages - (old.status = 'cancelled') * old.messages, calls = calls + new.calls - old.calls WHERE id = new.project_id; END;
CREATE TRIGGER jobs_uncounted AFTER DELETE ON jobs BEGIN UPDATE conversations SET pending = pending + 0 - (old.status = 'pending') * old.messages, failed = failed + 0 - (old.status = 'failed') * old.messages, summarized = summarized + 0 - (old.status = 'summarized') * old.messages, cancelled = cancelled + 0 - (old.status = 'cancelled') * old.messages, calls = calls + 0 - old.calls WHERE session_id = old.session_id;
          UPDATE projects SET pending = pending + 0 - (old.status = 'pending') * old.messages, failed = failed + 0 - (old.status = 'failed') * old.messages, summarized = summarized + 0 - (old.status = 'summarized') * old.messages, cancelled = cancelled + 0 - (old.status = 'cancelled') * old.messages, calls = calls + 0 - old.calls WHERE id = old.project_id; END;

-- A call is two rows, and stands for one message: its tool_use row. Neither has a job until both are there.
CREATE TABLE pending_messages (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  turn_id INTEGER NOT NULL,
  kind TEXT NOT NULL CHECK (kind = 'prompt' OR kind = 'tool_use' OR kind = 'tool_result' OR kind = 'turn_end' OR kind = 'note' OR kind = 'unreadable'),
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
  UNIQUE (session_id, tool_use_id, kind)
) STRICT;
CREATE UNIQUE INDEX messages_by_line ON pending_messages (line_id) WHERE line_id IS NOT NULL;
CREATE INDEX messages_by_job ON pending_messages (job_id) WHERE job_id IS NOT NULL;
-- Calls are found through their jobs. In this index too, they would dirty half as many pages again at each commit.
CREATE INDEX messages_by_turn ON pending_messages (turn_id, kind) WHERE kind = 'prompt' OR kind = 'turn_end';
CREATE INDEX messages_unpaired ON pending_messages (turn_id) WHERE job_id IS NULL;
CREATE TRIGGER turns_erased AFTER DELETE ON turns
  BEGIN DELETE FROM pending_messages WHERE job_id IS NULL AND turn_id = old.id; END;

-- Apart from the keys, which outlive it. JSON for a tool_use, else text.
CREATE TABLE payloads (
  message_id INTEGER PRIMARY KEY REFERENCES pending_messages ON DELETE CASCADE,
  body TEXT NOT NULL
) STRICT;

CREATE TABLE capture_pauses (started_at INTEGER PRIMARY KEY, ended_at INTEGER) STRICT;
CREATE TABLE forgotten_conversations (session_id TEXT PRIMARY KEY, until INTEGER NOT NULL) STRICT, WITHOUT ROWID;
-- Ids of lines, turns, subagents and memories that must not come in, or back, by any route.
CREATE TABLE forgotten_keys (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TABLE marks (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE memories (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uid TEXT NOT NULL UNIQUE,  -- the same in every store that holds this memory
  project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  session_id TEXT,
  kind TEXT NOT NULL CHECK (kind = 'observation' OR kind = 'summary' OR kind = 'note'),
  type TEXT CHECK (type = 'bugfix' OR type = 'feature' OR type = 'refactor' OR type = 'change' OR type = 'discovery' OR type = 'decision' OR type = 'gotcha' OR type = 'preference'),
  author TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  branch TEXT,
  at INTEGER NOT NULL,       -- the source time of its latest source
  pinned INTEGER NOT NULL DEFAULT 0,
  edited INTEGER NOT NULL DEFAULT 0,
  superseded_by INTEGER REFERENCES memories ON DELETE SET NULL,
  retired_at INTEGER,        -- superseded, or removed from its note
  deleted_at INTEGER,
  current INTEGER GENERATED ALWAYS AS (retired_at IS NULL AND deleted_at IS NULL),
  title TEXT NOT NULL,
  narrative TEXT NOT NULL,
  facts TEXT NOT NULL DEFAULT '[]',
  sections TEXT,
  CHECK ((kind = 'summary') = (type IS NULL))
) STRICT;
CREATE INDEX memories_by_time ON memories (at);
CREATE INDEX memories_by_project ON memories (project_id, at);
CREATE INDEX memories_by_type ON memories (project_id, type, at);
CREATE INDEX memories_by_conversation ON memories (session_id);
CREATE INDEX memories_by_fingerprint ON memories (project_id, fingerprint);
CREATE INDEX memories_pinned ON memories (project_id, at) WHERE pinned;
CREATE INDEX memories_superseded ON memories (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX memories_deleted ON memories (deleted_at) WHERE deleted_at IS NOT NULL;

CREATE TRIGGER memories_counted AFTER INSERT ON memories
  BEGIN UPDATE projects SET memories = memories + new.current WHERE id = new.project_id; END;
CREATE TRIGGER memories_recounted AFTER UPDATE OF retired_at, deleted_at ON memories
  BEGIN UPDATE projects SET memories = memories + new.current - old.current WHERE id = new.project_id; END;
CREATE TRIGGER memories_uncounted AFTER DELETE ON memories
  BEGIN UPDATE projects SET memories = memories - old.current WHERE id = old.project_id; END;

-- A memory's evidence is the messages of these jobs.
CREATE TABLE memory_sources (
  memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  PRIMARY KEY (memory_id, job_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_sources_by_job ON memory_sources (job_id);

CREATE TABLE memory_files (
  memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  project_id INTEGER NOT NULL,
  path TEXT NOT NULL,
  state TEXT,  -- what the file was like then; null if that is unknown
  PRIMARY KEY (memory_id, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_files_by_path ON memory_files (project_id, path);

CREATE TABLE memory_concepts (
  memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  project_id INTEGER NOT NULL,
  concept TEXT NOT NULL,  -- lower case
  PRIMARY KEY (memory_id, concept)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_concepts_by_name ON memory_concepts (project_id, concept);

-- The ledger. A call is written before it is made and its usage after, so a crash leaves it visibly unknown.
CREATE TABLE model_calls (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  job_id INTEGER,
  attempt INTEGER NOT NULL,
  stage TEXT NOT NULL CHECK (stage = 'extract' OR stage = 'summarize' OR stage = 'notes' OR stage = 'audit' OR stage = 'test'),
  project_id INTEGER,
  session_id TEXT,
  reserved INTEGER NOT NULL,
  at INTEGER NOT NULL,
  UNIQUE (job_id, stage, attempt)
) STRICT;
CREATE INDEX model_calls_by_time ON model_calls (at);
CREATE INDEX model_calls_by_conversation ON model_calls (session_id);

CREATE TABLE model_usage (
  call_id INTEGER PRIMARY KEY REFERENCES model_calls,
  model TEXT,
  input INTEGER,
  output INTEGER,
  cache_read INTEGER,
  cache_write INTEGER,
  reasoning INTEGER
) STRICT;
`;
