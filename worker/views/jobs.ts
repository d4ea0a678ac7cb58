import type { FailureGroup, Job, Page } from '../contract/activity.ts';
import type { Parsed } from '../contract/requests.ts';
import type { Usage } from '../contract/usage.ts';
import { SHOWN_TITLE } from '../conversations/titles.ts';
import type { Core } from '../core/core.ts';
import { given, pageOf } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import { matching } from '../jobs/control.ts';
import { tokensOfJob } from '../usage/ledger.ts';
import { messagesWhere } from './evidence.ts';

export function listJobs(
  core: Core,
  query: Parsed<'jobs.list'>,
  liveUsage: (jobId: number) => Usage | undefined,
): Page<Job> {
  const [after, order] = query.status === 'pending' ? ['>', 'ASC'] : ['<', 'DESC'];
  const parts = 'SELECT count(*) FROM jobs part WHERE part.turn_id = jobs.turn_id AND part.kind = jobs.kind';
  const jobs = core.db
    .sql<Omit<Job, 'messages' | 'tokens'>>(
      `SELECT id, session_id AS sessionId, (SELECT ${SHOWN_TITLE} FROM conversations WHERE session_id = jobs.session_id) AS conversation,
              (SELECT name FROM projects WHERE id = jobs.project_id) AS project, kind, phase, open, attempts, started_at AS startedAt, failed_reason AS failedReason,
              (${parts} AND part.id <= jobs.id) AS part, (${parts}) AS parts
       FROM jobs WHERE status = @status AND ${matching(query)} AND ${given(query, { cursor: `id ${after} CAST(@cursor AS INTEGER)` })}
       ORDER BY id ${order} LIMIT @limit`,
    )
    .all(query)
    .map((job) => ({
      ...job,
      open: Boolean(job.open),
      tokens: withLive(tokensOfJob(core, job.id), liveUsage(job.id)),
      messages: messagesWhere(core.db, 'job_id = ? ORDER BY id', job.id),
    }));
  return pageOf(jobs, query.limit, ({ id }) => id);
}

export function failureGroups(db: Db, filter: Parsed<'jobs.failures'>): FailureGroup[] {
  return db
    .sql<FailureGroup>(
      `SELECT failed_reason AS reason, sum(messages) AS messages, max(kind <> 'unreadable') AS retryable
       FROM jobs WHERE status = 'failed' AND ${matching(filter)} GROUP BY failed_reason ORDER BY 2 DESC, 1`,
    )
    .all(filter)
    .map((group) => ({ ...group, retryable: Boolean(group.retryable) }));
}

function withLive(recorded: number | null, live: Usage | undefined): number | null {
  if (!live) return recorded;
  return [live.input, live.output, live.cacheRead, live.cacheWrite].reduce(
    (sum: number, count) => sum + (count ?? 0),
    recorded ?? 0,
  );
}
