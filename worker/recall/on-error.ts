import { callById } from '../conversations/calls.ts';
import type { Core } from '../core/core.ts';
import { overlap, terms } from '../search-engine/terms.ts';
import type { Search } from '../search/search.ts';
import { errorOf } from '../tool-calls/errors.ts';
import { first, memoryItems, type Proposal } from './items.ts';
import type { PlacedRecipient } from './recipient.ts';
import type { Item } from './render.ts';

const MOST = 2;
const HEADING = 'This error was seen before';

/** The share of an error's words from which it counts as the same error. */
const SAME = 0.8;

/** What differs from one occurrence to the next: positions, durations and addresses. */
const INCIDENTAL =
  /(?::\d+){2}|(?<=\.\w{1,4})(?::\d+|\(\d+,\d+\))|\bline \d+|\b[\d.]+ ?m?s\b|\b0x[\da-f]+|^Exit code \d+$/gi;

export function errorItems(core: Core, search: Search, recipient: PlacedRecipient, output: string): Iterable<Item> {
  const error = signatureOf(output, recipient.root);
  if (terms(error).length < 3) return [];
  const named = namingIt(core, search, recipient, error);
  const picks = named.length > 0 ? named : drawnFromIt(core, search, recipient, error);
  return first(MOST, memoryItems(core, recipient.root, picks, recipient));
}

function signatureOf(output: string, root: string): string {
  return errorOf(output, root).replace(INCIDENTAL, ' ');
}

function namingIt({ db }: Core, search: Search, { projectId }: PlacedRecipient, error: string): Proposal[] {
  const isFix = (id: number): number =>
    db.value<number>("SELECT type IN ('bugfix', 'gotcha') FROM memories WHERE id = ?", id) ?? 0;
  return search
    .match(error, { projectId, kinds: ['observation', 'note'], limit: 8 })
    .filter(({ id, coverage, matched }) => coverage >= SAME || (isFix(id) && coverage >= 0.6 && matched.length >= 3))
    .sort((a, b) => isFix(b.id) - isFix(a.id))
    .map(({ id }) => ({ id, heading: HEADING, why: 'Names the error that a command gave', about: terms(error) }));
}

/** A model may word a fix without quoting the error. The failed call behind the memory still has it. */
function drawnFromIt({ db }: Core, search: Search, { projectId, root }: PlacedRecipient, error: string): Proposal[] {
  return search.match(error, { projectId, kinds: ['call'], limit: 12 }).flatMap(({ id: messageId, coverage }) => {
    if (coverage < SAME) return [];
    const fixes = db.values<number>(
      `SELECT memories.id FROM pending_messages call
       CROSS JOIN jobs ON jobs.turn_id = call.turn_id AND jobs.id >= call.job_id
       CROSS JOIN memory_sources source ON source.job_id = jobs.id CROSS JOIN memories ON memories.id = memory_id
       WHERE call.id = ? AND type IN ('bugfix', 'gotcha') ORDER BY jobs.id LIMIT ?`,
      messageId,
      MOST,
    );
    const earlier = fixes.length > 0 ? signatureOf(callById(db, messageId)?.output ?? '', root) : '';
    if (overlap(terms(earlier), terms(error)) < SAME) return [];
    return fixes.map((id) => ({
      id,
      heading: HEADING,
      why: 'Came of the work in which a command gave the same error',
    }));
  });
}
