// Which passages a recap has room for.
import { recapLines, turnText } from '../contract/recap-text.ts';
import type { Recap, TurnLine } from '../contract/recap.ts';
import type { Core } from '../core/core.ts';
import { isVague } from '../observer/local/request.ts';
import { type Depth, linesOf, type Offer, offersOf } from '../stories/offers.ts';
import { changesCode, type Piece } from '../stories/pieces.ts';
import { echoes, isUpkeep, RATING } from '../stories/ratings.ts';
import type { Reading } from './turns.ts';

/** Two screens, blank rows included. Only a first line for each branch may go past it. */
const ROOM = { rows: 100, columns: 140 };
/** With no more changes than this, none is too small to tell. */
const QUIET = 12;
/** No more would fit. */
const READ: Depth = { pieces: 60, changes: 12 };
/** What a piece's first passage, and a further one, must be worth in a busy period. */
const WORTH = { first: 2.5, further: 3 };
/** In a busy period, a piece with so many lines gets no more. */
const MOST_LINES = 3;

/** The lines to tell of each piece, in a recap that has all else. */
export async function linesFor(
  core: Core,
  recap: Recap,
  pieces: Piece[],
  pace: Reading['pace'],
): Promise<Map<Piece, TurnLine[]>> {
  const offers: Offer[] = [];
  for (const some of offersOf(core, pieces, recap.full ? { pieces: Infinity, changes: Infinity } : READ)) {
    offers.push(...some);
    await pace();
  }
  offers.sort((a, b) => b.worth - a.worth);
  const isQuiet = pieces.flatMap(({ changes }) => changes).length <= QUIET;
  const branches = recap.projects.flatMap((project) => project.branches);
  const told = recap.full
    ? offers.filter(({ lines, piece }) => lines[0]?.kind !== 'discussed' || piece.changes.length === 0)
    : choose(offers, ROOM.rows - recapLines(recap).length - 2 * branches.length, isQuiet);
  // A commit has a line of its own.
  const subjects = branches
    .flatMap(({ commits }) => commits.map(({ subject }) => subject))
    .filter((subject) => !isVague(subject));
  const isUncommitted = ({ text, objection }: TurnLine): boolean =>
    objection !== undefined || !subjects.some((subject) => text.includes(subject));
  const byPiece = Map.groupBy(told, ({ piece }) => piece);
  return new Map(Array.from(byPiece, ([piece, own]) => [piece, linesOf(own).filter(isUncommitted)]));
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
function isWorthTelling({ piece, rating, worth, lines }: Offer, told: TurnLine[], isQuiet: boolean): boolean {
  // Work is named even where nobody put it well.
  if (told.length === 0 && (isQuiet || (piece.changes.length > 0 && !isUpkeep(piece.turns[0])))) return true;
  // A step on the way is worth a line only where the work has none before it.
  const isStep = lines.at(-1)?.rewrite !== undefined && told.some(({ at }) => at > 0 && at < (lines[0]?.at ?? 0));
  if (isStep) return false;
  if (isQuiet) return rating >= RATING.least;
  if (isUpkeep(piece.turns[0]) && !piece.changes.some(changesCode)) return false;
  if (told.every(({ kind }) => kind === 'title')) return worth >= WORTH.first && rating >= RATING.least;
  return told.length < MOST_LINES && worth >= WORTH.further && rating >= 0;
}
