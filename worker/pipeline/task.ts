import type { Stage } from '../contract/usage.ts';
import type { StoredJob } from '../jobs/jobs.ts';
import type { Prompt } from '../observer/call/model.ts';
import { parseAgentXml } from '../observer/task/parse-agent-xml.ts';
import type { ParseResult } from '../observer/task/types.ts';

/** One model call, and what to do with its reply. */
export interface Task {
  stage: Stage;
  /** The call is booked on the first. */
  jobs: StoredJob[];
  prompt: Prompt;
  /** Stores what the reply holds, or answers with the reason why it is no good. */
  accept(reply: string): string | undefined;
}

type Parsed = Extract<ParseResult, { valid: true }>;

/** A reply of the wrong kind is a failure. It is never converted. */
export function parseReply<Kind extends Parsed['kind']>(
  reply: string,
  kind: Kind,
): Extract<Parsed, { kind: Kind }> | { valid: false; reason: string } {
  const parsed = parseAgentXml(reply);
  if (parsed.valid && parsed.kind !== kind)
    return { valid: false, reason: `wrong kind of reply: expected <${kind}>, got <${parsed.kind}>` };
  return parsed as ReturnType<typeof parseReply<Kind>>;
}
