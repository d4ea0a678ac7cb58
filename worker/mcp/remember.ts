import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { memoryDraftSchema } from '../contract/memory.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { statIfAny } from '../core/files.ts';
import { admitProject } from '../filing/projects.ts';
import { addMemory, correctMemory } from '../memory/edit.ts';
import { knownProject } from './project.ts';
import { refSchema } from './refs.ts';
import { defineTool } from './tool.ts';
import { admitWriting, changeable, quoteSchema, requireQuote } from './writing.ts';

const { shape } = memoryDraftSchema;

export const remember = defineTool({
  name: 'remember',
  description:
    'Save a lasting rule of the user, a decision with its reason, or a dead end, or correct a memory that is wrong. ' +
    'Ordinary work is recorded without this.',
  alwaysLoaded: true,
  readOnly: false,
  input: {
    ...shape,
    type: shape.type.optional().describe("A preference is the user's own rule; a gotcha is a dead end"),
    title: shape.title.describe('The point, in one line'),
    narrative: shape.narrative.describe('What holds, and why'),
    quote: quoteSchema.describe('For a rule: the exact words in which the user typed it in this conversation'),
    everywhere: z.boolean().optional().describe('For a rule that the user said holds in all their projects'),
    replaces: refSchema.optional().describe('The id of the memory that this corrects or reverses'),
    project: z.string().max(4096).optional().describe('A name or path. By default the current project'),
  },
  run: ({ core, caller }, { replaces, project, quote: words, ...given }) =>
    core.db.commit(() => {
      const here = admitWriting(core, caller);
      const found = words === undefined ? undefined : requireQuote(core, caller, words);
      const type = given.type ?? (found ? 'preference' : 'discovery');
      const quote = type === 'preference' ? found?.quote : undefined;
      if (given.everywhere && !quote)
        throw new Refusal(
          "Not saved: only a rule holds everywhere. Pass the type preference, and the user's words as quote.",
        );
      const old = replaces === undefined ? undefined : changeable(core, replaces, found);
      const projectId = old?.projectId ?? (project ? projectNamed(core, project) : here);
      if (projectId === undefined)
        throw new Refusal('Say which project this is for: pass its name or path as project.');
      const draft = { ...given, type, everywhere: given.everywhere ?? (quote ? old?.everywhere : undefined) };
      const writing = { sessionId: projectId === here && caller ? caller.sessionId : null, draft, quote };
      const id = old ? correctMemory(core, old, writing) : addMemory(core, { ...writing, projectId, author: 'agent' });
      return [
        `Saved as #${id}${old && old.id !== id ? `, in place of #${old.id}` : ''}.`,
        ...(type === 'preference' && !quote
          ? ["It is your note and not a rule, since it has no quote of the user's words."]
          : []),
      ].join(' ');
    }),
});

/** A folder that exists may be a new project; a name must be a known one. */
function projectNamed(core: Core, nameOrPath: string): number {
  const isFolder = isAbsolute(nameOrPath) && statIfAny(nameOrPath)?.isDirectory();
  return isFolder ? admitProject(core, nameOrPath) : knownProject(core, nameOrPath);
}
