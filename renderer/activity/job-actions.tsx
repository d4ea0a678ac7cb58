import type { ReactNode } from 'react';
import type { MessageStatus } from '../../worker/contract/activity.ts';
import { plural } from '../../worker/contract/wording.ts';
import { act, type Args } from '../bridge/request.ts';
import { Button } from '../ui/button.tsx';
import { toast } from '../bridge/toast-store.ts';

interface Props {
  status: MessageStatus;
  jobs: Args<'jobs.stop'>;
  /** Follows the verb, as in "Retry all". */
  scope?: string;
  retryable?: boolean;
  look?: 'quiet';
}

/** What can be done with some jobs of one status. */
export function JobActions({ status, jobs, scope = '', retryable = true, look }: Props): ReactNode {
  const button = (verb: string, run: () => unknown): ReactNode => (
    <Button look={look} once onClick={run}>
      {`${verb} ${scope}`.trim()}
    </Button>
  );
  const stopped = (jobIds: number[]): void =>
    toast({
      text: `Stopped ${plural(jobIds.length, 'job')}`,
      action: { label: 'Undo', run: () => act('jobs.resume', { ...jobs, jobIds }) },
    });

  switch (status) {
    case 'pending':
      return button('Stop', () => act('jobs.stop', jobs, stopped));
    case 'failed':
      return (
        <>
          {retryable && button('Retry', () => act('jobs.retry', jobs))}
          {button('Dismiss', () => act('jobs.dismiss', jobs))}
        </>
      );
    case 'cancelled':
      return retryable && button('Resume', () => act('jobs.resume', jobs));
    case 'summarized':
      return null;
  }
}
