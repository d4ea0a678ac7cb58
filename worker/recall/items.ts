import type { Memory } from '../contract/memory.ts';
import { isRule } from '../contract/standing.ts';
import { Core } from '../core/core.ts';
import { getMemory } from '../memory/read.ts';
import { knows } from '../receipts/given.ts';
import { overlap, terms } from '../search-engine/terms.ts';
import type { Search } from '../search/search.ts';
import { type Aside, type Earlier, earlierTurns, saidAfter, workAfter } from './asides.ts';
import { describer, labelsOf, LENGTHS } from './describe.ts';
import type { About } from './excerpt.ts';
import { isOvertakenAnswer } from './later-work.ts';
import { mayBeGiven } from '../memory/may-be-given.ts';
import type { Recipient } from './recipient.ts';
import type { Item, Wording } from './render.ts';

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
  about?: About;
  earlier?: Earlier;
  /** Says something else of it than `describer` does. */
  line?: (memory: Memory) => (length: number) => string;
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
  const { core, recipient } = scene;
  const { db } = core;
  const seen = new Map<number, Worded>();
  for (const proposal of proposals) {
    const { id } = proposal;
    const memory = seen.has(id) ? undefined : getMemory(db, id);
    if (!memory || !mayBeGiven(core, memory)) continue;
    const worded = { memory, words: terms(`${memory.title} ${memory.preview}`) };
    const reworded =
      !memory.pinned && !isRule(memory) && [...seen.values()].some((earlier) => isRewording(worded, earlier));
    seen.set(id, worded);
    if (reworded || (!again && recipient && knows(db, recipient, memory))) continue;
    if (!isOvertakenAnswer(db, memory)) yield itemOf(scene, memory, proposal);
  }
}

function itemOf(scene: Scene, memory: Memory, { id, about, line, earlier, ...proposal }: Proposal): Item {
  const { core, root, recipient } = scene;
  const asides = [saidAfter(scene, memory), workAfter(scene, memory)];
  const labels = labelsOf(core, memory, { root, agent: recipient?.agent });
  const own = line?.(memory) ?? describer(memory, about);
  const stories = earlierTurns(scene, memory, earlier);
  const wordingOf = (length: number, story: Aside[] = []): Wording => {
    const all = [...asides, ...story];
    return {
      text: own(length) + labels + all.map(({ text }) => text).join(''),
      mentions: all.flatMap(({ memoryIds = [] }) => memoryIds),
      messageIds: all.flatMap(({ messageIds = [] }) => messageIds),
    };
  };
  return {
    ...proposal,
    ...(isRule(memory) && { rule: true, heading: RULES }),
    memoryId: id,
    ...wordingOf(LENGTHS.gist),
    longer: [LENGTHS.some, LENGTHS.detail, LENGTHS.more, LENGTHS.full].map((length, round) =>
      wordingOf(length, stories[round] ?? stories.at(-1)),
    ),
  };
}

export const RULES = "The user's standing rules, in their own words. Follow them";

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
