import type { Injection, Moment, Receipt, Receipts } from '../contract/recall.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { estimateTokens } from '../text/text.ts';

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

interface NewReceipt {
  sessionId: string;
  moment: Moment;
  at: number;
  text: string;
  /** What it quotes: a memory, or a message. When either is erased, a placeholder takes the place of the text. */
  items: { memoryId?: number | null; messageId?: number | null; why: string }[];
}

export function insertReceipt(core: Core, { sessionId, moment, at, text, items }: NewReceipt): void {
  const { db } = core;
  const id = db.insert(
    'INSERT INTO receipts (session_id, moment, at, text) VALUES (?, ?, ?, ?)',
    sessionId,
    moment,
    at,
    text,
  );
  for (const [position, { memoryId = null, messageId = null, why }] of items.entries())
    db.sql('INSERT INTO receipt_items VALUES (?, ?, ?, ?, ?)').run(id, position, memoryId, messageId, why);
  core.changed('receipts');
}

export function insertOpened(core: Core, sessionId: string, memoryId: number, at: number): void {
  core.db
    .sql('INSERT OR IGNORE INTO opened_memories SELECT ?, id, ? FROM memories WHERE id = ?')
    .run(sessionId, at, memoryId);
  core.changed('receipts');
}

export function deleteReceipt(db: Db, id: number): void {
  db.sql('DELETE FROM receipts WHERE id = ?').run(id);
}
