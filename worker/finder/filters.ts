import { dirname, isAbsolute } from 'node:path';
import type { SearchQuery } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { findConversation } from '../ingest/conversations.ts';
import { isExcluded } from '../projects/exclusion.ts';
import { getProject, locate, projectPath, projectsCalled } from '../projects/projects.ts';
import type { Filter } from '../search/filter.ts';
import { fileFacet, kindFacet, typeFacet } from './facets.ts';

type Narrowing = Pick<SearchQuery, 'project' | 'projectId' | 'kinds' | 'type' | 'file' | 'since' | 'until'>;

/** What a query asks for, without the projects that the user keeps out. */
export function filterOf(core: Core, { project, projectId, kinds, type, file, since, until }: Narrowing): Filter {
  const named = project ? projectsCalled(core.db, project) : undefined;
  const scopes = projectId === undefined ? named : [projectId].filter((id) => named?.includes(id) ?? true);
  const facets = [kinds?.map(kindFacet), type && [typeFacet(type)], file ? storedPaths(core, file).map(fileFacet) : []];
  return {
    scopes,
    hiddenScopes: excludedAmong(core, scopes),
    facets: facets.filter((list): list is string[] => Boolean(list?.length)),
    since,
    until,
  };
}

/** An exclusion may name one folder of a project, and so only the conversations that started there. */
export function isConversationExcluded(core: Core, sessionId: string | null): boolean {
  if (sessionId === null || core.settings.excludedProjects.length === 0) return false;
  const conversation = findConversation(core.db, sessionId);
  return conversation !== undefined && isExcluded(core, conversation, conversation.folder);
}

function excludedAmong(core: Core, projectIds: number[] | undefined): number[] {
  if (core.settings.excludedProjects.length === 0) return [];
  return (projectIds ?? core.db.values<number>('SELECT id FROM projects')).filter((id) => {
    const project = getProject(core.db, id);
    return project && isExcluded(core, project);
  });
}

/** The ways in which the store may name a file that was given by its whole path. */
function storedPaths({ db }: Core, file: string): string[] {
  const roots = isAbsolute(file)
    ? [locate(dirname(file)).root, ...db.values<string>('SELECT path FROM projects WHERE path IS NOT NULL')]
    : [];
  return [...new Set(['', ...roots].map((root) => projectPath(root, file)))];
}
