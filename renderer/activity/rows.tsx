import clsx from 'clsx';
import { CircleAlert, CircleCheck, CircleDashed, CircleSlash, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type {
  Conversation,
  Job,
  JobKind,
  Message,
  MessageKind,
  MessageStatus,
  Phase,
} from '../../worker/contract/activity.ts';
import { count } from '../../worker/contract/wording.ts';
import { openConversation, titleOf } from '../state/conversations.ts';
import { compact } from '../ui/format.ts';
import { Elapsed, Line, Time } from '../ui/text.tsx';
import { JobActions } from './job-actions.tsx';
import type { Tab } from '../state/activity.ts';

const PHASES: Record<Phase, { label: string; icon: LucideIcon; status: MessageStatus; tone: string }> = {
  queued: { label: 'Queued', icon: CircleDashed, status: 'pending', tone: 'muted' },
  extracting: { label: 'Extracting', icon: LoaderCircle, status: 'pending', tone: 'good spin' },
  waiting: { label: 'Waiting for audit', icon: CircleDashed, status: 'pending', tone: 'good' },
  auditing: { label: 'Auditing', icon: LoaderCircle, status: 'pending', tone: 'good spin' },
  merging: { label: 'Merging', icon: LoaderCircle, status: 'pending', tone: 'good spin' },
  done: { label: 'Summarized', icon: CircleCheck, status: 'summarized', tone: 'good' },
  failed: { label: 'Failed', icon: CircleAlert, status: 'failed', tone: 'bad' },
  cancelled: { label: 'Cancelled', icon: CircleSlash, status: 'cancelled', tone: 'muted' },
};

const JOB_KINDS: Record<JobKind, string> = {
  extract: 'Observations',
  summarize: 'Turn summary',
  notes: 'Notes',
  unreadable: 'Transcript line',
};

const MESSAGE_KINDS: Record<MessageKind, string> = {
  prompt: 'Prompt',
  tool_use: 'Tool call',
  turn_end: 'Reply',
  note: 'Note',
  unreadable: 'Unreadable',
};

export function nameOf({ kind, tool }: Message): string {
  return tool ?? MESSAGE_KINDS[kind];
}

export function ConversationRow(props: {
  sessionId: string;
  /** Those of its jobs that are listed. */
  jobs: Job[];
  /** Absent for a conversation far down the list. */
  known: Conversation | undefined;
  tab: Tab;
}): ReactNode {
  const { sessionId, jobs, known, tab } = props;
  const status = tab === 'all' ? known?.messages.pending && 'pending' : tab;
  return (
    <div className="conversation-row">
      <button type="button" className="inline" onClick={() => openConversation(sessionId)}>
        <Line text={titleOf(jobs[0]?.conversation)} />
      </button>
      <Line className="aside muted small" text={jobs[0]?.project ?? ''} />
      <span className="grow" />
      {Object.entries(known?.messages ?? {}).map(
        ([name, value]) =>
          value > 0 && (
            <span key={name} className={clsx('roomy small', name === 'failed' ? 'bad' : 'muted')}>
              {count(value)} {name}
            </span>
          ),
      )}
      {status ? (
        <JobActions
          status={status}
          jobs={{ sessionId }}
          retryable={jobs.some(({ kind }) => kind !== 'unreadable')}
          scope="these"
          look="quiet"
        />
      ) : null}
    </div>
  );
}

export function JobRow({ job }: { job: Job }): ReactNode {
  const { label, icon: Icon, status, tone } = PHASES[job.phase];
  const running = status === 'pending' && job.phase !== 'queued';
  return (
    <div className="job-row">
      <Icon className={tone} />
      <strong>{job.open && job.phase === 'queued' ? 'Collecting' : label}</strong>
      <span className="roomy">{JOB_KINDS[job.kind]}</span>
      {job.parts > 1 && (
        <span>
          part {job.part}/{job.parts}
        </span>
      )}
      {running && job.startedAt !== null && <Elapsed since={job.startedAt} />}
      {job.tokens !== null && <span>{compact(job.tokens)} tokens</span>}
      {status === 'pending' && job.failedReason && <span className="warn">retrying</span>}
      <Line
        className={clsx('grow', status === 'failed' && 'bad')}
        text={(status !== 'summarized' && job.failedReason) || ''}
      />
      <JobActions status={status} jobs={{ jobId: job.id }} retryable={job.kind !== 'unreadable'} look="quiet" />
    </div>
  );
}

/** `timed` is false where the rows above have given the day. */
export function MessageLine({ message, timed = true }: { message: Message; timed?: boolean }): ReactNode {
  const { kind, label } = message;
  return (
    <>
      <Line className="message-name" text={nameOf(message)} />
      <Line className={clsx('grow', label ? kind === 'tool_use' && 'mono' : 'muted')} text={label || 'No text'} />
      {message.isError && <span className="bad small">error</span>}
      {timed && <Time at={message.at} />}
    </>
  );
}
