// The words that could tell a thread, each rated by how clearly it does.
import type { Db } from '../db/db.ts';
import type { Coverage } from './keywords.ts';
import type { Sequel } from './sequel.ts';
import { onlyTests, type Thread } from './threads.ts';
import { planIn, replyOf, type Work } from './turns.ts';
import { accountsOf, isQuoting, requestsOf, titleOfPlan, type Wording, WRITTEN } from './wording.ts';

/** What is known around a thread. */
export interface Setting {
  covers: Coverage;
  /** The agent's title for the conversation, if this is the thread that it names. */
  title: string | undefined;
  sequelOf: (turn: Work) => Sequel;
}

export interface Candidate extends Wording {
  turn: Work;
  clarity: number;
  /** It is of the thread's first or main change, and not of a follow-up. */
  isOwn: boolean;
}

type Rate = (turn: Work, wordings: Wording[], bonus: number) => Candidate[];

export interface Candidates {
  /** The turn that did most of the work, or the first if nothing was changed. */
  main: Work;
  /** The clearest title or request. */
  topic: Candidate | undefined;
  /** What the agent said that it did, the clearest first. */
  accounts: Candidate[];
  sequels: Map<Work, Sequel>;
}

/** Of a thread, so many turns at its start are read, and so many of its changes. */
const READ = 8;

export function candidatesOf(db: Db, thread: Thread, { covers, title, sequelOf }: Setting): Candidates {
  const { changes, turns } = thread;
  const main = mainChangeOf(thread) ?? (turns[0] as Work);
  const rate: Rate = (turn, wordings, bonus) =>
    wordings.map((wording) => ({
      ...wording,
      turn,
      isOwn: turn === main || turn === changes[0],
      clarity: wording.form + 3 * covers(wording.text) + bonus,
    }));
  // An answer is told by its question, unless somebody has written a title for it.
  const read =
    changes.length > 0
      ? changes.filter((turn, index) => index < READ || turn === main)
      : turns.filter((turn) => !isQuoting(turn));
  const sequels = new Map(read.map((turn) => [turn, sequelOf(turn)]));
  const said = accountsIn(db, sequels, main, rate);
  const accounts = said.filter(({ role }) => role !== 'title');
  const named: Wording[] = title && changes.length > 0 ? [{ text: title, form: WRITTEN, role: 'title' }] : [];
  const [topic] = [
    ...rate(main, [...named, ...titleOfPlan(planIn(db, main) ?? '')], 0),
    ...said.filter((one) => one.role === 'title' && one.isOwn),
    ...requestsIn(thread, main, rate),
  ].sort(byClarity);
  return { main, topic, accounts, sequels };
}

/** The first change, unless a later one is much larger. */
function mainChangeOf({ changes: [first, ...later] }: Thread): Work | undefined {
  return (
    first && later.reduce((main, other) => (!onlyTests(other) && other.size > 2 * main.size ? other : main), first)
  );
}

/** What opens a conversation had nothing before it to lean on. Other prompts often do. */
function requestsIn({ turns, changes, opens }: Thread, main: Work, rate: Rate): Candidate[] {
  const leadUp = turns.slice(0, changes.length > 0 ? turns.indexOf(main) + 1 : READ);
  return [
    ...new Set([...leadUp.slice(0, 1), ...leadUp.slice(changes.length > 0 ? -3 : 0), ...changes.slice(0, READ)]),
  ].flatMap((turn, index) =>
    rate(
      turn,
      requestsOf(turn),
      opens && index === 0 ? 0.7 : turn === main ? -0.4 : leadUp.includes(turn) ? -0.7 : -1.2,
    ),
  );
}

/** The clearest first. What a later turn took back is last. */
function accountsIn(db: Db, sequels: Map<Work, Sequel>, main: Work, rate: Rate): Candidate[] {
  const rated = [...sequels].flatMap(([turn, { objection, isReworked, undoing }], index) => {
    const isTweak = turn.size < main.size / 2 && !onlyTests(turn);
    const aside = turn === main || index === 0 ? 0 : isTweak ? 1.2 : 0.5;
    return rate(turn, accountsOf(turn, replyOf(db, turn)), -aside).map((account) => {
      const isClaim = account.role !== 'title';
      const doubt = objection ? 0.8 : Number(isClaim && isReworked && Boolean(account.isDetail)) * 1.3;
      const isUndone = isClaim && undoing(account.text) !== undefined;
      return { ...account, clarity: account.clarity - doubt - (isUndone ? 3 : 0) };
    });
  });
  return rated.sort(byClarity);
}

function byClarity(a: Candidate, b: Candidate): number {
  return b.clarity - a.clarity;
}
