import * as z from 'zod';
import { field } from '../../text/json.ts';
import type { Hooks } from '../kit/agent.ts';
import { eventOf, fieldsOfPayload, replyTo } from '../kit/hook-format.ts';
import { claudeResult, claudeUse } from './calls.ts';
import { promptingOf } from './prompts.ts';
import { switchedOffSince } from './switched-off.ts';

const metaSchema = z.object({ 'claudecode/toolUseId': z.string() });

const MACHINE_SOURCES = new Set(['system', 'loop_wakeup', 'schedule_wakeup', 'poll_event']);

export const hooks: Hooks = {
  read(payload, { startFolder, entrypoint }) {
    const fields = fieldsOfPayload(payload);
    // Cursor runs Claude Code's plugins too. It is captured through its own hooks, once it is connected.
    if ('cursor_version' in fields) return undefined;
    const event = eventOf(fields, {
      agent: 'claude',
      startFolder,
      useOf: claudeUse,
      resultOf: claudeResult,
      promptingOf: (text, source) => promptingOf(text, MACHINE_SOURCES.has(source), entrypoint),
    });
    return event && { event, transcript: field(fields, 'transcript_path'), reply: replyTo(fields.hook_event_name) };
  },
  callIdOf: (meta) => metaSchema.safeParse(meta).data?.['claudecode/toolUseId'],
  switchedOffSince,
};
