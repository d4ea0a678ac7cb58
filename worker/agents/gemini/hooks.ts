import { field, isRecord } from '../../text/json.ts';
import type { Hooks } from '../kit/agent.ts';
import { beforeOf, eventOf, fieldsOfPayload, replyTo } from '../kit/hook-format.ts';
import { nameOf } from '../kit/lines.ts';
import { resultOf, useOf } from './calls.ts';
import { typedText } from './chat.ts';

/** Each event that Cairn hooks, with Claude Code's name for it. */
export const EVENTS = new Map([
  ['SessionStart', 'SessionStart'],
  ['BeforeAgent', 'UserPromptSubmit'],
  ['AfterTool', 'PostToolUse'],
  ['AfterAgent', 'Stop'],
  ['SessionEnd', 'SessionEnd'],
]);

export const hooks: Hooks = {
  read(payload, { startFolder }) {
    const fields = fieldsOfPayload(payload);
    const name = field(fields, 'hook_event_name');
    const response = isRecord(fields.tool_response) ? fields.tool_response : {};
    // Gemini drops what a hook adds to a tool's own error, which would then be noted as given.
    if (response.error) return undefined;
    const event = eventOf(
      { ...fields, hook_event_name: EVENTS.get(name) ?? name, tool_use_id: 'none', tool_response: response.llmContent },
      { agent: 'gemini', startFolder, useOf, resultOf, promptingOf: (prompt) => ({ text: typedText(prompt) }) },
    );
    const source = nameOf(field(fields, 'transcript_path'));
    return event && { event, before: beforeOf(event), source, reply: replyTo(name) };
  },
};
