import type { Context } from './context.ts';
import type { CallLine, Deed, Step } from './steps.ts';

/** Calls that follow one another are one step, as long as all of this stays the same. */
const SETTING = ['sessionId', 'cwd', 'branch', 'subagent', 'agentId', 'turn', 'promptId'] as const;
/** The most lines in such a step, which is stored without a break. */
const MOST_LINES = 32;

/** The steps that wait to be stored, each with a copy of the context as it was then. */
export class StepList {
  readonly #context: Context;
  readonly #steps: Step[] = [];

  constructor(context: Context) {
    this.#context = context;
  }

  add(deed: Deed): void {
    this.#steps.push({ ...deed, context: { ...this.#context } });
  }

  addCall(line: CallLine): void {
    const last = this.#steps.at(-1);
    if (
      last?.kind === 'calls' &&
      last.lines.length < MOST_LINES &&
      SETTING.every((key) => last.context[key] === this.#context[key])
    )
      last.lines.push(line);
    else this.add({ kind: 'calls', lines: [line] });
  }

  /** The steps since the last time. */
  take(): Step[] {
    return this.#steps.splice(0);
  }
}
