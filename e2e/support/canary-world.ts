// A user who works by every route at random. Each piece of text has a word of its own, which must arrive or must not.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { claude } from '../../worker/agents/claude/agent.ts';
import { loadCursor } from '../../worker/history/cursors.ts';
import { startWorker, type Worker } from '../../worker/worker.ts';
import { filesHolding } from './files-holding.ts';
import { fireHook, postHook, type Hook } from './hook.ts';
import { seeded, type Random } from './random.ts';
import type { Sandbox } from './sandbox.ts';
import { Talk } from './talk.ts';
import { testSandbox } from './test-core.ts';
import { askerOf, type TestWorker } from './test-worker.ts';

export interface Turn {
  prompt: string;
  command: string;
  output: string;
  reply: string;
}

const ROUTES = ['hooks', 'transcript', 'hooks first', 'transcript first'] as const;
const PATIENCE = { timeout: 20_000, interval: 10 };

export class CanaryWorld {
  readonly random: Random;
  readonly sandbox: Sandbox;
  readonly talks: Talk[] = [];
  worker: Worker | undefined;
  #words = 0;

  constructor(seed: number, sandbox: Sandbox) {
    this.random = seeded(seed);
    this.sandbox = sandbox;
    sandbox.defer(() => this.quit());
  }

  static async open(seed: number): Promise<CanaryWorld> {
    const world = new CanaryWorld(seed, await testSandbox());
    await world.launch();
    const observer = { kind: 'openai', baseUrl: `${world.sandbox.model.url}/v1`, model: 'mock' } as const;
    await world.ask('settings.update', { patch: { observer } });
    return world;
  }

  readonly ask: TestWorker['ask'] = async (name, args) => askerOf(await this.launch())(name, args);

  async launch(): Promise<Worker> {
    return (this.worker ??= await startWorker({ env: this.sandbox.env, mode: 'serve' }));
  }

  async quit(): Promise<void> {
    await this.worker?.close();
    this.worker = undefined;
    // The next worker takes the same port, and `fetch` must first notice that its connection has closed.
    await this.tick();
  }

  /** A word that is used once, and that stemming leaves alone. */
  word(stem: string): string {
    return `${stem}${++this.#words}x`;
  }

  /** Often one that is going on already. */
  talkIn(folder: string): Talk {
    const cwd = join(this.sandbox.home, folder);
    const going = this.talks.filter((talk) => talk.cwd === cwd);
    if (going.length > 0 && this.random.next() < 0.7) return this.random.pick(going);
    mkdirSync(cwd, { recursive: true });
    const talk = Object.assign(new Talk(), { cwd });
    this.talks.push(talk);
    return talk;
  }

  /** Plays a turn by some route. `damage` changes its prompt's line. With `off`, the real script gets its hooks. */
  async play(
    talk: Talk,
    turn: Turn,
    { damage = String, off = false, mayMissPrompt = false } = {} as Options,
  ): Promise<void> {
    const { sandbox, random } = this;
    const session = { session_id: talk.sessionId, cwd: talk.cwd, transcript_path: join(sandbox.home, talk.path) };
    const route = this.worker && !off ? random.pick(ROUTES) : 'transcript';
    if (off || existsSync(join(sandbox.data, 'off')))
      await fireHook(
        sandbox,
        { ...session, hook_event_name: 'SessionStart' },
        { CAIRN_OFF: off ? '1' : '', CLAUDE_PROJECT_DIR: talk.cwd },
      );

    const now = (write: () => string): string => {
      talk.at = Date.now() - 1000;
      return write();
    };
    const id = `toolu_${randomUUID()}`;
    const use = { type: 'tool_use', id, name: 'Bash', input: { command: turn.command } };
    const lines = [
      damage(now(() => talk.prompt(turn.prompt))),
      now(() => talk.line('assistant', { message: { content: [use], stop_reason: 'tool_use' } })),
      now(() => talk.toolResult(id, turn.output)),
      now(() => talk.reply(turn.reply)),
    ];
    const hooks: Hook[] = [
      { hook_event_name: 'UserPromptSubmit', prompt: turn.prompt },
      {
        hook_event_name: 'PostToolUse',
        tool_name: 'Bash',
        tool_use_id: id,
        tool_input: use.input,
        tool_response: turn.output,
      },
      { hook_event_name: 'Stop', last_assistant_message: turn.reply },
    ].slice(Number(mayMissPrompt && route === 'transcript first' && random.next() < 0.5));

    if (route.startsWith('transcript')) this.#append(talk, lines.join(''));
    if (route !== 'transcript')
      for (const hook of hooks) await postHook(sandbox, { ...session, prompt_id: talk.promptId, ...hook });
    if (route === 'hooks first') this.#append(talk, lines.join(''));
    await this.tick();
  }

  /** Copies a conversation as Claude Code does, and gives its lines new times as some versions do. */
  async fork(): Promise<void> {
    await this.settle();
    const original = this.random.pick(this.talks);
    const path = original && join(this.sandbox.home, original.path);
    if (!path || !existsSync(path)) return;
    const talk = Object.assign(new Talk(), { cwd: original.cwd });
    const copy = readFileSync(path, 'utf8').replaceAll(original.sessionId, talk.sessionId);
    this.talks.push(talk);
    this.#append(talk, copy.replace(/(?<="timestamp":")[^"]+/g, new Date().toISOString()));
    await this.settle();
  }

  async import(...paths: string[]): Promise<void> {
    const { id } = await this.ask('imports.start', { paths, local: false });
    await this.ask('imports.wait', { id });
  }

  /** Lets the clock move, so that what comes next is later. File times are coarser than the clock. */
  tick(): Promise<void> {
    return sleep(12);
  }

  /** Opens the app, and waits until it has read every transcript and run every job that is due. */
  async settle(): Promise<void> {
    const { core } = await this.launch();
    const isRead = (path: string): boolean => {
      const cursor = loadCursor(core.db, claude.history, path);
      return !existsSync(path) || (cursor !== undefined && !claude.history.hasChanged(path, cursor));
    };
    await expect.poll(() => this.talks.every(({ path }) => isRead(join(this.sandbox.home, path))), PATIENCE).toBe(true);
    const owed =
      "SELECT (SELECT count(*) FROM jobs WHERE status = 'pending' AND NOT open) + (SELECT count(*) FROM erasures)";
    await expect.poll(() => core.db.value(owed), PATIENCE).toBe(0);
    await this.tick();
  }

  /** The files that hold a word. */
  stored(word: string): string[] {
    return filesHolding(this.sandbox.data, word);
  }

  /** The words with this stem in the model's requests, from some request on. */
  sent(stem: string, from = 0): string[] {
    return this.sandbox.model.requests
      .slice(from)
      .flatMap(({ raw }) => raw.match(new RegExp(`${stem}\\d+x`, 'g')) ?? []);
  }

  /** Of these words, the ones that no stored message has. */
  missing(words: string[]): string[] {
    const text = this.worker?.core.db.values<string>('SELECT body FROM payloads').join() ?? '';
    return words.filter((word) => !text.includes(word));
  }

  #append(talk: Talk, text: string): void {
    const path = join(this.sandbox.home, talk.path);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, text);
  }
}

export interface Options {
  damage?: (line: string) => string;
  off?: boolean;
  mayMissPrompt?: boolean;
}
