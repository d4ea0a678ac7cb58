import type { MemoryBrief } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { putOnRecord, type Reader } from './reader.ts';

const COMPACTED = 'compacted';
const OF_READER = 'session_id = @sessionId AND agent_id = @agentId';

export const memoryKey = (id: number): string => `memory ${id}`;

/** When the reader was given this, if it is still in its context. */
export function recalledAt(db: Db, { sessionId, agentId }: Reader, key: string): number | undefined {
  return db.value<number>(
    `SELECT at FROM recalled WHERE ${OF_READER} AND key = @key
     UNION ALL SELECT at FROM recalled_off_record WHERE ${OF_READER} AND key = @key`,
    { sessionId, agentId, key },
  );
}

/** Whether the reader was given this memory, or lived through it, since its context was last compacted. */
export function knows(db: Db, reader: Reader, memory: Pick<MemoryBrief, 'id' | 'sessionId' | 'at'>): boolean {
  if (recalledAt(db, reader, memoryKey(memory.id)) !== undefined) return true;
  return (
    memory.sessionId === reader.sessionId && !reader.agentId && memory.at > (recalledAt(db, reader, COMPACTED) ?? 0)
  );
}

export function markRecalled(core: Core, reader: Reader, keys: string[]): void {
  const table = putOnRecord(core, reader) === undefined ? 'recalled_off_record' : 'recalled';
  const insert = core.db.sql(`INSERT OR REPLACE INTO ${table} VALUES (?, ?, ?, ?)`);
  for (const key of keys) insert.run(reader.sessionId, reader.agentId, key, core.clock.now());
}

/** Compaction drops what was recalled, so all of it may be given again. */
export function markCompacted(core: Core, reader: Reader): void {
  const { sessionId, agentId } = reader;
  for (const table of ['recalled', 'recalled_off_record'])
    core.db.sql(`DELETE FROM ${table} WHERE ${OF_READER}`).run({ sessionId, agentId });
  markRecalled(core, reader, [COMPACTED]);
}
