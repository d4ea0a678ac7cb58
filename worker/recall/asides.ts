// What is told with a memory: the user's later words, later work, and the turns that came before it.
import type { Memory } from '../contract/memory.ts';
import type { TypedPrompt } from '../conversations/prompts.ts';
import { getMemory } from '../memory/read.ts';
import { livedThrough } from '../receipts/given.ts';
import { oneLine } from '../text/text.ts';
import type { Scene } from './items.ts';
import { laterWords, wasNamedLater } from './last-word.ts';
import { laterWork } from './later-work.ts';
import { mayBeGiven } from '../memory/may-be-given.ts';

/** Earlier turns of the same work, which are only named, under the `label`. */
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
  return laterWords(scene.core, scene.search, memory, isKnownTo(scene));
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

export function earlierTurns(scene: Scene, earlier: Earlier | undefined): Aside[] {
  return givable(scene, earlier?.ids ?? []).map((turn) => {
    const { text, messageIds } = saidAfter(scene, turn);
    return { text: ` ${earlier?.label}: ${nameOf(turn)}${text}`, memoryIds: [turn.id], messageIds };
  });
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
