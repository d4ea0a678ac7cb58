import { z } from 'zod';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { findConversation } from '../ingest/conversations.ts';
import { isExcluded } from '../projects/exclusion.ts';
import { getProject } from '../projects/projects.ts';
import { callerOf, type Reader } from '../recall/reader.ts';

const metaSchema = z.object({ 'claudecode/toolUseId': z.string() });

/** The agent behind a tool call. Undefined for a client that has no hooks: it speaks for no project. */
export function identify(core: Core, meta: unknown): Reader | undefined {
  const toolUseId = metaSchema.safeParse(meta).data?.['claudecode/toolUseId'];
  if (toolUseId === undefined) return undefined;
  const caller = callerOf(core.db, toolUseId);
  if (caller === 'excluded') throw new Refusal('This project is excluded from Cairn.');
  if (!caller && core.settings.excludedProjects.length > 0)
    throw new Refusal(
      'Some projects are excluded from Cairn, and its hook did not say which project this call is from.',
    );
  return caller;
}

/** What was stored before its project, or the folder of its conversation, was excluded stays with the user. */
export function isWithheld(core: Core, source: { projectId?: number; sessionId: string | null }): boolean {
  if (core.settings.excludedProjects.length === 0) return false;
  const conversation = findConversation(core.db, source.sessionId ?? '');
  const project = conversation ?? getProject(core.db, source.projectId ?? 0);
  return !project || isExcluded(core, project, conversation?.folder ?? '');
}
