import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply } from '../../worker/contract/rpc.ts';
import { api } from '../support/cairn.ts';
import type { Random } from '../support/random.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { Agent } from './agent.ts';

/** A user who holds a short conversation and then forgets it, while its jobs are queued, running or done. */
export class Forgetter {
  /** The words of the conversations that were forgotten: these must be in no file. */
  readonly words: string[] = [];
  /** How often the worker ended before it had answered Forget. */
  cutShort = 0;
  readonly #sandbox: Sandbox;
  readonly #random: Random;

  constructor(sandbox: Sandbox, random: Random) {
    this.#sandbox = sandbox;
    this.#random = random;
  }

  async turn(): Promise<void> {
    const agent = new Agent(this.#sandbox, this.#random, 'both', '.claude/projects/-demo');
    const target = { sessionId: agent.sessionId };
    await agent.turn();
    while (!(await this.#accepts('forget.preview', target))) await sleep(100);
    await sleep(this.#random.int(0, 2000));
    // Without an answer, the user asks again only if the conversation is still there.
    for (let isThere; (isThere = await this.#accepts('forget.preview', target)) !== false; await sleep(100))
      if (isThere && (await this.#accepts('forget', target)) === undefined) this.cutShort++;
    this.words.push(agent.word);
  }

  /** False if there is no such conversation. Undefined if the worker is dead, or ends meanwhile. */
  async #accepts(name: string, args: object): Promise<boolean | undefined> {
    try {
      const response = await api(this.#sandbox, `/api/request/${name}`, args);
      const reply = (await response.json()) as Reply<unknown>;
      return reply.ok || (JSON.stringify(reply).includes('There is no conversation') ? false : undefined);
    } catch {
      return undefined;
    }
  }
}
