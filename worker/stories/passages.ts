// A piece of work is told by its best exchanges, each with what became of it.
import { posix } from 'node:path';
import type { TurnLine } from '../contract/recap.ts';
import { plural } from '../contract/wording.ts';
import type { Db } from '../db/db.ts';
import { type Exchange, exchangeOf, groupsOf } from './exchanges.ts';
import type { Keywords } from './keywords.ts';
import { changesCode, isChange, type Piece } from './pieces.ts';
import { isQuoting } from './quotes.ts';
import { echoes, quoteRater, type Rated, RATING, sharedBy } from './ratings.ts';
import type { Sequel } from './sequel.ts';
import type { Work } from './work.ts';

export interface Setting {
  keywords: Keywords;
  /** The agent's title for the conversation. */
  title: string | undefined;
  sequelOf: (turn: Work) => Sequel;
  /**
   * So many of the largest changes are read, each with the next, and a third as many exchanges at the start.
   * With no limit, every change is told, whatever became of it.
   */
  changes: number;
}

/** Lines that are told together or not at all: an exchange, and the one that revised it. */
export interface Passage {
  lines: TurnLine[];
  rating: number;
  terms: string[];
}

/** What an exchange's rating loses if it only adds tests or talk to other work, and if it was taken back. */
const LOSS = { aside: 2, undone: 2.5 };
/** Two outcomes that share so many terms speak of one thing. */
const SAME_THING = 3;

/** The best first. It pauses after each turn that it reads, since a conversation may have hundreds. */
export function* passagesOf(
  db: Db,
  piece: Piece,
  { keywords, title, sequelOf, changes }: Setting,
): Generator<never[], Passage[]> {
  const largest = new Set(piece.changes.toSorted((a, b) => b.size - a.size).slice(0, changes));
  const groups = groupsOf(piece).filter(
    (group, index, all) =>
      index < changes / 3 || [...group, ...(all[index - 1] ?? [])].some((turn) => largest.has(turn)),
  );
  const ratedQuotesOf = quoteRater(db, piece, keywords, title);
  const exchanges: Exchange[] = [];
  let named: Rated | undefined;
  for (const group of groups) {
    const quotes: Rated[] = [];
    for (const turn of group) {
      quotes.push(...ratedQuotesOf(turn));
      yield [];
    }
    named ??= quotes.find(({ source, text }) => source === 'title' && text === title);
    exchanges.push(
      exchangeOf(
        group,
        quotes.filter((quote) => quote !== named).sort((a, b) => b.rating - a.rating),
      ),
    );
  }
  const passages = exchanges.map((exchange): Passage => {
    const told = changes === Infinity ? [exchange] : withRevisions(exchange, exchanges, sequelOf);
    const lines = told.map((one) => lineOf(one, sequelOf(one.turn)));
    const isAside = !changesCode(exchange.turn) && piece.changes.some(changesCode);
    const isUndone = lines.some(
      ({ objection, undoing, rewrite }) => objection ?? undoing ?? rewrite?.extent === 'mostly',
    );
    const rating = Math.min(exchange.rating, (told[0]?.rating ?? 0) + 1);
    return {
      lines,
      rating: rating - LOSS.aside * Number(isAside) - LOSS.undone * Number(isUndone),
      terms: told[0]?.terms ?? [],
    };
  });
  if (named && piece.changes.length > 0 && !passages.some((one) => one.rating >= RATING.good && echoes(one, named))) {
    const line: TurnLine = { memoryId: piece.turns[0].id, at: 0, kind: 'title', text: named.text, alsoQuotes: [] };
    passages.push({ lines: [line], rating: named.rating, terms: named.terms });
  }
  return passages.sort((a, b) => b.rating - a.rating);
}

/**
 * The last word travels with the first. If it speaks of the same thing and the user doubted the first, they make one line:
 * the first one's reason and the last one's outcome.
 */
function withRevisions(exchange: Exchange, exchanges: Exchange[], sequelOf: Setting['sequelOf']): Exchange[] {
  const { revision, isDoubted, objection } = sequelOf(exchange.turn);
  const next = exchanges.find(({ turn }) => turn === revision);
  if (!next) return [exchange];
  const last = withRevisions(next, exchanges, sequelOf).at(-1) ?? next;
  if (last.outcome.length === 0) return [exchange];
  const isOvertaken = isDoubted || objection !== undefined;
  if (last.rating >= RATING.fair && (echoes(last, exchange) || (isOvertaken && sharedBy(exchange, last) >= SAME_THING)))
    return [exchange.reason && sharedBy(exchange.reason, last) >= 2 ? { ...last, reason: exchange.reason } : last];
  if (isOvertaken) return [exchange, last];
  return next.rating >= RATING.good ? [exchange, next] : [exchange];
}

function lineOf({ turn, reason, outcome }: Exchange, { objection, undoing, givingUp, rewrite }: Sequel): TurnLine {
  const said = outcome.map(({ text }) => text).join('. ');
  const why = reason && (reason.source === 'request' ? `“${reason.text}”` : reason.text);
  const counted = why && isChange(turn) && reason?.source !== 'title' ? `Changed ${filesOf(turn)}` : '';
  const text = [why, said || counted].filter(Boolean).join(' → ') || turn.title;
  const kind = isChange(turn) || !isQuoting(turn) ? 'done' : 'discussed';
  const undone = undoing(said || text);
  const alsoQuotes = [reason?.turn, undone?.turn].flatMap((other) => (other && other !== turn ? other.id : []));
  return {
    memoryId: turn.id,
    at: turn.at,
    kind,
    text,
    objection,
    undoing: undone?.text,
    givingUp: objection ? undefined : givingUp(text),
    rewrite,
    alsoQuotes,
  };
}

function filesOf({ files }: Work): string {
  return files.length > 2 ? plural(files.length, 'file') : files.map((file) => posix.basename(file)).join(' and ');
}
