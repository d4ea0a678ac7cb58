import type { RecordOf } from '../../export/records.ts';
import { bookCall, recordUsage } from '../../usage/ledger.ts';
import type { Restoring } from './restoring.ts';

/** Spend is kept even for work that is kept out, as it is after forgetting. */
export function restoreModelCall({ core, jobs, projects, ids }: Restoring, record: RecordOf<'modelCall'>): void {
  const { at, stage, sessionId, reserved } = record;
  const job = {
    id: record.job === null ? null : jobs.of(record.job),
    projectId: record.project === null ? null : (projects.of(record.project)?.id ?? null),
    sessionId,
  };
  const same = core.db.values<number>(
    `SELECT id FROM model_calls INDEXED BY model_calls_by_time
     WHERE at = @at AND stage = @stage AND session_id IS @sessionId AND reserved = @reserved`,
    { at, stage, sessionId, reserved },
  );
  recordUsage(core, ids.calls.take(same) ?? bookCall(core, stage, reserved, job, at), record.usage ?? undefined);
}
