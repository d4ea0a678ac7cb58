import type { StoredText } from '../db/stored-text.ts';

export const RECEIPT_TEXT: StoredText = {
  next: 'SELECT id AS key, text, titles FROM receipts WHERE id > ? ORDER BY id LIMIT 1',
  firstKey: 0,
  json: ['titles'],
  update: 'UPDATE receipts SET text = @text, titles = @titles WHERE id = @key',
};
