// How well each quotation tells its piece of work to someone who was not there.
import type { Db } from '../db/db.ts';
import { sumOfBest } from '../search/best.ts';
import { subjectOf } from '../search/subject.ts';
import { type Form, formOf } from './form.ts';
import { branchTermsOf, type Keywords } from './keywords.ts';
import { filesBesideTests, isChange, type Piece, sizeOf } from './pieces.ts';
import { isAccount, type Quote, quotesOf } from './quotes.ts';
import { DOUBTS } from './sequel.ts';
import { planIn, replyOf, type Work } from './work.ts';

/** What a turn's place in its piece says of its quotations. */
interface TurnSigns {
  changed: number;
  size: number;
  sizeShare: number;
  /** Files that it was the first of its piece to change. */
  newFiles: number;
  laterChanges: number;
  /** Its prompt only agreed, so the reply has to name the work. */
  goAhead: number;
  /** How much was later written to its files. */
  reworked: number;
  doubted: number;
  upkeep: number;
}

/** How many of the piece's keywords a quotation has, in all (`coverage`) and for its length (`density`), and whose terms it shares. */
type Likeness = 'coverage' | 'density' | 'branchName' | 'firstAsked' | 'lastSaid' | 'central';
type Source = 'request' | 'firstRequest' | 'heading' | 'item' | 'title';
type Signs = Form & TurnSigns & Record<Likeness | Source | 'base', number>;

/** What each sign adds to the log-odds that a quotation tells its piece. All but `advice` and `pronoun` are from a logistic fit to model-made labels. */
const WEIGHTS: Signs = {
  base: -5.8,
  deed: 0.7,
  task: 0.2,
  wish: 0.8,
  outcome: 0.6,
  fix: 0.5,
  cause: 1.1,
  circumstance: 0.2,
  chore: -0.7,
  person: -0.4,
  advice: -0.8,
  pronoun: -0.5,
  number: -0.3,
  pasted: -0.8,
  list: -0.4,
  code: -1.5,
  words: 1,
  short: -0.6,
  joined: -0.7,
  place: -0.7,
  changed: 0.4,
  size: 0.1,
  sizeShare: 0.8,
  newFiles: 0.5,
  laterChanges: -0.3,
  goAhead: 0.4,
  reworked: -0.5,
  doubted: -0.5,
  upkeep: -0.3,
  request: -1.1,
  heading: 0.5,
  item: -0.7,
  title: 3,
  firstRequest: 1.9,
  coverage: 1.5,
  density: 1.8,
  branchName: 1.1,
  firstAsked: 0.7,
  lastSaid: 0.4,
  central: 0.9,
};

export interface Rated extends Quote {
  terms: string[];
  rating: number;
}

type Termed = Pick<Rated, 'terms'>;

/** From `alone`, an account needs no other words beside it. Below `least`, words are said only for want of others. */
export const RATING = { alone: 1.8, good: 0.3, fair: -0.7, least: -1.5 };

/** A quotation that has this many of a piece's foremost terms says it all. */
const ENOUGH = 4;
/** Statements further apart than this are about something else. */
const NEAR = 2;
const UPKEEP =
  /^\/|\b(?:feedback|comments?|lint\w*|conflicts?|merged in|failing|severity|summary for|review (?:the|this) (?:\w+ ){0,3}(?:branch|changes?))/i;

/** Whether a prompt only sets off a review, hands over a reviewer's remark, or asks for the checks to be mended. */
export function isUpkeep({ prompt }: Work): boolean {
  return UPKEEP.test(prompt.slice(0, 200));
}

/** Gives every quotation of a turn of this piece. `title` is the agent's, for the conversation. */
export function quoteRater(db: Db, piece: Piece, keywords: Keywords, title?: string): (turn: Work) => Rated[] {
  const { turns, changes } = piece;
  const weights = keywords.weightsIn(piece);
  const whole = sumOfBest([...weights.values()], ENOUGH) || 1;
  const branchTerms = branchTermsOf(piece);
  const firstAsked = keywords.termsOf(turns[0]).asked;
  const lastSaid = keywords.termsOf(changes.at(-1) ?? turns[0]).said;
  return (turn) => {
    const quotes = quotesOf(turn, replyOf(db, turn), {
      plan: planIn(db, turn),
      title: turn === turns[0] ? title : undefined,
    });
    const termed = quotes.map((quote) => ({ ...quote, terms: subjectOf(quote.text) }));
    const ofTurn = signsOfTurn(piece, turn, keywords);
    return termed.map((quote): Rated => {
      const { terms, source, place } = quote;
      const gains = terms.map((term) => weights.get(term) ?? 0);
      const shareIn = (has: (term: string) => boolean): number =>
        terms.filter(has).length / Math.max(ENOUGH, terms.length);
      const elsewhere = termed.filter((other) => Math.abs(other.place - place) > NEAR);
      const account = Number(isAccount(quote));
      const signs: Signs = {
        ...formOf(quote),
        ...ofTurn,
        base: 1,
        request: Number(source === 'request'),
        heading: Number(source === 'heading'),
        item: Number(source === 'item'),
        title: Number(source === 'title' || source === 'summary'),
        firstRequest: Number(source === 'request' && turn === turns[0]),
        reworked: account * ofTurn.reworked,
        doubted: account * ofTurn.doubted,
        upkeep: (1 - account) * ofTurn.upkeep,
        coverage: sumOfBest(gains, ENOUGH) / whole,
        density: gains.reduce((sum, gain) => sum + gain, 0) / whole / Math.sqrt(terms.length + ENOUGH),
        branchName: branchTerms.filter((term) => terms.includes(term)).length / Math.max(2, branchTerms.length),
        firstAsked: turn === turns[0] ? 0 : shareIn((term) => firstAsked.includes(term)),
        lastSaid: turn === (changes.at(-1) ?? turns[0]) ? 0 : shareIn((term) => lastSaid.includes(term)),
        central: shareIn((term) => elsewhere.some((other) => other.terms.includes(term))),
      };
      const rating = Object.entries(WEIGHTS).reduce(
        (sum, [sign, weight]) => sum + weight * signs[sign as keyof Signs],
        0,
      );
      return { ...quote, rating };
    });
  };
}

/** Whether most of the shorter one is in the other, and is a fair part of it. */
export function echoes(one: Termed, other: Termed): boolean {
  const lengths = [one.terms.length, other.terms.length];
  return sharedBy(one, other) >= Math.max(2, 0.6 * Math.min(...lengths), Math.max(...lengths) / 3);
}

/** How many terms they have in common. */
export function sharedBy(one: Termed, other: Termed): number {
  return one.terms.filter((term) => other.terms.includes(term)).length;
}

function signsOfTurn({ turns, changes }: Piece, turn: Work, keywords: Keywords): TurnSigns {
  const later = changes.filter(({ at }) => at > turn.at);
  const own = filesBesideTests(turn);
  const isNew = (file: string): boolean => changes.find(({ files }) => files.includes(file)) === turn;
  const reworks = later.filter(({ files }) => files.some((file) => own.includes(file)));
  return {
    changed: Number(isChange(turn)),
    size: Math.log1p(turn.size),
    sizeShare: turn.size / (sizeOf(changes) || 1),
    newFiles: Math.log1p(own.filter(isNew).length),
    laterChanges: Math.log1p(later.length),
    goAhead: Number(keywords.termsOf(turn).asked.length < 2),
    reworked: Math.log1p(sizeOf(reworks) / (1 + turn.size)),
    doubted: Number(DOUBTS.test(turns[turns.indexOf(turn) + 1]?.prompt.slice(0, 150) ?? '')),
    upkeep: Number(isUpkeep(turn)),
  };
}
