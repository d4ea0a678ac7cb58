import * as z from 'zod';
import { parse } from '../../contract/rpc.ts';
import type { Observation } from '../../ingest/observation.ts';
import { remoteNamed } from '../../projects/remotes.ts';
import { field, isRecord } from '../../text/json.ts';
import { keyOf } from '../../text/text.ts';
import { isAllHidden, type LineFormat, type Recorder } from '../kit/recorder.ts';
import { callOfItem, resultOf, toolUseOf } from './calls.ts';

type Fields = Record<string, unknown>;

const id = z.string().min(1).max(512);
const folder = z.string().max(4096).nullish();
const fields = z.custom<Fields>(isRecord, 'expected an object');
const envelopeSchema = z.object({ payload: fields });
const itemSchema = z.object({ item: fields });
const callSchema = z.object({ call_id: id });
const turnSchema = z.object({ cwd: folder });
const metaSchema = z.object({
  id,
  cwd: folder,
  git: z.object({ branch: z.string().max(512).nullish(), repository_url: z.string().nullish() }).nullish(),
  parent_thread_id: id.nullish(),
});
const rollbackSchema = z.object({ num_turns: z.int().min(0) });
const spawnedSchema = z.object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: id }) }) });

/** What Codex adds in the user's role: the environment, instructions, skills and notices. */
const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|Warning: apply_patch was requested|<\/?(?:\w+_\w+|permissions|skill|image)\b)/;
const ENVIRONMENT = /^\s*<(?:environment_context|user_instructions)/;
const IDE_REQUEST = '## My request for Codex:';

/** Codex gives its messages no ids, and writes each prompt twice. */
interface CodexContext {
  /** The latest id that a fork's copy shares with its original. Messages take their ids from it. */
  anchor: string;
  /** Which of the two copies gave the prompt that the agent has yet to answer. */
  unanswered?: 'item' | 'event';
  /** Set in versions that say when a task starts and ends. */
  task?: 'started' | 'working';
  /** A subagent's file may replay its parent's history, and is now in a private turn of that. */
  hidden?: boolean;
  /** A script started it, with `codex exec`. */
  scripted?: boolean;
}

/** Codex CLI's rollouts. */
export const rolloutFormat: LineFormat = {
  agent: 'codex',
  telltale:
    /"type": ?"(?:session_meta|response_item|event_msg|turn_context|function_call|input_text)"|"record_type":|"instructions":/,
  bulk: /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:compacted"|world_state"|\w+","payload":\{"type":"(?:reasoning|exec_command_end|mcp_tool_call_end)")/,

  read(record, recorder) {
    const payload = (): Fields => parse(envelopeSchema, record).payload;
    recorder.locate({ timestamp: record.timestamp });
    if (record.type === 'session_meta') readMeta(payload(), recorder);
    else if (record.type === 'turn_context') recorder.locate(parse(turnSchema, payload()));
    else if (record.type === 'response_item') readItem(payload(), recorder);
    else if (record.type === 'event_msg') readEvent(payload(), recorder);
    // The oldest files have no envelope: a first line without a type, then bare items.
    else if (record.type === undefined && 'id' in record) readMeta(record, recorder);
    else if (!('payload' in record)) readItem(record, recorder);
  },
};

function stateOf({ context }: Recorder): CodexContext {
  return (context.own ??= { anchor: context.sessionId }) as CodexContext;
}

function readMeta(payload: Fields, recorder: Recorder): void {
  const meta = parse(metaSchema, payload);
  const { context } = recorder;
  // A fork replays its original's first line after its own. The first id is this conversation's.
  if (context.own) {
    if (!context.state) stateOf(recorder).anchor = meta.id;
    return;
  }
  const parent =
    meta.parent_thread_id ?? spawnedSchema.safeParse(payload.source).data?.subagent.thread_spawn.parent_thread_id;
  recorder.locate(meta);
  context.own = { anchor: meta.id, scripted: payload.source === 'exec' || payload.originator === 'codex_exec' };
  context.sessionId = parent ?? meta.id;
  context.branch = meta.git?.branch ?? undefined;
  context.remote = remoteNamed(meta.git?.repository_url ?? '') ?? undefined;
  context.subagent = parent !== undefined;
  if (context.subagent) recorder.delegate();
}

function readItem(item: Fields, recorder: Recorder): void {
  switch (item.type) {
    case 'message': {
      const texts = textsOf(item.content);
      if (item.role === 'assistant') return reply(texts.join('\n'), item.phase, recorder);
      if (item.role !== 'user') return;
      const environment = texts.find((text) => text.startsWith('<environment_context>')) ?? '';
      recorder.locate({ cwd: /(?:<cwd>|Current working directory: )([^<\n]{1,4096})/.exec(environment)?.[1] });
      const typed = texts.filter((text) => !INJECTED.test(text));
      return typed.length > 0 ? prompt(typed.join('\n'), 'item', recorder) : undefined;
    }
    case 'function_call':
    case 'custom_tool_call':
      return call(
        parse(callSchema, item).call_id,
        { use: toolUseOf(field(item, 'name'), item.arguments ?? item.input) },
        recorder,
      );
    case 'local_shell_call':
      return call(parse(callSchema, item).call_id, { use: toolUseOf('shell', item.action) }, recorder);
    case 'function_call_output':
    case 'custom_tool_call_output':
      return call(parse(callSchema, item).call_id, { result: resultOf(item.output) }, recorder);
    // A search that the provider ran has no call id, and is nothing that the agent did here.
    case 'tool_search_call':
      return call(field(item, 'call_id'), { use: toolUseOf('ToolSearch', item.arguments) }, recorder);
    case 'tool_search_output':
      return call(field(item, 'call_id'), { result: resultOf(item.tools) }, recorder);
  }
}

function readEvent(event: Fields, recorder: Recorder): void {
  const state = stateOf(recorder);
  switch (event.type) {
    case 'user_message':
      if (INJECTED.test(field(event, 'message')) && event.kind !== undefined && event.kind !== 'plain') return;
      return prompt(field(event, 'message'), 'event', recorder);
    case 'agent_message':
      return reply(field(event, 'message'), event.phase, recorder);
    case 'item_completed':
      return readCompleted(parse(itemSchema, event).item, recorder);
    case 'task_started':
      state.task = 'started';
      state.anchor = keyOf(field(event, 'turn_id') || state.anchor);
      return;
    case 'thread_rolled_back':
      return recorder.context.subagent ? undefined : recorder.takeBack(parse(rollbackSchema, event).num_turns);
    case 'task_complete':
    case 'turn_aborted':
      if (recorder.context.subagent) return recorder.handBack();
      reply(field(event, 'last_agent_message'), undefined, recorder);
      state.task = state.unanswered = undefined;
      return event.type === 'task_complete' ? recorder.end() : recorder.cutShort();
  }
}

function readCompleted(item: Fields, recorder: Recorder): void {
  if (item.type === 'UserMessage') return prompt(textsOf(item.content).join('\n'), 'event', recorder);
  if (item.type === 'AgentMessage') return reply(textsOf(item.content).join('\n'), item.phase, recorder);
  const whole = callOfItem(item);
  if (!whole) return;
  call(field(item, 'id'), { use: whole.use }, recorder);
  call(field(item, 'id'), { result: whole.result }, recorder);
}

function prompt(said: string, copy: 'item' | 'event', recorder: Recorder): void {
  const state = stateOf(recorder);
  const request = said.startsWith('# Context from my IDE') ? said.lastIndexOf(IDE_REQUEST) : -1;
  const text = request === -1 ? said : said.slice(request + IDE_REQUEST.length);
  if (recorder.context.subagent) state.hidden = isAllHidden(text);
  if (recorder.context.subagent || (state.unanswered && state.unanswered !== copy)) return;
  state.anchor = keyOf(state.anchor + text);
  const prompting = { text, byMachine: ENVIRONMENT.test(text), untyped: state.scripted };
  if (state.unanswered || state.task === 'working') recorder.interject(state.anchor, prompting);
  else recorder.prompt({ id: state.anchor, ...prompting });
  state.unanswered = copy;
}

function reply(text: string, phase: unknown, recorder: Recorder): void {
  if (!text || recorder.context.subagent) return;
  const { anchor } = worked(recorder);
  if (phase !== 'commentary') recorder.reply({ id: keyOf(anchor + text), text, final: false });
}

function call(callId: string, half: Pick<Observation, 'use' | 'result'>, recorder: Recorder): void {
  if (!callId || stateOf(recorder).hidden) return;
  if (half.use) worked(recorder).anchor = callId;
  recorder.call(`${callId}:${half.use ? 'use' : 'result'}`, callId, half);
}

function worked(recorder: Recorder): CodexContext {
  const state = stateOf(recorder);
  state.unanswered = undefined;
  state.task &&= 'working';
  return state;
}

function textsOf(content: unknown): string[] {
  return [content]
    .flat()
    .flatMap((block) => (isRecord(block) ? field(block, 'text') : typeof block === 'string' && block) || []);
}
