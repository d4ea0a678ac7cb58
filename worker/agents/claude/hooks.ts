import * as z from 'zod';
import { parse } from '../../contract/rpc.ts';
import type { Origin } from '../../conversations/origin.ts';
import type { HookEvent } from '../../ingest/events.ts';
import type { Hooks } from '../kit/agent.ts';
import { claudeResult, claudeUse } from './calls.ts';
import { promptingOf } from './prompts.ts';
import { switchedOffSince } from './switched-off.ts';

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

/** The fields of Claude Code's hook payloads that Cairn uses. Other fields, and other events, are let be. */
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

type HookPayload = z.output<typeof hookSchema>;

const metaSchema = z.object({ 'claudecode/toolUseId': z.string() });

const MACHINE_SOURCES = new Set(['system', 'loop_wakeup', 'schedule_wakeup', 'poll_event']);
const CAUSES = new Map<string, 'resume' | 'fork' | 'compaction'>([
  ['resume', 'resume'],
  ['fork', 'fork'],
  ['compact', 'compaction'],
]);

export const hooks: Hooks = {
  read(payload, startFolder, entrypoint) {
    const hook = parse(hookSchema, payload);
    const event = eventOf(hook, startFolder, entrypoint);
    const hookEventName = hook.hook_event_name;
    return (
      event && { event, reply: (additionalContext) => ({ hookSpecificOutput: { hookEventName, additionalContext } }) }
    );
  },
  callIdOf: (meta) => metaSchema.safeParse(meta).data?.['claudecode/toolUseId'],
  switchedOffSince,
};

function eventOf(hook: HookPayload, startFolder?: string, entrypoint?: string): HookEvent | undefined {
  const origin: Origin = {
    sessionId: hook.session_id,
    agent: 'claude',
    cwd: hook.cwd,
    startFolder,
    promptId: hook.prompt_id,
    subagent: Boolean(hook.agent_id),
    agentId: hook.agent_id,
  };
  const call = { ...origin, toolUseId: hook.tool_use_id ?? '', use: claudeUse(hook.tool_name ?? '', hook.tool_input) };
  switch (hook.hook_event_name) {
    case 'SessionStart':
      return { ...origin, kind: 'start', cause: CAUSES.get(hook.source ?? '') ?? 'new' };
    case 'SubagentStart':
      return { ...origin, kind: 'start', cause: 'subagent' };
    case 'UserPromptSubmit':
      return {
        ...origin,
        kind: 'prompt',
        ...promptingOf(hook.prompt ?? '', MACHINE_SOURCES.has(hook.source ?? ''), entrypoint),
      };
    case 'PreToolUse':
      return { ...call, kind: 'before-call' };
    case 'PostToolUse':
      return { ...call, kind: 'after-call', result: claudeResult(hook.tool_response, false) };
    case 'PostToolUseFailure': {
      const result = claudeResult(hook.error, true);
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
