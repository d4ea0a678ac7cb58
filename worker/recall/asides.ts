// What is told with a memory: the user's later words, later work, and the turns that came before it.
import type { Memory } from '../contract/memory.ts';
import { rewriteText } from '../contract/recap-text.ts';
import type { TypedPrompt } from '../conversations/prompts.ts';
import { getMemory } from '../memory/read.ts';
import { livedThrough } from '../receipts/given.ts';
import { oneLine } from '../text/text.ts';
import { earlierWork } from './earlier-work.ts';
import type { Scene } from './items.ts';
import { laterWords, wasNamedLater } from './last-word.ts';
import { laterWork } from './later-work.ts';
import { mayBeGiven } from '../memory/may-be-given.ts';

/** The turns of the same work. Its main changes are told under the `label`. */
export interface Earlier {
  label: string;
  ids: number[];
}

/** What follows a memory's own line, with what it quotes. */
export interface Aside {
  text: string;
  memoryIds?: number[];
  messageIds?: number[];
}

export function saidAfter(scene: Scene, memory: Memory): Aside {
  return laterWords(scene.core, scene.search, memory, { isKnown: isKnownTo(scene) });
}

/** A title is a claim too. One whose subject the user has since spoken of is left out, as there is no room for those words. */
export function workAfter(scene: Scene, memory: Memory): Aside {
  const { core, search } = scene;
  const work = laterWork(core.db, memory);
  if (!work) return { text: '' };
  const turns = givable(scene, work.ids);
  const names = turns.map((turn) =>
    wasNamedLater(core, search, turn, isKnownTo(scene)) ? `#${turn.id}` : nameOf(turn),
  );
  return {
    text: ` [May no longer hold: ${work.cause}${names.length > 0 ? `, such as ${names.join('; ')}` : ''}]`,
    memoryIds: turns.map(({ id }) => id),
  };
}

/** With one of the earlier changes, then two, and so on, each time in their order. */
export function earlierTurns(scene: Scene, last: Memory, earlier: Earlier | undefined): Aside[][] {
  const changes = earlier ? earlierWork(scene.core, earlier.ids, last) : [];
  const told = changes.map(({ turn, text, rewrite, alsoQuotes }) => {
    // What led to a rewrite needs no quoting.
    const later = laterWords(scene.core, scene.search, turn, {
      isKnown: (prompt) => isKnownTo(scene)(prompt) || (rewrite !== undefined && prompt.sessionId === turn.sessionId),
      inBrief: true,
    });
    return {
      at: turn.at,
      text: ` #${turn.id} ${text}${rewrite ? ` [${rewriteText(rewrite)}]` : ''}${later.text}.`,
      memoryIds: [turn.id, ...alsoQuotes],
      messageIds: later.messageIds,
    };
  });
  return told.map((_, index) => [
    { text: ` ${earlier?.label}:` },
    ...told.slice(0, index + 1).sort((a, b) => a.at - b.at),
  ]);
}

function givable({ core }: Scene, ids: number[]): Memory[] {
  return ids.flatMap((id) => getMemory(core.db, id) ?? []).filter((memory) => mayBeGiven(core, memory));
}

function isKnownTo({ core, recipient }: Scene): (prompt: TypedPrompt) => boolean {
  return (prompt) => recipient !== undefined && livedThrough(core.db, recipient, prompt);
}

function nameOf({ id, title }: Memory): string {
  return `#${id} ${oneLine(title, 100)}`;
}
