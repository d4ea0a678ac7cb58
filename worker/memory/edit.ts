import type { MemoryAuthor, MemoryDraft } from '../contract/memory.ts';
import { Refusal } from '../contract/rpc.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Core } from '../core/core.ts';
import { branchOf, findCheckout } from '../projects/git.ts';
import { getProject } from '../projects/projects.ts';
import { cleanText } from '../text/clean.ts';
import { redactSecrets } from '../text/redact.ts';
import { requireMemory } from './read.ts';
import { retireMemory } from './standing.ts';
import { fingerprintOf, insertMemory, rewriteMemory } from './store.ts';

interface Writing {
  sessionId: string | null;
  draft: MemoryDraft;
}

/** Stores what the user or the agent wrote. Writing the same again gives the same memory. */
export function addMemory(
  core: Core,
  { projectId, sessionId, author, draft }: Writing & { projectId: number; author: MemoryAuthor },
): number {
  const { db } = core;
  const content = cleanDraft(core, draft);
  const root = rootOf(core, projectId, sessionId);
  const checkout = author === 'agent' ? findCheckout(root) : undefined;
  const branch = checkout ? branchOf(checkout) : null;
  return db.transaction(
    () =>
      db.value<number>(
        "SELECT id FROM memories WHERE project_id = ? AND fingerprint = ? AND current AND kind <> 'summary'",
        projectId,
        fingerprintOf(content),
      ) ??
      insertMemory(core, {
        ...content,
        kind: 'observation',
        author,
        projectId,
        sessionId,
        root,
        branch: branch && redactSecrets(branch),
        at: core.clock.now(),
      }),
  );
}

/** The agent's correction is a new memory that supersedes the old, unless the user has a say in that one. */
export function correctMemory(core: Core, id: number, { sessionId, draft }: Writing): number {
  return core.db.transaction(() => {
    const { projectId, pinned, edited, author } = requireMemory(core.db, id);
    if (pinned || edited || author === 'user')
      throw new Refusal(`The user wrote, edited or pinned memory ${id}, so only the user can change it.`);
    const correction = addMemory(core, { projectId, sessionId, author: 'agent', draft });
    if (correction !== id) retireMemory(core, id, correction);
    return correction;
  });
}

export function editMemory(core: Core, id: number, draft: MemoryDraft): void {
  const content = cleanDraft(core, draft);
  core.db.transaction(() => {
    const { projectId } = requireMemory(core.db, id);
    rewriteMemory(core, id, { ...content, projectId, root: rootOf(core, projectId, null), at: core.clock.now() });
  });
}

function rootOf({ db }: Core, projectId: number, sessionId: string | null): string {
  const project = getProject(db, projectId);
  if (!project) throw new Refusal(`There is no project ${projectId}.`);
  const conversation = sessionId === null ? undefined : findConversation(db, sessionId);
  return conversation?.projectId === projectId ? conversation.root : (project.path ?? '');
}

function cleanDraft({ settings }: Core, draft: MemoryDraft): MemoryDraft {
  const clean = (text: string): string => cleanText(settings, text).trim();
  const cleanAll = (texts: string[]): string[] => texts.map(clean).filter(Boolean);
  const [title, narrative] = [clean(draft.title), clean(draft.narrative)];
  if (!title || !narrative) throw new Refusal('A memory needs a title and a narrative that are not private.');
  return {
    type: draft.type,
    title,
    narrative,
    facts: cleanAll(draft.facts),
    concepts: cleanAll(draft.concepts),
    files: cleanAll(draft.files),
  };
}
