import type { Db } from '../db/db.ts';
import { insertReceipt } from '../receipts/receipts.ts';
import { contextOf } from '../recall/record.ts';
import { messageLine } from './format.ts';
import { lookUp } from './refs.ts';
import type { Call } from './tool.ts';

/** Where the tools put an id: at the start of a line, or as a recap does at its end. */
const NAMED =
  /^(?:[->] )?([#e]\d{1,15})\b(?=,? [\w-]+(?: that failed)?[,:-])|\((#\d{1,15})(?:, (?:same files again|(?:mostly|partly) rewritten) in #\d+)?\)(?: \(after \d+ more\))?$/gm;

/**
 * Notes what an answer named. The answer itself is not kept: it also quotes text that has no id there, which Forget
 * could not find in it.
 */
export async function keepReceipt({ core, caller }: Call, tool: string, answer: string): Promise<void> {
  const refs = new Set(Array.from(answer.matchAll(NAMED), ([, opening, closing]) => opening ?? closing ?? ''));
  if (!caller || caller.offRecord || refs.size === 0) return;
  await core.db.commit(() => {
    const { sessionId, offRecord } = contextOf(core, caller);
    const named = [...refs]
      .flatMap((ref) => lookUp(core, ref) ?? [])
      .filter(({ evidence }) => !evidence || hasText(core.db, evidence.id));
    if (offRecord || named.length === 0) return;
    const lines = named.map(({ memory, evidence }) =>
      memory ? `#${memory.id} ${memory.title}` : messageLine(evidence),
    );
    const items = named.map(({ memory, evidence }) => ({
      memoryId: memory?.id,
      messageId: evidence?.id,
      why: `By ${tool}`,
    }));
    insertReceipt(core, { sessionId, moment: 'tool', at: core.clock.now(), text: lines.join('\n'), items });
  });
}

function hasText(db: Db, messageId: number): boolean {
  return Boolean(db.value('SELECT 1 FROM payloads WHERE message_id = ?', messageId));
}
