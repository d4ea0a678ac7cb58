import { Copy, Eraser, Sparkles, Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConversationDetail } from '../../worker/contract/activity.ts';
import { plural } from '../../worker/contract/wording.ts';
import { JobActions } from '../activity/job-actions.tsx';
import { copy } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useWorker } from '../bridge/worker.ts';
import { openForget } from '../forget/forget-dialog.tsx';
import { titleOf, useConversations } from '../state/conversations.ts';
import { openGraph } from '../state/graph.ts';
import { openDistil } from '../transfer/distil-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { costOf, tokensOf } from '../ui/format.ts';
import { Menu } from '../ui/menu.tsx';
import { Await, Empty, Notice } from '../ui/states.tsx';
import { Line, Time, Title } from '../ui/text.tsx';
import { Scroller } from '../ui/view.tsx';
import { Timeline } from './timeline.tsx';

const UNFINISHED = { pending: 'info', failed: 'bad', cancelled: 'info' } as const;

export function ConversationPane({ sessionId }: { sessionId: string }): ReactNode {
  return (
    <div className="pane">
      <Await loaded={useRequest('conversations.get', { sessionId })}>
        {(conversation) =>
          conversation ? (
            <>
              <Toolbar conversation={conversation} />
              <Detail key={conversation.sessionId} conversation={conversation} />
            </>
          ) : (
            <Empty icon={Eraser} title="This conversation is gone" />
          )
        }
      </Await>
    </div>
  );
}

function Toolbar({ conversation }: { conversation: ConversationDetail }): ReactNode {
  const { sessionId, projectId, agentTitle, resumeCommand } = conversation;
  const hasModel = useWorker(({ status }) => status.observer !== 'local');
  const onForgotten = (): void => useConversations.setState({ sessionId: null });
  return (
    <div className="bar slim">
      <strong className="grow small">{agentTitle}</strong>
      {resumeCommand && (
        <Button look="quiet" icon={Copy} title={resumeCommand} onClick={() => copy(resumeCommand)}>
          Copy resume command
        </Button>
      )}
      <Menu
        label="Conversation actions"
        items={[
          {
            label: 'Show in graph',
            icon: Waypoints,
            run: () => openGraph({ kind: 'source', key: sessionId, projectId }),
          },
          hasModel && { label: 'Distil with the model…', icon: Sparkles, run: () => openDistil({ sessionId }) },
          {
            label: 'Forget…',
            icon: Eraser,
            danger: true,
            run: () => openForget({ what: 'conversation', target: { sessionId }, onForgotten }),
          },
        ]}
      />
    </div>
  );
}

function Detail({ conversation }: { conversation: ConversationDetail }): ReactNode {
  const { sessionId, title, project, branch, startedAt, spend, messages } = conversation;
  return (
    <Scroller label="Conversation">
      <div className="stack">
        <Title className="clamped" text={titleOf(title)} />
        <div className="meta">
          <Line text={project} />
          {branch && <Line text={`on ${branch}`} />}
          <Time at={startedAt} full />
          <span>
            {spend.calls === 0
              ? 'No model calls, no cost'
              : `${plural(spend.calls, 'model call')} · tokens: ${tokensOf(spend)} · cost: ${costOf(spend)}`}
          </span>
        </div>
        {(['pending', 'failed', 'cancelled'] as const).map(
          (status) =>
            messages[status] > 0 && (
              <Notice key={status} tone={UNFINISHED[status]} text={`${plural(messages[status], 'message')} ${status}`}>
                <JobActions status={status} jobs={{ sessionId }} />
              </Notice>
            ),
        )}
      </div>
      <Timeline sessionId={sessionId} />
    </Scroller>
  );
}
