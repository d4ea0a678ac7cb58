import { mayRepeat } from '../../conversations/call-keys.ts';
import { cleanRemark, cleanResult, cleanUse } from '../../ingest/clean-call.ts';
import { abridged } from '../../text/abridge.ts';
import type { ToolInput, ToolUse } from '../../tool-calls/call.ts';
import type { CallLine, Cleaning } from './steps.ts';

/** So many calls may wait for their results. */
const MOST_WAITING = 200;

/**
 * Cleans one file's calls as they are read, and drops the text that the store will not need. A result whose call it has
 * not seen is left for the store to clean, since that depends on the call.
 */
export class CallCleaner {
  readonly #cleaning: () => Cleaning;
  readonly #waiting = new Map<string, ToolUse>();

  constructor(cleaning: () => Cleaning) {
    this.#cleaning = cleaning;
  }

  clean({ id, at, toolUseId, use, result }: CallLine, remark: string | undefined): CallLine {
    const cleaning = this.#cleaning();
    const call = use ?? this.#waiting.get(toolUseId);
    if (result || this.#waiting.size >= MOST_WAITING) this.#waiting.delete(toolUseId);
    else if (use && !mayRepeat(toolUseId) && !this.#waiting.has(toolUseId)) this.#waiting.set(toolUseId, use);

    const input = use && cleanUse(cleaning, use);
    const output = result && call && cleanResult(cleaning, result, call);
    return {
      id,
      at,
      toolUseId,
      use: use && input && { ...use, input: cleaning.forGate ? (abridged(use.input) as ToolInput) : input },
      result: result && { ...result, output: cleaning.forGate || !call ? abridged(result.output) : '' },
      cleaned: { input, output, remark: remark && cleanRemark(cleaning, remark) },
    };
  }
}
