// An exchange is a change with the talk that led up to it, or talk alone. One or two quotations tell it.
import { DEED } from '../observer/local/title.ts';
import { CAUSE, ENOUGH_TERMS } from './form.ts';
import { isChange, type Piece } from './pieces.ts';
import { isAccount } from './quotes.ts';
import { echoes, type Rated, RATING, sharedBy } from './ratings.ts';
import type { Work } from './work.ts';

export interface Exchange {
  /** The change, or else the turn that is quoted. */
  turn: Work;
  /** The request, a plan's title, or what the agent found to be wrong. */
  reason?: Rated;
  /** What the agent said that it did, in its order. */
  outcome: Rated[];
  rating: number;
  terms: string[];
}

/** So many turns before a change lead up to it. Talk before those is an exchange of its own. */
const LEAD_UP = 6;
/** It says how a change ended, if not what it was. */
const VERDICT = /\b(?:fix(?:ed)?|implemented|addressed|resolved|created|complete)\b/i;
/** Words to the user, the labels of lists and a passing failure say nothing of the change. */
const NO_OUTCOME =
  /^(?:try|run|restart|you can|one thing|note\b|(?:now )?here['’]s|let me)\b|^\w+ed \(|\b(?:is|are) (?:still )?(?:causing|failing)\b/i;
/** As "Problem: …" is. */
const LABELLED = /^[\w ]{3,14}:/;
/** A reason is left out if its outcome has this share of its terms. */
const ECHOED = 0.6;
/** Enough to name a subject, where nothing says more. */
const FEW_TERMS = 3;

/** The turns of each exchange. */
export function groupsOf({ turns }: Piece): Work[][] {
  const groups: Work[][] = [[]];
  for (const turn of turns) {
    const talk = groups.pop() ?? [];
    if (isChange(turn)) groups.push(talk.slice(0, -LEAD_UP), [...talk.slice(-LEAD_UP), turn], []);
    else groups.push([...talk, turn]);
  }
  return groups.filter((group) => group.length > 0);
}

/** `quotes` are the group's, the best first. What the agent said before a change may be a mere proposal, and is not its outcome. */
export function exchangeOf(group: Work[], quotes: Rated[]): Exchange {
  const change = group.find(isChange);
  const isCause = causeTester(quotes);
  const isReason = (quote: Rated): boolean =>
    isAccount(quote) ? change !== undefined && isCause(quote) : quote.source !== 'summary';
  const done = new Set(quotes.flatMap((quote) => (quote.turn === change && isAccount(quote) ? quote.terms : [])));
  // A change that was asked for in words of its own may have nothing to do with the talk before it.
  const isGoAhead = !quotes.some(
    ({ turn, source, terms }) => turn === change && source === 'request' && terms.length > 2,
  );
  const leadsUp = (quote: Rated): boolean => {
    const { turn, terms } = quote;
    if (!change || turn === change) return true;
    // A cause that was talked over for several turns has often been given up.
    if (isAccount(quote) && turn !== group.at(-2)) return false;
    return terms.filter((term) => done.has(term)).length >= terms.length * (isGoAhead ? 0.25 : 0.6);
  };
  const reason = quotes.find((quote) => isReason(quote) && leadsUp(quote));
  const turn = change ?? quotes[0]?.turn ?? (group[0] as Work);
  const own = quotes.filter(
    (quote) => quote.turn === turn && !isReason(quote) && !(change && isAccount(quote) && NO_OUTCOME.test(quote.text)),
  );
  const [said, ...more] = change ? outcomesOfChange(own, reason) : own.filter(({ rating }) => rating >= RATING.good);
  const told = (words: Pick<Exchange, 'reason' | 'outcome'>): Exchange => ({
    turn,
    ...words,
    rating: Math.max(reason?.rating ?? -Infinity, said?.rating ?? -Infinity),
    terms: (said ?? reason)?.terms ?? [],
  });
  if (!said) return told({ reason, outcome: [] });
  if (reason?.source === 'title' && said.rating < RATING.alone)
    return told({ reason, outcome: said.rating >= RATING.fair ? [said] : [] });
  if (said.source === 'summary' || (said.rating >= RATING.alone && said.terms.length >= ENOUGH_TERMS))
    return told({ outcome: [said] });
  if (reason && addsTo(reason, said)) return told({ reason, outcome: [said] });
  const second = more.find(
    (other) => other.rating >= RATING.fair && other.place > said.place + said.statements - 1 && !echoes(other, said),
  );
  return told({ outcome: second && said.text.length < 50 && second.statements === 1 ? [said, second] : [said] });
}

/** A label such as "The bug" makes a cause of the two sentences under it, and of a heading that is quoted with it. */
function causeTester(quotes: Rated[]): (quote: Rated) => boolean {
  const causes = quotes.filter((quote) => isAccount(quote) && CAUSE.test(quote.text));
  const isUnder = (heading: Rated, quote: Rated, reach: number): boolean =>
    heading.source === 'heading' &&
    heading.turn === quote.turn &&
    quote.place > heading.place &&
    quote.place <= heading.place + reach;
  return (quote) =>
    causes.some(
      (cause) =>
        cause === quote ||
        isUnder(quote, cause, quote.statements - 1) ||
        (quote.source === 'sentence' && isUnder(cause, quote, 2)),
    );
}

/** What follows a labelled cause is what was done about it, which is told for want of better words. */
function mendAfter(cause: Rated | undefined, quotes: Rated[]): Rated | undefined {
  if (!cause || !isAccount(cause) || !(cause.source === 'heading' || LABELLED.test(cause.text))) return undefined;
  const better = cause.source === 'heading' ? RATING.fair : RATING.least;
  if (quotes.some(({ rating }) => rating >= better)) return undefined;
  const isAfter = ({ turn, place, terms }: Rated): boolean =>
    turn === cause.turn && place >= cause.place + cause.statements && terms.length >= FEW_TERMS;
  return quotes.filter(isAfter).toSorted((a, b) => a.place - b.place)[0];
}

/** Where none is much good, an opening that tells of a deed or a subject will do, or a full sentence on how things now are. */
function outcomesOfChange(quotes: Rated[], reason: Rated | undefined): Rated[] {
  const mend = mendAfter(reason, quotes);
  if (mend) return [mend];
  const good = quotes.filter(({ rating }) => rating >= RATING.least);
  const willDo = ({ text, source, terms, place }: Rated): boolean =>
    (place === 0 && (DEED.test(text) || VERDICT.test(text) || (source !== 'item' && terms.length >= FEW_TERMS))) ||
    (source === 'sentence' && terms.length >= ENOUGH_TERMS && /\bnow\b/i.test(text));
  return good.length > 0 ? good : quotes.filter(willDo);
}

/** Whether a reason is good enough to stand beside an outcome, and says what that does not. */
function addsTo(reason: Rated, said: Rated): boolean {
  const isGood = reason.rating >= Math.min(said.rating, Math.max(RATING.fair, said.rating - 1.5));
  return isGood && sharedBy(reason, said) < ECHOED * reason.terms.length;
}
