import type { Memory } from '../contract/memory.ts';
import { Db } from '../db/db.ts';
import { oneLine } from '../text/text.ts';

// An agent's account of a turn is often overturned later in the same conversation, and seldom after its end.

export interface Sequel {
  id: number;
  title: string;
}

/** For an answer, the first change that came after it. For a change, the latest ones to the same files, oldest first. */
export function sequelsOf(db: Db, { id, kind, sessionId, at, files, pinned, edited }: Memory): Sequel[] {
  if (kind !== 'summary' || pinned || edited) return [];
  return db
    .sql<Sequel>(
      `SELECT id, title FROM memories INDEXED BY memories_by_conversation
       WHERE session_id = @sessionId AND id <> @id AND at > @at AND kind = 'summary' AND (current OR @isAnswer) AND EXISTS (
         SELECT 1 FROM memory_files later WHERE memory_id = memories.id
         AND (@isAnswer OR EXISTS (SELECT 1 FROM memory_files WHERE memory_id = @id AND path = later.path)))
       ORDER BY iif(@isAnswer, at, -at) LIMIT 2 - @isAnswer`,
    )
    .all({ id, sessionId, at, isAnswer: Number(files.length === 0) })
    .reverse();
}

export function sequelLabel(sequels: Sequel[]): string {
  const named = sequels.map(({ id, title }) => `#${id} ${oneLine(title, 100)}`).join('; then ');
  return named && ` [Outdated in part: that conversation went on to rework these files, in ${named}]`;
}

/** An answer that the conversation went on to act on has too often been overturned to be given at all. */
export function isOvertakenAnswer({ files }: Memory, sequels: Sequel[]): boolean {
  return files.length === 0 && sequels.length > 0;
}
