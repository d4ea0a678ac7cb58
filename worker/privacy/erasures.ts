import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';

/** What is to be erased, as ids alone. It is stored until it is done, so that a quit or a full disk only delays it. */
export interface Erasure {
  memories: number[];
  /** Their text goes. Their keys stay, so that a replay brings nothing back. A call is its tool_use row. */
  messages: number[];
  /** All of their text goes, and so does whatever they go on to hold. */
  turns: number[];
  conversations: string[];
  projectId?: number;
  /** The newest rows that there were. Later ones are new work, or were made from what is being erased. */
  lastJob: number;
  lastMemory: number;
}

const NOTHING: Erasure = { memories: [], messages: [], turns: [], conversations: [], lastJob: 0, lastMemory: 0 };

/** Every erasure ends with wiping the files. Without one, only that is owed: for rows that are deleted already. */
export function oweErasure(core: Core, erasure = NOTHING): void {
  core.db.sql('INSERT INTO erasures (plan) VALUES (?)').run(JSON.stringify(erasure));
  core.changed('memories');
}

/** Oldest first. */
export function owedErasures(db: Db): (Erasure & { id: number })[] {
  return db
    .sql<{ id: number; plan: string }>('SELECT id, plan FROM erasures ORDER BY id')
    .all()
    .map(({ id, plan }) => ({ ...(JSON.parse(plan) as Erasure), id }));
}

export function isBeingErased(db: Db, projectId: number): boolean {
  return db.value("SELECT 1 FROM erasures WHERE plan ->> 'projectId' = ?", projectId) !== undefined;
}

export function settleErasuresUpTo(db: Db, id: number): void {
  db.sql('DELETE FROM erasures WHERE id <= ?').run(id);
}
