// The last turn on a branch is often a detail. What the work is for was said before it.
import type { Memory } from '../contract/memory.ts';
import { turnText } from '../contract/recap-text.ts';
import type { Rewrite, TurnLine } from '../contract/recap.ts';
import type { Core } from '../core/core.ts';
import { type Depth, type Offer, offersOf } from '../stories/offers.ts';
import { piecesOf } from '../stories/pieces.ts';
import { echoes, RATING } from '../stories/ratings.ts';
import { type Work, workOf } from '../stories/work.ts';

/** The agent waits for this. */
const READ: Depth = { pieces: 2, changes: 4 };
const MOST = 3;

export interface EarlierChange {
  turn: Work;
  text: string;
  rewrite: Rewrite | undefined;
  /** The other turns whose words it has. */
  alsoQuotes: number[];
}

/** The changes among the turns `ids` that best tell the work before `last`, the best first. */
export function earlierWork(core: Core, ids: number[], last: Memory): EarlierChange[] {
  const turns = ids.flatMap((id) => workOf(core, id) ?? []).sort((a, b) => a.at - b.at);
  const isEarlier = ({ kind, memoryId }: TurnLine): boolean => kind === 'done' && memoryId !== last.id;
  const offers = [...offersOf(core, piecesOf(turns), READ)].flat().filter(({ lines }) => lines.some(isEarlier));
  const chosen: Offer[] = [];
  for (const offer of offers.sort((a, b) => b.worth - a.worth))
    if (chosen.length === 0 || (offer.rating >= RATING.fair && !chosen.some((other) => echoes(other, offer))))
      chosen.push(offer);
  const lines = new Map(chosen.flatMap((offer) => offer.lines.filter(isEarlier)).map((line) => [line.memoryId, line]));
  return [...lines.values()].slice(0, MOST).flatMap((line) =>
    turns
      .filter(({ id }) => id === line.memoryId)
      // Recall quotes the user's next words itself, in any language.
      .map((turn) => ({
        turn,
        text: turnText({ ...line, objection: undefined, givingUp: undefined }),
        rewrite: line.rewrite,
        alsoQuotes: line.alsoQuotes,
      })),
  );
}
