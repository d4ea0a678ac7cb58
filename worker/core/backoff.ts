import { MINUTE, SECOND } from './clock.ts';

const FIRST_WAIT = 2 * SECOND;
const LONGEST_WAIT = 5 * MINUTE;

/** The waits between tries at something that is out of order. Each is twice the one before. */
export class Backoff {
  #wait = 0;

  next(): number {
    return (this.#wait = Math.min(this.#wait * 2 || FIRST_WAIT, LONGEST_WAIT));
  }

  reset(): void {
    this.#wait = 0;
  }
}
