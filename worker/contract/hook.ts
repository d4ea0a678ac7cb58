import * as z from 'zod';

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
export const hookSchema = z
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
