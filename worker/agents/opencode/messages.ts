import * as z from 'zod';
import { parse } from '../../contract/rpc.ts';
import { keyOf } from '../../text/text.ts';
import type { Recorder } from '../kit/recorder.ts';
import { resultOf, useOf } from './calls.ts';
import type { Part, Session } from './database.ts';

const id = z.string().min(1).max(512);
const messageSchema = z.object({
  role: z.enum(['user', 'assistant']),
  time: z.object({ created: z.int(), completed: z.int().nullish() }),
  finish: z.string().nullish(),
  error: z.unknown().optional(),
  /** True for the summary that compaction writes. A user's message has an object here. */
  summary: z.unknown().optional(),
});
const partSchema = z.object({
  type: z.string(),
  text: z.string().nullish(),
  synthetic: z.boolean().nullish(),
  ignored: z.boolean().nullish(),
});
const callSchema = z.object({ tool: id, callID: id, state: z.looseObject({ status: z.string() }) });

export type Message = z.output<typeof messageSchema>;

/** `opencode run` forbids the agent to ask questions, since nobody is there to answer. */
const SCRIPTED = /"permission":"question","pattern":"\*","action":"deny"/;

const RUNNING = /"state":\{"status":"(?:pending|running)"/;

export function messageOf(json: string): Message {
  return parse(messageSchema, JSON.parse(json));
}

function hasEnded({ role, time, error }: Message): boolean {
  return role === 'assistant' && Boolean(time.completed ?? error);
}

/** A command that the user ran is marked as ended before its output is stored. */
export function isComplete(message: Message, parts: Part[]): boolean {
  return hasEnded(message) && !parts.some(({ data }) => RUNNING.test(data));
}

/** A fork copies messages under new ids, so a line's id is made of what stays: its folder, time and text. */
export function recordMessage(message: Message, rows: Part[], session: Session, recorder: Recorder): void {
  const { context } = recorder;
  const records = rows.map(({ data }): unknown => JSON.parse(data));
  const parts = records.map((record) => parse(partSchema, record));
  const calls = records.filter((_, index) => parts[index]?.type === 'tool').map((call) => parse(callSchema, call));
  const texts = parts.filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored);
  const text = texts.map((part) => part.text).join('\n');
  const lineId = (what: string): string => keyOf(`${session.directory} ${message.time.created} ${what}`);

  context.at = message.time.created;
  if (message.role === 'user') {
    const copied = message.time.created < session.createdAt;
    // The message is dated before its hook has run, and that hook may be what marks the run as CAIRN_OFF.
    if (!copied) context.at = rows[0]?.storedAt ?? context.at;
    if (context.subagent) return recorder.delegate();
    const prompting = { text, untyped: SCRIPTED.test(session.permission ?? '') };
    const opener = { id: lineId(text), ...prompting, parentLine: context.turn ?? 'root' };
    // Without typed text it comes of compaction, a command that the user ran, or a background task.
    if (!text) return recorder.notice({ ...opener, byMachine: true, reportsCall: '' });
    if (context.state === 'open' && context.own) return recorder.interject(opener.id, prompting);
    return recorder.prompt({ ...opener, copied });
  }

  if (message.summary === true) return;
  context.at = message.time.completed ?? context.at;
  for (const [index, { tool, callID, state }] of calls.entries()) {
    if (state.status !== 'completed' && state.status !== 'error') continue;
    const call = lineId(`${index} ${callID}`);
    recorder.call(`${call}:use`, callID, { use: useOf(tool, state.input) });
    recorder.call(`${call}:result`, callID, { result: resultOf(state) });
  }
  // A refused call stops the work, although the model had more in mind.
  const stopped = !hasEnded(message) || message.error || calls.some(({ state }) => resultOf(state).neverRan);
  const goesOn = !stopped && (message.finish === 'tool-calls' || (calls.length > 0 && Boolean(message.finish)));
  context.own = goesOn ? { working: true } : undefined;
  if (goesOn) return;
  if (context.subagent) return recorder.handBack();
  if (stopped) return recorder.cutShort();
  recorder.reply({ id: lineId(`reply ${text}`), text, final: true });
  recorder.end();
}
