import type { Stage, Usage } from '../contract/usage.ts';
import { startOfDay } from '../core/clock.ts';
import type { Core } from '../core/core.ts';

/** Books a call before it is made. Until its usage is known, its reservation counts against the day's budget. */
export function bookCall(
  core: Core,
  stage: Stage,
  reserved: number,
  job?: { id: number | null; projectId: number | null; sessionId: string | null },
  at = core.clock.now(),
): number {
  core.changed('usage');
  return core.db.insert(
    `INSERT INTO model_calls (job_id, stage, attempt, project_id, session_id, reserved, at)
     VALUES (@id, @stage, (SELECT count(*) + 1 FROM model_calls WHERE job_id = @id AND stage = @stage), @projectId, @sessionId, @reserved, @at)`,
    { id: null, projectId: null, sessionId: null, ...job, stage, reserved, at },
  );
}

/** Appends what a call used. With no usage, the call stays in the ledger as unknown. */
export function recordUsage(core: Core, callId: number, usage: Usage | undefined): void {
  if (!usage) return;
  core.db
    .sql(
      'INSERT INTO model_usage VALUES (@callId, @model, @input, @output, @cacheRead, @cacheWrite, @reasoning) ON CONFLICT DO NOTHING',
    )
    .run({ callId, ...usage });
  core.changed('usage');
}

export function tokensUsedToday({ db, clock }: Core): number {
  return (
    db.value<number>(
      `SELECT sum(coalesce(input + output + coalesce(cache_read, 0) + coalesce(cache_write, 0), reserved))
       FROM model_calls LEFT JOIN model_usage ON call_id = id WHERE at >= ? AND at < ?`,
      startOfDay(clock.now()),
      startOfDay(clock.now(), 1),
    ) ?? 0
  );
}

/** The tokens of a job's finished calls; null if none reported any. */
export function tokensOfJob({ db }: Core, jobId: number): number | null {
  return (
    db.value<number>(
      `SELECT sum(input + coalesce(output, 0) + coalesce(cache_read, 0) + coalesce(cache_write, 0))
       FROM model_calls JOIN model_usage ON call_id = id WHERE job_id = ?`,
      jobId,
    ) ?? null
  );
}
