import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { parse } from '../../contract/rpc.ts';
import { mayRepeat } from '../../conversations/call-keys.ts';
import { SECOND } from '../../core/clock.ts';
import { field, isRecord } from '../../text/json.ts';
import { textsOf } from '../kit/output.ts';
import type { LineFormat } from '../kit/line-format.ts';
import type { Recorder } from '../kit/recorder.ts';
import { resultOf, useOf, withoutHookContext } from './calls.ts';
import { isSubagent, projectOf } from './layout.ts';
import { linesOfOldChat } from './old-chat.ts';
import { switchedOffSince } from './switched-off.ts';

const id = z.string().min(1).max(512);
const headerSchema = z.object({ sessionId: id, kind: z.string().nullish(), cwd: z.string().optional() });
const callSchema = z.object({
  id,
  name: id,
  args: z.unknown().optional(),
  status: z.string().trim().toLowerCase(),
  timestamp: z.unknown().optional(),
  result: z.unknown().optional(),
  agentId: id.nullish(),
});
const messageSchema = z.object({
  id,
  content: z.unknown().optional(),
  displayContent: z.unknown().optional(),
  toolCalls: z.array(callSchema).nullish(),
});
const responseSchema = z.object({ functionResponse: z.object({ response: z.record(z.string(), z.unknown()) }) });

type Message = z.output<typeof messageSchema>;

/** What Gemini writes in the user's role. */
const INJECTED =
  /^(?:<session_context>|<state_snapshot>|Please continue\.$|System: |I ran the following shell command:|Here is (?:the user's editor context|a summary of changes in the user's editor context))/;
const WORKSPACE = /Workspace Directories:\*\*\s+- (.{1,4096})/;
const ATTACHED_FILES = '--- Content from referenced files ---';
const ENDED = new Set(['success', 'error', 'cancelled']);

/** Gemini CLI's chats. A message is written again whenever it changes, so each call is met several times. */
export const chatFormat: LineFormat = {
  agent: 'gemini',
  telltale: /"projectHash":|^\{"\$set":|"type": ?"gemini"/,
  bulk: /^\{"\$patch":/,
  // Nothing marks a turn's last message, but a message's calls are written right after its text.
  replyStandsAfter: SECOND,
  switchedOffSince,
  asLines: linesOfOldChat,
  begin(path) {
    const cwd = projectOf(path);
    return { cwd, startFolder: cwd, ...(isSubagent(path) && { sessionId: basename(dirname(path)), subagent: true }) };
  },

  read(record, recorder) {
    recorder.locate({ timestamp: record.timestamp ?? record.startTime });
    if ('projectHash' in record) readHeader(parse(headerSchema, record), recorder);
    else if (record.type === 'user') readUser(parse(messageSchema, record), recorder);
    else if (record.type === 'gemini') readModel(parse(messageSchema, record), recorder);
    else if (recorder.context.subagent)
      return isRecord(record.$set) && record.$set.summary ? recorder.handBack() : undefined;
    else if (isRecord(record.$set)) recorder.titles.name({ text: field(record.$set, 'summary'), chosen: false });
    // It is also how Gemini drops a prompt that the API refused.
    else if ('$rewindTo' in record) recorder.takeBackFrom(field(record, '$rewindTo'));
    else if (record.type === 'error' || (record.type === 'info' && record.content === 'Request cancelled.'))
      recorder.cutShort();
  },
};

function readHeader({ sessionId, kind, cwd }: z.output<typeof headerSchema>, recorder: Recorder): void {
  const { context } = recorder;
  recorder.locate({ cwd });
  if (!context.subagent) context.sessionId = sessionId;
  if (!context.subagent && kind !== 'subagent') return;
  Object.assign(context, { subagent: true, agentId: sessionId });
  recorder.delegate();
}

function readUser({ id: lineId, content, displayContent }: Message, recorder: Recorder): void {
  // A call's result is written again as the user's message, perhaps with text beside it.
  if ([content].flat().some((part) => isRecord(part) && 'functionResponse' in part)) return;
  const said = textsOf(displayContent ?? content).join('\n');
  const text = typedText(said);
  // The only sign of `gemini -p` is that it puts what was recalled at the start before the prompt.
  const untyped = said.startsWith('<hook_context>');
  if (text.startsWith('<session_context>') && !recorder.context.cwd)
    recorder.locate({ cwd: WORKSPACE.exec(text)?.[1] });
  if (text && !INJECTED.test(text) && !recorder.context.subagent) recorder.propose({ id: lineId, text, untyped });
}

export function typedText(prompt: string): string {
  return withoutHookContext(prompt.split(ATTACHED_FILES, 1).join(''));
}

function readModel({ id: lineId, content, toolCalls }: Message, recorder: Recorder): void {
  if (toolCalls?.length) {
    recorder.goOn();
    for (const [index, call] of toolCalls.entries())
      if (ENDED.has(call.status)) readCall(`${lineId}:${index}`, call, recorder);
    return;
  }
  // Compaction writes its summary, and the turns that it keeps, as new messages. The model's own have plain text.
  if (typeof content !== 'string') recorder.withdraw();
  else if (content && !recorder.context.subagent) recorder.reply({ id: lineId, text: content, final: false });
}

function readCall(place: string, call: z.output<typeof callSchema>, recorder: Recorder): void {
  const { output, error } = responseSchema.safeParse([call.result].flat()[0]).data?.functionResponse.response ?? {};
  const result = resultOf(error ?? output, call.status !== 'success');
  recorder.locate({ timestamp: call.timestamp });
  // A call whose id was used before is written over the earlier one.
  const lineId = mayRepeat(call.id) ? `${place}:${recorder.context.at}` : place;
  recorder.call(`${lineId}:use`, call.id, { use: useOf(call.name, call.args) });
  recorder.call(`${lineId}:result`, call.id, {
    result: { ...result, neverRan: call.status === 'cancelled', startedAgent: call.agentId ?? undefined },
  });
}
