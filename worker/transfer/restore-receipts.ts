import type { RecordOf } from './records.ts';
import { storedAs } from './restore-jobs.ts';
import type { Restoring } from './restoring.ts';

/** A receipt that quotes anything which this store keeps out, or has erased, stays out with it. */
export function restoreReceipt(restoring: Restoring, record: RecordOf<'receipt'>): void {
  const { core, conversations, memories, ids } = restoring;
  const { db } = core;
  const { sessionId, moment, at } = record;
  const conversation = conversations.of(sessionId);
  const items = record.items.map(({ memory, message, why }) => {
    const memoryId = memory === null ? null : memories.of(memory);
    const stored = message && storedAs(db, message, message);
    const messageId = db.value<number>('SELECT message_id FROM payloads WHERE message_id = ?', stored?.id ?? null);
    return { memoryId, messageId, why, lacking: (memory && !memoryId) || (message && !messageId) };
  });
  if (!conversation || at <= conversation.forgottenUntil || items.some(({ lacking }) => lacking)) return;

  const same = 'SELECT id FROM receipts WHERE session_id = ? AND moment = ? AND at = ?';
  if (ids.receipts.take(db.values<number>(same, sessionId, moment, at))) return;
  const id = db.insert(
    'INSERT INTO receipts (session_id, moment, at, text) VALUES (?, ?, ?, ?)',
    sessionId,
    moment,
    at,
    cleanInside(restoring, record.text),
  );
  for (const [position, { memoryId, messageId = null, why }] of items.entries())
    db.sql('INSERT INTO receipt_items VALUES (?, ?, ?, ?, ?)').run(
      id,
      position,
      memoryId,
      messageId,
      restoring.clean(why),
    );
  core.changed('receipts');
}

export function restoreOpened({ core, conversations, memories }: Restoring, record: RecordOf<'opened'>): void {
  const memoryId = memories.of(record.memory);
  if (conversations.of(record.sessionId) && memoryId)
    core.db.sql('INSERT OR IGNORE INTO opened_memories VALUES (?, ?, ?)').run(record.sessionId, memoryId, record.at);
}

/** An injection is one cairn-context element, which cleaning would remove whole. */
function cleanInside(restoring: Restoring, text: string): string {
  const [, open = '', inside = text, close = ''] = /^(<cairn-context>)([^]*)(<\/cairn-context>)$/.exec(text) ?? [];
  return open + restoring.clean(inside) + close;
}
