// Carries out an erasure in small steps. Each can be done twice, so one that was cut short simply starts again.
import { deleteConversation, moveConversation } from '../conversations/conversations.ts';
import { deleteHalfCalls, eraseText } from '../conversations/messages.ts';
import { clearAgentTitle, clearTitle } from '../conversations/titles.ts';
import { deleteTurn, makeTurnPrivate } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { sealBatches } from '../jobs/batches.ts';
import { startOver } from '../jobs/control.ts';
import { eraseAuditReplies } from '../jobs/failures.ts';
import { deleteJob } from '../jobs/insert.ts';
import { jobsWhere } from '../jobs/jobs.ts';
import { memoriesOnlyFrom } from '../memory/read.ts';
import { dropMemory, moveToRemainingSource } from '../memory/store.ts';
import { uidsOf } from '../memory/versions.ts';
import { oweErasure, type Erasure } from '../privacy/erasures.ts';
import {
  addMark,
  keepJobOut,
  keepStoredTurnOut,
  keepTitlesOut,
  keepNoteOut,
  markForgottenUntil,
  markProjectForgotten,
} from '../privacy/marks.ts';
import { deleteProject } from '../projects/projects.ts';
import { deleteReceipt } from '../receipts/receipts.ts';

/** One small transaction, after which nothing of it comes in again or goes to a model, and the erasure is owed. */
export function beginErasure(core: Core, erasure: Erasure): void {
  const { db } = core;
  const now = core.clock.now();
  db.transaction(() => {
    for (const sessionId of erasure.conversations) {
      const lastAt = db.value<number>('SELECT last_at FROM conversations WHERE session_id = ?', sessionId) ?? 0;
      markForgottenUntil(db, sessionId, Math.max(now, lastAt));
      sealBatches(core, sessionId);
    }
    for (const turnId of erasure.turns) makeTurnPrivate(db, turnId, 'forgotten');
    for (const sessionId of conversationsTouched(db, erasure)) {
      keepTitlesOut(db, sessionId);
      clearAgentTitle(db, sessionId);
    }
    if (erasure.projectId !== undefined) markProjectForgotten(db, erasure.projectId, now);
    oweErasure(core, erasure);
  });
}

function conversationsTouched(db: Db, { conversations, turns, messages, memories }: Erasure): string[] {
  // The memories of whole conversations are many, and name no other.
  const named = conversations.length > 0 ? [] : memories;
  const partly = db.values<string>(
    `SELECT session_id FROM json_each(?) one CROSS JOIN turns ON turns.id = one.value
     UNION SELECT session_id FROM json_each(?) one CROSS JOIN pending_messages part ON part.id = one.value
     UNION SELECT session_id FROM json_each(?) one CROSS JOIN memories ON memories.id = one.value WHERE session_id IS NOT NULL`,
    ...[turns, messages, named].map((ids) => JSON.stringify(ids)),
  );
  return [...conversations, ...partly];
}

/** Deletes a memory and marks its uids, so that an import does not bring it back. */
function eraseMemory(db: Db, id: number): void {
  for (const uid of uidsOf(db, id)) addMark(db, uid);
  dropMemory(db, id);
}

export function* stepsOf(core: Core, erasure: Erasure): Generator<void> {
  const { db } = core;
  for (const id of erasure.memories) yield eraseMemory(db, id);
  const touched = new Set(erasure.turns);
  for (const id of erasure.messages) {
    const turnId = eraseMessage(db, id);
    if (turnId) touched.add(turnId);
    yield;
  }
  for (const turnId of touched) yield* tidyTurn(core, erasure, turnId);
  for (const sessionId of erasure.conversations) yield* eraseConversation(core, erasure, sessionId);
  if (erasure.projectId !== undefined) yield* eraseProject(core, erasure, erasure.projectId);
  eraseAuditReplies(db);
}

/** Gives its turn, unless it is a section of a note: those stand alone. */
function eraseMessage(db: Db, id: number): number | undefined {
  const message = db
    .sql<{ kind: string; turnId: number }>('SELECT kind, turn_id AS turnId FROM pending_messages WHERE id = ?')
    .get(id);
  if (message?.kind === 'note') keepNoteOut(db, id);
  eraseText(db, id);
  return message?.turnId;
}

/** Work on a turn that was under way, or has ended meanwhile, has seen the erased text. */
function* tidyTurn(core: Core, erasure: Erasure, turnId: number): Generator<void> {
  const { db } = core;
  const whole = erasure.turns.includes(turnId);
  if (whole) deleteHalfCalls(db, turnId);
  for (const { id } of jobsWhere(db, 'turn_id = ?', turnId)) {
    const [job] = jobsWhere(db, 'id = ?', id);
    if (!job) continue;
    eraseMemoriesSince(db, erasure, id);
    if (whole)
      for (const one of db.values<number>('SELECT id FROM pending_messages WHERE job_id = ?', id)) eraseText(db, one);
    if (job.phase !== 'done' && whole) deleteJob(core, id);
    else if (job.phase !== 'done') startOver(core, job);
    yield;
  }
}

function eraseMemoriesSince(db: Db, { lastMemory }: Erasure, jobId: number): void {
  for (const id of memoriesOnlyFrom(db, jobId)) if (id > lastMemory) eraseMemory(db, id);
}

/** What the conversation has gained since the user confirmed is new work, and stays. */
function* eraseConversation(core: Core, erasure: Erasure, sessionId: string): Generator<void> {
  const { db } = core;
  for (const id of db.values<number>('SELECT id FROM receipts WHERE session_id = ?', sessionId))
    yield deleteReceipt(db, id);
  for (const id of db.values<number>('SELECT id FROM turns WHERE session_id = ?', sessionId))
    yield* eraseTurn(core, erasure, id);
  for (const id of db.values<number>('SELECT id FROM memories WHERE session_id = ?', sessionId))
    moveToRemainingSource(db, id);
  if (db.value('SELECT 1 FROM turns WHERE session_id = ?', sessionId)) clearTitle(db, sessionId);
  else deleteConversation(db, sessionId);
  yield;
}

function* eraseTurn(core: Core, erasure: Erasure, turnId: number): Generator<void> {
  const { db } = core;
  const isOld = db.value(
    'SELECT started_at <= until OR private FROM turns LEFT JOIN forgotten_conversations USING (session_id) WHERE id = ?',
    turnId,
  );
  if (isOld) keepStoredTurnOut(db, turnId);
  for (const id of db.values<number>('SELECT id FROM jobs WHERE turn_id = ? AND id <= ?', turnId, erasure.lastJob)) {
    keepJobOut(db, id);
    eraseMemoriesSince(db, erasure, id);
    yield deleteJob(core, id);
  }
  if (isOld && !db.value('SELECT 1 FROM jobs WHERE turn_id = ?', turnId)) deleteTurn(db, turnId);
  yield;
}

function* eraseProject(core: Core, erasure: Erasure, projectId: number): Generator<void> {
  const { db } = core;
  for (const turnId of erasure.turns) {
    const isHere =
      'SELECT coalesce(filed_project, project_id) = ? FROM turns JOIN conversations USING (session_id) WHERE id = ?';
    if (db.value(isHere, projectId, turnId)) yield* eraseTurn(core, erasure, turnId);
  }
  // What has other sources goes to live with those.
  for (const id of db.values<number>('SELECT id FROM memories WHERE project_id = ?', projectId))
    yield moveToRemainingSource(db, id);
  const elsewhere = db.sql<{ sessionId: string; projectId: number; root: string }>(
    `SELECT session_id AS sessionId, filed_project AS projectId, filed_root AS root, max(turns.id)
     FROM conversations CROSS JOIN turns USING (session_id)
     WHERE project_id = @projectId AND filed_project <> @projectId GROUP BY session_id`,
  );
  for (const { sessionId, ...place } of elsewhere.all({ projectId })) moveConversation(db, sessionId, place);
  const gained = db.value(
    'SELECT EXISTS (SELECT 1 FROM conversations WHERE project_id = @projectId) OR EXISTS (SELECT 1 FROM jobs WHERE project_id = @projectId) OR EXISTS (SELECT 1 FROM memories WHERE project_id = @projectId)',
    { projectId },
  );
  if (!gained) deleteProject(db, projectId);
}
