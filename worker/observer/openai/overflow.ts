import type { Usage } from '../../contract/usage.ts';
import { count } from '../../contract/wording.ts';
import { estimateTokens } from '../../text/text.ts';
import type { Failure } from '../call/failure.ts';
import { outputLimitOf, type Prompt } from '../call/model.ts';

/** No tokenizer makes less than one token of each of these: a word, three digits, or a few letters of another script. */
const AT_LEAST_A_TOKEN = /\p{sc=Latin}{1,16}|\d{1,3}|[\p{L}\p{M}]{1,10}/gu;

/** A count below this says nothing of a context: some servers leave out what they had cached. */
const SMALLEST_CONTEXT = 1000;

/** A server keeps a few tokens back, so its counts come only this near to the size of its context. */
const SLACK = 2;

/**
 * A local server whose context is too small may still answer 200. Ollama cuts the prompt, and llama.cpp ends the reply
 * where the context ends. Only the counts show it.
 */
export function overflowOf(prompt: Prompt, usage: Usage, cutOff: boolean): Failure | undefined {
  if (usage.input === null) return undefined;
  const read = usage.input + (usage.cacheRead ?? 0) + (usage.cacheWrite ?? 0);
  if (wasCut(prompt, read)) return tooSmall(`The server read only ${count(read)} tokens of a longer prompt.`);
  const written = usage.output ?? 0;
  // llama.cpp's contexts are multiples of 256.
  if (cutOff && written < outputLimitOf(prompt) && (read + written + SLACK) % 256 <= 2 * SLACK)
    return tooSmall(`The server's context was full at ${count(read + written)} tokens, before the reply had ended.`);
  return undefined;
}

function wasCut({ system, user }: Prompt, read: number): boolean {
  if (read < SMALLEST_CONTEXT) return false;
  if (read < (user.match(AT_LEAST_A_TOKEN)?.length ?? 0)) return true;
  // A smaller cut shows as a count that is both low and round.
  const isRound = Math.abs(read - 2 ** Math.round(Math.log2(read))) <= SLACK;
  return isRound && read < estimateTokens(system + user);
}

function tooSmall(what: string): Failure {
  return { ok: false, fault: 'input', reason: `${what} Give the model a larger context.` };
}
