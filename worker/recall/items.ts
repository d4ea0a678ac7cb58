import type { Memory } from '../contract/memory.ts';
import { isGuess, isRule } from '../contract/standing.ts';
import { Core } from '../core/core.ts';
import { getMemory } from '../memory/read.ts';
import { isWithheld } from '../privacy/gate.ts';
import { knows, livedThrough } from '../receipts/given.ts';
import { overlap, terms } from '../search-engine/terms.ts';
import type { Search } from '../search/search.ts';
import { describe, isTakenBack, labelsOf, LENGTHS } from './describe.ts';
import { laterWords } from './last-word.ts';
import type { Recipient } from './recipient.ts';
import type { Item } from './render.ts';
import { isOvertakenAnswer, sequelLabel, sequelsOf } from './sequels.ts';

/** What recall reads from, and for whom. */
export interface Scene {
  core: Core;
  search: Search;
  /** Undefined until something of the project has been stored. */
  projectId: number | undefined;
  root: string;
  /** Absent in a preview. */
  recipient?: Recipient;
}

/** A memory that is proposed for an injection. */
export interface Proposal extends Pick<Item, 'heading' | 'why' | 'key' | 'standing'> {
  id: number;
  /** Terms that decide which of its parts come first. */
  about?: string[];
  /** Says something else of it than `describe` does. */
  line?: (memory: Memory, length: number) => string;
}

interface Worded {
  memory: Memory;
  words: string[];
}

/**
 * The proposals that may be given, each with its labels and the user's later words. It leaves out rewordings of an
 * earlier one and, unless `again`, what the recipient knows.
 */
export function* memoryItems(scene: Scene, proposals: Iterable<Proposal>, { again = false } = {}): Generator<Item> {
  const { core, search, root, recipient } = scene;
  const { db } = core;
  const seen = new Map<number, Worded>();
  for (const { id, about, line, ...proposal } of proposals) {
    const memory = seen.has(id) ? undefined : getMemory(db, id);
    if (!memory || !mayBeGiven(core, memory)) continue;
    const rule = isRule(memory);
    const worded = { memory, words: terms(`${memory.title} ${memory.preview}`) };
    const reworded = !memory.pinned && !rule && [...seen.values()].some((earlier) => isRewording(worded, earlier));
    seen.set(id, worded);
    if (reworded || (!again && recipient && knows(db, recipient, memory))) continue;
    const sequels = sequelsOf(db, memory);
    if (isOvertakenAnswer(memory, sequels)) continue;
    const later = laterWords(core, search, memory, (prompt) =>
      Boolean(recipient && livedThrough(db, recipient, prompt)),
    );
    const after = labelsOf(core, memory, { root, agent: recipient?.agent }) + later.text + sequelLabel(sequels);
    const lineOf = (length: number): string => (line ? line(memory, length) : describe(memory, length, about)) + after;
    yield {
      ...proposal,
      ...(rule && { rule, heading: RULES }),
      memoryId: id,
      mentions: sequels.map((sequel) => sequel.id),
      messageIds: later.messageIds,
      text: lineOf(LENGTHS.gist),
      longer: [LENGTHS.some, LENGTHS.detail, LENGTHS.full].map(lineOf),
    };
  }
}

export const RULES = "The user's standing rules, in their own words. Follow them";

export function mayBeGiven(core: Core, memory: Memory): boolean {
  return memory.current && !isGuess(memory) && !isWithheld(core, memory) && !isTakenBack(core.db, memory);
}

/**
 * Two decisions may differ in one word, so they must be all but equal. Accounts of work vary more, and two fixes of one
 * file that share a third of their words are most likely the same fix.
 */
function isRewording({ memory, words }: Worded, earlier: Worded): boolean {
  if (memory.supersededBy === earlier.memory.id || earlier.memory.supersededBy === memory.id) return false;
  const shared = overlap(words, earlier.words);
  if (['decision', 'preference', 'gotcha'].includes(memory.type ?? '')) return shared >= 0.9;
  const fixSameFile =
    memory.type === 'bugfix' &&
    earlier.memory.type === 'bugfix' &&
    memory.files.some((file) => earlier.memory.files.includes(file));
  return shared >= (fixSameFile ? 1 / 3 : 0.7);
}

export function* first<Value>(count: number, values: Iterable<Value>): Generator<Value> {
  if (count <= 0) return;
  for (const value of values) {
    yield value;
    if (--count === 0) return;
  }
}
