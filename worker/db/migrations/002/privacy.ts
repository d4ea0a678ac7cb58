/** Lets capture be switched off for one agent, and lets Forget work in steps. */
export const privacy = `
CREATE TABLE new_pauses (
  agent TEXT NOT NULL,   -- the agent that was disconnected; empty for Pause capture, which holds for all
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  clock_at_start INTEGER,  -- while it lasts, to notice a clock that was set back
  PRIMARY KEY (agent, started_at)
) STRICT, WITHOUT ROWID;
INSERT INTO new_pauses SELECT '', started_at, ended_at, iif(ended_at IS NULL, started_at, NULL) FROM capture_pauses;
DROP TABLE capture_pauses;
ALTER TABLE new_pauses RENAME TO capture_pauses;
CREATE UNIQUE INDEX pauses_open ON capture_pauses (agent) WHERE ended_at IS NULL;

-- The agents that the user has connected, or whose history they have imported.
CREATE TABLE chosen_agents (agent TEXT PRIMARY KEY, connected_at INTEGER) STRICT, WITHOUT ROWID;

-- What Forget has yet to erase, as JSON that holds only ids.
CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT, plan TEXT NOT NULL) STRICT;
CREATE INDEX messages_to_cairn ON pending_messages (id) WHERE action = 'cairn';
ALTER TABLE turns ADD COLUMN why_private TEXT;  -- null if the user typed it so

-- A private turn for which Cairn may have been switched off, and which the user can still take in.
ALTER TABLE turns ADD COLUMN held TEXT CHECK (held = 'undecided' OR held = 'wanted');
CREATE INDEX turns_held ON turns (session_id) WHERE held IS NOT NULL;

-- When a call of the turn first touched an excluded project. The agent's own words are left out from then on.
ALTER TABLE turns ADD COLUMN saw_excluded_at INTEGER;

-- A path names a project, which may be excluded or forgotten.
UPDATE history_cursors SET source = key_of(source);
`;
