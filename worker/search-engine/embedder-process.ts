import { fork, type ChildProcess } from 'node:child_process';
import { ModelFailure, type EmbedderReply, type EmbedderRequest, type Embedding } from './model.ts';

interface EmbedderOptions {
  /** The path of embedder.ts, or of its bundle. */
  script: string;
  folder: string;
  /** Calls back once, and returns the function that cancels it. */
  after: (ms: number, callback: () => void) => () => void;
  /** For how many more milliseconds it should stay, however idle. */
  wantedFor?: () => number;
}

export const IDLE_MS = 60_000;
const DEADLINE_MS = 120_000;

interface Running {
  child: ChildProcess;
  waiting: ((reply: EmbedderReply) => void)[];
  ended: Promise<void>;
}

/** Starts the embedder at the first text, and ends it when it has been idle for a minute. */
export class EmbedderProcess {
  readonly #options: EmbedderOptions;
  #running: Running | undefined;
  #cancelTimer = (): void => {};

  constructor(options: EmbedderOptions) {
    this.#options = options;
  }

  /** Rejects with a ModelFailure. */
  async embed(request: EmbedderRequest): Promise<Embedding> {
    const { child, waiting } = (this.#running ??= this.#start());
    const reply = await new Promise<EmbedderReply>((resolve) => {
      if (waiting.push(resolve) === 1) this.#arm();
      child.send(request);
    });
    if ('reason' in reply) throw new ModelFailure(`The model in ${this.#options.folder} does not run: ${reply.reason}`);
    return reply;
  }

  /** Texts that are still waiting fail. */
  async stop(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    this.#cancelTimer();
    running?.child.kill('SIGKILL');
    await running?.ended;
  }

  #start(): Running {
    const child = fork(this.#options.script, [this.#options.folder], {
      execArgv: [],
      env: { ELECTRON_RUN_AS_NODE: '1', SystemRoot: process.env.SystemRoot },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const waiting: Running['waiting'] = [];
    child.on('message', (reply: EmbedderReply) => {
      waiting.shift()?.(reply);
      if (this.#running?.child === child) this.#arm();
    });
    const ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(error.message));
      child.on('exit', (code, signal) => resolve(`its process ended with ${signal ?? `code ${code}`}.`));
    }).then((reason) => {
      if (this.#running?.child === child) void this.stop();
      for (const settle of waiting.splice(0)) settle({ reason });
    });
    return { child, waiting, ended };
  }

  /** One timer: the deadline of the next reply, or else the idle spell. */
  #arm(): void {
    this.#cancelTimer();
    this.#cancelTimer = this.#options.after(
      this.#running?.waiting.length ? DEADLINE_MS : Math.max(IDLE_MS, this.#options.wantedFor?.() ?? 0),
      () => void this.stop(),
    );
  }
}
