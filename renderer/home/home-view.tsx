import './home.css';
import { FileQuestion } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Failures } from '../activity/failures.tsx';
import { openWhy } from '../memory-links/why-dialog.tsx';
import { useStoreIsEmpty } from '../state/navigation.ts';
import { UnfinishedImports } from '../transfer/import-progress.tsx';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/choice.tsx';
import { Scroller, ViewFrame } from '../ui/view.tsx';
import { FirstRun, useFirstRun } from '../welcome/first-run.tsx';
import { GettingStarted } from '../welcome/getting-started.tsx';
import { Overview } from './overview.tsx';
import { OpenItems, RecentWork } from './recent-work.tsx';
import { useRecap } from './use-recap.ts';

const PERIODS = { 1: 'Since yesterday', 6: 'Past 7 days', 29: 'Past 30 days' };

export function HomeView(): ReactNode {
  const empty = useStoreIsEmpty();
  const [daysBack, setDaysBack] = useState('6');
  if (useFirstRun()) return <FirstRun />;
  const bar = (
    <>
      <Select<string> label="Period" value={daysBack} options={PERIODS} onChange={setDaysBack} />
      <Button className="end" icon={FileQuestion} onClick={() => openWhy()}>
        Why is a file like this?
      </Button>
    </>
  );
  return (
    <ViewFrame title="Home" bar={!empty && bar}>
      <div className="banners">
        <UnfinishedImports />
      </div>
      {empty ? <GettingStarted /> : <Panels daysBack={Number(daysBack)} />}
    </ViewFrame>
  );
}

function Panels({ daysBack }: { daysBack: number }): ReactNode {
  const recap = useRecap(daysBack);
  return (
    <div className="pane">
      <Failures />
      <Scroller label="Home" className="home">
        <div className="home-column">
          <OpenItems recap={recap.value} />
          <Overview />
        </div>
        <RecentWork recap={recap} />
      </Scroller>
    </div>
  );
}
