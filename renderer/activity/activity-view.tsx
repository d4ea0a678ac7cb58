import './activity.css';
import { FileText, History, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../worker/contract/wording.ts';
import { useWorker } from '../bridge/worker.ts';
import { useCounts, useProject, useStoreIsEmpty } from '../state/navigation.ts';
import { openDistil } from '../transfer/distil-dialog.tsx';
import { openImport } from '../transfer/import-dialog.tsx';
import { UnfinishedImports } from '../transfer/import-progress.tsx';
import { Segmented } from '../ui/choice.tsx';
import { Menu } from '../ui/menu.tsx';
import { ViewFrame } from '../ui/view.tsx';
import { GettingStarted } from '../welcome/getting-started.tsx';
import { Failures } from './failures.tsx';
import { JobList } from './job-list.tsx';
import { MessagePane } from './message-pane.tsx';
import { openActivity, selectMessage, useActivity, type Tab } from '../state/activity.ts';

export function ActivityView(): ReactNode {
  const { tab, messageId } = useActivity();
  const empty = useStoreIsEmpty();
  return (
    <ViewFrame title="Activity" bar={<Bar tab={tab} />}>
      <div className="banners">
        <UnfinishedImports />
      </div>
      {empty ? (
        <GettingStarted />
      ) : (
        <div className="split">
          <div className="pane">
            {(tab === 'all' || tab === 'failed') && <Failures />}
            <JobList key={tab} />
          </div>
          {messageId !== null && <MessagePane id={messageId} close={() => selectMessage(null)} />}
        </div>
      )}
    </ViewFrame>
  );
}

function Bar({ tab }: { tab: Tab }): ReactNode {
  const { messages } = useCounts();
  const projectId = useProject()?.id;
  const hasModel = useWorker(({ status }) => status.observer !== 'local');
  const counted = (label: string, value: number, tone?: string): ReactNode => (
    <>
      {label} <span className={value > 0 ? tone : undefined}>{count(value)}</span>
    </>
  );
  return (
    <>
      <Segmented<Tab>
        label="Status"
        value={tab}
        onChange={openActivity}
        options={{
          all: 'All',
          pending: counted('Pending', messages.pending),
          failed: counted('Failed', messages.failed, 'bad'),
          summarized: counted('Summarized', messages.summarized),
          cancelled: counted('Cancelled', messages.cancelled),
        }}
      />
      <span className="grow" />
      <Menu
        label="Activity actions"
        items={[
          { label: 'Import history…', icon: History, run: () => openImport('history') },
          { label: 'Import notes…', icon: FileText, run: () => openImport('notes') },
          hasModel && { label: 'Distil with the model…', icon: Sparkles, run: () => openDistil({ projectId }) },
        ]}
      />
    </>
  );
}
