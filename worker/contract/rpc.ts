import type { z } from 'zod';
import { plainError } from './plain-errors.ts';

/** The one shape in which an answer crosses a thread, a process or the port. */
export type Reply<Value> = { ok: true; value: Value } | { ok: false; reason: string };

/** An expected failure, worded for the user. Any other error is a bug. */
export class Refusal extends Error {}

/** The answer, or its refusal thrown. */
export function valueOf<Value>(reply: Reply<Value>): Value {
  if (!reply.ok) throw new Refusal(reply.reason);
  return reply.value;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The value as the schema reads it, or a refusal that names the field. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: plainError });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 5);
  throw new Refusal(
    issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; '),
  );
}

interface Request<Schema extends z.ZodType = z.ZodType, Value = unknown> {
  args: Schema;
  /** Never set: it carries the type of the answer. */
  result?: Value;
}
type RequestMap = Record<string, Request>;

/** Declares a request: `request<Answer>()(argumentSchema)`. */
export function request<Value>(): <Schema extends z.ZodType>(args: Schema) => Request<Schema, Value> {
  return (args) => ({ args });
}

export type ArgsOf<Map extends RequestMap, Name extends keyof Map> = z.input<Map[Name]['args']>;
export type ResultOf<Map extends RequestMap, Name extends keyof Map> =
  Map[Name] extends Request<z.ZodType, infer Value> ? Value : never;
export type HandlersOf<Map extends RequestMap> = {
  [Name in keyof Map]: (args: z.output<Map[Name]['args']>) => ResultOf<Map, Name> | Promise<ResultOf<Map, Name>>;
};
export type Requester<Map extends RequestMap> = <Name extends keyof Map & string>(
  name: Name,
  args: ArgsOf<Map, Name>,
) => Promise<Reply<ResultOf<Map, Name>>>;

/** Checks each request against its schema and runs its handler. `explain` words every error but a refusal. */
export function dispatcher<Map extends RequestMap>(
  map: Map,
  handlers: HandlersOf<Map>,
  explain: (error: unknown) => string,
): Requester<Map> {
  return async (name, args) => {
    try {
      const declared = Object.hasOwn(map, name) ? map[name] : undefined;
      if (!declared) throw new Refusal(`Unknown request: ${name}`);
      return { ok: true, value: await handlers[name](parse<Map[typeof name]['args']>(declared.args, args)) };
    } catch (error) {
      return { ok: false, reason: error instanceof Refusal ? error.message : explain(error) };
    }
  };
}
