import { existsSync } from 'node:fs';
import * as z from 'zod';
import type { HookEvent } from '../../ingest/events.ts';
import { field } from '../../text/json.ts';
import type { Hooks } from '../kit/agent.ts';
import { eventOf, fieldsOfPayload, replyTo } from '../kit/hook-format.ts';
import { nameOf } from '../kit/lines.ts';
import { resultOf, toolUseOf } from './calls.ts';
import { typedText } from './rollout.ts';

const metaSchema = z.object({ callId: z.string() });

/** Codex has no tool for reading. It prints a file with one of these, and perhaps pipes that on. */
const PRINTS_FILE =
  /^(?:cat|nl|head|tail|sed -n|Get-Content)\b[^|;&<>]{0,200} ['"]?([^\s'"|;&<>]{1,1000})['"]? *(?:\||$)/;

export const hooks: Hooks = {
  read(payload) {
    const fields = fieldsOfPayload(payload);
    const event = eventOf(
      // A subagent's turns have ids of their own, while its work belongs to the turn that asked for it.
      { ...fields, prompt_id: fields.agent_id ? undefined : fields.turn_id },
      { agent: 'codex', useOf: toolUseOf, resultOf, promptingOf: (text) => ({ text: typedText(text) }) },
    );
    const transcript = field(fields, 'transcript_path');
    // Only the rollout has exit codes. A run that keeps none, or keeps it in a container, is captured from its hooks.
    const source = transcript && existsSync(transcript) ? nameOf(transcript) : undefined;
    if (!event || (!source && event.kind === 'prompt' && event.subagent)) return undefined;
    return { event, before: readBefore(event), source, reply: replyTo(fields.hook_event_name) };
  },
  callIdOf: (meta) => metaSchema.safeParse(meta).data?.callId,
};

function readBefore(event: HookEvent): HookEvent | undefined {
  if (event.kind !== 'after-call' || event.use.action !== 'command') return undefined;
  const file = PRINTS_FILE.exec(field(event.use.input, 'command'))?.[1];
  return file
    ? { ...event, kind: 'before-call', use: { ...event.use, action: 'read', input: { file_path: file } } }
    : undefined;
}
