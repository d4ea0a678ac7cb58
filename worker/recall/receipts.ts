import type { Injection, Moment, Receipt, Receipts } from '../contract/recall.ts';
import type { Core } from '../core/core.ts';
import { estimateTokens } from '../core/text.ts';
import type { Db } from '../db/db.ts';
import { putOnRecord, type Reader } from './reader.ts';
import { markRecalled, memoryKey } from './recalled.ts';
import type { Rendered } from './render.ts';

export function recordInjection(core: Core, reader: Reader, moment: Moment, { text, items }: Rendered): void {
  const { db } = core;
  const keys = items.flatMap(({ memoryId, key }) => [memoryId ? memoryKey(memoryId) : [], key ?? []].flat());
  markRecalled(core, reader, keys);
  if (putOnRecord(core, reader) === undefined) return;

  const receiptId = db.insert(
    'INSERT INTO receipts (session_id, moment, at, text) VALUES (?, ?, ?, ?)',
    reader.sessionId,
    moment,
    core.clock.now(),
    text,
  );
  const insert = db.sql('INSERT INTO receipt_items VALUES (?, ?, ?, ?, ?)');
  let position = 0;
  for (const { memoryId, messageIds = [], why } of items) {
    if (memoryId) insert.run(receiptId, position++, memoryId, null, why);
    for (const messageId of messageIds) insert.run(receiptId, position++, null, messageId, why);
  }
  core.changed('receipts');
}

export function recordOpened(core: Core, reader: Reader, memoryIds: number[]): void {
  markRecalled(core, reader, memoryIds.map(memoryKey));
  if (putOnRecord(core, reader) === undefined) return;
  const insert = core.db.sql('INSERT OR IGNORE INTO opened_memories SELECT ?, id, ? FROM memories WHERE id = ?');
  for (const id of memoryIds) insert.run(reader.sessionId, core.clock.now(), id);
  core.changed('receipts');
}

export function receiptsOf(db: Db, sessionId: string): Receipts {
  const memories = db.sql<Injection['memories'][number]>(
    'SELECT id, title, why FROM receipt_items JOIN memories ON id = memory_id WHERE receipt_id = ? ORDER BY position',
  );
  return {
    injected: db
      .sql<Omit<Receipt, 'tokens' | 'memories'>>(
        'SELECT id, moment, at, text FROM receipts WHERE session_id = ? ORDER BY id',
      )
      .all(sessionId)
      .map((receipt) => ({ ...receipt, tokens: estimateTokens(receipt.text), memories: memories.all(receipt.id) })),
    opened: db
      .sql<Receipts['opened'][number]>(
        `SELECT id, title, opened.at FROM opened_memories opened JOIN memories ON id = memory_id
         WHERE opened.session_id = ? ORDER BY opened.at, id`,
      )
      .all(sessionId),
  };
}
