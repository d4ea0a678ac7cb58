import { field, isRecord } from '../../text/json.ts';
import type { Hooks } from '../kit/agent.ts';
import { beforeOf, eventOf, fieldsOfPayload } from '../kit/hook-format.ts';
import { resultOf, useOf } from './calls.ts';

/** Each event that Cairn hooks, with Claude Code's name for it. preToolUse is left out: if its hook fails, the tool is denied. */
export const EVENTS = new Map([
  ['sessionStart', 'SessionStart'],
  ['subagentStart', 'SubagentStart'],
  ['userPromptSubmitted', 'UserPromptSubmit'],
  ['postToolUse', 'PostToolUse'],
  ['agentStop', 'Stop'],
  ['sessionEnd', 'SessionEnd'],
]);

export const hooks: Hooks = {
  read(payload, { startFolder, eventName = '' }) {
    if (!EVENTS.has(eventName)) return undefined;
    const fields = fieldsOfPayload(payload);
    const event = eventOf(
      {
        ...fields,
        hook_event_name: EVENTS.get(eventName),
        // A subagent gives its own id as the session's.
        session_id: field(fields, 'parentAgentId', 'sessionId'),
        agent_id: fields.agentId,
        tool_name: fields.toolName,
        tool_use_id: 'none',
        tool_input: fields.toolArgs,
        tool_response: isRecord(fields.toolResult) ? fields.toolResult.textResultForLlm : undefined,
      },
      { agent: 'copilot', startFolder, useOf, resultOf },
    );
    const reply = (additionalContext: string): object => ({ additionalContext });
    return event && { event, before: beforeOf(event), source: event.sessionId, reply };
  },
};
