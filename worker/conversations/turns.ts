import type { WhyPrivate } from '../contract/activity.ts';
import type { Db } from '../db/db.ts';
import type { Workplace } from '../projects/branches.ts';
import { redactSecrets } from '../text/redact.ts';
import type { StoredConversation } from './conversations.ts';
import type { Origin } from './origin.ts';

export interface StoredTurn {
  id: number;
  /** In a fork's copy of history, this is the original's conversation. */
  sessionId: string;
  projectId: number;
  private: number;
  /** It is private only until the user decides: see held-turns.ts. */
  held: number;
  ended: number;
  /** How sure the sign was that showed where it works: see filing/follow-work.ts. */
  filedBy: number;
}

const TURN = `SELECT id, session_id AS sessionId, coalesce(filed_project, project_id) AS projectId, private, ended,
  held IS NOT NULL AS held, filed_by AS filedBy FROM turns JOIN conversations USING (session_id)`;

export function linkOpeningLine(db: Db, turnId: number, { line }: Pick<Origin, 'line'>): void {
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

/** `id` is given only for a turn that is restored under the id that it had. */
export function insertTurn(
  db: Db,
  { sessionId, projectId }: Pick<StoredConversation, 'sessionId' | 'projectId'>,
  { promptId, branch }: Pick<Origin, 'promptId' | 'branch'>,
  at: number,
  id: number | null = null,
): StoredTurn {
  const turnId = db.insert(
    'INSERT INTO turns (id, session_id, prompt_id, branch, started_at) VALUES (?, ?, ?, ?, ?)',
    id,
    sessionId,
    promptId || null,
    branch && branch !== 'HEAD' ? redactSecrets(branch) : null,
    at,
  );
  return { id: turnId, sessionId, projectId, private: 0, held: 0, ended: 0, filedBy: 0 };
}

/** Without a place, the turn is wherever its conversation is. */
export function fileTurn(db: Db, turnId: number, filedBy: number, place?: Workplace): void {
  db.sql('UPDATE turns SET filed_by = ?, filed_project = ?, filed_root = ? WHERE id = ?').run(
    filedBy,
    place?.projectId ?? null,
    place?.root ?? null,
    turnId,
  );
}

/** Keeps all turns but one where the conversation is now, before that moves. */
export function leaveOtherTurns(db: Db, { sessionId, projectId, root }: StoredConversation, turnId: number): void {
  db.sql(
    'UPDATE turns SET filed_project = ?, filed_root = ? WHERE session_id = ? AND id <> ? AND filed_project IS NULL',
  ).run(projectId, root, sessionId, turnId);
}

export function endTurn(db: Db, turnId: number): void {
  db.sql('UPDATE turns SET ended = 1 WHERE id = ?').run(turnId);
}

export function makeTurnPrivate(db: Db, turnId: number, why: WhyPrivate = 'private'): void {
  db.sql(
    "UPDATE turns SET private = 1, held = NULL, why_private = coalesce(nullif(?, 'private'), why_private) WHERE id = ?",
  ).run(why, turnId);
}

export function isTurnForgotten(db: Db, turnId: number): boolean {
  return Boolean(db.value("SELECT why_private = 'forgotten' FROM turns WHERE id = ?", turnId));
}

/** Its jobs and messages go with it. */
export function deleteTurn(db: Db, turnId: number): void {
  db.sql('DELETE FROM turns WHERE id = ?').run(turnId);
}

export function adoptPromptId(db: Db, turnId: number, promptId: string): void {
  db.sql('UPDATE OR IGNORE turns SET prompt_id = ? WHERE id = ? AND prompt_id IS NULL').run(promptId, turnId);
}

export function turnById(db: Db, id: number | undefined): StoredTurn | undefined {
  return db.sql<StoredTurn>(`${TURN} WHERE id = ?`).get(id ?? null);
}

export function turnOfLine(db: Db, lineId: string | undefined): StoredTurn | undefined {
  return lineId ? db.sql<StoredTurn>(`${TURN} WHERE line_id = ?`).get(lineId) : undefined;
}

export function turnOfPrompt(
  db: Db,
  { sessionId, promptId }: Pick<Origin, 'sessionId' | 'promptId'>,
): StoredTurn | undefined {
  return promptId
    ? db.sql<StoredTurn>(`${TURN} WHERE session_id = ? AND prompt_id = ?`).get(sessionId, promptId)
    : undefined;
}

export function setBranch(db: Db, turnId: number, branch: string | null | undefined): void {
  if (branch && branch !== 'HEAD')
    db.sql('UPDATE turns SET branch = @branch WHERE id = @turnId AND branch IS NOT @branch').run({
      turnId,
      branch: redactSecrets(branch),
    });
}

/** The turn before this one, of those that still stand. */
export function previousTurn(db: Db, turnId: number): number | undefined {
  return db.value<number>(
    `SELECT earlier.id FROM turns CROSS JOIN turns earlier USING (session_id)
     WHERE turns.id = ? AND (earlier.started_at, earlier.id) < (turns.started_at, turns.id) AND NOT earlier.taken_back
     ORDER BY earlier.started_at DESC, earlier.id DESC LIMIT 1`,
    turnId,
  );
}
