import { Database, Eye, FileText, MessagesSquare, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Conversation } from '../../worker/contract/activity.ts';
import { agentTitle } from '../../worker/contract/agents.ts';
import { count, plural } from '../../worker/contract/wording.ts';
import { usePages } from '../bridge/use-request.ts';
import { openConversation, titleOf, useConversations } from '../state/conversations.ts';
import { useProject } from '../state/navigation.ts';
import { openImport } from '../transfer/import-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { Await, Empty } from '../ui/states.tsx';
import { Line, Time } from '../ui/text.tsx';
import { useFirst } from '../ui/use-first.ts';
import { ViewFrame } from '../ui/view.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import { ConversationPane } from './conversation-pane.tsx';
import { openRecallPreview } from './recall-preview.tsx';
import './conversations.css';

const AGENT_ICONS: Record<string, LucideIcon> = {
  notes: FileText,
  'claude-mem': Database,
};

export default function ConversationsView(): ReactNode {
  const list = usePages('conversations.list', { projectId: useProject()?.id, limit: 100 });
  const first = useFirst(list.value?.items ?? [], ({ sessionId }) => sessionId, list.settled);
  const selected = useConversations().sessionId ?? first?.sessionId ?? null;
  return (
    <ViewFrame
      title="Conversations"
      bar={
        <Button className="end" icon={Eye} onClick={openRecallPreview}>
          Preview recall
        </Button>
      }
    >
      <Await loaded={list}>
        {({ items, next }) =>
          items.length === 0 ? (
            <Empty
              icon={MessagesSquare}
              title="No conversations yet"
              text="Each one gets a timeline of what was asked, learned and recalled."
            >
              <Button look="primary" onClick={() => openImport('history')}>
                Import history…
              </Button>
            </Empty>
          ) : (
            <div className="split">
              <div className="pane master">
                <VirtualList
                  label="Conversations"
                  selected={selected}
                  onNearEnd={next ? list.more : undefined}
                  rows={items.map((conversation) => ({
                    key: conversation.sessionId,
                    height: 56,
                    select: () => openConversation(conversation.sessionId),
                    render: () => <ConversationEntry conversation={conversation} />,
                  }))}
                />
              </div>
              {selected !== null && <ConversationPane sessionId={selected} />}
            </div>
          )
        }
      </Await>
    </ViewFrame>
  );
}

function ConversationEntry({ conversation }: { conversation: Conversation }): ReactNode {
  const { agent, title, project, branch, lastAt, messages } = conversation;
  const Icon = AGENT_ICONS[agent] ?? MessagesSquare;
  const total = Object.values(messages).reduce((sum, value) => sum + value);
  return (
    <div className="entry">
      <Icon className="muted" />
      <Line text={titleOf(title)} />
      <div className="inline">
        <Line className="grow" text={[project, agentTitle(agent), branch].filter(Boolean).join(' · ')} />
        {messages.failed > 0 && <span className="bad">{count(messages.failed)} failed</span>}
        {messages.pending > 0 ? (
          <span>{count(messages.pending)} pending</span>
        ) : (
          <span className="aside">{plural(total, 'message')}</span>
        )}
        <Time at={lastAt} />
      </div>
    </div>
  );
}
