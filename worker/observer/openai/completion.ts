import * as z from 'zod';
import type { Usage } from '../../contract/usage.ts';
import { CUT_OFF, REFUSED } from '../call/failure.ts';
import type { ModelReply } from '../call/model.ts';

const count = z.int().min(0).nullish();

const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
});

const errorSchema = z.object({
  message: z.string().nullish().catch(null),
  type: z.string().nullish().catch(null),
  code: z.union([z.string(), z.number()]).nullish().catch(null),
});

const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  // A filter that stops the reply may leave it out.
  message: z
    .object({
      content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]).nullish(),
      refusal: z.string().nullish(),
    })
    .nullish(),
});

/** An answer or an error, as OpenAI, OpenRouter, Ollama, llama.cpp and vLLM write them. */
const bodySchema = errorSchema.extend({
  // A part that makes no sense is unknown, and no reason to lose the others: the counts are booked whatever came with them.
  model: z.string().nullish().catch(null),
  detail: z.string().nullish().catch(null),
  choices: z.array(choiceSchema).nullish().catch(null),
  usage: usageSchema
    .refine((usage) => usage.prompt_tokens || usage.completion_tokens)
    .nullish()
    .catch(null),
  error: z
    .union([z.string().transform((message) => errorSchema.parse({ message })), errorSchema])
    .nullish()
    .catch({}),
});

/** Empty if the text is not what the API sends. Gemini puts an error in a list. */
export function bodyOf(text: string): z.output<typeof bodySchema> {
  try {
    return bodySchema.safeParse([JSON.parse(text)].flat()[0]).data ?? {};
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}

/** OpenAI counts cached tokens inside the prompt's; the ledger keeps them apart. */
export function usageOf(usage: z.output<typeof usageSchema>, model: string): Usage {
  const { prompt_tokens: prompt = null, completion_tokens: completion = null, total_tokens: total } = usage;
  const { cached_tokens: cacheRead = null, cache_write_tokens: cacheWrite = null } = usage.prompt_tokens_details ?? {};
  return {
    model,
    input: prompt === null ? null : Math.max(0, prompt - (cacheRead ?? 0) - (cacheWrite ?? 0)),
    // Some providers leave reasoning out of the completion's count, but not out of the total.
    output: total && prompt !== null ? Math.max(completion ?? 0, total - prompt) : completion,
    cacheRead,
    cacheWrite,
    reasoning: usage.completion_tokens_details?.reasoning_tokens ?? null,
  };
}

/** Gateways pass on the model's own word for it, as in Gemini's `content_filter: PROHIBITED_CONTENT`. */
const FILTERED = /filter|safety|refus|prohibited|block|recitation|sensitive|guardrail/i;

export function replyOf({ message, finish_reason }: z.output<typeof choiceSchema>): ModelReply {
  const finish = finish_reason?.toLowerCase() ?? '';
  const { content, refusal } = message ?? {};
  const said = Array.isArray(content)
    ? content.map((part) => (part.type === 'text' ? part.text : '')).join('')
    : content;
  if (refusal || FILTERED.test(finish)) return { ...REFUSED, text: refusal ?? said ?? '' };
  if (!message || /error|insufficient/.test(finish))
    return { ok: false, fault: 'unclear', reason: 'The provider failed during the reply.' };
  const text = withoutThinking(said ?? '');
  if (!/length|max_tokens/.test(finish)) return { ok: true, text };
  // Even XML that parses would lack whatever came after the cut.
  const reason = text.trim()
    ? CUT_OFF.reason
    : 'The model spent its output limit on reasoning. Choose one that reasons less.';
  return { ...CUT_OFF, reason, text: said ?? '' };
}

/** Local reasoning models think aloud first. Some chat templates put the opening tag into the prompt. */
function withoutThinking(text: string): string {
  if (/^\s*(?:```|<(?!\/?think(?:ing)?>))/.test(text)) return text;
  const end = /<\/think(?:ing)?>/.exec(text);
  if (end) return text.slice(end.index + end[0].length).trimStart();
  return text.trimStart().startsWith('<think') ? '' : text;
}
