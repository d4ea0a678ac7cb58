import * as z from 'zod';
import { parse } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import type { Search } from '../search/search.ts';
import type { Recipient } from '../recall/recipient.ts';

/** Characters in one answer. Claude Code moves a much longer result to a file. */
export const ANSWER_ROOM = 24_000;

export interface Call {
  core: Core;
  search: Search;
  caller: Recipient | undefined;
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  readOnly: boolean;
  /** Asks the client to show it to the model from the start, since the model has to think of it unprompted. */
  alwaysLoaded?: boolean;
  input: Shape;
  run(call: Call, args: z.output<z.ZodObject<Shape>>): string | Promise<string>;
}

export interface Tool extends Pick<Definition<z.ZodRawShape>, 'name' | 'description' | 'readOnly' | 'alwaysLoaded'> {
  schema: z.ZodType;
  run(call: Call, args: unknown): string | Promise<string>;
}

/**
 * An unknown argument is refused: it may be a misspelt filter. The server checks the arguments and the worker checks
 * them again, so a schema must accept its own output.
 */
export function defineTool<Shape extends z.ZodRawShape>(tool: Definition<Shape>): Tool {
  const schema = z.strictObject(tool.input);
  return { ...tool, schema, run: (call, args) => tool.run(call, parse(schema, args)) };
}
