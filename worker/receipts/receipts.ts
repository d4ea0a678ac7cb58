import type { Injection, Receipt, Receipts } from '../contract/recall.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { estimateTokens } from '../text/text.ts';

export function receiptsOf(db: Db, sessionId: string): Receipts {
  const memories = db.sql<Injection['memories'][number]>(
    `SELECT memory_id AS id, coalesce(titles ->> position, title) AS title, why FROM receipts
     CROSS JOIN receipt_items ON receipt_id = receipts.id CROSS JOIN memories ON memories.id = memory_id
     WHERE receipts.id = ? ORDER BY position`,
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
        `SELECT id, opened.at, coalesce((
           SELECT titles ->> position FROM receipt_items CROSS JOIN receipts ON receipts.id = receipt_id
           WHERE memory_id = memories.id AND receipts.session_id = opened.session_id AND receipts.at >= opened.at ORDER BY receipt_id
         ), title) AS title FROM opened_memories opened JOIN memories ON id = memory_id
         WHERE opened.session_id = ? ORDER BY opened.at, id`,
      )
      .all(sessionId),
  };
}

interface NewReceipt {
  sessionId: string;
  moment: Receipt['moment'];
  at: number;
  text: string;
  /** What it quotes: a memory, or a message. When either is erased, a placeholder takes the place of the text. */
  items: { memoryId?: number | null; messageId?: number | null; why: string; title?: string | null }[];
}

export function insertReceipt(core: Core, { sessionId, moment, at, text, items }: NewReceipt): void {
  const { db } = core;
  const titles = items.map(
    ({ memoryId, title }) => title ?? (memoryId ? db.value('SELECT title FROM memories WHERE id = ?', memoryId) : null),
  );
  const id = db.insert(
    'INSERT INTO receipts (session_id, moment, at, text, titles) VALUES (?, ?, ?, ?, ?)',
    sessionId,
    moment,
    at,
    text,
    JSON.stringify(titles),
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
