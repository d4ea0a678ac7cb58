/** A walk back in time can tell a memory's kind, type and standing without reading its row. */
export const lists = `
DROP INDEX memories_by_time;
DROP INDEX memories_by_project;
CREATE INDEX memories_by_time ON memories (at, id, kind, type, retired_at, deleted_at);
CREATE INDEX memories_by_project ON memories (project_id, at, id, kind, type, retired_at, deleted_at);
`;
