import * as z from 'zod';
import type { Evidence } from '../contract/activity.ts';
import type { Memory } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import { isMessageWithheld } from '../privacy/withheld.ts';
import { recordOpened } from '../recall/record.ts';
import { trim } from '../text/text.ts';
import { evidenceOfMemory } from '../views/evidence.ts';
import { evidenceBody, memoryBody, memoryLine, messageLine } from './format.ts';
import { lookUp, refSchema } from './refs.ts';
import { ANSWER_ROOM, defineTool } from './tool.ts';

/** Under a memory: how many messages are listed, how many of them with their text, and how much of it. */
const EVIDENCE = { listed: 15, quoted: 4, length: 700 };

export const getObservations = defineTool({
  name: 'get_observations',
  description: 'The full text of memories with the evidence behind them, or of single pieces of evidence.',
  readOnly: true,
  input: { ids: z.array(refSchema).min(1).max(20).describe('Such as [12, "e345"]') },
  async run(call, { ids }) {
    const { core, caller } = call;
    const entries = [...new Set(ids)].map((ref) => ({ ref, found: lookUp(core, ref) }));
    const room = Math.floor(ANSWER_ROOM / entries.length);
    const opened = entries.flatMap(({ found }) => found?.memory?.id ?? []);
    if (caller && opened.length > 0) await core.db.commit(() => recordOpened(core, caller, opened));
    return entries
      .map(({ ref, found }) => {
        if (!found) return `There is nothing with the id ${ref}.`;
        if (!found.memory) return `${messageLine(found.evidence)}\n${evidenceBody(found.evidence, room)}`;
        const text = `${memoryLine(call, found.memory)}\n${trim(memoryBody(found.memory), room)}`;
        return text + evidenceUnder(core, found.memory, room - text.length);
      })
      .join('\n\n');
  },
});

/** Failures and edits tell the most, then what was asked and answered. */
function rankOf({ isError, diff, action }: Evidence): number {
  return isError || diff ? 0 : action === null ? 1 : action === 'command' ? 2 : 3;
}

function evidenceUnder(core: Core, memory: Memory, room: number): string {
  const all = evidenceOfMemory(core.db, memory.id).filter((evidence) => !isMessageWithheld(core, evidence));
  const ranked = all.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, EVIDENCE.listed);
  const texts = new Map<Evidence, string>();
  for (const [index, evidence] of ranked.entries()) {
    const line = `- ${messageLine(evidence)}`;
    const body = index < EVIDENCE.quoted && rankOf(evidence) < 3 ? evidenceBody(evidence, EVIDENCE.length) : '';
    const quoted = body && body !== evidence.label ? `${line}\n${body.replace(/^/gm, '    ')}` : line;
    const text = [quoted, line].find(({ length }) => length <= room);
    if (!text) break;
    room -= text.length;
    texts.set(evidence, text);
  }
  if (all.length === 0) return '';
  const heading = texts.size < all.length ? `Evidence (${texts.size} of ${all.length} messages):` : 'Evidence:';
  return ['', heading, ...all.flatMap((evidence) => texts.get(evidence) ?? [])].join('\n');
}
