import { setTimeout as sleep } from 'node:timers/promises';
import { SCRIPTS, writerOf, type Script } from '../support/histories.ts';
import type { Random } from '../support/random.ts';
import type { Sandbox } from '../support/sandbox.ts';

export type OtherName = keyof typeof SCRIPTS;

/** A made-up Codex, Gemini CLI, Copilot CLI or OpenCode, which writes its history in pieces. */
export class OtherAgent {
  /** The markers of the messages that it wrote: these must be stored. */
  readonly promised = new Set<string>();
  readonly #name: OtherName;
  readonly #random: Random;
  readonly #script: Script;
  readonly #write: (amount: number) => void;

  constructor(sandbox: Sandbox, random: Random, name: OtherName) {
    let last = Date.now();
    this.#name = name;
    this.#random = random;
    this.#script = SCRIPTS[name](last, () => (last = Math.max(last + 1, Date.now())));
    this.#write = writerOf(sandbox, this.#script);
  }

  async turn(): Promise<void> {
    const script = this.#script;
    await this.#send((text) => script.prompt(text));
    for (let calls = this.#random.int(0, 6); calls > 0; calls--)
      await this.#send((command) => script.call(command, crypto.randomUUID()));
    await this.#send((text) => script.reply(text));
    if (this.#random.next() < 0.1) script.compact();
  }

  async #send(play: (marker: string) => void): Promise<void> {
    const marker = `${this.#name} event ${this.promised.size + 1}`;
    play(marker);
    this.promised.add(marker);
    this.#write(this.#random.int(1, 200));
    await sleep(this.#random.int(0, 200));
    this.#write(Number.MAX_SAFE_INTEGER);
  }
}
