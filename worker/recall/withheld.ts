import type { Core } from '../core/core.ts';
import { isConversationExcluded } from '../finder/filters.ts';
import { isExcluded } from '../projects/exclusion.ts';
import { getProject } from '../projects/projects.ts';

/** What was stored before its project, or the folder of its conversation, was excluded reaches no agent. */
export function isWithheld(
  core: Core,
  { projectId, sessionId }: { projectId?: number; sessionId: string | null },
): boolean {
  if (core.settings.excludedProjects.length === 0) return false;
  const project = getProject(core.db, projectId ?? 0);
  return (project !== undefined && isExcluded(core, project)) || isConversationExcluded(core, sessionId);
}
