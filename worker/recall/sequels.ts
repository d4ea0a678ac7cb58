// An agent's account of a turn is often overturned by later work.
import type { Memory } from '../contract/memory.ts';
import type { Db } from '../db/db.ts';

/** For an answer, the first change that came after it. For a change, the latest ones to the same files, oldest first. */
export function sequelsOf(db: Db, { id, kind, sessionId, at, files, pinned, edited }: Memory): number[] {
  if (kind !== 'summary' || pinned || edited) return [];
  return db
    .values<number>(
      `SELECT id FROM memories INDEXED BY memories_by_conversation
       WHERE session_id = @sessionId AND id <> @id AND at > @at AND kind = 'summary' AND (current OR @isAnswer) AND EXISTS (
         SELECT 1 FROM memory_files later WHERE memory_id = memories.id
         AND (@isAnswer OR EXISTS (SELECT 1 FROM memory_files WHERE memory_id = @id AND path = later.path)))
       ORDER BY iif(@isAnswer, at, -at) LIMIT 2 - @isAnswer`,
      { id, sessionId, at, isAnswer: Number(files.length === 0) },
    )
    .reverse();
}

/** An answer that the conversation went on to act on has too often been overturned to be given at all. */
export function isOvertakenAnswer(db: Db, memory: Memory): boolean {
  return memory.files.length === 0 && sequelsOf(db, memory).length > 0;
}
