import { randomBytes, randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { api } from '../support/cairn.ts';
import type { Random } from '../support/random.ts';
import type { Sandbox } from '../support/sandbox.ts';

export type Routes = 'hook' | 'transcript' | 'both';

/** A made-up Claude Code. Each of its messages holds a marker that no other has. */
export class Agent {
  /** Markers that were acknowledged, or written to the transcript: these must be stored. */
  readonly promised = new Set<string>();
  readonly sessionId = randomUUID();
  /** A word in each of its markers. */
  readonly word = `w${randomBytes(6).toString('hex')}x`;
  readonly #sandbox: Sandbox;
  readonly #random: Random;
  readonly #routes: Routes;
  readonly #transcript: string;
  #count = 0;

  /** `folder` is under the sandbox's home. */
  constructor(sandbox: Sandbox, random: Random, routes: Routes, folder: string) {
    this.#sandbox = sandbox;
    this.#random = random;
    this.#routes = routes;
    this.#transcript = sandbox.write(`${folder}/${this.sessionId}.jsonl`, '');
  }

  async turn(): Promise<void> {
    const promptId = randomUUID();
    const user = (content: unknown): object => ({ type: 'user', promptId, message: { role: 'user', content } });
    const assistant = (block: object, stop_reason: string): object => ({
      type: 'assistant',
      message: { id: randomUUID(), role: 'assistant', content: [block], stop_reason },
    });

    await this.#send(promptId, (prompt) => [{ hook_event_name: 'UserPromptSubmit', prompt }, user(prompt)]);
    for (let calls = this.#random.int(0, 6); calls > 0; calls--) {
      const id = `toolu_${randomUUID()}`;
      await this.#send(promptId, (command) => [
        {
          hook_event_name: 'PostToolUse',
          tool_name: 'Bash',
          tool_use_id: id,
          tool_input: { command },
          tool_response: { stdout: 'ok' },
        },
        assistant({ type: 'tool_use', id, name: 'Bash', input: { command } }, 'tool_use'),
        user([{ type: 'tool_result', tool_use_id: id, content: 'ok' }]),
      ]);
    }
    await this.#send(promptId, (text) => [
      { hook_event_name: 'Stop', last_assistant_message: text },
      assistant({ type: 'text', text }, 'end_turn'),
    ]);
  }

  /** Closes a turn whose Stop was not acknowledged, which would otherwise wait out its quiet spell. */
  async end(): Promise<void> {
    await acknowledges(this.#sandbox, {
      hook_event_name: 'SessionEnd',
      session_id: this.sessionId,
      cwd: this.#sandbox.project,
    });
  }

  async #send(promptId: string, make: (marker: string) => [hook: object, ...lines: object[]]): Promise<void> {
    const marker = `${this.word} event ${++this.#count}`;
    const [hook, ...lines] = make(marker);
    const cwd = this.#sandbox.project;
    const deliveries = [
      async (): Promise<void> => {
        if (this.#routes === 'transcript') return;
        if (await acknowledges(this.#sandbox, { ...hook, session_id: this.sessionId, prompt_id: promptId, cwd }))
          this.promised.add(marker);
      },
      async (): Promise<void> => {
        if (this.#routes === 'hook') return;
        const stamped = lines.map((line) => ({
          ...line,
          uuid: randomUUID(),
          sessionId: this.sessionId,
          cwd,
          timestamp: new Date().toISOString(),
        }));
        const text = stamped.map((line) => `${JSON.stringify(line)}\n`).join('');
        const cut = this.#random.int(0, text.length);
        for (const piece of [text.slice(0, cut), text.slice(cut)]) appendFileSync(this.#transcript, piece);
        this.promised.add(marker);
      },
    ];
    for (const deliver of this.#random.next() < 0.8 ? deliveries : deliveries.reverse()) await deliver();
  }
}

/** A hook has no retry, and with the worker dead it is simply not acknowledged. */
function acknowledges(sandbox: Sandbox, payload: object): Promise<boolean> {
  return Promise.resolve()
    .then(() => api(sandbox, '/api/hook', payload))
    .then(
      ({ ok }) => ok,
      () => false,
    );
}
