import type { StoredText } from '../db/stored-text.ts';

export const MEMORY_TEXT: StoredText = {
  next: 'SELECT id AS key, title, narrative, facts, sections, quote, branch FROM memories WHERE id > ? ORDER BY id LIMIT 1',
  firstKey: 0,
  json: ['facts', 'sections'],
  update: `UPDATE memories SET title = @title, narrative = @narrative, facts = @facts, sections = @sections, quote = @quote,
           branch = @branch WHERE id = @key`,
};
