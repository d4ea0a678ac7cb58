import { Eraser, MessagesSquare, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MessageDetail, MessageStatus } from '../../worker/contract/activity.ts';
import { useRequest } from '../bridge/use-request.ts';
import { openConversation } from '../state/conversations.ts';
import { MemoryLinks } from '../memory-links/memory-links.tsx';
import { OBSERVER_NAMES } from '../settings/observer-names.ts';
import { IconButton } from '../ui/button.tsx';
import { Await, Empty, Notice } from '../ui/states.tsx';
import { Line, Section, Time, Verbatim } from '../ui/text.tsx';
import { Scroller } from '../ui/view.tsx';
import { EvidenceBody } from './evidence.tsx';
import { JobActions } from './job-actions.tsx';
import { nameOf } from './rows.tsx';

const STATUSES: Record<MessageStatus, { label: string; noMemories: string }> = {
  pending: { label: 'Pending', noMemories: 'Nothing yet: it is waiting for the observer.' },
  failed: { label: 'Failed', noMemories: 'Nothing yet.' },
  summarized: { label: 'Summarized', noMemories: 'No memory was kept from it. It can still be searched.' },
  cancelled: { label: 'Cancelled', noMemories: 'Nothing: it was stopped or dismissed.' },
};

/** What was captured, and what it became. */
export function MessagePane({ id, close }: { id: number; close?: () => void }): ReactNode {
  const loaded = useRequest('messages.get', { id });
  const shown = loaded.value;
  return (
    <div className="pane">
      <div className="bar slim">
        <h2 className="inline grow">
          <Line text={shown ? nameOf(shown) : 'Message'} />
        </h2>
        {shown && (
          <IconButton
            icon={MessagesSquare}
            label="Open conversation"
            onClick={() => openConversation(shown.sessionId, shown.id)}
          />
        )}
        {close && <IconButton icon={X} label="Close message" onClick={close} />}
      </div>
      <Await loaded={loaded}>
        {(message) =>
          message ? <Detail key={message.id} message={message} /> : <Empty icon={Eraser} title="This message is gone" />
        }
      </Await>
    </div>
  );
}

function Detail({ message }: { message: MessageDetail }): ReactNode {
  const { status, observer, failedReason, rawReply, jobId, kind } = message;
  return (
    <Scroller label="Message">
      <div className="stack">
        {kind === 'tool_use' && (
          <p className="mono wrap" dir="auto">
            {message.label}
          </p>
        )}
        <div className="meta">
          <span>{STATUSES[status].label}</span>
          {observer && <span>{OBSERVER_NAMES[observer]} observer</span>}
          <Time at={message.at} full />
        </div>
      </div>
      {status !== 'summarized' && (failedReason || status === 'cancelled') && (
        <Notice tone={status === 'failed' ? 'bad' : 'info'} text={failedReason ?? 'This was stopped.'}>
          <JobActions status={status} jobs={{ jobId }} retryable={kind !== 'unreadable'} />
        </Notice>
      )}
      {rawReply !== null && status !== 'summarized' && (
        <Section title="The observer’s raw reply">
          <Verbatim text={rawReply || '(empty)'} />
        </Section>
      )}
      {kind !== 'unreadable' && <Result message={message} />}
    </Scroller>
  );
}

function Result({ message }: { message: MessageDetail }): ReactNode {
  const { status, memories } = message;
  return (
    <>
      <Section title="What it became">
        {memories.length > 0 ? (
          <MemoryLinks memories={memories} />
        ) : (
          <p className="muted">{STATUSES[status].noMemories}</p>
        )}
      </Section>
      <EvidenceBody evidence={message} />
    </>
  );
}
