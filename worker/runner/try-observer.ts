import type { Parsed, Result } from '../contract/requests.ts';
import { Refusal } from '../contract/rpc.ts';
import type { Core } from '../core/core.ts';
import { targetOf } from '../observer/call/target.ts';
import { reservationFor } from '../observer/call/model.ts';
import { bookCall } from '../usage/ledger.ts';
import { shortfallOf } from './budget.ts';
import { ModelCall } from './call.ts';
import { FORM } from './trials.ts';

/** The user's own test of an observer, saved or not. It is booked, and kept under the cap, like any other call. */
export class ObserverTest {
  readonly #core: Core;
  #call: ModelCall | undefined;

  constructor(core: Core) {
    this.#core = core;
  }

  get reserved(): number {
    return this.#call?.reserved ?? 0;
  }

  /** Takes the place of a test that is still running. */
  async run({ observer, key }: Parsed<'observer.test'>): Promise<Result<'observer.test'>> {
    const core = this.#core;
    const target = targetOf(core, observer, key);
    void this.cancel();
    if (target.kind === 'local') return { model: 'local', ms: 0 };
    const reserved = reservationFor(FORM.prompt);
    const shortfall = shortfallOf(core, reserved, 0);
    if (shortfall) throw new Refusal(shortfall.reason);

    const start = core.clock.now();
    const call = (this.#call = new ModelCall(core, bookCall(core, 'test', reserved), target, FORM.prompt));
    const reply = await call.reply;
    if (this.#call === call) this.#call = undefined;
    if (!reply) throw new Refusal('The test was cancelled.');
    const failure = FORM.failureOf(reply);
    if (failure) throw new Refusal(failure.reason);
    return { model: call.usage?.model ?? 'an unnamed model', ms: core.clock.now() - start };
  }

  async cancel(): Promise<void> {
    this.#call?.abort();
    await Promise.allSettled([this.#call?.reply]);
  }
}
