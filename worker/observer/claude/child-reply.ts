import type { SDKAssistantMessage, SDKMessage, SDKResultMessage } from '@anthropic-ai/claude-agent-sdk';
import type { Usage } from '../../contract/usage.ts';
import { CUT_OFF, faultOfStatus, REFUSED, UNBILLED, type Failure } from '../call/failure.ts';
import type { Fault, ModelReply } from '../call/model.ts';

type ApiMessage = SDKAssistantMessage['message'];
type ApiUsage = { [Key in keyof ApiMessage['usage']]?: ApiMessage['usage'][Key] | null };

interface Request {
  model: string;
  text: string;
  usage: ApiUsage;
  /** Null while it streams, and for good if its stream is cut. Until then its output count is not final. */
  stopReason: string | null;
}

/** What the structured fields do not tell apart. A spend limit and a closed account arrive as any other 400 does. */
const ACCOUNT_ERROR = /usage limits|disabled organization|organization has been disabled/i;
const FILTERED = /content filtering/i;
/** The request may have been billed, unlike one that never got a connection. */
const AFTER_SENDING = /dropped|timed out/i;

/**
 * What one child said. The CLI may make several billed requests for it: it continues a reply that hit the output
 * limit, repeats a dropped stream and asks again after an empty reply, while its result tells only of the last.
 */
export class ChildReply {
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
      this.#streaming.stopReason = event.delta.stop_reason;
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
      this.#requests.set(id, (request = { model, text: '', usage: { ...usage }, stopReason: stop_reason }));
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
      output: requests.some(({ stopReason }) => stopReason) ? sum((usage) => usage.output_tokens) : null,
      cacheRead: sum((usage) => usage.cache_read_input_tokens),
      cacheWrite: sum((usage) => usage.cache_creation_input_tokens),
      reasoning: sum((usage) => usage.output_tokens_details?.thinking_tokens),
    });
  }

  #replyOf(result: SDKResultMessage): ModelReply {
    const requests = [...this.#requests.values()];
    // After a refusal the CLI starts over. After any other stop it goes on from there.
    const restart = requests.slice(0, -1).findLastIndex(({ stopReason }) => stopReason === 'refusal') + 1;
    const text = requests
      .slice(restart)
      .map((request) => request.text)
      .join('');
    if (!result.is_error && result.subtype === 'success') return { ok: true, text };
    const failure = this.#failureOf(result);
    const answered = result.subtype === 'success' && result.api_error_status;
    if (requests.length === 0 && (answered || !AFTER_SENDING.test(failure.reason))) this.#onUsage(UNBILLED);
    return text ? { ...failure, text } : failure;
  }

  #failureOf(result: SDKResultMessage): Failure {
    // The CLI's advice for these two is about its own sessions and variables.
    if (result.stop_reason === 'refusal') return REFUSED;
    if (this.#error === 'max_output_tokens') return CUT_OFF;
    const reason = result.subtype === 'success' ? result.result : result.errors.join(' ') || result.subtype;
    return { ok: false, fault: this.#faultOf(result), reason };
  }

  #faultOf(result: SDKResultMessage): Fault {
    if (result.terminal_reason === 'prompt_too_long' || result.terminal_reason === 'blocking_limit') return 'input';
    if (result.subtype !== 'success') return result.startup_failure_reason || !this.started ? 'provider' : 'reply';
    // Every other kind that the CLI names is one of login, billing, load or an unknown model.
    if (this.#error && this.#error !== 'invalid_request' && this.#error !== 'unknown') return 'provider';
    if (ACCOUNT_ERROR.test(result.result)) return 'provider';
    if (FILTERED.test(result.result)) return 'input';
    return result.api_error_status ? faultOfStatus(result.api_error_status) : 'reply';
  }
}
