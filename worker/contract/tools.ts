import * as z from 'zod';

/** What `cairn mcp` knows of the program that started it. */
const stdioClientSchema = z.object({
  /** As it introduced itself, such as `codex-mcp-client`. */
  name: z.string().max(512),
  /** Stands for its conversation where that is not known. One for each run of `cairn mcp`. */
  sessionId: z.string().min(1).max(512),
  /** A folder, or a project's name. Absent if it works in no project. */
  project: z.string().min(1).max(4096).optional(),
  /** Nothing of its run may be stored. */
  off: z.boolean(),
});

export const toolCallSchema = z.object({
  name: z.string().max(512),
  args: z.unknown(),
  /** The request's `_meta`. */
  meta: z.unknown().optional(),
  client: stdioClientSchema.optional(),
});

export type StdioClient = z.output<typeof stdioClientSchema>;
export type ToolCall = z.output<typeof toolCallSchema>;
