// Claude Code's hook format. The other agents follow it closely, and each one's folder maps what differs onto it.
import * as z from 'zod';
import { parse, Refusal } from '../../contract/rpc.ts';
import type { Origin } from '../../conversations/origin.ts';
import type { HookEvent } from '../../ingest/events.ts';
import type { ToolResult } from '../../ingest/observation.ts';
import type { Prompting } from '../../ingest/prompt.ts';
import { isRecord } from '../../text/json.ts';
import type { ToolUse } from '../../tool-calls/call.ts';
import type { Hook } from './agent.ts';

const id = z.string().min(1).max(512);

/** Absent and null mean the same. */
function optional<Schema extends z.ZodType>(schema: Schema): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

const REQUIRED = new Map<string, ('prompt' | 'tool_name' | 'tool_use_id')[]>([
  ['UserPromptSubmit', ['prompt']],
  ['PostToolUse', ['tool_name', 'tool_use_id']],
  ['PostToolUseFailure', ['tool_name', 'tool_use_id']],
]);

/** The fields that Cairn uses. Other fields, and other events, are let be. */
const hookSchema = z
  .object({
    hook_event_name: id,
    session_id: id,
    cwd: z.string().min(1).max(4096),
    prompt_id: optional(z.string().max(512)),
    agent_id: optional(z.string()),
    source: optional(z.string()),
    prompt: optional(z.string()),
    tool_name: optional(id),
    tool_use_id: optional(id),
    tool_input: z.unknown().optional(),
    tool_response: z.unknown().optional(),
    error: optional(z.string()),
    is_interrupt: optional(z.boolean()),
    last_assistant_message: optional(z.string()),
  })
  .check(({ value, issues }) => {
    for (const name of REQUIRED.get(value.hook_event_name) ?? []) {
      if (value[name] === undefined)
        issues.push({ code: 'custom', path: [name], input: value, message: `${value.hook_event_name} needs it` });
    }
  });

export type HookPayload = z.output<typeof hookSchema>;

/** What is one agent's own in a payload. */
interface Dialect {
  agent: string;
  startFolder?: string;
  useOf(tool: string, input: unknown): ToolUse;
  resultOf(response: unknown, isError: boolean): ToolResult;
  promptingOf?(text: string, source: string): Prompting;
}

const CAUSES = new Map<string, 'resume' | 'fork' | 'compaction'>([
  ['resume', 'resume'],
  ['fork', 'fork'],
  ['compact', 'compaction'],
]);

/** A payload whose fields are about to be mapped. */
export function fieldsOfPayload(payload: unknown): Record<string, unknown> {
  if (!isRecord(payload)) throw new Refusal('expected an object');
  return payload;
}

export function replyTo(hookEventName: unknown): Hook['reply'] {
  return (additionalContext) => ({ hookSpecificOutput: { hookEventName, additionalContext } });
}

/** For an agent that takes no text before a call: what is known of the call's file is recalled after it. */
export function beforeOf(event: HookEvent): HookEvent | undefined {
  return event.kind === 'after-call' && ['read', 'edit'].includes(event.use.action)
    ? { ...event, kind: 'before-call' }
    : undefined;
}

export function eventOf(payload: unknown, dialect: Dialect): HookEvent | undefined {
  const hook = parse(hookSchema, payload);
  const { prompt: text = '', source = '' } = hook;
  const origin: Origin = {
    sessionId: hook.session_id,
    agent: dialect.agent,
    cwd: hook.cwd,
    startFolder: dialect.startFolder,
    promptId: hook.prompt_id,
    subagent: Boolean(hook.agent_id),
    agentId: hook.agent_id,
  };
  const use = dialect.useOf(hook.tool_name ?? '', hook.tool_input);
  const call = { ...origin, toolUseId: hook.tool_use_id ?? '', use };
  switch (hook.hook_event_name) {
    case 'SessionStart':
      return { ...origin, kind: 'start', cause: CAUSES.get(source) ?? 'new' };
    case 'SubagentStart':
      return { ...origin, kind: 'start', cause: 'subagent' };
    case 'UserPromptSubmit':
      return { ...origin, kind: 'prompt', ...(dialect.promptingOf?.(text, source) ?? { text }) };
    case 'PreToolUse':
      return { ...call, kind: 'before-call' };
    case 'PostToolUse':
      return { ...call, kind: 'after-call', result: dialect.resultOf(hook.tool_response, false) };
    case 'PostToolUseFailure': {
      const result = dialect.resultOf(hook.error, true);
      return { ...call, kind: 'after-call', result: { ...result, neverRan: hook.is_interrupt || result.neverRan } };
    }
    case 'Stop':
      return { ...origin, kind: 'turn-end', text: hook.last_assistant_message ?? '' };
    // After an API error the last message is that error, not a reply.
    case 'StopFailure':
    case 'Interrupt':
      return { ...origin, kind: 'turn-end', text: '' };
    case 'SessionEnd':
      return { ...origin, kind: 'end' };
    default:
      return undefined;
  }
}
