import { dirname, isAbsolute } from 'node:path';
import type { SearchQuery } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { excludedProjects } from '../privacy/excluded-projects.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { locate, projectPath, projectsCalled } from '../projects/projects.ts';
import type { Filter } from '../search-engine/filter.ts';
import { fileFacet, kindFacet, typeFacet } from './facets.ts';

type Narrowing = Pick<SearchQuery, 'project' | 'projectId' | 'kinds' | 'type' | 'file' | 'since' | 'until'>;

/** What a query asks for, without those of its projects that the user keeps out. */
export function filterOf(core: Core, { project, projectId, kinds, type, file, since, until }: Narrowing): Filter {
  const named = project ? projectsCalled(core.db, project) : undefined;
  const scopes = projectId === undefined ? named : [projectId].filter((id) => named?.includes(id) ?? true);
  const facets = [kinds?.map(kindFacet), type && [typeFacet(type)], file ? storedPaths(core, file).map(fileFacet) : []];
  return {
    scopes,
    hiddenScopes: scopes?.filter((scope) => isKeptOut(core, { projectId: scope })),
    facets: facets.filter((list): list is string[] => Boolean(list?.length)),
    since,
    until,
  };
}

/** The same for a query that may be of all projects. */
export async function filterOfAll(core: Core, narrowing: Narrowing): Promise<Filter> {
  const filter = filterOf(core, narrowing);
  return filter.scopes ? filter : { ...filter, hiddenScopes: await excludedProjects(core) };
}

export function isNarrowed({ project, projectId, kinds, type, file, since, until }: Narrowing): boolean {
  return Boolean(project || kinds?.length || type || file) || (projectId ?? since ?? until) !== undefined;
}

/** The ways in which the store may name a file that was given by its whole path. */
function storedPaths({ db }: Core, file: string): string[] {
  const roots = isAbsolute(file)
    ? [locate(dirname(file)).root, ...db.values<string>('SELECT path FROM projects WHERE path IS NOT NULL')]
    : [];
  return [...new Set(['', ...roots].map((root) => projectPath(root, file)))];
}
