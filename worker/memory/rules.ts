import { typedPrompts } from '../conversations/prompts.ts';
import type { StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { ownWords, sentencesIn } from '../text/own-words.ts';
import { oneLine } from '../text/text.ts';
import { statedRules } from './rule-wording.ts';
import { addSource, advanceMemory, insertMemory } from './store.ts';

export interface Quote {
  quote: string;
  /** When it was typed. */
  at: number;
}

/** How many of a conversation's latest prompts a quote is looked for in. */
const PROMPTS = 200;
const SHORTEST_QUOTE = 6;
const MOST_RULES = 100;
/** `isRule`, as the index `memories_ruling` has it. */
const RULING = "type = 'preference' AND (quote IS NOT NULL OR author = 'user' OR edited)";

/** The rules of a project and those for every project, latest first. */
export function rulesInForce(db: Db, projectId: number | undefined): number[] {
  return db.values<number>(
    `SELECT id FROM (
       SELECT id, at FROM memories INDEXED BY memories_ruling WHERE project_id = ? AND ${RULING} AND current
       UNION SELECT id, at FROM memories INDEXED BY memories_everywhere WHERE everywhere AND ${RULING} AND current
     ) ORDER BY at DESC, id DESC LIMIT ${MOST_RULES}`,
    projectId ?? null,
  );
}

/** Stores the rules that a typed prompt states. One that is said again gains a source. */
export function keepStatedRules(
  core: Core,
  { projectId, sessionId }: StoredTurn,
  { text, at, jobId }: { text: string; at: number; jobId: number },
): void {
  const { db } = core;
  for (const { quote, everywhere } of statedRules(text)) {
    const content = {
      type: 'preference' as const,
      title: oneLine(quote, 300),
      narrative: quote,
      facts: [],
      concepts: [],
      files: [],
    };
    const known = ruleSaying(db, projectId, quote);
    const place = { projectId, sessionId, root: '', branch: null, at };
    const id =
      known ?? insertMemory(core, { ...content, ...place, kind: 'observation', author: 'local', quote, everywhere });
    advanceMemory(db, id, at);
    addSource(db, id, jobId);
  }
}

/** The rule in force that quotes these words. */
export function ruleSaying(db: Db, projectId: number, quote: string): number | undefined {
  return db.value<number>(
    `SELECT id FROM memories INDEXED BY memories_ruling WHERE project_id = ? AND ${RULING} AND current AND lower(quote) = lower(?)`,
    projectId,
    quote,
  );
}

/**
 * The whole sentences around these words, if the user typed them in this conversation. Whole, since part of a sentence
 * can say the opposite of it.
 */
export function findQuote(db: Db, sessionId: string, words: string, until?: number): Quote | undefined {
  const parts = words.match(/[\p{L}\p{N}]+/gu) ?? [];
  if (parts.join('').length < SHORTEST_QUOTE) return undefined;
  const pattern = new RegExp(parts.join(String.raw`[^\p{L}\p{N}]{1,12}`), 'iu');
  for (const { text, at } of typedPrompts(db, sessionId, PROMPTS, until)) {
    const own = ownWords(text);
    const found = pattern.exec(own);
    if (!found) continue;
    const around = sentencesIn(own).filter(
      ({ start, end }) => end > found.index && start < found.index + found[0].length,
    );
    return { quote: text.slice(around[0]?.start, around.at(-1)?.end).trim(), at };
  }
  return undefined;
}

export function holdEverywhere(core: Core, id: number): void {
  core.db.sql('UPDATE memories SET everywhere = 1 WHERE id = ?').run(id);
  core.changed('memories');
}
