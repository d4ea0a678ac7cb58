// A thread's line says what it was about, and what came of it.
import { posix } from 'node:path';
import type { TurnLine } from '../contract/recap.ts';
import { plural } from '../contract/wording.ts';
import type { Db } from '../db/db.ts';
import { subjectOf } from '../recall/subject.ts';
import { overlap } from '../search-engine/terms.ts';
import { checksIn, commitsIn, failingCommandIn } from '../tool-calls/facts.ts';
import type { Coverage } from './keywords.ts';
import type { Sequel } from './sequel.ts';
import { onlyTests, type Thread } from './threads.ts';
import { planIn, replyOf, type Work } from './turns.ts';
import { accountsOf, isQuoting, isTask, requestsOf, titleOfPlan, type Wording, WRITTEN } from './wording.ts';

export interface Highlight {
  line: TurnLine;
  /** How well it says what its thread was, by itself. */
  clarity: number;
}

/** What is known around a thread. */
export interface Setting {
  covers: Coverage;
  /** The agent's title for the conversation, if this is the thread that it names. */
  title: string | undefined;
  sequelOf: (turn: Work) => Sequel;
}

interface Candidate extends Wording {
  turn: Work;
  clarity: number;
}

type Rate = (turn: Work, wordings: Wording[], bonus: number) => Candidate[];

/** From `alone`, words need no others beside them, and from `whole` none would be better. Below `least` they are left unsaid. */
export const CLARITY = { whole: 3.2, alone: 2.3, least: 0.8 };
/** Of a thread, so many turns at its start are read, and so many of its changes. */
const READ = 8;
/** Words that share so much of their terms say the same. */
const ECHOES = 0.3;

export function highlightOf(db: Db, thread: Thread, { covers, title, sequelOf }: Setting): Highlight {
  const { changes, turns, opens } = thread;
  const [first] = turns as [Work];
  const main = mainChangeOf(thread) ?? first;
  const rate: Rate = (turn, wordings, bonus) =>
    wordings.map((wording) => ({ ...wording, turn, clarity: wording.form + 3 * covers(wording.text) + bonus }));
  const read =
    changes.length > 0
      ? changes.filter((turn, index) => index < READ || turn === main)
      : turns.filter((turn) => !isQuoting(turn));
  const sequels = new Map(read.map((turn) => [turn, sequelOf(turn)]));
  const said = accountsIn(db, sequels, main, rate);
  const accounts = said.filter(({ role }) => role !== 'title');
  const isOwn = ({ turn }: Candidate): boolean => turn === main || turn === changes[0];
  const named: Wording[] = title && changes.length > 0 ? [{ text: title, form: WRITTEN, role: 'title' }] : [];
  const [topic] = [
    ...rate(main, [...named, ...titleOfPlan(planIn(db, main) ?? '')], 0),
    ...said.filter((one) => one.role === 'title' && isOwn(one)),
    ...requestsIn(thread, main, rate),
  ].sort(byClarity);
  const told = (
    turn: Work,
    clarity: number,
    words: Pick<TurnLine, 'kind' | 'text' | 'titled' | 'outcome'>,
  ): Highlight => {
    const sequel = changes.length > 0 ? sequels.get(turn) : undefined;
    const line = {
      memoryId: turn.id,
      at: first.at,
      ...words,
      objection: sequel?.objection,
      undoing: sequel?.undoing(words.text, words.outcome),
    };
    return { clarity, line };
  };

  const [account] = accounts;
  const isOpening = opens && topic?.turn === first;
  const isTopicClear =
    topic !== undefined &&
    topic.clarity >= CLARITY.least &&
    (isOpening || topic.role === 'title' || isTask(topic.text) || topic.clarity >= CLARITY.whole);
  if (
    account &&
    standsAlone(account, isTopicClear && (opens || account.clarity < topic.clarity + 0.5) ? topic : undefined)
  ) {
    const more = secondOf(accounts, thread);
    return told(account.turn, account.clarity, {
      kind: 'done',
      text: more ? `${account.text}. ${more.text}` : account.text,
    });
  }
  if (changes.length === 0)
    return told(topic?.turn ?? first, topic?.clarity ?? 0, { kind: 'discussed', text: topic?.text ?? first.title });
  const verdict = accounts.find((one) => one.role === 'verdict' && isOwn(one) && covers(one.text) > 0.2);
  if (!isTopicClear && verdict) return told(verdict.turn, CLARITY.least, { kind: 'done', text: verdict.text });
  if (!isTopicClear) return told(main, 0, { kind: 'done', text: `Changed ${filesOf(thread)}` });
  const result = resultOf(
    topic,
    accounts.filter((one) => isOwn(one) || one.turn === topic.turn || (onlyTests(one.turn) && echoes(one, topic))),
  );
  if (result && result.role !== 'verdict' && echoes(result, topic) && topic.form < WRITTEN)
    return told(result.turn, topic.clarity, { kind: 'done', text: result.text });
  const outcome = result?.text ?? `Changed ${filesOf(thread)}${passed(thread) ? '; checks passed' : ''}`;
  return told(result?.turn ?? main, topic.clarity, {
    kind: 'worked-on',
    text: topic.text,
    titled: topic.role === 'title',
    outcome,
  });
}

/** Beside a topic, a detail would pass for the whole result. A plain "it is fixed" is better, and so is a count. */
function resultOf(topic: Candidate, accounts: Candidate[]): Candidate | undefined {
  const least = topic.role === 'title' ? CLARITY.alone - 0.3 : CLARITY.least;
  return (
    accounts.find(({ clarity, isDetail }) => clarity >= least + (isDetail ? 0.5 : 0)) ??
    accounts.find(({ role }) => role === 'verdict')
  );
}

function standsAlone(account: Candidate, topic: Candidate | undefined): boolean {
  if (!topic) return account.clarity >= CLARITY.least;
  if (account.form >= WRITTEN) return true;
  if (account.clarity < CLARITY.alone) return false;
  return (
    echoes(account, topic) ||
    (topic.role !== 'title' && account.clarity >= Math.min(CLARITY.whole - 0.2, topic.clarity - 0.5))
  );
}

/** A thread of several changes has room for a second result, from another turn. */
function secondOf([best, ...others]: Candidate[], { changes }: Thread): Candidate | undefined {
  if (!best || changes.length < 2 || changes.some((turn) => commitsIn(turn).length > 0)) return undefined;
  return others.find((other) => other.clarity >= CLARITY.alone && other.turn.at > best.turn.at && !echoes(other, best));
}

function echoes(one: Candidate, other: Candidate): boolean {
  return overlap(subjectOf(one.text), subjectOf(other.text)) >= ECHOES;
}

function filesOf({ changes }: Thread): string {
  const names = new Set(changes.flatMap(({ files }) => files));
  return names.size > 2 ? plural(names.size, 'file') : [...names].map((file) => posix.basename(file)).join(' and ');
}

function passed({ changes }: Thread): boolean {
  const last = changes.at(-1);
  return Boolean(
    last?.facts.some((fact) => checksIn(fact).length > 0) &&
    !last.sections?.nextSteps.split('\n').some(failingCommandIn),
  );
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
      const doubt = objection ? 0.8 : isReworked && account.role !== 'title' ? (account.isDetail ? 1.3 : 0) : 0;
      const isUndone = account.role !== 'title' && undoing(account.text) !== undefined;
      return { ...account, clarity: account.clarity - doubt - (isUndone ? 3 : 0) };
    });
  });
  return rated.sort(byClarity);
}

function byClarity(a: Candidate, b: Candidate): number {
  return b.clarity - a.clarity;
}
