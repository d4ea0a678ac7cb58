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
    <Button look={look} onClick={run}>
      {`${verb} ${scope}`.trim()}
    </Button>
  );
  const resume = (): Promise<void> => act('jobs.resume', jobs);
  const stopped = (count: number): void =>
    toast({ text: `Stopped ${plural(count, 'job')}`, action: { label: 'Undo', run: resume } });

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
      return retryable && button('Resume', resume);
    case 'summarized':
      return null;
  }
}
