import { turnsOf } from '../memory/turn-fate.ts';
import { knows } from '../receipts/given.ts';
import type { Meaning } from '../search-engine/rank.ts';
import { first, memoryItems, type Proposal, type Scene } from './items.ts';
import { type Asking, askingOf, type Relevant } from './relevance.ts';
import { relevantMemories } from './relevant-memories.ts';
import { relevantTurns } from './relevant-turns.ts';
import type { Item } from './render.ts';

const MOST = 3;
const HEADING = 'May bear on this request';

export function promptItems(scene: Scene, projectId: number, prompt: string, meaning?: Meaning): Iterable<Item> {
  const asking = askingOf(prompt, meaning);
  return first(MOST, memoryItems(scene, picks(scene, projectId, asking)));
}

function* picks(scene: Scene, projectId: number, asking: Asking): Generator<Proposal> {
  const { db } = scene.core;
  const isNew = ({ memory }: Relevant): boolean => !scene.recipient || !knows(db, scene.recipient, memory);
  const proposal = ({ memory, why, about }: Relevant): Proposal => ({ id: memory.id, heading: HEADING, why, about });
  const memories = relevantMemories(scene, projectId, asking);
  const picked = memories.filter(isNew);
  yield* picked.map(proposal);
  // A turn's summary says less than its other memories do.
  const told = new Set(memories.flatMap(({ memory }) => turnsOf(db, memory.id)));
  for (const turn of relevantTurns(scene, projectId, asking)) {
    if (!isNew(turn) || (picked.length > 0 && !turn.isSure)) continue;
    if (turnsOf(db, turn.memory.id).some((id) => told.has(id))) continue;
    if (picked.some(({ memory }) => memory.kind === 'summary' && memory.sessionId === turn.memory.sessionId)) continue;
    picked.push(turn);
    yield proposal(turn);
  }
}
