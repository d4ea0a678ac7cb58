import type { SDKAssistantMessage, SDKMessage, SDKResultMessage } from '@anthropic-ai/claude-agent-sdk';
import type { Usage } from '../../contract/usage.ts';
import { CUT_OFF, faultOfError, REFUSED, UNBILLED, type Failure } from '../call/failure.ts';
import type { Fault, ModelReply } from '../call/model.ts';

type ApiMessage = SDKAssistantMessage['message'];
type ApiUsage = { [Key in keyof ApiMessage['usage']]?: ApiMessage['usage'][Key] | null };

interface Response {
  model: string;
  text: string;
  usage: ApiUsage;
  /** Null while it streams, and for good if its stream is cut. Until then its output count is not final. */
  stopReason: string | null;
}

/** The ends of a response that make its text useless. */
const BAD_STOPS: Partial<Record<string, Failure>> = {
  refusal: REFUSED,
  max_tokens: CUT_OFF,
  model_context_window_exceeded: { ok: false, fault: 'input', reason: "The model's context was full." },
  tool_use: { ok: false, fault: 'reply', reason: 'The model asked for a tool, and it has none.' },
};

/** The request may have been billed, unlike one that never got a connection. */
const AFTER_SENDING = /dropped|timed out|was lost/i;

/** What one child said of its one request. */
export class ChildReply {
  #response: Response | undefined;
  #error: SDKAssistantMessage['error'];
  readonly #onUsage: (usage: Usage) => void;

  constructor(onUsage: (usage: Usage) => void) {
    this.#onUsage = onUsage;
  }

  /** Returns the reply as soon as the model has stopped, so that the child can be ended before it asks for more. */
  hear(message: SDKMessage): ModelReply | undefined {
    if (message.type === 'result') return this.#response ? replyOf(this.#response) : this.#unanswered(message);
    if (message.type === 'assistant') this.#hearContent(message);
    if (message.type !== 'stream_event') return undefined;

    const { event } = message;
    if (event.type === 'message_start') this.#begin(event.message);
    const response = this.#response;
    if (event.type !== 'message_delta' || !response) return undefined;
    const counts = Object.entries(event.usage).filter(([, count]) => count !== null);
    Object.assign(response.usage, Object.fromEntries(counts));
    response.stopReason = event.delta.stop_reason;
    this.#onUsage(usageOf(response));
    return response.stopReason ? replyOf(response) : undefined;
  }

  #hearContent({ message, error }: SDKAssistantMessage): void {
    // The CLI words every failure as if the model had said it.
    this.#error = error;
    if (message.model === '<synthetic>') return;
    this.#begin(message).text += message.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  }

  #begin({ model, usage, stop_reason }: ApiMessage): Response {
    if (!this.#response) {
      this.#response = { model, text: '', usage: { ...usage }, stopReason: stop_reason };
      this.#onUsage(usageOf(this.#response));
    }
    return this.#response;
  }

  #unanswered(result: SDKResultMessage): Failure {
    const said = result.subtype === 'success' ? result.result : result.errors.join(' ') || result.subtype;
    const status = result.subtype === 'success' ? result.api_error_status : undefined;
    const mayBeBilled = !status && AFTER_SENDING.test(said);
    if (!mayBeBilled) this.#onUsage(UNBILLED);
    // The CLI's advice for a 413 is about its own sessions.
    const reason = status === 413 ? '413 The request is too large.' : withoutPage(said);
    return { ok: false, fault: mayBeBilled ? 'unclear' : this.#faultOf(result, status, said), reason };
  }

  #faultOf({ terminal_reason: end }: SDKResultMessage, status: number | null | undefined, said: string): Fault {
    if (end === 'prompt_too_long' || end === 'blocking_limit') return 'input';
    if (status) return faultOfError(status, said);
    // With no status, every other kind that the CLI names is one of login or of reaching the provider.
    return !this.#error || this.#error === 'invalid_request' || this.#error === 'unknown' ? 'unclear' : 'provider';
  }
}

function replyOf({ text, stopReason }: Response): ModelReply {
  const failure: Failure | undefined = stopReason
    ? BAD_STOPS[stopReason]
    : { ok: false, fault: 'unclear', reason: 'The connection was lost during the reply.' };
  if (!failure) return { ok: true, text };
  return text ? { ...failure, text } : failure;
}

function usageOf({ model, usage, stopReason }: Response): Usage {
  return {
    model,
    input: usage.input_tokens ?? null,
    output: stopReason ? (usage.output_tokens ?? null) : null,
    cacheRead: usage.cache_read_input_tokens ?? null,
    cacheWrite: usage.cache_creation_input_tokens ?? null,
    reasoning: usage.output_tokens_details?.thinking_tokens ?? null,
  };
}

/** The CLI passes on a proxy's error page if that has no title. */
function withoutPage(said: string): string {
  return said.replace(/<(?:!doctype|html|head|body|h1|\?xml)\b.*/is, '(a web page)');
}
