import { reasonOf } from '../contract/rpc.ts';
import type { Usage } from '../contract/usage.ts';
import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import type { ModelTarget } from '../observer/call/target.ts';
import { type ModelReply, type Prompt, reservationFor } from '../observer/call/model.ts';
import { modelFor } from '../observer/provider.ts';
import { recordUsage } from '../usage/ledger.ts';

/** A model on the user's own machine can be slow. */
const DEADLINE_MINUTES = { claude: 3, openai: 10 };

/** No more calls than this can stand ahead of one at a server. */
const MOST_AHEAD = 3;

/** One booked model call. However it ends, what it used goes into the ledger. */
export class ModelCall {
  /** So far. */
  usage: Usage | undefined;
  readonly reserved: number;
  /** Undefined if the call was aborted. */
  readonly reply: Promise<ModelReply | undefined>;
  readonly #core: Core;
  readonly #minutes: number;
  readonly #abort = new AbortController();
  readonly #late = new AbortController();
  #cancelDeadline: (() => void) | undefined;
  #movesUp = 0;

  constructor(core: Core, callId: number, target: ModelTarget, prompt: Prompt) {
    this.#core = core;
    this.#minutes = DEADLINE_MINUTES[target.kind === 'openai' ? 'openai' : 'claude'];
    this.reserved = reservationFor(prompt);
    this.#startDeadline();
    this.reply = this.#run(target, prompt).finally(() => recordUsage(core, callId, this.usage));
  }

  /** Whether the provider has said all that this call cost. If not, its reservation stands. */
  get isCounted(): boolean {
    return this.usage !== undefined && this.usage.output !== null;
  }

  abort(): void {
    this.#abort.abort();
  }

  /** Another call was answered. A server with one slot may begin on this one only now, so its time starts over. */
  moveUp(): void {
    if (!this.usage && this.#cancelDeadline && this.#movesUp++ < MOST_AHEAD) this.#startDeadline();
  }

  #startDeadline(): void {
    this.#cancelDeadline?.();
    this.#cancelDeadline = this.#core.clock.after(this.#minutes * MINUTE, () => this.#late.abort());
  }

  async #run(target: ModelTarget, prompt: Prompt): Promise<ModelReply | undefined> {
    const core = this.#core;
    const onUsage = (usage: Usage): void => {
      this.usage = usage;
      core.changed('activity');
    };
    try {
      const signal = AbortSignal.any([this.#abort.signal, this.#late.signal]);
      const reply = await modelFor(core, target)(prompt, { signal, onUsage });
      return this.#abort.signal.aborted ? undefined : reply;
    } catch (error) {
      if (this.#abort.signal.aborted) return undefined;
      if (this.#late.signal.aborted) {
        const reason = `The model did not answer within ${this.#minutes} minutes`;
        return { ok: false, fault: this.usage?.model ? 'reply' : 'unclear', reason };
      }
      core.log.bug(error);
      return { ok: false, fault: 'unclear', reason: reasonOf(error) };
    } finally {
      this.#cancelDeadline?.();
      this.#cancelDeadline = undefined;
    }
  }
}
