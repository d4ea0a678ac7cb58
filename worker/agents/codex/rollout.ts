import * as z from 'zod';
import { parse } from '../../contract/rpc.ts';
import { mayRepeat } from '../../conversations/call-keys.ts';
import { SECOND } from '../../core/clock.ts';
import type { Observation } from '../../ingest/observation.ts';
import { isWhollyPrivate } from '../../ingest/prompt.ts';
import { remoteNamed } from '../../projects/remotes.ts';
import { field, isRecord } from '../../text/json.ts';
import { stripTags } from '../../text/strip-tags.ts';
import { keyOf } from '../../text/text.ts';
import type { LineFormat } from '../kit/line-format.ts';
import { textsOf } from '../kit/output.ts';
import type { Recorder } from '../kit/recorder.ts';
import { callOfItem, resultOf, toolUseOf } from './calls.ts';
import { titleInIndex } from './titles.ts';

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
  forked_from_id: id.nullish(),
  history_base: z.object({ thread_id: id, end_ordinal_exclusive: z.int() }).nullish(),
});
const rollbackSchema = z.object({ num_turns: z.int().min(0) });
const spawnedSchema = z.object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: id }) }) });

/** What Codex adds in the user's role: the environment, instructions, skills and notices. */
const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|Warning: apply_patch was requested|<\/?(?:\w+_\w+|permissions|skill|image)\b)/;
const ENVIRONMENT = /^\s*<(?:environment_context|user_instructions)/;
const TIMED_ID = /^[\da-f]{8}-[\da-f]{4}-7/;
const COPYING_TAKES = 2 * SECOND;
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
  /** The id of the current task, which its hooks give too. */
  turnId?: string;
  /** In a turn that `/import` copied from another agent, which Cairn reads from that agent's own history. */
  foreign?: boolean;
  /** The file's own id and the time of its first line. */
  id?: string;
  beganAt?: number;
  forked?: boolean;
  /** The id that ends the file's name, and with it the number of the line at which the current task started. */
  fileId?: string;
  place?: string;
}

/** Codex CLI's rollouts. */
export const rolloutFormat: LineFormat = {
  agent: 'codex',
  telltale:
    /"type": ?"(?:session_meta|response_item|event_msg|turn_context|function_call|input_text)"|"record_type":|"instructions":/,
  bulk: /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:compacted"|world_state"|\w+","payload":\{"type":"(?:reasoning|exec_command_end|mcp_tool_call_end)")/,

  titleBeside: titleInIndex,

  read(record, recorder) {
    const payload = (): Fields => parse(envelopeSchema, record).payload;
    recorder.locate({ timestamp: record.timestamp });
    if (record.type === 'session_meta') readMeta(payload(), recorder);
    else if (record.type === 'turn_context') recorder.locate(parse(turnSchema, payload()));
    else if (record.type === 'response_item') readItem(payload(), recorder);
    else if (record.type === 'event_msg') readEvent(payload(), record.ordinal, recorder);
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
    if (!context.state) Object.assign(context.own, { anchor: meta.id, forked: true });
    return;
  }
  const parent =
    meta.parent_thread_id ?? spawnedSchema.safeParse(payload.source).data?.subagent.thread_spawn.parent_thread_id;
  const base = meta.history_base;
  recorder.locate(meta);
  context.own = {
    anchor: meta.id,
    scripted: payload.source === 'exec' || payload.originator === 'codex_exec',
    id: meta.id,
    beganAt: context.at,
    forked: Boolean(meta.forked_from_id),
    // Until now the conversation went by the file's name.
    fileId: context.sessionId.slice(-meta.id.length),
  } satisfies CodexContext;
  context.sessionId = parent ?? meta.id;
  context.branch = meta.git?.branch ?? undefined;
  context.remote = remoteNamed(meta.git?.repository_url ?? '') ?? undefined;
  context.subagent = parent !== undefined;
  context.agentId = context.subagent ? meta.id : undefined;
  if (context.subagent) recorder.delegate();
  // A rewind goes on in a new file, which names the place where it cut an earlier one.
  else if (base) recorder.takeBackAt(`${base.thread_id}:${base.end_ordinal_exclusive}`);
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
        { use: toolUseOf(toolOf(item), item.arguments ?? item.input) },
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

/** An MCP tool goes by its server's name and its own, as in hooks. */
function toolOf(item: Fields): string {
  const namespace = field(item, 'namespace');
  return (namespace.startsWith('mcp__') ? namespace.replace(/(?:__)?$/, '__') : '') + field(item, 'name');
}

function readEvent(event: Fields, ordinal: unknown, recorder: Recorder): void {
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
      state.place = typeof ordinal === 'number' ? `${state.fileId}:${ordinal}` : undefined;
      state.turnId = field(event, 'turn_id').slice(0, 512) || undefined;
      state.foreign = state.turnId?.startsWith('external-import-turn-');
      state.anchor = keyOf(field(event, 'turn_id') || state.anchor);
      return;
    case 'thread_name_updated':
      return recorder.titles.name({ text: field(event, 'thread_name'), chosen: true });
    case 'thread_rolled_back':
      return recorder.context.subagent ? undefined : recorder.takeBack(parse(rollbackSchema, event).num_turns);
    case 'task_complete':
    case 'turn_aborted':
      if (recorder.context.subagent) return recorder.handBack();
      reply(field(event, 'last_agent_message'), undefined, recorder);
      state.task = state.unanswered = state.turnId = state.foreign = undefined;
      return event.type === 'task_complete' ? recorder.end() : recorder.cutShort();
  }
}

function readCompleted(item: Fields, recorder: Recorder): void {
  if (item.type === 'UserMessage') return prompt(textsOf(item.content).join('\n'), 'event', recorder);
  if (item.type === 'AgentMessage') return reply(textsOf(item.content).join('\n'), item.phase, recorder);
  const whole = callOfItem(item);
  // Only the call's own lines tell two calls with one id apart.
  if (!whole || mayRepeat(field(item, 'id'))) return;
  call(field(item, 'id'), { use: whole.use }, recorder);
  call(field(item, 'id'), { result: whole.result }, recorder);
}

/** A prompt without what an editor put before it. */
export function typedText(said: string): string {
  const request = said.startsWith('# Context from my IDE') ? said.lastIndexOf(IDE_REQUEST) : -1;
  return request === -1 ? said : said.slice(request + IDE_REQUEST.length);
}

function prompt(said: string, copy: 'item' | 'event', recorder: Recorder): void {
  const state = stateOf(recorder);
  const text = typedText(said);
  if (recorder.context.subagent) state.hidden = isAllHidden(text) || isWhollyPrivate(text);
  if (recorder.context.subagent || state.foreign || (state.unanswered && state.unanswered !== copy)) return;
  state.anchor = keyOf(state.anchor + text);
  const prompting = { text, byMachine: ENVIRONMENT.test(text), untyped: state.scripted };
  if (state.unanswered || state.task === 'working') recorder.interject(state.anchor, prompting);
  else {
    const { anchor, turnId: promptId, place: parentLine } = state;
    recorder.prompt({ id: anchor, promptId, parentLine, copied: isCopy(state, recorder), ...prompting });
    state.place = undefined;
  }
  state.unanswered = copy;
}

/** Whether a text is nothing but private or injected parts. */
function isAllHidden(text: string): boolean {
  return text.trim() !== '' && stripTags(text).stripped.trim() === '';
}

/** Older versions start a fork with its original's lines, all written at once. Turn ids, where there are any, sort by time. */
function isCopy({ forked, turnId, id: ownId = '', beganAt = 0 }: CodexContext, { context }: Recorder): boolean {
  if (!forked) return false;
  return turnId && TIMED_ID.test(turnId) && TIMED_ID.test(ownId)
    ? turnId < ownId
    : context.at - beganAt < COPYING_TAKES;
}

function reply(text: string, phase: unknown, recorder: Recorder): void {
  if (!text || recorder.context.subagent || stateOf(recorder).foreign) return;
  const { anchor } = worked(recorder);
  if (phase !== 'commentary') recorder.reply({ id: keyOf(anchor + text), text, final: false });
}

function call(callId: string, half: Pick<Observation, 'use' | 'result'>, recorder: Recorder): void {
  const state = stateOf(recorder);
  if (!callId || state.hidden || state.foreign) return;
  const unique = mayRepeat(callId) ? (state.anchor = keyOf(state.anchor + callId)) : callId;
  if (half.use) worked(recorder).anchor = unique;
  recorder.call(`${unique}:${half.use ? 'use' : 'result'}`, callId, half);
}

function worked(recorder: Recorder): CodexContext {
  const state = stateOf(recorder);
  state.unanswered = undefined;
  state.task &&= 'working';
  return state;
}
