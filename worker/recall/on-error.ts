import { type Memory, MEMORY_KINDS } from '../contract/memory.ts';
import { isGuess } from '../contract/standing.ts';
import { callById } from '../conversations/calls.ts';
import type { ToolResult } from '../ingest/observation.ts';
import { getMemory } from '../memory/read.ts';
import { overlap, terms } from '../search-engine/terms.ts';
import { cleanOutput, KEEP } from '../text/clean.ts';
import { field } from '../text/json.ts';
import type { ToolUse } from '../tool-calls/call.ts';
import { partsOf } from '../tool-calls/commands.ts';
import { errorLines, errorOf, hasErrorWord, signatureOf, withoutIncidentals } from '../tool-calls/errors.ts';
import { mendedErrorIn } from '../tool-calls/facts.ts';
import { headline } from './describe.ts';
import { aboutAll } from './excerpt.ts';
import { first, memoryItems, type Proposal, type Scene } from './items.ts';
import type { Item } from './render.ts';

const MOST = 2;
const HEADING = 'This error was seen before';
/** The share of an error's terms from which a text counts as naming it. */
const SAME = 0.85;
/** An error that was mended in more ways than this says nothing of its cause. */
const MOST_CAUSES = 2;

interface Run {
  use: ToolUse;
  result: ToolResult;
}

/** The exit code does not matter, since a pipe hides it. */
export function errorItems(scene: Scene, projectId: number, { use, result }: Run): Iterable<Item> {
  const { db, settings } = scene.core;
  if (!db.value('SELECT 1 FROM memories WHERE project_id = ?', projectId)) return [];
  const output = cleanOutput(settings, result.output, KEEP.output);
  if (!result.isError && errorLines(output).length === 0) return [];
  const line = errorOf(output, scene.root);
  const error = signatureOf(line, field(use.input, 'command'));
  if (error.length === 0) return [];
  const text = withoutIncidentals(line);
  const matches = scene.search.match(text, { projectId, kinds: [...MEMORY_KINDS], limit: 8 });
  const memories = matches.flatMap(({ id, coverage }) => (coverage >= 0.6 && getMemory(db, id)) || []);
  const named = namingIt(memories, error);
  const written = named.length > 0 ? named : drawnFromIt(scene, projectId, text, error);
  return first(MOST, memoryItems(scene, [...written, ...mends(memories, error)]));
}

function names(text: string, error: string[]): boolean {
  const has = new Set(terms(text));
  return error.filter((term) => has.has(term)).length >= SAME * error.length;
}

function namingIt(memories: Memory[], error: string[]): Proposal[] {
  const isFix = ({ type }: Memory): number => Number(type === 'bugfix' || type === 'gotcha');
  return memories
    .filter((memory) => memory.kind !== 'summary' && !isGuess(memory))
    .filter(({ title, narrative, facts }) => names([title, narrative, ...facts].join('\n'), error))
    .sort((a, b) => isFix(b) - isFix(a))
    .map(({ id }) => ({ id, heading: HEADING, why: 'Names the error that a command gave', about: aboutAll(error) }));
}

/** The turns in which a command gave this error and later passed, latest first. */
function mends(memories: Memory[], error: string[]): Proposal[] {
  const found = memories
    .filter(({ kind, edited }) => kind === 'summary' && !edited)
    .sort((a, b) => b.at - a.at)
    .flatMap((memory) => {
      const fact = memory.facts.find((one) => overlap(signatureOf(mendedErrorIn(one), ''), error) >= SAME);
      return fact ? { memory, fact } : [];
    });
  if (new Set(found.map(({ fact }) => fact.slice(fact.lastIndexOf(' passed after ')))).size > MOST_CAUSES) return [];
  return found.map(({ memory, fact }) => ({
    id: memory.id,
    heading: HEADING,
    why: 'The same command gave this error, and then passed',
    line: () => () => `${headline(memory)} — ${fact}`,
  }));
}

/** A model may word a fix without quoting the error. The failed call behind the memory still has it. */
function drawnFromIt(
  { core: { db }, search, root }: Scene,
  projectId: number,
  text: string,
  error: string[],
): Proposal[] {
  // A search of calls must first index those that wait, which is wasted where none can have led to a fix.
  if (
    !db.value(
      "SELECT 1 FROM memories INDEXED BY memories_by_type WHERE project_id = ? AND type IN ('bugfix', 'gotcha')",
      projectId,
    )
  )
    return [];
  return search.match(text, { projectId, kinds: ['call'], limit: 12 }).flatMap(({ id: messageId, coverage }) => {
    if (coverage < SAME) return [];
    const fixes = db.values<number>(
      `SELECT memories.id FROM pending_messages call
       CROSS JOIN jobs ON jobs.turn_id = call.turn_id AND jobs.id >= call.job_id
       CROSS JOIN memory_sources source ON source.job_id = jobs.id CROSS JOIN memories ON memories.id = memory_id
       WHERE call.id = ? AND type IN ('bugfix', 'gotcha') ORDER BY jobs.id LIMIT ${MOST}`,
      messageId,
    );
    const earlier = fixes.length > 0 ? errorOf(callById(db, messageId)?.output ?? '', root) : '';
    if (overlap(signatureOf(earlier, ''), error) < SAME) return [];
    return fixes.map((id) => ({
      id,
      heading: HEADING,
      why: 'Came of the work in which a command gave the same error',
    }));
  });
}

/** Errors in a file that was only shown, or in a search for them, are none of the command's. */
export function mayReportError({ use, result }: Run): boolean {
  if (use.action !== 'command' || result.neverRan) return false;
  const output = typeof result.output === 'string' ? result.output : '';
  return result.isError || (hasErrorWord(output) && partsOf(use, '').length > 0);
}
