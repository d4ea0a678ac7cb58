// What could be told of some pieces of work, and how much each passage is worth.
import type { TurnLine } from '../contract/recap.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { Keywords } from './keywords.ts';
import { type Passage, passagesOf } from './passages.ts';
import { isChange, type Piece, sizeOf } from './pieces.ts';
import { isUpkeep, RATING } from './ratings.ts';
import { sequelFinder } from './sequel.ts';
import { turnsBehindTitle, type Work } from './work.ts';

/** A passage that waits for room. Where not all fit, those of the highest worth are told. */
export interface Offer extends Passage {
  piece: Piece;
  /** Its piece's weight and its own rating, less one for each better passage of that piece. */
  worth: number;
}

/** How many of the largest pieces are read, and how many changes of each. */
export interface Depth {
  pieces: number;
  changes: number;
}

/** In short steps, between which the caller can let other work through. */
export function* offersOf(core: Core, pieces: Piece[], depth: Depth): Generator<Offer[]> {
  const { db } = core;
  const read = pieces
    .map((piece) => ({ piece, weight: weightOf(piece) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, depth.pieces);
  const keywords = new Keywords();
  for (const { piece } of read) {
    keywords.add(piece);
    yield [];
  }
  const setting = { keywords, sequelOf: sequelFinder(core, pieces, keywords), changes: depth.changes };
  for (const { piece, weight } of read) {
    const passages = yield* passagesOf(db, piece, { ...setting, title: titleOver(db, piece) });
    yield passages.map((passage, place) => ({
      ...passage,
      piece,
      worth: weight + Math.min(passage.rating, RATING.alone) - place,
    }));
  }
}

/** Each turn once, oldest first. */
export function linesOf(offers: Offer[]): TurnLine[] {
  const lines = offers.flatMap((offer) => offer.lines);
  return [...new Map(lines.map((line) => [line.at && line.memoryId, line])).values()].sort((a, b) => a.at - b.at);
}

/** How much work it was. Upkeep counts for little. */
function weightOf({ turns }: Piece): number {
  const own = turns.filter((turn) => !isUpkeep(turn));
  const effort = (some: Work[]): number => sizeOf(some) + 3 * some.filter(isChange).length + 2 * some.length;
  return Math.log2(3 + (effort(own) + effort(turns) / 4) / 2) - Number(isUpkeep(turns[0]));
}

/** The agent's title, if all that it describes is among these turns: none is older, corrected or taken back. */
function titleOver(db: Db, { turns }: Piece): string | undefined {
  const { sessionId } = turns[0];
  const title = db.value<string>(
    `SELECT agent_title FROM conversations WHERE session_id = @sessionId AND agent_title IS NOT NULL
       AND NOT EXISTS (SELECT 1 FROM turns WHERE session_id = @sessionId AND taken_back)`,
    { sessionId },
  );
  const standing = new Set(turns.flatMap(({ id, edited }) => (edited ? [] : id)));
  return title && turnsBehindTitle(db, sessionId).every((id) => standing.has(id)) ? title : undefined;
}
