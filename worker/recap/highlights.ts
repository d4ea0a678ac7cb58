import { posix } from 'node:path';
import type { TurnLine } from '../contract/recap.ts';
import { promptsAfter } from '../conversations/prompts.ts';
import type { Db } from '../db/db.ts';
import { subjectOf } from '../recall/subject.ts';
import { overlap } from '../search-engine/terms.ts';
import { head, listOf, oneLine } from '../text/text.ts';
import type { Reading, Work } from './turns.ts';
import { CLARITY, type Theme, type Wording, wordingOfChange, wordingOfRequest } from './wording.ts';

export interface Highlight {
  line: TurnLine;
  clarity: number;
  /** Where not all fit, the highest are shown. */
  worth: number;
}

/** Only ever a reason to prefer another turn, or to quote these words. */
const OBJECTS =
  /^(?:no\b(?! ?w)|nope|wait\b)|\b(?:revert|undo|roll ?back|(?:did|does)(?:n['’]?t| not) work|still (?:fail|broken))/i;
/** Lines that share so much of their terms say the same. */
const ALIKE = 0.4;
const COMPARED = 50;
/** How many turns away the request behind a "yes", or the redoing of a change, is looked for. */
const NEARBY = 6;
const TESTS = /(?:^|[/._-])(?:tests?|spec|e2e)[/._]/;

/** What may be told of one conversation's turns on one branch, the most worthwhile first. */
export async function highlightsOf(db: Db, turns: Work[], pace: Reading['pace']): Promise<Highlight[]> {
  const theme = themeOf(turns);
  const isChange = ({ files, kind }: Work): boolean => files.length > 0 || kind !== 'summary';
  const changes: Highlight[] = [];
  for (const [index, turn] of turns.entries()) {
    if (!isChange(turn)) continue;
    await pace();
    const before = turns.slice(Math.max(0, index - NEARBY), index);
    const wording = wordingOfChange(turn, before.slice(before.findLastIndex(isChange) + 1), theme);
    const objection = objectionTo(db, turn);
    const isAside = turn.files.every((file) => TESTS.test(file));
    const weight =
      1.3 * Math.log2(1 + turn.size + turn.files.length) -
      (isAside ? 2 : 0) -
      (objection || isRedone(turn, turns.slice(index + 1, index + 1 + NEARBY)) ? 2.5 : 0);
    const highlight = highlightOf(turn, wording, weight);
    changes.push({ ...highlight, line: { ...highlight.line, objection } });
  }
  // A review or an inquiry is told by one of its first questions, and weighs as much as it went on.
  const talk = turns.filter((turn) => !isChange(turn));
  const questions = (talk.length >= 2 * changes.length ? talk.slice(0, NEARBY) : []).map((turn) =>
    highlightOf(turn, wordingOfRequest(turn, theme), 1 + Math.log2(talk.length) - 2 * Math.min(turns.indexOf(turn), 3)),
  );
  const chosen: (Highlight & { subject: string[] })[] = [];
  for (const candidate of [...changes, ...questions.sort(byWorth).slice(0, 1)].sort(byWorth)) {
    const subject = subjectOf(candidate.line.text);
    if (!chosen.slice(0, COMPARED).some((other) => overlap(subject, other.subject) >= ALIKE))
      chosen.push({ ...candidate, subject });
  }
  return chosen;
}

export function byWorth(a: Highlight, b: Highlight): number {
  return b.worth - a.worth;
}

function highlightOf({ id, at, files }: Work, { text, asked, clarity }: Wording, weight: number): Highlight {
  const line = { memoryId: id, at };
  const worth = clarity + weight;
  if (files.length === 0) return { line: { ...line, text, kind: asked ? 'discussed' : 'done' }, clarity, worth };
  if (clarity >= CLARITY.least) return { line: { ...line, text, kind: asked ? 'worked-on' : 'done' }, clarity, worth };
  const names = listOf([...new Set(files.map((file) => posix.basename(file)))], 3);
  return { line: { ...line, text: `Changed ${names}`, kind: 'done' }, clarity, worth };
}

/** The next change was as large and to the same files, so what this one says may no longer hold. */
function isRedone({ files, size }: Work, later: Work[]): boolean {
  const next = later.find((turn) => turn.files.length > 0);
  return next !== undefined && next.size >= size && files.every((file) => next.files.includes(file));
}

function objectionTo(db: Db, { turnId, edited, pinned }: Work): string | undefined {
  const [next] = turnId === undefined || edited || pinned ? [] : promptsAfter(db, turnId, 1);
  const words = oneLine(next?.text ?? '', 100);
  return OBJECTS.test(words) ? words : undefined;
}

/** A term is central if it is in the branch's name or the opening request, or if many turns have it. */
function themeOf(turns: Work[]): Theme {
  const [first] = turns;
  const named = new Set(subjectOf(first?.branch?.split('/').at(-1) ?? ''));
  const opening = new Set(subjectOf(head(first?.sections?.request ?? '', 300)));
  const counts = new Map<string, number>();
  for (const { title, narrative, sections } of turns)
    for (const term of subjectOf(`${title} ${sections?.request ?? ''} ${head(narrative, 400)}`))
      counts.set(term, (counts.get(term) ?? 0) + 1);
  return (term) =>
    named.has(term) ? 1 : (opening.has(term) ? 0.4 : 0) + (0.6 * ((counts.get(term) ?? 1) - 1)) / turns.length;
}
