import type { Memory } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import { getMemory } from '../memory/read.ts';
import { isWithheld } from '../privacy/gate.ts';
import { knows } from '../receipts/given.ts';
import { overlap, terms } from '../search-engine/terms.ts';
import { oneLine } from '../text/text.ts';
import { freshnessOf } from './freshness.ts';
import type { Recipient } from './recipient.ts';
import { headline, labelsOf, type Item } from './render.ts';

/** A memory that is proposed for an injection. */
export interface Proposal {
  id: number;
  heading: string;
  why: string;
  key?: string;
  /** Terms that decide which of its facts come first. */
  about?: string[];
}

/** Characters of a memory's body: always, and where there is room. */
const GIST = 110;
const DETAIL = 600;

interface Worded {
  memory: Memory;
  words: string[];
}

/** The proposals that are current and not rewordings of an earlier one, less those that the recipient knows. */
export function* memoryItems(
  core: Core,
  root: string,
  proposals: Iterable<Proposal>,
  recipient?: Recipient,
): Generator<Item> {
  const seen = new Map<number, Worded>();
  for (const { id, about, ...proposal } of proposals) {
    const memory = seen.has(id) ? undefined : getMemory(core.db, id);
    if (!memory?.current || isWithheld(core, memory)) continue;
    const worded = { memory, words: terms(`${memory.title} ${memory.preview}`) };
    const reworded = !memory.pinned && [...seen.values()].some((earlier) => isRewording(worded, earlier));
    seen.set(id, worded);
    if (reworded || (recipient && knows(core.db, recipient, memory))) continue;

    const labels = labelsOf(memory, freshnessOf(core, memory, root));
    const body = bodyOf(memory, about);
    const line = (length: number): string =>
      `${[headline(memory), oneLine(body, length)].filter(Boolean).join(' — ')}${labels}`;
    yield {
      ...proposal,
      memoryId: id,
      text: line(memory.kind === 'summary' ? DETAIL / 2 : GIST),
      longer: line(DETAIL),
    };
  }
}

/**
 * Two rules may differ in one word, so they must be all but equal. Accounts of work vary more, and two fixes of one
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

/** What a memory says beyond its title. */
function bodyOf({ title, narrative, facts, sections }: Memory, about?: string[]): string {
  const more = [...facts, sections?.learned ?? ''].filter((part) => !narrative.includes(part));
  const [opening = ''] = /^.{1,200}?(?:[.!?。](?=\s|$)|$)/.exec(narrative) ?? [];
  const restatesTitle = overlap(terms(opening), terms(title)) >= 0.85;
  const parts = [restatesTitle ? narrative.slice(opening.length).trim() : narrative, ...more].filter(Boolean);
  if (about) parts.sort((a, b) => overlap(terms(b), about) - overlap(terms(a), about));
  return parts.join(' · ');
}

export function* first<Value>(count: number, values: Iterable<Value>): Generator<Value> {
  for (const value of values) {
    yield value;
    if (--count === 0) return;
  }
}
