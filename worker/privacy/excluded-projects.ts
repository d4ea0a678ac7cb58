import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import { excludesAnything } from './exclusion.ts';
import { isKeptOut } from './gate.ts';

/** For each version of the setting, the gate's answers by a project's id and what is known of it. */
const verdicts = new WeakMap<string[], Map<string, boolean>>();

/**
 * The ids of the excluded projects, to label or narrow a list. The gate looks at the disk for each project, so its
 * answers are kept, and miss a link that changes later. Whatever is handed out must still pass the gate.
 */
export async function excludedProjects(core: Core): Promise<number[]> {
  if (!excludesAnything(core)) return [];
  const known = verdicts.get(core.settings.excludedProjects) ?? new Map<string, boolean>();
  verdicts.set(core.settings.excludedProjects, known);
  const pace = pacer(core.db);
  const projects = core.db.values<string>(
    `SELECT concat_ws(' ', id, name, path, remote, (SELECT max(id) FROM project_folders WHERE project_id = projects.id)) FROM projects`,
  );
  for (const project of projects.filter((each) => !known.has(each))) {
    known.set(project, isKeptOut(core, { projectId: parseInt(project) }));
    await pace();
  }
  return projects.filter((project) => known.get(project)).map((project) => parseInt(project));
}
