import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { count, plural } from '../../worker/contract/wording.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useCounts, useProject } from '../state/navigation.ts';
import { Notice } from '../ui/states.tsx';
import { Line } from '../ui/text.tsx';
import { JobActions } from './job-actions.tsx';
import { openActivity, useActivity } from '../state/activity.ts';

const MOST_REASONS = 50;

/** The failed messages by cause. */
export function Failures(): ReactNode {
  const projectId = useProject()?.id;
  const { failed } = useCounts().messages;
  const chosen = useActivity(({ reason }) => reason);
  const { value: groups = [], error } = useRequest('jobs.failures', failed > 0 ? { projectId } : null);
  if (error) return <Notice tone="bad" text={error} />;
  if (groups.length === 0) return null;
  return (
    <section className="failures" aria-label="Failures">
      <div className="inline">
        <CircleAlert className="bad" />
        <h2 className="grow line">{plural(failed, 'message')} failed</h2>
        <JobActions status="failed" jobs={{ projectId }} scope="all" retryable={groups.some((g) => g.retryable)} />
      </div>
      <ul>
        {groups.slice(0, MOST_REASONS).map(({ reason, messages, retryable }) => (
          <li key={reason} className="inline">
            <button
              type="button"
              className="inline grow"
              aria-pressed={reason === chosen}
              onClick={() => openActivity('failed', reason === chosen ? undefined : reason)}
            >
              <Line text={reason} />
              <span className="muted">×{count(messages)}</span>
            </button>
            <JobActions status="failed" jobs={{ projectId, reason }} retryable={retryable} look="quiet" />
          </li>
        ))}
        {groups.length > MOST_REASONS && (
          <li className="muted">and {plural(groups.length - MOST_REASONS, 'other reason')}</li>
        )}
      </ul>
    </section>
  );
}
