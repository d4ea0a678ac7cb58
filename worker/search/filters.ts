import { dirname, isAbsolute } from 'node:path';
import type { SearchQuery } from '../contract/search.ts';
import type { Core } from '../core/core.ts';
import { excludesAnything } from '../privacy/exclusion.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { locate, projectPath, projectsCalled } from '../projects/projects.ts';
import type { Filter } from '../search-engine/filter.ts';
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

export function isNarrowed({ project, projectId, kinds, type, file, since, until }: Narrowing): boolean {
  return Boolean(project || kinds?.length || type || file) || (projectId ?? since ?? until) !== undefined;
}

function excludedAmong(core: Core, projectIds: number[] | undefined): number[] {
  if (!excludesAnything(core)) return [];
  return (projectIds ?? core.db.values<number>('SELECT id FROM projects')).filter((projectId) =>
    isKeptOut(core, { projectId }),
  );
}

/** The ways in which the store may name a file that was given by its whole path. */
function storedPaths({ db }: Core, file: string): string[] {
  const roots = isAbsolute(file)
    ? [locate(dirname(file)).root, ...db.values<string>('SELECT path FROM projects WHERE path IS NOT NULL')]
    : [];
  return [...new Set(['', ...roots].map((root) => projectPath(root, file)))];
}
