// Cleaning a call needs no store, so a history's reader does it on whichever thread it runs.
import type { Settings } from '../contract/settings.ts';
import { cleanInput, cleanOutput, cleanText, KEEP } from '../text/clean.ts';
import { trim } from '../text/text.ts';
import { onlyLooks, type ToolInput, type ToolUse } from '../tool-calls/call.ts';
import { sourceOfInput, sourceOfOutput } from '../tool-calls/secret-source.ts';

export interface ToolResult {
  /** Text, or JSON where the result has no text of its own. */
  output: unknown;
  isError: boolean;
  neverRan?: boolean;
  /** The id of the subagent that the call started. */
  startedAgent?: string;
}

type Policy = Pick<Settings, 'redactSecrets'>;

const LONGEST_REMARK = 1500;

export function cleanUse(policy: Policy, use: ToolUse): ToolInput {
  return cleanInput(policy, use.input, sourceOfInput(use));
}

/** How much is kept, and what counts as a secret, depends on the call. */
export function cleanResult(
  policy: Policy,
  { output, isError }: ToolResult,
  call?: Pick<ToolUse, 'action' | 'input'>,
): string {
  const keep = !isError && onlyLooks(call?.action ?? null) ? KEEP.read : KEEP.output;
  return cleanOutput(policy, output, keep, call && sourceOfOutput(call));
}

/** What the agent said before a call, where it often gives a cause or gives up an approach. Only a transcript has it. */
export function cleanRemark(policy: Policy, text: string): string {
  return trim(cleanText(policy, text).trim(), LONGEST_REMARK);
}
