// Most turns only follow up on an earlier one: a test, a wording, a reviewer's remark. A recap tells of whole threads.
import { posix } from 'node:path';
import type { Work } from './turns.ts';

/** Turns of one conversation that are one piece of work, oldest first. */
export interface Thread {
  turns: Work[];
  /** Those that changed something. Empty for an inquiry. */
  changes: Work[];
  /** Its conversation begins with it. */
  opens: boolean;
}

/** A change that wrote this much is a piece of work by itself, also in files that the thread has changed before. */
const LARGE = 16;
/** So is this much talk that led to no change, or twice as much before one. */
const INQUIRY = 4;
const SMALL = 4;
const TESTS = /(?:^|[/._-])(?:tests?|spec|e2e|testenv)[/._]/;

export function isChange({ files, kind }: Work): boolean {
  return files.length > 0 || kind !== 'summary';
}

export function isTest(file: string): boolean {
  return TESTS.test(file);
}

export function onlyTests({ files }: Work): boolean {
  return files.length > 0 && files.every(isTest);
}

/** Each change comes with the talk that led up to it. With `apart`, none counts as a follow-up. */
export function threadsOf(conversation: Work[], apart: boolean): Thread[] {
  const threads: Thread[] = [];
  let talk: Work[] = [];
  let changed = new Set<string>();
  const begin = (turns: Work[]): void => {
    threads.push({ turns, changes: turns.filter(isChange), opens: threads.length === 0 });
    changed = new Set();
  };
  for (const turn of conversation) {
    talk.push(turn);
    if (!isChange(turn)) continue;
    if (talk.length > 2 * INQUIRY) begin(talk.splice(0, talk.length - INQUIRY));
    const current = threads.at(-1);
    const own = turn.files.filter((file) => !isTest(file));
    const last = current?.changes.at(-1);
    const isTweak = turn.size < SMALL && last !== undefined && turn.branch === last.branch && sharesFolder(turn, last);
    const goesOn = isTweak || own.some((file) => changed.has(file));
    const follows = turn.kind === 'summary' && (onlyTests(turn) ? turn.size < 2 * LARGE : turn.size < LARGE && goesOn);
    if (current && follows && !apart) {
      current.turns.push(...talk);
      current.changes.push(turn);
    } else begin(talk);
    for (const file of own) changed.add(file);
    talk = [];
  }
  if (talk.length >= (threads.length > 0 ? INQUIRY : 1)) begin(talk);
  return threads;
}

function sharesFolder(one: Work, other: Work): boolean {
  const folders = new Set(other.files.map((file) => posix.dirname(file)));
  return one.files.some((file) => folders.has(posix.dirname(file)));
}

/** Work that is begun on one branch and carried to another belongs to the last. */
export function branchOf({ turns, changes }: Thread): string | null {
  return (changes.at(-1) ?? turns[0])?.branch ?? null;
}
