import type { RecordOf } from './records.ts';
import type { Restoring } from './restoring.ts';

/** Spend is kept even for work that is kept out, as it is after forgetting. */
export function restoreModelCall({ core, jobs, projects, ids }: Restoring, record: RecordOf<'modelCall'>): void {
  const { db } = core;
  const values = {
    ...record,
    job: record.job === null ? null : jobs.of(record.job),
    project: record.project === null ? null : (projects.of(record.project)?.id ?? null),
  };
  const same = db.values<number>(
    `SELECT id FROM model_calls INDEXED BY model_calls_by_time
     WHERE at = @at AND stage = @stage AND session_id IS @sessionId AND reserved = @reserved`,
    values,
  );
  const id =
    ids.calls.take(same) ??
    db.insert(
      `INSERT INTO model_calls (job_id, stage, attempt, project_id, session_id, reserved, at)
       VALUES (@job, @stage, (SELECT count(*) + 1 FROM model_calls WHERE job_id = @job AND stage = @stage),
               @project, @sessionId, @reserved, @at)`,
      values,
    );
  if (!record.usage) return;
  db.sql(
    'INSERT OR IGNORE INTO model_usage VALUES (@id, @model, @input, @output, @cacheRead, @cacheWrite, @reasoning)',
  ).run({ id, ...record.usage });
}
