import type { SDKAssistantMessage, SDKMessage, SDKResultMessage } from '@anthropic-ai/claude-agent-sdk';
import { faultOfStatus, UNBILLED } from '../failure.ts';
import type { Fault, ModelReply, Usage } from '../types.ts';

type ApiMessage = SDKAssistantMessage['message'];
type ApiUsage = { [Key in keyof ApiMessage['usage']]?: ApiMessage['usage'][Key] | null };

interface Request {
  model: string;
  text: string;
  usage: ApiUsage;
  /** Until then its output count is not final, and its text may be repeated by another request. */
  finished: boolean;
}

/**
 * What one child said. The CLI may make several billed requests for it: it continues a reply that hit the output
 * limit, repeats a dropped stream and asks again after an empty reply, while its result tells only of the last.
 */
export class Exchange {
  /** Whether the CLI got as far as taking the prompt. */
  started = false;
  readonly #requests = new Map<string, Request>();
  #streaming: Request | undefined;
  #error: SDKAssistantMessage['error'];
  readonly #onUsage: (usage: Usage) => void;

  constructor(onUsage: (usage: Usage) => void) {
    this.#onUsage = onUsage;
  }

  /** Returns the reply once the last message is in. */
  hear(message: SDKMessage): ModelReply | undefined {
    if (message.type === 'result') return this.#replyOf(message);
    if (message.type === 'system' && message.subtype === 'init') this.started = true;
    if (message.type === 'assistant') this.#hearContent(message);
    if (message.type !== 'stream_event') return undefined;

    const { event } = message;
    if (event.type === 'message_start') this.#streaming = this.#requestOf(event.message);
    if (event.type === 'message_delta' && this.#streaming) {
      const counts = Object.entries(event.usage).filter(([, count]) => count !== null);
      Object.assign(this.#streaming.usage, Object.fromEntries(counts));
      this.#streaming.finished = true;
      this.#report();
    }
    return undefined;
  }

  #hearContent({ message, error }: SDKAssistantMessage): void {
    // The CLI words every failure as if the model had said it.
    this.#error = error;
    if (message.model === '<synthetic>') return;
    this.#requestOf(message).text += message.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  }

  #requestOf({ id, model, usage, stop_reason }: ApiMessage): Request {
    let request = this.#requests.get(id);
    if (!request) {
      this.#requests.set(id, (request = { model, text: '', usage: { ...usage }, finished: Boolean(stop_reason) }));
      this.#report();
    }
    return request;
  }

  #report(): void {
    const requests = [...this.#requests.values()];
    const sum = (count: (usage: ApiUsage) => number | null | undefined): number | null => {
      const counts = requests.flatMap(({ usage }) => count(usage) ?? []);
      return counts.length > 0 ? counts.reduce((total, next) => total + next) : null;
    };
    this.#onUsage({
      model: requests.at(-1)?.model ?? null,
      input: sum((usage) => usage.input_tokens),
      output: requests.some(({ finished }) => finished) ? sum((usage) => usage.output_tokens) : null,
      cacheRead: sum((usage) => usage.cache_read_input_tokens),
      cacheWrite: sum((usage) => usage.cache_creation_input_tokens),
      reasoning: sum((usage) => usage.output_tokens_details?.thinking_tokens),
    });
  }

  #replyOf(result: SDKResultMessage): ModelReply {
    const text = [...this.#requests.values()].map((request) => (request.finished ? request.text : '')).join('');
    if (!result.is_error && result.subtype === 'success') return { ok: true, text };
    if (this.#requests.size === 0) this.#onUsage(UNBILLED);
    const reason = result.subtype === 'success' ? result.result : result.errors.join(' ') || result.subtype;
    return { ok: false, fault: this.#faultOf(result), reason, ...(text ? { text } : {}) };
  }

  #faultOf(result: SDKResultMessage): Fault {
    if (result.stop_reason === 'refusal') return 'input';
    if (result.terminal_reason === 'prompt_too_long' || result.terminal_reason === 'blocking_limit') return 'input';
    if (result.subtype !== 'success') return result.startup_failure_reason || !this.started ? 'provider' : 'reply';
    switch (this.#error) {
      case 'max_output_tokens':
        return 'reply';
      case 'invalid_request':
      case 'unknown':
      case undefined:
        return result.api_error_status ? faultOfStatus(result.api_error_status) : 'reply';
      default:
        return 'provider';
    }
  }
}
