import { Refusal } from '../contract/rpc.ts';
import { moveSomeConversations } from '../conversations/conversations.ts';
import type { Core } from '../core/core.ts';
import { runSlice } from '../core/slices.ts';
import { moveSomeJobs } from '../jobs/move.ts';
import { moveSomeMemories } from '../memory/move.ts';
import { isBeingErased } from '../privacy/erasures.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { moveFolders } from '../projects/folders.ts';
import { deleteProject, ensureProject, getProject, locate, nameProject, type Move } from '../projects/projects.ts';
import { cleanText } from '../text/clean.ts';
import { oneLine } from '../text/text.ts';
import { moveSpending } from '../usage/ledger.ts';

const ROWS_A_STEP = 16;

/** The project of a folder, which is stored if it is new. */
export function admitProject(core: Core, folder: string): number {
  const place = locate(folder);
  if (isKeptOut(core, { project: place, folders: [folder] })) throw new Refusal('That project is excluded from Cairn.');
  return ensureProject(core.db, place);
}

/** Gives the function that merges projects. Merges take turns, since two in opposite directions would never end. */
export function projectMerger(core: Core): (move: Move) => Promise<void> {
  let last = Promise.resolve();
  return (move) => {
    const merge = (): Promise<void> =>
      mergeProjects(core, move).finally(() => core.changed('activity', 'memories', 'usage'));
    return (last = last.then(merge, merge));
  };
}

/**
 * Makes one project of two, in slices. The folders move last: until then both are ordinary projects, so a merge
 * that is cut short can be asked for again.
 */
async function mergeProjects(core: Core, move: Move): Promise<void> {
  const { db } = core;
  if (move.from === move.into) throw new Refusal('A project cannot be merged into itself.');
  // A job's messages are indexed under their conversation's project, so that has to move first.
  const moveSome = (): boolean =>
    [moveSomeConversations, moveSomeJobs, moveSomeMemories].some((step) => step(db, { ...move, most: ROWS_A_STEP }));
  for (;;) {
    for (const id of [move.from, move.into]) {
      requireChangeable(core, id);
      if (isBeingErased(db, id)) throw new Refusal('One of these projects is being forgotten.');
    }
    if (!runSlice(db, moveSome)) break;
    await db.nextSlice();
  }
  db.transaction(() => {
    // A command in another process may have added a row since.
    while (moveSome());
    moveSpending(db, move);
    moveFolders(db, move);
    deleteProject(db, move.from);
  });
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
