import type { Memory } from '../contract/memory.ts';
import { isRule } from '../contract/standing.ts';
import { isScripted } from '../conversations/prompts.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { mayBeGiven } from '../memory/may-be-given.ts';
import { getMemory } from '../memory/read.ts';
import { promptBehind, turnsOf } from '../memory/turn-fate.ts';
import { NO_REPLY } from '../observer/local/summary.ts';
import { findCheckout, isTrunk } from '../projects/git.ts';
import { getProject } from '../projects/projects.ts';

/** A turn's summary, or a memory that says something lasting. */
export interface Work extends Memory {
  turnId: number | undefined;
  /** How much its turn wrote: one for each edit, and one for each kilobyte. */
  size: number;
  /** The start of the prompt that it answered, with its lines as they were typed. */
  prompt: string;
}

/** Undefined for a memory that may not be told as work. */
export function workOf(core: Core, id: number): Work | undefined {
  const { db } = core;
  const memory = getMemory(db, id);
  if (!memory || isRule(memory) || !mayBeGiven(core, memory)) return undefined;
  const [turnId] = turnsOf(db, id);
  const prompt = promptBehind(db, memory);
  // A script's run that changed nothing is nobody's work, and nor is asking for a recap.
  const isIdle = memory.kind === 'summary' && memory.files.length === 0;
  if (isIdle && (prompt.startsWith('/cairn:') || isScripted(db, turnId))) return undefined;
  return { ...memory, turnId, size: sizeOf(db, turnId), prompt };
}

function sizeOf(db: Db, turnId: number | undefined): number {
  const size = db.value<number>(
    `SELECT total(1 + coalesce(octet_length(body), 0) / 1000.0) FROM jobs CROSS JOIN pending_messages call ON job_id = jobs.id
     LEFT JOIN payloads ON message_id = call.id WHERE jobs.turn_id = ? AND call.kind = 'tool_use' AND action = 'edit'`,
    turnId ?? null,
  );
  return size ?? 0;
}

/** The agent's last reply in a turn, as it was written. */
export function replyOf(db: Db, { turnId, narrative }: Work): string {
  const reply = db.value<string>(
    `SELECT body FROM pending_messages CROSS JOIN payloads ON message_id = id
     WHERE turn_id = ? AND kind = 'turn_end' ORDER BY id DESC`,
    turnId ?? null,
  );
  return reply ?? (narrative === NO_REPLY ? '' : narrative);
}

/** The start of a plan that a turn wrote down. */
export function planIn(db: Db, { turnId, edited }: Work): string | undefined {
  return db.value<string>(
    `SELECT substr(body ->> 'content', 1, 300) FROM jobs CROSS JOIN pending_messages call ON job_id = jobs.id
     CROSS JOIN payloads ON message_id = call.id
     WHERE jobs.turn_id = ? AND action = 'edit' AND label LIKE '%plans_%.md' AND body ->> 'content' NOT NULL`,
    edited ? null : (turnId ?? null),
  );
}

/** The summaries of the turns that a conversation's title may describe: its first, and all that had begun when the agent gave one. */
export function turnsBehindTitle(db: Db, sessionId: string | null): number[] {
  return db.values<number>(
    `SELECT id FROM conversations CROSS JOIN memories USING (session_id) WHERE session_id = @sessionId AND kind = 'summary'
       AND coalesce((
         SELECT min(turns.started_at) FROM memory_sources CROSS JOIN jobs ON jobs.id = job_id CROSS JOIN turns ON turns.id = turn_id
         WHERE memory_id = memories.id
       ), at) <= max(agent_title_at, coalesce((SELECT min(started_at) FROM turns WHERE session_id = @sessionId), 0))`,
    { sessionId },
  );
}

/** The trunk has many tasks, where another branch is one. */
export function isShared(db: Db, projectId: number, branch: string | null): boolean {
  return branch === null || isTrunk(findCheckout(getProject(db, projectId)?.path ?? ''), branch);
}

/** A turn is asked about for its own line, and again for each of the earlier ones that it follows. */
export function oncePerTurn<Value extends object>(work: (turn: Work) => Value): (turn: Work) => Value {
  const known = new Map<Work, Value>();
  return (turn) => {
    const value = known.get(turn) ?? work(turn);
    known.set(turn, value);
    return value;
  };
}
