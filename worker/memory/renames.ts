import type { Core } from '../core/core.ts';

/** Of a file or a folder, relative to the project. */
export interface Rename {
  from: string;
  to: string;
  at: number;
}

/** Lets the memories from before a rename follow their file. A later file of the old name is another one. */
export function followRename(core: Core, projectId: number, { from, to, at }: Rename): void {
  const { db } = core;
  if (from === to) return;
  const moved = db
    .sql<{ id: number; path: string; state: string | null }>(
      `DELETE FROM memory_files WHERE project_id = @projectId AND path BETWEEN @from AND @from || '0'
         AND (path = @from OR substr(path, length(@from) + 1, 1) = '/') AND (SELECT at FROM memories WHERE id = memory_id) <= @at
       RETURNING memory_id AS id, path, state`,
    )
    .all({ projectId, from, at });
  const insert = db.sql(
    'INSERT OR IGNORE INTO memory_files (memory_id, project_id, path, state, former_path) VALUES (?, ?, ?, ?, ?)',
  );
  for (const { id, path, state } of moved) insert.run(id, projectId, to + path.slice(from.length), state, path);
  if (moved.length > 0) core.changed('memories');
}
