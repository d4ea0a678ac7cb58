// LoCoMo is by Maharana et al. (ACL 2024), under CC BY-NC 4.0. It is read from CAIRN_CORPUS, and is no part of Cairn.
import { parse } from 'date-fns';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

export interface Part {
  sessionId: string;
  at: number;
  turns: { role: 'user' | 'assistant'; text: string }[];
}

export interface Dialogue {
  name: string;
  parts: Part[];
  /** Only those that have evidence, with the parts that hold it. */
  questions: { text: string; sessionIds: string[] }[];
}

const samplesSchema = z.array(
  z.object({
    sample_id: z.string(),
    qa: z.array(z.object({ question: z.string(), evidence: z.array(z.string()).default([]) })),
    conversation: z.record(z.string(), z.unknown()),
  }),
);
const turnsSchema = z.array(z.object({ speaker: z.string(), text: z.string() }));

export function readLocomo(folder: string): Dialogue[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  const samples = files.flatMap((file) => samplesSchema.parse(JSON.parse(readFileSync(join(folder, file), 'utf8'))));
  return samples.map(({ sample_id: name, qa, conversation }, index) => {
    const sessionIdOf = (part: string): string =>
      `${String(index).padStart(8, '0')}-0000-4000-8000-${part.padStart(12, '0')}`;
    const numbers = Object.keys(conversation).flatMap((key) => /^session_(\d+)$/.exec(key)?.[1] ?? []);
    const parts = numbers.map((number): Part => {
      const date = String(conversation[`session_${number}_date_time`]);
      return {
        sessionId: sessionIdOf(number),
        at: parse(date, "h:mm a 'on' d MMMM, yyyy", 0).getTime(),
        turns: turnsSchema.parse(conversation[`session_${number}`]).map(({ speaker, text }) => ({
          role: speaker === conversation.speaker_a ? 'user' : 'assistant',
          text: `${speaker}: ${text}`,
        })),
      };
    });
    const questions = qa.map(({ question, evidence }) => ({
      text: question,
      sessionIds: (evidence.join(' ').match(/(?<=D:?)\d+(?=:)/g) ?? []).map(sessionIdOf),
    }));
    return { name, parts, questions: questions.filter(({ sessionIds }) => sessionIds.length > 0) };
  });
}

/** A part as Claude Code would have written it. */
export function transcriptOf({ sessionId, at, turns }: Part, cwd: string): string {
  const lines = turns.map(({ role, text }, index) => ({
    type: role,
    uuid: `${sessionId}-${index}`,
    parentUuid: index > 0 ? `${sessionId}-${index - 1}` : null,
    isSidechain: false,
    sessionId,
    cwd,
    timestamp: new Date(at + index * 1000).toISOString(),
    message:
      role === 'user'
        ? { role, content: text }
        : { role, id: `msg_${sessionId}_${index}`, content: [{ type: 'text', text }], stop_reason: 'end_turn' },
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
