import { isAbsolute } from 'node:path';
import type { Freshness, Memory } from '../contract/memory.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { Db } from '../db/db.ts';
import { compareFile } from '../memory/file-state.ts';
import { isUnmerged } from '../projects/branches.ts';
import { getProject } from '../projects/projects.ts';

/** What has happened to a memory's files and branch, seen from a working tree: by default the one that it was made in. */
export function freshnessOf(core: Core, memory: Memory, root = rootOf(core, memory)): Freshness {
  const freshness: Freshness = { changed: [], gone: [], unmergedBranch: null };
  if (!root) return freshness;
  const files = core.db
    .sql<{ path: string; state: string | null; formerPath: string | null }>(
      'SELECT path, state, former_path AS formerPath FROM memory_files WHERE memory_id = ?',
    )
    .all(memory.id);
  for (const { path, state, formerPath } of files) {
    let now = state
      ? compareFile(root, path, state)
      : wasChangedLater(core.db, memory, path)
        ? ('changed' as const)
        : 'same';
    if (now === 'gone' && state && formerPath) now = compareFile(root, formerPath, state);
    if (now !== 'same') freshness[now].push(path);
  }
  if (memory.branch && isUnmerged(core.db, { projectId: memory.projectId, root }, memory.branch))
    freshness.unmergedBranch = memory.branch;
  return freshness;
}

/** Undefined if the project is not on this machine, and then nothing is known. */
function rootOf({ db }: Core, { sessionId, projectId }: Memory): string | undefined {
  const conversation = findConversation(db, sessionId ?? '');
  const roots = [
    conversation?.projectId === projectId ? conversation.root : undefined,
    getProject(db, projectId)?.path ?? undefined,
  ];
  return roots.find((root) => root && isAbsolute(root) && statIfAny(root));
}

/** Where a file's state is unknown, a later turn that changed it tells as much. */
function wasChangedLater(db: Db, { projectId, at }: Memory, path: string): boolean {
  return Boolean(
    db.value(
      `SELECT 1 FROM (SELECT memory_id FROM memory_files WHERE project_id = ? AND path = ? ORDER BY memory_id DESC LIMIT 20)
       CROSS JOIN memories ON id = memory_id WHERE kind = 'summary' AND at > ? AND current`,
      projectId,
      path,
      at,
    ),
  );
}
