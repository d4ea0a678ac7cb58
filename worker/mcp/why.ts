import * as z from 'zod';
import { Refusal } from '../contract/rpc.ts';
import { plainText } from '../contract/text-lines.ts';
import { whyLines } from '../contract/why-text.ts';
import { trim } from '../text/text.ts';
import { why } from '../why/why.ts';
import { projectSchema, projectMeant } from './project.ts';
import { ANSWER_ROOM, defineTool } from './tool.ts';

export const whyTool = defineTool({
  name: 'why',
  description: 'Why a file or folder is as it is: the turns that changed it, with their requests and reasons.',
  readOnly: true,
  input: {
    path: z.string().trim().min(1).max(4096),
    limit: z.int().min(1).max(20).default(8),
    project: projectSchema.describe('A name or path. By default the current project'),
  },
  async run(call, { project, ...file }) {
    const { core, search, caller } = call;
    const projectId = projectMeant(call, project);
    if (projectId === undefined) throw new Refusal('Say which project this is for: pass its name or path as project.');
    const cwd = projectId === caller?.projectId ? caller.cwd : undefined;
    return trim(plainText(whyLines(await why(core, search, { ...file, projectId, cwd }))), ANSWER_ROOM);
  },
});
