import { moveMessages } from '../conversations/messages.ts';
import { SECOND } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import { oneLine, trim } from '../text/text.ts';
import { jobsWhere, restingPhase, transition, type StoredJob } from './jobs.ts';

/** The waits before the second and the third attempt. */
const BACKOFF = [2 * SECOND, 8 * SECOND];
const MAX_CRASHES = 5;

/** The one way to fail: three attempts with backoff, then failed. A message shares the fate of its batch. */
export function markFailed(core: Core, messageId: number, reason: string, rawReply?: string): void {
  const [job] = jobsWhere(
    core.db,
    "id = (SELECT job_id FROM pending_messages WHERE id = ?) AND status = 'pending'",
    messageId,
  );
  if (!job) return;
  const wait = BACKOFF[job.attempts];
  transition(core, job, wait === undefined ? 'failed' : restingPhase(job), {
    attempts: job.attempts + 1,
    run_at: core.clock.now() + (wait ?? 0),
    failed_reason: oneLine(reason, 500),
    raw_reply: rawReply === undefined ? null : trim(rawReply, 20_000),
  });
  core.log.warn(wait === undefined ? 'job failed' : 'attempt failed', { job: job.id, attempt: job.attempts + 1 });
}

/** Halves a batch, so that one bad message ends up failing alone. False if it is a single message. */
export function splitBatch(core: Core, job: StoredJob): boolean {
  const { db } = core;
  const messages = db
    .sql<{ key: string; kind: string }>(
      "SELECT tool_use_id AS key, kind FROM pending_messages WHERE job_id = ? AND kind <> 'tool_result' ORDER BY id",
    )
    .all(job.id);
  if (messages.length < 2 || !transition(core, job, 'queued')) return false;

  const moved = messages.slice(messages.length >> 1);
  const share = { id: job.id, messages: moved.length, calls: moved.filter(({ kind }) => kind === 'tool_use').length };
  const sibling = db.insert(
    `INSERT INTO jobs (kind, project_id, session_id, turn_id, import_id, queue, isolated, run_at, at, messages, calls, size)
     SELECT kind, project_id, session_id, turn_id, import_id, queue, isolated, run_at, at, @messages, @calls, size / 2 FROM jobs WHERE id = @id`,
    share,
  );
  db.sql('UPDATE jobs SET messages = messages - @messages, calls = calls - @calls, size = size / 2 WHERE id = @id').run(
    share,
  );
  moveMessages(
    db,
    moved.map(({ key }) => key),
    { from: job.id, to: sibling },
  );
  return true;
}

/** Frees the claims that nothing is working on. Another launch's claim means that it crashed. */
export function releaseClaims(core: Core, launch: string): void {
  const claimed = "phase IN ('extracting', 'auditing') AND (claimed_by = ?) = ?";
  core.db.transaction(() => {
    for (const job of jobsWhere(core.db, claimed, launch, 1)) transition(core, job, restingPhase(job), { run_at: 0 });
    for (const job of jobsWhere(core.db, claimed, launch, 0)) {
      const crashes = job.crashes + 1;
      if (crashes < MAX_CRASHES) transition(core, job, restingPhase(job), { crashes, run_at: 0 });
      else
        transition(core, job, 'failed', {
          crashes,
          failed_reason: `Cairn stopped ${MAX_CRASHES} times while this was running`,
        });
    }
  });
}

/** A failed audit's reply may quote any memory of its shortlist. */
export function eraseAuditReplies(db: Db): void {
  db.sql(
    "UPDATE jobs SET raw_reply = NULL WHERE status IN ('pending', 'failed', 'cancelled') AND candidates IS NOT NULL AND raw_reply IS NOT NULL",
  ).run();
}
