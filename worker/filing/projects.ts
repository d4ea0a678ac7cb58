import { Refusal } from '../contract/rpc.ts';
import { moveConversations } from '../conversations/conversations.ts';
import type { Core } from '../core/core.ts';
import { moveJobs } from '../jobs/move.ts';
import { moveMemories } from '../memory/move.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { moveFolders } from '../projects/folders.ts';
import { deleteProject, ensureProject, getProject, locate, nameProject } from '../projects/projects.ts';
import { cleanText } from '../text/clean.ts';
import { oneLine } from '../text/text.ts';
import { moveSpending } from '../usage/ledger.ts';

/** The project of a folder, which is stored if it is new. */
export function admitProject(core: Core, folder: string): number {
  const place = locate(folder);
  if (isKeptOut(core, { project: place, folders: [folder] })) throw new Refusal('That project is excluded from Cairn.');
  return ensureProject(core.db, place);
}

/** Makes one project of two. Later work in the folders of either goes to the one that is left. */
export function mergeProjects(core: Core, { from, into }: { from: number; into: number }): void {
  const { db } = core;
  if (from === into) throw new Refusal('A project cannot be merged into itself.');
  db.transaction(() => {
    for (const id of [from, into]) requireChangeable(core, id);
    for (const move of [moveConversations, moveJobs, moveMemories, moveSpending, moveFolders]) move(db, { from, into });
    deleteProject(db, from);
  });
  core.changed('activity', 'memories', 'usage');
}

export function renameProject(core: Core, { id, name }: { id: number; name: string }): void {
  const clean = oneLine(cleanText(core.settings, name), name.length).trim();
  // Wherever a project is asked for, such a name would be read as a path, or as all projects.
  if (/^(?:\.{0,2}|\*)$|[\\/]/.test(clean)) throw new Refusal('Choose a name that is not empty and has no slash.');
  core.db.transaction(() => {
    requireChangeable(core, id);
    if (core.db.value('SELECT 1 FROM projects WHERE name = ? COLLATE NOCASE AND id <> ?', clean, id))
      throw new Refusal(`There is a project called ${clean} already. Choose another name, or merge the two.`);
    if (isKeptOut(core, { project: { name: clean, path: null } }))
      throw new Refusal(`Projects called ${clean} are excluded, so this name would stop its capture.`);
    nameProject(core.db, id, clean);
  });
  core.changed('activity', 'memories', 'usage');
}

/** Under another name, an excluded project might be let in again. */
function requireChangeable(core: Core, projectId: number): void {
  const project = getProject(core.db, projectId);
  if (!project) throw new Refusal('That project no longer exists.');
  if (isKeptOut(core, { projectId }))
    throw new Refusal(`${project.name} is excluded. Take it off the excluded projects first.`);
}
