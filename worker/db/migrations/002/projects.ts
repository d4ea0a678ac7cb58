/** Gives a project several folders and a name of the user's, and lets work move from one project to another. */
export const projects = String.raw`
ALTER TABLE projects ADD COLUMN renamed INTEGER NOT NULL DEFAULT 0;

-- Each clone and worktree in which a project was seen. Two repositories may have lain at one path in turn.
CREATE TABLE project_folders (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  path TEXT NOT NULL,
  remote TEXT,
  inode TEXT,
  reflog TEXT,
  worktree INTEGER NOT NULL,
  UNIQUE (path, project_id)
) STRICT;
CREATE INDEX project_folders_by_project ON project_folders (project_id);
CREATE INDEX project_folders_by_remote ON project_folders (remote);
CREATE INDEX project_folders_by_inode ON project_folders (inode);
CREATE INDEX project_folders_by_reflog ON project_folders (reflog);
INSERT OR IGNORE INTO project_folders (project_id, path, remote, worktree)
SELECT id, iif(folder GLOB '[A-Za-z]:*', upper(substr(folder, 1, 1)) || replace(substr(folder, 2), '/', '\'), folder),
  remote, worktree
FROM (
  SELECT id, path AS folder, remote, 0 AS worktree FROM projects WHERE path IS NOT NULL
  UNION ALL
  SELECT id, root, remote, 1 FROM projects JOIN conversations ON project_id = id
  WHERE path IS NOT NULL AND root <> '' AND root NOT IN (SELECT path FROM projects WHERE path IS NOT NULL)
);

-- It started outside any repository, so each of its turns is filed under the one that it works in.
ALTER TABLE conversations ADD COLUMN roams INTEGER NOT NULL DEFAULT 0;
-- Where such a turn worked, and how sure that is. Null stands for the conversation's project and root.
ALTER TABLE turns ADD COLUMN filed_project INTEGER REFERENCES projects ON DELETE CASCADE;
ALTER TABLE turns ADD COLUMN filed_root TEXT;
ALTER TABLE turns ADD COLUMN filed_by INTEGER NOT NULL DEFAULT 0;
CREATE INDEX turns_by_project ON turns (filed_project) WHERE filed_project IS NOT NULL;

CREATE TRIGGER jobs_moved AFTER UPDATE OF project_id ON jobs WHEN new.project_id <> old.project_id BEGIN
  UPDATE projects SET
    pending = pending + iif(id = new.project_id, 1, -1) * (new.status = 'pending') * new.messages,
    failed = failed + iif(id = new.project_id, 1, -1) * (new.status = 'failed') * new.messages,
    summarized = summarized + iif(id = new.project_id, 1, -1) * (new.status = 'summarized') * new.messages,
    cancelled = cancelled + iif(id = new.project_id, 1, -1) * (new.status = 'cancelled') * new.messages,
    calls = calls + iif(id = new.project_id, 1, -1) * new.calls
  WHERE id IN (old.project_id, new.project_id);
  UPDATE model_calls SET project_id = new.project_id WHERE job_id = new.id;
  INSERT INTO search_backlog (key)
  SELECT -id FROM pending_messages WHERE job_id = new.id AND kind IN ('tool_use', 'prompt', 'turn_end')
  ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER memories_moved AFTER UPDATE OF project_id ON memories WHEN new.project_id <> old.project_id BEGIN
  UPDATE projects SET memories = memories + iif(id = new.project_id, 1, -1) * new.current
  WHERE id IN (old.project_id, new.project_id);
  UPDATE memory_files SET project_id = new.project_id WHERE memory_id = new.id;
  UPDATE memory_concepts SET project_id = new.project_id WHERE memory_id = new.id;
END;
`;
