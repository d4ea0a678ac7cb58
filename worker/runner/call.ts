import { reasonOf } from '../contract/rpc.ts';
import type { Usage } from '../contract/usage.ts';
import { MINUTE } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import type { ModelReply, Prompt } from '../observer/call/model.ts';
import { modelFor } from '../observer/provider.ts';
import { recordUsage } from '../usage/ledger.ts';

/** A model on the user's own machine can be slow. */
const DEADLINE_MINUTES = { claude: 3, openai: 10 };

/** One booked model call. However it ends, what it used goes into the ledger. */
export class ModelCall {
  /** So far. */
  usage: Usage | undefined;
  /** Undefined if the call was aborted. */
  readonly reply: Promise<ModelReply | undefined>;
  readonly #abort = new AbortController();

  constructor(core: Core, callId: number, prompt: Prompt) {
    this.reply = this.#run(core, prompt).finally(() => recordUsage(core, callId, this.usage));
  }

  abort(): void {
    this.#abort.abort();
  }

  async #run(core: Core, prompt: Prompt): Promise<ModelReply | undefined> {
    const minutes = DEADLINE_MINUTES[core.settings.observer.kind === 'openai' ? 'openai' : 'claude'];
    const late = new AbortController();
    const cancelDeadline = core.clock.after(minutes * MINUTE, () => late.abort());
    const onUsage = (usage: Usage): void => {
      this.usage = usage;
      core.changed('activity');
    };
    try {
      const reply = await modelFor(core)(prompt, {
        signal: AbortSignal.any([this.#abort.signal, late.signal]),
        onUsage,
      });
      return this.#abort.signal.aborted ? undefined : reply;
    } catch (error) {
      if (this.#abort.signal.aborted) return undefined;
      // One that never began to answer is as good as unreachable.
      if (late.signal.aborted)
        return {
          ok: false,
          fault: this.usage ? 'reply' : 'provider',
          reason: `The model did not answer within ${minutes} minutes`,
        };
      core.log.bug(error);
      return { ok: false, fault: 'reply', reason: reasonOf(error) };
    } finally {
      cancelDeadline();
    }
  }
}
