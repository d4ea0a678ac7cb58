import type { MemoryBrief } from '../contract/memory.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';

/** One agent's context window. Each subagent has its own. */
export interface AgentContext {
  sessionId: string;
  /** Empty for the main agent. */
  agentId: string;
  /** What it is given is then noted only in memory. */
  offRecord: boolean;
}

const COMPACTED = 'compacted';
const OF_CONTEXT = 'session_id = @sessionId AND agent_id = @agentId';

export const memoryKey = (id: number): string => `memory ${id}`;

/** When the agent was given this, if it is still in its context. */
export function givenAt(db: Db, { sessionId, agentId }: AgentContext, key: string): number | undefined {
  return db.value<number>(
    `SELECT at FROM recalled WHERE ${OF_CONTEXT} AND key = @key
     UNION ALL SELECT at FROM recalled_off_record WHERE ${OF_CONTEXT} AND key = @key`,
    { sessionId, agentId, key },
  );
}

/** Whether the agent was given this memory, or lived through it, since its context was last compacted. */
export function knows(db: Db, context: AgentContext, memory: Pick<MemoryBrief, 'id' | 'sessionId' | 'at'>): boolean {
  return givenAt(db, context, memoryKey(memory.id)) !== undefined || livedThrough(db, context, memory);
}

export function livedThrough(
  db: Db,
  context: AgentContext,
  { sessionId, at }: Pick<MemoryBrief, 'sessionId' | 'at'>,
): boolean {
  return sessionId === context.sessionId && !context.agentId && at > (givenAt(db, context, COMPACTED) ?? 0);
}

export function noteGiven({ db, clock }: Core, { sessionId, agentId, offRecord }: AgentContext, keys: string[]): void {
  const insert = db.sql(
    offRecord
      ? 'INSERT OR REPLACE INTO recalled_off_record VALUES (?, ?, ?, ?)'
      : 'INSERT OR REPLACE INTO recalled VALUES (?, ?, ?, ?)',
  );
  for (const key of keys) insert.run(sessionId, agentId, key, clock.now());
}

/** Compaction drops what was recalled, so all of it may be given again. */
export function noteCompaction(core: Core, context: AgentContext): void {
  const { sessionId, agentId } = context;
  core.db.sql(`DELETE FROM recalled WHERE ${OF_CONTEXT}`).run({ sessionId, agentId });
  core.db.sql(`DELETE FROM recalled_off_record WHERE ${OF_CONTEXT}`).run({ sessionId, agentId });
  noteGiven(core, context, [COMPACTED]);
}
