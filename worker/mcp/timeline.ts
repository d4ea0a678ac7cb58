import * as z from 'zod';
import { Refusal } from '../contract/rpc.ts';
import { briefsWhere } from '../memory/read.ts';
import { isMessageWithheld } from '../privacy/withheld.ts';
import { messagesWhere } from '../views/evidence.ts';
import { memoryLine, messageLine } from './format.ts';
import { lookUp, refSchema } from './refs.ts';
import { defineTool } from './tool.ts';

const depth = z.int().min(0).max(50).default(5);

export const timeline = defineTool({
  name: 'timeline',
  description:
    'What came just before and after an id, oldest first: around a memory, the memories of its project; around ' +
    'an e-id, the steps of its conversation.',
  readOnly: true,
  input: { id: refSchema.describe('Such as 12 or "e345"'), before: depth, after: depth },
  run(call, { id: ref, before, after }) {
    const { core } = call;
    const { db } = core;
    const found = lookUp(core, ref);
    if (!found) throw new Refusal(`There is nothing with the id ${ref}.`);
    const { memory, evidence } = found;
    const { id, at } = memory ?? evidence;
    const side = (comparison: '<' | '>', order: 'DESC' | 'ASC', limit: number): string[] => {
      const clause = `(at, id) ${comparison} (?, ?) ORDER BY at ${order}, id ${order} LIMIT ?`;
      return memory
        ? briefsWhere(db, `project_id = ? AND ${clause}`, memory.projectId, at, id, limit).flatMap((brief) => {
            const neighbour = lookUp(core, brief.id)?.memory;
            return neighbour ? `- ${memoryLine(call, neighbour)}` : [];
          })
        : messagesWhere(db, `session_id = ? AND ${clause}`, evidence.sessionId, at, id, limit).flatMap((message) =>
            isMessageWithheld(core, { ...message, sessionId: evidence.sessionId }) ? [] : `- ${messageLine(message)}`,
          );
    };
    return [
      ...side('<', 'DESC', before).reverse(),
      `> ${memory ? memoryLine(call, memory) : messageLine(evidence)}`,
      ...side('>', 'ASC', after),
    ].join('\n');
  },
});
