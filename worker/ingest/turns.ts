import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { branchOf, findCheckout } from '../projects/git.ts';
import { sealBatches } from '../queue/batches.ts';
import type { StoredConversation } from './conversations.ts';
import type { Origin } from './origin.ts';

export interface StoredTurn {
  id: number;
  /** In a fork's copy of history, this is the original's conversation. */
  sessionId: string;
  projectId: number;
  private: number;
  ended: number;
}

const TURN = `SELECT id, session_id AS sessionId, project_id AS projectId, private, ended FROM turns JOIN conversations USING (session_id)`;

/** The turn that an event belongs to. */
export function turnOf(core: Core, conversation: StoredConversation, origin: Origin, at: number): StoredTurn {
  const { db } = core;
  return (
    turnOfLine(db, origin.line?.turn) ??
    (origin.promptId ? byPromptId(db, origin) : latestTurn(db, origin.sessionId, at)) ??
    insertTurn(db, conversation, origin, at)
  );
}

/** The turn that a prompt opens. One typed mid-turn gets the running turn. */
export function openTurn(core: Core, conversation: StoredConversation, origin: Origin, at: number): StoredTurn {
  const { db } = core;
  if (origin.line?.turn) return turnOf(core, conversation, origin, at);
  let turn = turnOfLine(db, origin.line?.id) ?? byPromptId(db, origin);
  if (!turn) {
    sealBatches(core, origin.sessionId);
    turn = insertTurn(db, conversation, origin, at);
  }
  linkOpeningLine(db, turn.id, origin);
  return turn;
}

export function linkOpeningLine(db: Db, turnId: number, { line }: Origin): void {
  if (line && !line.turn)
    db.sql('UPDATE OR IGNORE turns SET line_id = ? WHERE id = ? AND line_id IS NULL').run(line.id, turnId);
}

export function latestTurn(db: Db, sessionId: string, at = Number.MAX_SAFE_INTEGER): StoredTurn | undefined {
  return db
    .sql<StoredTurn>(
      `${TURN} WHERE session_id = ? AND turns.started_at <= ? ORDER BY turns.started_at DESC, id DESC LIMIT 1`,
    )
    .get(sessionId, at);
}

export function insertTurn(db: Db, conversation: StoredConversation, origin: Origin, at: number): StoredTurn {
  const { sessionId, projectId, root } = conversation;
  // Only a hook speaks of the present; for a transcript, today's branch would be a guess.
  const checkout = origin.line || origin.branch ? undefined : findCheckout(root);
  const branch = checkout ? branchOf(checkout) : origin.branch;
  const id = db.insert(
    'INSERT INTO turns (session_id, prompt_id, branch, started_at) VALUES (?, ?, ?, ?)',
    sessionId,
    origin.promptId || null,
    branch && branch !== 'HEAD' ? branch : null,
    at,
  );
  return { id, sessionId, projectId, private: 0, ended: 0 };
}

/** From now on nothing of this turn is stored. Calls that got here ahead of its opening prompt go too. */
export function makePrivate(core: Core, turnId: number, openedBy: boolean): void {
  const { db } = core;
  db.sql('UPDATE turns SET private = 1 WHERE id = ?').run(turnId);
  if (!openedBy) return;
  db.sql(
    `DELETE FROM memories WHERE id IN (
       SELECT memory_id FROM memory_sources WHERE job_id IN (SELECT id FROM jobs WHERE turn_id = ?)
     ) AND (SELECT count(*) FROM memory_sources WHERE memory_id = memories.id) = 1`,
  ).run(turnId);
  db.sql('DELETE FROM jobs WHERE turn_id = ?').run(turnId);
  db.sql('DELETE FROM pending_messages WHERE job_id IS NULL AND turn_id = ?').run(turnId);
  core.changed('activity', 'memories');
}

export function turnOfLine(db: Db, lineId: string | undefined): StoredTurn | undefined {
  return lineId ? db.sql<StoredTurn>(`${TURN} WHERE line_id = ?`).get(lineId) : undefined;
}

function byPromptId(db: Db, { sessionId, promptId }: Origin): StoredTurn | undefined {
  return promptId
    ? db.sql<StoredTurn>(`${TURN} WHERE session_id = ? AND prompt_id = ?`).get(sessionId, promptId)
    : undefined;
}
