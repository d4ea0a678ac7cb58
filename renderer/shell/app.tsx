import './shell.css';
import { lazy, Suspense, type ComponentType, type ReactNode } from 'react';
import type { View } from '../../worker/contract/host.ts';
import { ActivityView } from '../activity/activity-view.tsx';
import { useHost } from '../bridge/host.ts';
import { useReadiness } from '../bridge/worker.ts';
import { HomeView } from '../home/home-view.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { useDialog } from '../ui/dialog.tsx';
import { Failed, Loading } from '../ui/states.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { Banners } from './banners.tsx';
import { useNavigation } from '../state/navigation.ts';
import { Sidebar } from './sidebar.tsx';
import { WorkerDown } from './worker-down.tsx';

const VIEWS: Record<View, ComponentType> = {
  home: HomeView,
  activity: ActivityView,
  memory: lazy(() => import('../memory/memory-view.tsx')),
  conversations: lazy(() => import('../conversations/conversations-view.tsx')),
  graph: lazy(() => import('../graph/graph-view.tsx')),
  usage: lazy(() => import('../usage/usage-view.tsx')),
  settings: lazy(() => import('../settings/settings-view.tsx')),
};

export function App(): ReactNode {
  const worker = useHost((host) => host?.worker);
  const { ready, error } = useReadiness();
  const down = worker?.state === 'stopped' || worker?.state === 'locked';
  return (
    <>
      {ready && !down ? <Shell /> : <WorkerDown worker={worker} error={error} />}
      <Toasts />
    </>
  );
}

function Shell(): ReactNode {
  const { view, projectId } = useNavigation();
  const { dialog } = useDialog();
  const Shown = VIEWS[view];
  return (
    <div className="shell">
      <Sidebar />
      <main>
        <Banners />
        <Boundary
          key={`${view} ${projectId}`}
          instead={(error, retry) => <Failed reason={error.message} retry={retry} />}
        >
          <Suspense fallback={<Loading />}>
            <Shown />
          </Suspense>
        </Boundary>
      </main>
      {dialog}
    </div>
  );
}
