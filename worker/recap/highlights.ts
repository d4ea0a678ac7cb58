// A thread's line says what it was about, and what came of it.
import { posix } from 'node:path';
import type { TurnLine } from '../contract/recap.ts';
import { plural } from '../contract/wording.ts';
import type { Db } from '../db/db.ts';
import { subjectOf } from '../recall/subject.ts';
import { overlap } from '../search-engine/terms.ts';
import { checksIn, commitsIn, failingCommandIn } from '../tool-calls/facts.ts';
import { type Candidate, candidatesOf, type Setting } from './candidates.ts';
import { onlyTests, type Thread } from './threads.ts';
import { type Work } from './turns.ts';
import { isQuoting, isTask, WRITTEN } from './wording.ts';

export interface Highlight {
  line: TurnLine;
  /** How well it says what its thread was, by itself. */
  clarity: number;
}

/** From `alone`, words need no others beside them, and from `whole` none would be better. Below `least` they are left unsaid. */
export const CLARITY = { whole: 3.2, alone: 2.3, least: 0.8 };
/** Words that share so much of their terms say the same. */
const ECHOES = 0.3;

export function highlightOf(db: Db, thread: Thread, setting: Setting): Highlight {
  const { changes, turns, opens } = thread;
  const [first] = turns as [Work];
  const { main, topic, accounts, sequels } = candidatesOf(db, thread, setting);
  const told = (
    turn: Work,
    clarity: number,
    words: Pick<TurnLine, 'kind' | 'text' | 'titled' | 'outcome' | 'later'>,
  ): Highlight => {
    const sequel = changes.length > 0 ? sequels.get(turn) : undefined;
    const isClaim = accounts.some(({ text }) => (words.outcome ?? words.text).startsWith(text));
    const line = {
      memoryId: turn.id,
      at: first.at,
      ...words,
      objection: sequel?.objection,
      revisedIn: isQuoting(turn) && isClaim ? sequel?.revisedIn : undefined,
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
  const verdict = accounts.find((one) => one.role === 'verdict' && one.isOwn && setting.covers(one.text) > 0.2);
  if (!isTopicClear && verdict) return told(verdict.turn, CLARITY.least, { kind: 'done', text: verdict.text });
  if (!isTopicClear) return told(main, 0, { kind: 'done', text: `Changed ${filesOf(thread)}` });
  const result = resultOf(
    topic,
    accounts.filter((one) => one.isOwn || one.turn === topic.turn || (onlyTests(one.turn) && echoes(one, topic))),
  );
  if (result && result.role !== 'verdict' && echoes(result, topic) && topic.form < WRITTEN)
    return told(result.turn, topic.clarity, { kind: 'done', text: result.text });
  const outcome = result?.text ?? `Changed ${filesOf(thread)}${passed(thread) ? '; checks passed' : ''}`;
  return told(result?.turn ?? main, topic.clarity, {
    kind: 'worked-on',
    text: topic.text,
    titled: topic.role === 'title',
    outcome,
    later: topic.role !== 'title' && topic.turn.at < (result?.turn ?? main).at,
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
