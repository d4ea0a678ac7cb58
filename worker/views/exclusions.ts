import type { Exclusion } from '../contract/settings.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { expandHome } from '../core/paths.ts';
import { foldersKeptOut, kindOfEntry, matchesExclusion } from '../privacy/exclusion.ts';
import { clonesOf } from '../projects/folders.ts';
import type { ProjectIdentity } from '../projects/projects.ts';

/** What each entry of `excludedProjects` matches, as far as Cairn knows. */
export function listExclusions(core: Core): Exclusion[] {
  const { db, paths } = core;
  const projects = db
    .sql<ProjectIdentity & { id: number }>('SELECT id, name, path, remote FROM projects ORDER BY name')
    .all()
    .map((project) => ({ projects: [project], paths: clonesOf(db, project.id), shown: project.path ?? project.name }));
  const folders = [...foldersKeptOut(core)].map((folder) => ({ projects: [], paths: [folder], shown: folder }));
  return core.settings.excludedProjects.map((entry) => {
    const kind = kindOfEntry(entry, paths);
    const only = [entry];
    const matching = [...projects, ...folders].filter((where) => matchesExclusion(core, where, only));
    const isMissing = kind === 'path' && !/[*?[{]/.test(entry) && !statIfAny(expandHome(entry, paths));
    return {
      entry,
      kind: isMissing ? 'missing folder' : kind,
      matches: [...new Set(matching.map(({ shown }) => shown))],
    };
  });
}
