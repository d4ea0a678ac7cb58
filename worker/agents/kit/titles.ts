import { type AgentTitle } from '../../conversations/titles.ts';
import { stripTags } from '../../text/strip-tags.ts';
import type { Context } from './context.ts';
import type { Deed } from './steps.ts';

export type Naming = Omit<AgentTitle, 'at'>;

/** Takes the titles that one file gives, and notices the prompts that a title must not be made of. */
export class Titles {
  readonly #note: (deed: Deed) => void;
  readonly #context: Context;
  /** One that was given before the first prompt, when there was no conversation to have it. */
  #early: Naming | undefined;

  constructor(context: Context, note: (deed: Deed) => void) {
    this.#note = note;
    this.#context = context;
  }

  get holding(): boolean {
    return this.#early !== undefined;
  }

  /** A title of the file's own conversation. */
  name(naming: Naming): void {
    const { turn, subagent } = this.#context;
    if (subagent || !naming.text) return;
    if (turn) this.#note({ kind: 'title', naming });
    else if (naming.chosen || !this.#early?.chosen) this.#early = naming;
  }

  /** A title of whichever conversation has this line, which need not be this file's. */
  nameUpTo(lineId: string, text: string): void {
    if (lineId === this.#context.lastLine) return this.name({ text, chosen: false });
    this.#note({ kind: 'title', naming: { text, chosen: false }, upTo: lineId });
  }

  /** A prompt may be partly private. */
  sawPrompt(text: string): void {
    if (stripTags(text).counts.private) this.#note({ kind: 'keep-titles-out' });
    const early = this.#early;
    this.#early = undefined;
    if (early) this.name(early);
  }
}
