// Which passages a recap has room for.
import { recapLines, turnText } from '../contract/recap-text.ts';
import type { Recap, TurnLine } from '../contract/recap.ts';
import type { Db } from '../db/db.ts';
import { isVague } from '../observer/local/request.ts';
import { Keywords } from './keywords.ts';
import { isChange, type Piece, sizeOf } from './pieces.ts';
import { echoes, isUpkeep, RATING } from './ratings.ts';
import { sequelFinder } from './sequel.ts';
import { type Passage, passagesOf } from './story.ts';
import type { Reading, Work } from './turns.ts';

/** A passage that waits for room. Where not all fit, those of the highest worth are told. */
interface Offer extends Passage {
  piece: Piece;
  worth: number;
}

/** Two screens, blank rows included. Only a first line for each branch may go past it. */
const ROOM = { rows: 100, columns: 140 };
/** With no more changes than this, none is too small to tell. */
const QUIET = 12;
/** So many of the largest pieces are read, since no more would fit. */
const READ = 60;
/** What a piece's first passage, and a further one, must be worth in a busy period. Each loses one for each better one. */
const WORTH = { first: 2.5, further: 3 };
/** In a busy period, a piece with so many lines gets no more. */
const MOST_LINES = 3;

/** The lines to tell of each piece, in a recap that has all else. */
export async function linesFor(
  db: Db,
  recap: Recap,
  pieces: Piece[],
  pace: Reading['pace'],
): Promise<Map<Piece, TurnLine[]>> {
  const offers = await offersOf(db, pieces, recap.full, pace);
  const isQuiet = pieces.flatMap(({ changes }) => changes).length <= QUIET;
  const branches = recap.projects.flatMap((project) => project.branches);
  const told = recap.full
    ? offers.filter(({ lines, piece }) => lines[0]?.kind !== 'discussed' || piece.changes.length === 0)
    : choose(offers, ROOM.rows - recapLines(recap).length - 2 * branches.length, isQuiet);
  // A commit has a line of its own.
  const subjects = branches
    .flatMap(({ commits }) => commits.map(({ subject }) => subject))
    .filter((subject) => !isVague(subject));
  return new Map(
    Array.from(
      Map.groupBy(told, ({ piece }) => piece),
      ([piece, own]) => {
        const lines = new Map(own.flatMap((offer) => offer.lines).map((line) => [line.at && line.memoryId, line]));
        const uncommitted = [...lines.values()].filter(
          ({ text, objection }) => objection || !subjects.some((subject) => text.includes(subject)),
        );
        return [piece, uncommitted.sort((a, b) => a.at - b.at)];
      },
    ),
  );
}

/** The most worthwhile first. */
async function offersOf(db: Db, pieces: Piece[], isFull: boolean, pace: Reading['pace']): Promise<Offer[]> {
  const read = pieces.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, isFull ? undefined : READ);
  const keywords = new Keywords();
  for (const piece of read) {
    await pace();
    keywords.add(piece);
  }
  const sequelOf = sequelFinder(db, pieces, keywords);
  const offers: Offer[] = [];
  for (const piece of read) {
    await pace();
    const passages = passagesOf(db, piece, { keywords, title: titleOver(db, piece.turns), sequelOf, isFull });
    const weight = weightOf(piece);
    for (const [place, passage] of passages.entries())
      offers.push({
        ...passage,
        piece,
        worth: weight + Math.min(passage.rating, RATING.alone) - place,
      });
  }
  return offers.sort((a, b) => b.worth - a.worth);
}

/** How much work it was. Upkeep counts for little. */
function weightOf({ turns }: Piece): number {
  const own = turns.filter((turn) => !isUpkeep(turn));
  const effort = (some: Work[]): number => sizeOf(some) + 3 * some.filter(isChange).length + 2 * some.length;
  return Math.log2(3 + (effort(own) + effort(turns) / 4) / 2) - Number(isUpkeep(turns[0]));
}

function choose(offers: Offer[], room: number, isQuiet: boolean): Offer[] {
  const placeOf = ({ piece }: Offer): string => `${piece.turns[0].projectId} ${piece.branch}`;
  const leading = new Set(Array.from(Map.groupBy(offers, placeOf).values(), ([best]) => best));
  const chosen: Offer[] = [];
  for (const offer of [...offers.filter((one) => leading.has(one)), ...offers.filter((one) => !leading.has(one))]) {
    const rows = offer.lines.reduce((sum, line) => sum + Math.ceil(turnText(line).length / ROOM.columns), 0);
    if (rows > room && !leading.has(offer)) continue;
    const beside = chosen.filter((other) => placeOf(other) === placeOf(offer));
    const told = beside.flatMap(({ piece, lines }) => (piece === offer.piece ? lines : []));
    if (!isWorthTelling(offer, told, isQuiet) || beside.some((other) => echoes(other, offer))) continue;
    chosen.push(offer);
    room -= rows;
  }
  return chosen;
}

/** `told` are the lines that its piece has already. */
function isWorthTelling({ piece, rating, worth }: Offer, told: TurnLine[], isQuiet: boolean): boolean {
  // Work is named even where nobody put it well.
  if (told.length === 0 && (isQuiet || (piece.changes.length > 0 && !isUpkeep(piece.turns[0])))) return true;
  if (isQuiet) return rating >= RATING.least;
  if (told.every(({ kind }) => kind === 'title')) return worth >= WORTH.first && rating >= RATING.least;
  return told.length < MOST_LINES && worth >= WORTH.further && rating >= 0;
}

/** The agent's title, if all that it describes is among these turns: none is older, corrected or taken back. */
function titleOver(db: Db, turns: Work[]): string | undefined {
  return db.value<string>(
    `SELECT agent_title FROM conversations WHERE session_id = @sessionId AND agent_title IS NOT NULL
       AND NOT EXISTS (SELECT 1 FROM turns WHERE session_id = @sessionId AND taken_back)
       AND NOT EXISTS (
         SELECT 1 FROM memories WHERE session_id = @sessionId AND kind = 'summary' AND at <= agent_title_at
           AND (edited OR id NOT IN (SELECT value FROM json_each(@ids))))`,
    { sessionId: turns[0]?.sessionId ?? null, ids: JSON.stringify(turns.map(({ id }) => id)) },
  );
}
