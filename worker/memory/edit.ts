import type { Memory, MemoryAuthor, MemoryEdit } from '../contract/memory.ts';
import { Refusal } from '../contract/rpc.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Core } from '../core/core.ts';
import { branchOf, findCheckout } from '../projects/git.ts';
import { getProject } from '../projects/projects.ts';
import { cleanText } from '../text/clean.ts';
import { redactSecrets } from '../text/redact.ts';
import { requireMemory } from './read.ts';
import { holdEverywhere, ruleSaying } from './rules.ts';
import { retireMemory } from './standing.ts';
import { fingerprintOf, insertMemory, mapSections, rewriteMemory } from './store.ts';

interface Writing {
  sessionId: string | null;
  draft: MemoryEdit;
  /** Of the agent's rule: what `findQuote` gave. */
  quote?: string;
}

/** Stores what the user or the agent wrote. Writing the same again gives the same memory. */
export function addMemory(
  core: Core,
  { projectId, sessionId, author, draft, quote }: Writing & { projectId: number; author: MemoryAuthor },
): number {
  const { db } = core;
  const content = cleanDraft(core, draft);
  const root = rootOf(core, projectId, sessionId);
  const checkout = author === 'agent' && !quote ? findCheckout(root) : undefined;
  const branch = checkout ? branchOf(checkout) : null;
  return db.transaction(() => {
    const known = quote
      ? ruleSaying(db, projectId, quote)
      : db.value<number>(
          "SELECT id FROM memories WHERE project_id = ? AND fingerprint = ? AND current AND kind <> 'summary' AND (author = ? OR ? = 'agent')",
          projectId,
          fingerprintOf(content),
          author,
          author,
        );
    if (known && content.everywhere) holdEverywhere(core, known);
    const place = { projectId, sessionId, root, branch: branch && redactSecrets(branch), at: core.clock.now() };
    return known ?? insertMemory(core, { ...content, ...place, sections: null, kind: 'observation', author, quote });
  });
}

/** The agent's correction is a new memory that supersedes the old. */
export function correctMemory(core: Core, old: Pick<Memory, 'id' | 'projectId'>, writing: Writing): number {
  return core.db.transaction(() => {
    const correction = addMemory(core, { ...writing, projectId: old.projectId, author: 'agent' });
    if (correction !== old.id) retireMemory(core, old.id, correction);
    return correction;
  });
}

export function editMemory(core: Core, id: number, draft: MemoryEdit): void {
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

function cleanDraft({ settings }: Core, draft: MemoryEdit): MemoryEdit {
  const clean = (text: string): string => cleanText(settings, text).trim();
  const cleanAll = (texts: string[]): string[] => texts.map(clean).filter(Boolean);
  const [title, narrative] = [clean(draft.title), clean(draft.narrative)];
  if ([title, narrative].some((text) => !text.replaceAll('[private]', '').trim()))
    throw new Refusal('A memory needs a title and a narrative that are not private.');
  if (draft.everywhere && draft.type !== 'preference')
    throw new Refusal('Only a rule, of the type preference, can hold in every project.');
  return {
    type: draft.type,
    title,
    narrative,
    facts: cleanAll(draft.facts),
    concepts: cleanAll(draft.concepts),
    files: cleanAll(draft.files),
    everywhere: draft.type === 'preference' && draft.everywhere,
    sections: draft.sections && mapSections(draft.sections, clean),
  };
}
