import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { memoryDraftSchema } from '../contract/memory.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { addMemory, correctMemory } from '../memory/edit.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { ensureProject, locate, projectsCalled } from '../projects/projects.ts';
import { putOnRecord } from '../recall/recipient.ts';
import { lookUp, refSchema } from './refs.ts';
import { defineTool } from './tool.ts';

const { shape } = memoryDraftSchema;

export const remember = defineTool({
  name: 'remember',
  description:
    'Save something that later conversations should know, or correct a memory that is wrong. Ordinary work is ' +
    'recorded without this.',
  readOnly: false,
  input: {
    ...shape,
    type: shape.type.default('discovery').describe("A preference is the user's own rule; a gotcha is a dead end"),
    title: shape.title.describe('The point, in one line'),
    narrative: shape.narrative.describe('What holds, and why'),
    replaces: refSchema.optional().describe('The id of the memory that this corrects'),
    project: z.string().max(4096).optional().describe('A name or path. By default the current project'),
  },
  run: ({ core, caller }, { replaces, project, ...draft }) =>
    core.db.commit(() => {
      if (caller?.offRecord || isKeptOut(core, { capturedAt: core.clock.now() }))
        throw new Refusal('Not saved: the user has paused capture, or made this turn private.');
      const here = caller && putOnRecord(core, caller);
      const sessionIn = (projectId: number): string | null => (projectId === here && caller ? caller.sessionId : null);

      if (replaces !== undefined) {
        const old = lookUp(core, replaces)?.memory;
        if (!old) throw new Refusal(`There is no memory ${replaces}.`);
        return `Saved as #${correctMemory(core, old.id, { sessionId: sessionIn(old.projectId), draft })}, in place of #${old.id}.`;
      }
      const projectId = project ? projectNamed(core, project) : here;
      if (projectId === undefined)
        throw new Refusal('Say which project this is for: pass its name or path as project.');
      return `Saved as #${addMemory(core, { projectId, sessionId: sessionIn(projectId), author: 'agent', draft })}.`;
    }),
});

/** A folder that exists may be a new project; a name must be a known one. */
function projectNamed(core: Core, nameOrPath: string): number {
  if (isAbsolute(nameOrPath) && statIfAny(nameOrPath)?.isDirectory()) {
    const place = locate(nameOrPath);
    if (isKeptOut(core, { project: place, folders: [nameOrPath] }))
      throw new Refusal('That project is excluded from Cairn.');
    return ensureProject(core.db, place);
  }
  const [id, another] = projectsCalled(core.db, nameOrPath).filter((projectId) => !isKeptOut(core, { projectId }));
  if (id === undefined) throw new Refusal(`There is no project called ${nameOrPath}.`);
  if (another !== undefined) throw new Refusal(`Several projects are called ${nameOrPath}. Pass the path of one.`);
  return id;
}
