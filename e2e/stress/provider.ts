import { reservationFor } from '../../worker/observer/call/model.ts';
import { PING } from '../../worker/runner/trials.ts';
import { never, observerReply, say, type Answer, type ModelRequest } from '../support/mock-model.ts';
import type { Random } from '../support/random.ts';

/** One request, as the provider would put it on its invoice. */
export interface Bill {
  /** Its reply gives this as the model's name, by which the ledger's counts are traced to it. */
  id: string;
  at: number;
  /** The kind of its task. */
  kind: string | undefined;
  /** What a call with this very prompt reserves. */
  reservation: number;
  input: number;
  output: number;
  /** The daily cap when it arrived. */
  cap: number;
}

const UNUSABLE = ['Sure, here you go!', '<observation><title>Cut', '<audit><duplicate candidate="9" of="0"/></audit>'];

/** Answers the mock's requests, badly at times, and keeps its own account of them. */
export class Provider {
  readonly bills: Bill[] = [];
  /** The cap that the worker has been given. */
  cap: number;
  reliable = false;
  readonly #random: Random;

  constructor(random: Random, cap: number) {
    this.#random = random;
    this.cap = cap;
  }

  readonly respond = (request: ModelRequest): Answer | Promise<Answer> => {
    const random = this.#random;
    const bill = this.#bill(request);
    const roll = this.reliable ? 1 : random.next();
    if (roll < 0.06) {
      bill.input = bill.output = 0;
      return roll < 0.03
        ? { status: 529, type: 'overloaded_error', message: 'Overloaded' }
        : { status: 500, type: 'api_error', message: 'Internal server error' };
    }
    // A reply that hangs, is dropped or is cut off is billed up to its limit.
    if (roll < 0.18) bill.output = request.body.max_tokens ?? Infinity;
    if (roll < 0.1) return never();
    const reply = {
      model: bill.id,
      content: [say(roll < 0.28 ? random.pick(UNUSABLE) : observerReply(request))],
      usage: { input_tokens: bill.input, output_tokens: bill.output },
    };
    if (roll < 0.13) return { ...reply, drop: true };
    if (roll < 0.18) return { ...reply, stopReason: 'max_tokens' };
    return roll < 0.2 ? { ...reply, content: [] } : reply;
  };

  #bill({ body, task }: ModelRequest): Bill {
    const prompt = {
      system: body.system?.at(-1)?.text ?? '',
      user: task?.text ?? PING.prompt.user,
      outputLimit: body.max_tokens,
    };
    // Half the prompts are as dense as text can be: a token for each byte.
    const bytesInToken = this.#random.pick([1, 4]);
    const bill = {
      id: `request-${this.bills.length + 1}`,
      at: Date.now(),
      kind: task?.kind,
      reservation: reservationFor(prompt),
      input: Math.ceil(Buffer.byteLength(prompt.system + prompt.user) / bytesInToken) + 300,
      output: 10,
      cap: this.cap,
    };
    this.bills.push(bill);
    return bill;
  }
}
