import type { StoredText } from '../db/stored-text.ts';

export const JOB_TEXT: StoredText = {
  next: 'SELECT id AS key, failed_reason, raw_reply, candidates FROM jobs WHERE id > ? ORDER BY id LIMIT 1',
  firstKey: 0,
  json: ['candidates'],
  update:
    'UPDATE jobs SET failed_reason = @failed_reason, raw_reply = @raw_reply, candidates = @candidates WHERE id = @key',
};
