/** What it takes to say who said a thing, and whether it still stands. */
export const truth = `
ALTER TABLE memories ADD COLUMN quote TEXT;  -- of a rule: the user's own words, as found in a prompt that they typed
ALTER TABLE memories ADD COLUMN everywhere INTEGER NOT NULL DEFAULT 0;  -- it holds in every project
CREATE INDEX memories_everywhere ON memories (at) WHERE everywhere;
CREATE INDEX memories_by_branch ON memories (project_id, branch, at) WHERE branch IS NOT NULL;
CREATE INDEX memories_ruling ON memories (project_id, at)
  WHERE type = 'preference' AND (quote IS NOT NULL OR author = 'user' OR edited);
CREATE INDEX memories_lasting ON memories (project_id, at)
  WHERE kind = 'observation' AND (edited OR author IN ('user', 'agent') OR author <> 'local' AND type IN ('decision', 'gotcha'));
CREATE INDEX memories_overruled ON memories (session_id)
  WHERE kind <> 'summary' AND (edited OR retired_at IS NOT NULL OR deleted_at IS NOT NULL);

ALTER TABLE pending_messages ADD COLUMN untyped INTEGER NOT NULL DEFAULT 0;  -- of a prompt: a script or an agent sent it
ALTER TABLE payloads ADD COLUMN remark TEXT;  -- of a tool_use: what the agent said just before it

ALTER TABLE turns ADD COLUMN parent_line TEXT;  -- the transcript line that its prompt hangs on
ALTER TABLE turns ADD COLUMN taken_back INTEGER NOT NULL DEFAULT 0;  -- if the user rewound to before it: the turn in which they did

ALTER TABLE memory_files ADD COLUMN former_path TEXT;  -- before a rename, which other branches may lack
`;
