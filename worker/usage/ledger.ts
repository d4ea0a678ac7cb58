import type { Stage, Usage } from '../contract/usage.ts';
import { startOfDay } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import type { Db } from '../db/db.ts';
import type { Move } from '../projects/projects.ts';

/** Books a call before it is made. Until its usage is known, its reservation counts against the day's budget. */
export function bookCall(
  core: Core,
  stage: Stage,
  reserved: number,
  job?: { id: number | null; projectId: number | null; sessionId: string | null },
  restoredAt?: number,
): number {
  core.changed('usage');
  return core.db.insert(
    `INSERT INTO model_calls (job_id, stage, attempt, project_id, session_id, reserved, at, restored)
     VALUES (@id, @stage, (SELECT count(*) + 1 FROM model_calls WHERE job_id = @id AND stage = @stage), @projectId, @sessionId, @reserved, @at, @restored)`,
    {
      id: null,
      projectId: null,
      sessionId: null,
      ...job,
      stage,
      reserved,
      at: restoredAt ?? core.clock.now(),
      restored: Number(restoredAt !== undefined),
    },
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

/** What counts against today's cap. */
export interface DaysTokens {
  /** As the providers reported them. */
  counted: number;
  /** The reservations of the calls that have no counts: they are running, or their counts never arrived. */
  held: number;
  /** The most by which a call went past its reservation, as with a provider that reasons outside the output limit. */
  overrun: number;
}

export function tokensToday({ db, clock }: Core): DaysTokens {
  return db.row<DaysTokens>(
    `SELECT total(spent) AS counted, total(iif(spent IS NULL, reserved, 0)) AS held, max(0, coalesce(max(spent - reserved), 0)) AS overrun
     FROM (SELECT reserved, input + output + coalesce(cache_read, 0) + coalesce(cache_write, 0) AS spent
           FROM model_calls LEFT JOIN model_usage ON call_id = id WHERE at >= ? AND at < ? AND NOT restored)`,
    startOfDay(clock.now()),
    startOfDay(clock.now(), 1),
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

export function moveSpending(db: Db, move: Move): void {
  db.sql('UPDATE model_calls SET project_id = @into WHERE project_id = @from').run(move);
}
