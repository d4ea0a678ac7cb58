import type { RecordOf } from '../../export/records.ts';
import { isKeptOut } from '../../privacy/gate.ts';
import { insertOpened, insertReceipt } from '../../receipts/receipts.ts';
import { storedAs } from './jobs.ts';
import type { Restoring } from './restoring.ts';

/** A receipt that quotes anything which this store keeps out, or has erased, stays out with it. */
export function restoreReceipt(restoring: Restoring, record: RecordOf<'receipt'>): void {
  const { core, conversations, memories, ids } = restoring;
  const { db } = core;
  const { sessionId, moment, at } = record;
  const conversation = conversations.of(sessionId);
  const items = record.items.map(({ memory, message, why, title = null }) => {
    const memoryId = memory === null ? null : memories.of(memory);
    const stored = message && storedAs(db, message, message);
    const messageId = db.value<number>('SELECT message_id FROM payloads WHERE message_id = ?', stored?.id ?? null);
    return {
      memoryId,
      messageId,
      why: restoring.clean(why),
      title: restoring.clean(title),
      lacking: (memory && !memoryId) || (message && !messageId),
    };
  });
  if (!conversation || isKeptOut(core, { sessionId, at }) || items.some(({ lacking }) => lacking)) return;

  const same = 'SELECT id FROM receipts WHERE session_id = ? AND moment = ? AND at = ?';
  if (ids.receipts.take(db.values<number>(same, sessionId, moment, at))) return;
  insertReceipt(core, { sessionId, moment, at, items, text: cleanInside(restoring, record.text) });
}

export function restoreOpened({ core, conversations, memories }: Restoring, record: RecordOf<'opened'>): void {
  const memoryId = memories.of(record.memory);
  if (conversations.of(record.sessionId) && memoryId) insertOpened(core, record.sessionId, memoryId, record.at);
}

/** An injection is one cairn-context element, which cleaning would remove whole. */
function cleanInside(restoring: Restoring, text: string): string {
  const [, open = '', inside = text, close = ''] = /^(<cairn-context>)([^]*)(<\/cairn-context>)$/.exec(text) ?? [];
  return open + restoring.clean(inside) + close;
}
