import * as z from 'zod';
import { recapLines } from '../contract/recap-text.ts';
import { Refusal } from '../contract/rpc.ts';
import { plainText } from '../contract/text-lines.ts';
import { boundsOfTime, TIME_FORMS } from '../core/periods.ts';
import { recap } from '../recap/recap.ts';
import { trim } from '../text/text.ts';
import { projectSchema, projectMeant } from './project.ts';
import { ANSWER_ROOM, defineTool } from './tool.ts';

const time = z.string().max(100).optional();

export const recapTool = defineTool({
  name: 'recap',
  description: 'What was done in a period, by project and branch, with its commits, what failed and what is open.',
  readOnly: true,
  input: {
    since: time.describe(`${TIME_FORMS}. By default 7d`),
    until: time.describe('In the same forms. By default now'),
    project: projectSchema.describe('A name or path, or "*" for all. By default the current project'),
  },
  async run(call, { project, ...times }) {
    const { core } = call;
    const bound = (which: 'since' | 'until'): number | undefined => {
      const text = times[which];
      const bounds = text ? boundsOfTime(text, core.clock.now()) : undefined;
      if (text && !bounds) throw new Refusal(`Give ${which} as ${TIME_FORMS}.`);
      return bounds?.[which];
    };
    const projectId = project === '*' ? undefined : projectMeant(call, project);
    const period = { projectId, since: bound('since'), until: bound('until'), full: false };
    return trim(plainText(recapLines(await recap(core, call.search, period))), ANSWER_ROOM);
  },
});
