import { CircleCheck } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { Conversation, Job, Message, MessageStatus, Page } from '../../worker/contract/activity.ts';
import { plural } from '../../worker/contract/wording.ts';
import type { Args } from '../bridge/request.ts';
import { usePages, useRequest, type Loaded } from '../bridge/use-request.ts';
import { useProject } from '../state/navigation.ts';
import { Await, Empty } from '../ui/states.tsx';
import { VirtualList, type Row } from '../ui/virtual-list.tsx';
import { ConversationRow, JobRow, MessageLine } from './rows.tsx';
import { selectMessage, useActivity, type Tab } from '../state/activity.ts';

/** A job carries all of its messages, so a page of them is kept short. */
const JOBS_PER_PAGE = 20;

/** Of a longer job, this many messages are shown until it is unfolded. */
const FOLDED_MESSAGES = 5;

const NOTHING: Record<Tab, [title: string, text: string]> = {
  all: ['Nothing to show', 'Prompts, tool calls and replies appear here as the agent works.'],
  pending: ['Nothing is waiting', 'Everything that was captured has been dealt with.'],
  failed: ['Nothing has failed', 'A message that cannot be summarized is kept here, with the reason.'],
  summarized: ['Nothing is summarized yet', 'Messages move here once the observer has read them.'],
  cancelled: ['Nothing was cancelled', 'Work that you stop or dismiss is kept here, and can be resumed.'],
};

export function JobList(): ReactNode {
  const { tab, reason, messageId } = useActivity();
  const projectId = useProject()?.id;
  const args = (status: MessageStatus): Args<'jobs.list'> | null =>
    tab === status || (tab === 'all' && status !== 'cancelled')
      ? { projectId, status, reason, limit: JOBS_PER_PAGE }
      : null;
  const lists: Record<MessageStatus, Loaded<Page<Job>>> = {
    pending: usePages('jobs.list', args('pending')),
    failed: usePages('jobs.list', args('failed')),
    summarized: usePages('jobs.list', args('summarized')),
    cancelled: usePages('jobs.list', args('cancelled')),
  };
  const [unfolded, setUnfolded] = useState<ReadonlySet<number>>(new Set());
  const status = tab === 'all' ? undefined : tab;
  const conversations = useRequest('conversations.list', { projectId, status, limit: 100 }).value?.items;

  // "All" runs through the lists in turn: one begins where the one before it has ended.
  const chain = tab === 'all' ? [lists.pending, lists.failed, lists.summarized] : [lists[tab]];
  const unfinished = chain.findIndex(({ value }) => value?.next !== null);
  const reached = unfinished < 0 ? chain : chain.slice(0, unfinished + 1);
  const last = reached.at(-1) ?? lists.pending;
  const [first, second, third] = reached.map(({ value }) => value?.items);
  const rows = useMemo(
    () =>
      rowsOf(
        [first, second, third].flatMap((jobs) => jobs ?? []),
        conversations,
        tab,
        (job) => messageRows(job, unfolded.has(job.id), () => setUnfolded(new Set(unfolded).add(job.id))),
      ),
    [first, second, third, conversations, tab, unfolded],
  );

  const reasonIsGone = reason !== undefined && last.settled && rows.length === 0;
  useEffect(() => {
    if (reasonIsGone) useActivity.setState({ reason: undefined });
  }, [reasonIsGone]);

  if (rows.length === 0 || last.error)
    return (
      <Await loaded={last}>{() => <Empty icon={CircleCheck} title={NOTHING[tab][0]} text={NOTHING[tab][1]} />}</Await>
    );
  return (
    <VirtualList
      label="Messages"
      rows={rows}
      selected={`message ${messageId}`}
      onNearEnd={last.value?.next ? last.more : undefined}
      onKeyDown={({ key }) => key === 'Escape' && selectMessage(null)}
    />
  );
}

function rowsOf(
  jobs: Job[],
  conversations: Conversation[] | undefined,
  tab: Tab,
  messagesOf: (job: Job) => Row[],
): Row[] {
  const known = new Map(conversations?.map((conversation) => [conversation.sessionId, conversation]));
  // The lists answer one after another, so a job that has just moved can be in two of them.
  const distinct = new Map(jobs.map((job) => [job.id, job])).values();
  return [...Map.groupBy(distinct, (job) => job.sessionId)].flatMap(([sessionId, group]): Row[] => [
    {
      key: `conversation ${sessionId}`,
      height: 38,
      render: () => <ConversationRow jobs={group} sessionId={sessionId} known={known.get(sessionId)} tab={tab} />,
    },
    ...group.flatMap((job): Row[] => [
      { key: `job ${job.id}`, height: 30, render: () => <JobRow job={job} /> },
      ...messagesOf(job),
    ]),
  ]);
}

/** A job that is still collecting shows its latest messages, and any other its first. */
function messageRows({ id, open, messages }: Job, unfolded: boolean, unfold: () => void): Row[] {
  const row = (key: string, select: () => void, content: () => ReactNode): Row => ({
    key,
    height: 26,
    select,
    render: () => <div className="message-row">{content()}</div>,
  });
  const rowOf = (message: Message): Row =>
    row(
      `message ${message.id}`,
      () => selectMessage(message.id),
      () => <MessageLine message={message} />,
    );
  const hidden = messages.length - FOLDED_MESSAGES;
  if (unfolded || hidden < 2) return messages.map(rowOf);

  function reveal(): void {
    unfold();
    selectMessage(messages[open ? hidden - 1 : FOLDED_MESSAGES]?.id ?? null);
  }
  const more = row(`more ${id}`, reveal, () => <span className="muted small">{plural(hidden, 'more message')}…</span>);
  return open ? [more, ...messages.slice(hidden).map(rowOf)] : [...messages.slice(0, FOLDED_MESSAGES).map(rowOf), more];
}
