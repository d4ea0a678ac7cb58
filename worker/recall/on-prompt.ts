import { turnsOf } from '../memory/turn-fate.ts';
import { knows } from '../receipts/given.ts';
import type { Meaning } from '../search-engine/rank.ts';
import { terms } from '../search-engine/terms.ts';
import { first, memoryItems, type Scene } from './items.ts';
import { askingOf } from './relevance.ts';
import { relevantMemories } from './relevant-memories.ts';
import { relevantTurns } from './relevant-turns.ts';
import type { Item } from './render.ts';

const MOST = 3;
const HEADING = 'May bear on this request';

export function promptItems(scene: Scene, projectId: number, prompt: string, meaning?: Meaning): Iterable<Item> {
  const { db } = scene.core;
  const asking = askingOf(prompt, meaning);
  const memories = relevantMemories(scene, projectId, asking);
  // A turn's summary says less than its other memories do.
  const told = new Set(memories.flatMap(({ memory }) => turnsOf(db, memory.id)));
  const turns = relevantTurns(scene, projectId, asking).filter(
    ({ memory }) => !turnsOf(db, memory.id).some((id) => told.has(id)),
  );
  const about = terms(asking.words);
  const picks = [...memories, ...turns]
    .filter(({ memory }) => !scene.recipient || !knows(db, scene.recipient, memory))
    .filter(({ isSure }, index) => isSure || index === 0)
    .map(({ memory, why }) => ({ id: memory.id, heading: HEADING, why, about }));
  return first(MOST, memoryItems(scene, picks));
}
