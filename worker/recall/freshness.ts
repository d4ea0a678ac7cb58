import { isAbsolute } from 'node:path';
import type { Freshness, Memory } from '../contract/memory.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { compareFile } from '../memory/file-state.ts';
import { isUnmerged } from '../projects/branches.ts';
import { getProject } from '../projects/projects.ts';

/** What has happened to a memory's files and branch, seen from a working tree: by default the one that it was made in. */
export function freshnessOf(core: Core, memory: Memory, root = rootOf(core, memory)): Freshness {
  const freshness: Freshness = { changed: [], gone: [], unmergedBranch: null };
  if (!root) return freshness;
  const files = core.db
    .sql<{ path: string; state: string }>(
      'SELECT path, state FROM memory_files WHERE memory_id = ? AND state IS NOT NULL',
    )
    .all(memory.id);
  for (const { path, state } of files) {
    const now = compareFile(root, path, state);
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
