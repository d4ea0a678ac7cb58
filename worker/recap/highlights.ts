import { posix } from 'node:path';
import type { TurnLine } from '../contract/recap.ts';
import { promptsAfter } from '../conversations/prompts.ts';
import type { Db } from '../db/db.ts';
import { subjectOf } from '../recall/subject.ts';
import { overlap } from '../search-engine/terms.ts';
import { listOf, oneLine } from '../text/text.ts';
import type { Coverage } from './keywords.ts';
import { onlyTests, type Thread } from './threads.ts';
import { planIn, replyOf, type Work } from './turns.ts';
import {
  accountsOf,
  isQuoting,
  isTask,
  namesChange,
  requestsOf,
  titleOfPlan,
  type Wording,
  WRITTEN,
} from './wording.ts';

export interface Highlight {
  line: TurnLine;
  /** How well it says what its thread was, by itself. */
  clarity: number;
}

interface Candidate {
  turn: Work;
  text: string;
  clarity: number;
}

type Rate = (turn: Work, wordings: Wording[], bonus: number) => Candidate[];

/** Only ever a reason to prefer another turn, or to quote these words. */
const OBJECTS =
  /^(?:no\b(?! ?w)|nope|wait\b)|\b(?:revert|undo|roll ?back|(?:did|does)(?:n['’]?t| not) work|still (?:fail|broken))/i;
/** From `alone`, words need no others beside them, and from `whole` none would be better. Below `least` they are left unsaid. */
export const CLARITY = { whole: 3.3, alone: 2.3, least: 0.8 };
/** Of a thread, so many turns at its start are read, and so many of its changes. */
const READ = 8;
/** An account that shares so much of a request's terms needs no request beside it. */
const ECHOES = 0.3;

/** The one line that tells a thread: what the agent said that it did, what was asked, or both if neither is enough. */
export function highlightOf(db: Db, thread: Thread, covers: Coverage, title?: string): Highlight {
  const { changes, turns } = thread;
  const [first] = turns as [Work];
  const main = mainChangeOf(thread) ?? first;
  const rate: Rate = (turn, wordings, bonus) =>
    wordings.map(({ text, form }) => ({ turn, text, clarity: form + 3 * covers(text) + bonus }));
  const planned = rate(main, titleOfPlan(planIn(db, main) ?? ''), 0);
  const request = clearest([...planned, ...requestsIn(thread, main, rate)]) ?? {
    turn: first,
    text: first.title,
    clarity: -Infinity,
  };
  const account = clearest(accountsIn(db, thread, main, rate));
  const told = (
    turn: Work,
    clarity: number,
    words: Pick<TurnLine, 'kind' | 'text' | 'outcome' | 'titled'>,
  ): Highlight => {
    const objection = changes.length > 0 ? objectionTo(db, turn) : undefined;
    return { clarity, line: { memoryId: turn.id, at: first.at, ...words, objection } };
  };
  const kind = changes.length > 0 ? 'worked-on' : 'discussed';
  const done = account && told(account.turn, account.clarity, { kind: 'done', text: account.text });

  if (done && done.clarity >= CLARITY.whole && request.clarity < WRITTEN + 1.5) return done;
  if (title && changes.length > 0) return told(main, WRITTEN, { kind, text: title, titled: true });
  const isClearRequest = request.clarity >= CLARITY.whole && namesChange(request.text);
  if (done && done.clarity >= (isClearRequest ? request.clarity - 0.6 : Math.max(CLARITY.alone, request.clarity - 1)))
    return done;
  if (request.clarity < CLARITY.least && changes.length > 0) {
    const names = listOf([...new Set(changes.flatMap(({ files }) => files.map((file) => posix.basename(file))))], 3);
    return done && done.clarity >= 0 ? done : told(main, 0, { kind: 'done', text: `Changed ${names}` });
  }
  const asked = { kind, text: request.text } as const;
  const later = account?.turn !== request.turn;
  if (!done || isClearRequest || done.clarity < CLARITY.least + (later ? 0.4 : 0))
    return told(changes.length > 0 ? main : request.turn, request.clarity, asked);
  const clarity = Math.max(request.clarity, done.clarity);
  if (overlap(subjectOf(request.text), subjectOf(account.text)) >= ECHOES) return { ...done, clarity };
  // A remark in mid-conversation explains nothing.
  if (!thread.opens && !isTask(request.text)) return done;
  return told(account.turn, clarity, {
    kind,
    text: request.text,
    outcome: { text: account.text, later },
  });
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
  return [...new Set([...leadUp.slice(0, 1), ...leadUp.slice(-READ)])].flatMap((turn, index) =>
    rate(turn, requestsOf(turn), opens && index === 0 ? 0.7 : changes.includes(turn) ? -0.4 : -0.7),
  );
}

function accountsIn(db: Db, { turns, changes }: Thread, main: Work, rate: Rate): Candidate[] {
  // An answer is told by its question, unless somebody has written a title for it.
  return (changes.length > 0 ? changes : turns.filter((turn) => !isQuoting(turn)))
    .filter((turn, index) => index < READ || turn === main)
    .flatMap((turn, index) => {
      const isFollowUp = turn !== main && index > 0;
      const isDoubted = objectionTo(db, turn) !== undefined || (changes.length > 0 && isRedone(turn, changes));
      return rate(
        turn,
        accountsOf(turn, replyOf(db, turn)),
        (isFollowUp ? (turn.size < main.size / 2 && !onlyTests(turn) ? -1.5 : -0.6) : 0) - (isDoubted ? 0.8 : 0),
      );
    });
}

function clearest(candidates: Candidate[]): Candidate | undefined {
  return candidates.toSorted((a, b) => b.clarity - a.clarity)[0];
}

/** The next change was as large and to the same files, so what this one says may no longer hold. */
function isRedone(turn: Work, changes: Work[]): boolean {
  const next = changes[changes.indexOf(turn) + 1];
  return next !== undefined && next.size >= turn.size && turn.files.every((file) => next.files.includes(file));
}

function objectionTo(db: Db, { turnId, edited, pinned }: Work): string | undefined {
  const [next] = turnId === undefined || edited || pinned ? [] : promptsAfter(db, turnId, 1);
  const words = oneLine(next?.text ?? '', 100);
  return OBJECTS.test(words) ? words : undefined;
}
