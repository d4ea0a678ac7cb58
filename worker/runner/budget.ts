import type { Pause } from '../contract/status.ts';
import { count } from '../contract/wording.ts';
import { startOfDay } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { leastNeedOver } from '../jobs/next.ts';
import { type Prompt, reservationFor } from '../observer/call/model.ts';
import type { Task } from '../pipeline/task.ts';
import { tokensToday } from '../usage/ledger.ts';
import { setAside, shrink } from './outcome.ts';
import type { QueuePause } from './pause.ts';

/** Why a call does not fit under today's cap. */
interface Shortfall {
  reason: string;
  neededCap: number;
}

/** Undefined if a call that reserves this much may start beside `running` others. */
export function shortfallOf(core: Core, reserved: number, running: number): Shortfall | undefined {
  const cap = core.settings.budget.dailyTokens;
  const { counted, held, overrun } = tokensToday(core);
  const needed = reserved + overrun * (running + 1);
  const neededCap = counted + held + needed;
  if (neededCap <= cap) return undefined;
  const unknown = held > 0 ? `, ${count(held)} are held for calls with no count` : '';
  return {
    neededCap,
    reason: `The daily budget of ${count(cap)} tokens has no room for the next call: ${count(counted)} are used${unknown}, and it may take ${count(needed)}.`,
  };
}

function roomToday(core: Core): number {
  const { counted, held, overrun } = tokensToday(core);
  return Math.max(0, core.settings.budget.dailyTokens - counted - held - overrun);
}

/** Lets a call start only if the most that it can use fits under the cap, and pauses the queue when none does. */
export class BudgetGate {
  /** There is no room beside the reservations of the running calls, which may yet use less. */
  waitsForRunning = false;
  readonly #core: Core;
  readonly #pause: QueuePause;
  /** The pause stands only for the jobs that are set aside, and holds up no other. */
  #setAsidePause = false;

  constructor(core: Core, pause: QueuePause) {
    this.#core = core;
    this.#pause = pause;
  }

  /** A call has ended, or the cap may have changed. */
  lookAgain(): void {
    this.waitsForRunning = false;
  }

  /** `outage` is shown in place of the budget, when lost calls are what has used it up. */
  admits(prompt: Prompt, running: number, outage?: string): boolean {
    const shortfall = shortfallOf(this.#core, reservationFor(prompt), running);
    if (!shortfall) this.#pause.end('budget');
    else if (running > 0) this.waitsForRunning = true;
    else if (outage)
      this.#pause.begin('provider', `${outage} The daily budget has no room for another try.`, this.#untilMidnight());
    else this.#pause.begin('budget', shortfall.reason, this.#untilMidnight(shortfall.neededCap));
    return !shortfall;
  }

  /** A large job must not stand in front of the others: for ever, or for a day whose cap is mostly unused. */
  admitsJob(task: Task, prompt: Prompt, running: number): boolean {
    const core = this.#core;
    const cap = core.settings.budget.dailyTokens;
    const reserved = reservationFor(prompt);
    const least = reservationFor({ ...prompt, user: '' });
    const isLarge = reserved > Math.max(cap / 2, least * 2);
    if (reserved > cap && least < cap) shrink(core, task, reserved);
    else if (isLarge && running === 0 && reserved > roomToday(core)) setAside(core, task, reserved);
    else return this.admits(prompt, running);
    return false;
  }

  /** The jobs that were set aside come back when they need no more than this. */
  get room(): number {
    return leastNeedOver(this.#core.db, 0) === undefined ? 0 : roomToday(this.#core);
  }

  /** Shows a pause for as long as the jobs that are set aside are all that is left to do. */
  showSetAside(room: number, isIdle: () => boolean): void {
    const { db, settings } = this.#core;
    const cap = settings.budget.dailyTokens;
    const needed = leastNeedOver(db, room);
    const show = needed !== undefined && isIdle();
    const pause = this.#pause;
    if (this.#setAsidePause && !(show && pause.isWaiting)) {
      this.#setAsidePause = false;
      pause.end('budget');
    }
    if (!show || pause.isWaiting) return;
    const reason = `The daily budget of ${count(cap)} tokens has no room for a job that may take ${count(needed)}. Smaller ones go on.`;
    pause.begin('budget', reason, this.#untilMidnight(shortfallOf(this.#core, needed, 0)?.neededCap));
    this.#setAsidePause = true;
  }

  #untilMidnight(neededCap?: number): Partial<Pause> {
    return { retryAt: startOfDay(this.#core.clock.now(), 1), neededCap };
  }
}
