import { placeOfLine, type AgentTitle } from '../../conversations/titles.ts';
import { turnOfLine } from '../../conversations/turns.ts';
import type { Core } from '../../core/core.ts';
import { ingestTitle } from '../../ingest/title.ts';
import { keepTitlesOut } from '../../privacy/marks.ts';
import { stripTags } from '../../text/strip-tags.ts';
import type { Context } from './recorder.ts';

export type Naming = Omit<AgentTitle, 'at'>;

/** Takes the titles that one file gives, and notices the prompts that a title must not be made of. */
export class Titles {
  readonly #core: Core;
  readonly #context: Context;
  /** One that was given before the first prompt, when there was no conversation to have it. */
  #early: Naming | undefined;

  constructor(core: Core, context: Context) {
    this.#core = core;
    this.#context = context;
  }

  get holding(): boolean {
    return this.#early !== undefined;
  }

  /** A title of the file's own conversation. */
  name(naming: Naming): void {
    const { sessionId, at, turn, subagent } = this.#context;
    if (subagent || !naming.text) return;
    if (turn) ingestTitle(this.#core, sessionId, { ...naming, at });
    else if (naming.chosen || !this.#early?.chosen) this.#early = naming;
  }

  /** A title of whichever conversation has this line, which need not be this file's. */
  nameUpTo(lineId: string, text: string): void {
    if (lineId === this.#context.lastLine) return this.name({ text, chosen: false });
    const place = placeOfLine(this.#core.db, lineId);
    if (place) ingestTitle(this.#core, place.sessionId, { text, chosen: false, at: place.at });
  }

  /** A prompt may be partly private, or a fork's copy of one that is, or will be, forgotten in the original. */
  sawPrompt(lineId: string, text: string): void {
    const { db } = this.#core;
    const { sessionId } = this.#context;
    const isCopy = (turnOfLine(db, lineId)?.sessionId ?? sessionId) !== sessionId;
    if (isCopy || stripTags(text).counts.private) keepTitlesOut(db, sessionId);
    const early = this.#early;
    this.#early = undefined;
    if (early) this.name(early);
  }
}
