import clsx from 'clsx';
import { Pause, Play, Search, Unplug } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { View } from '../../worker/contract/host.ts';
import { type Health, isConnectedState } from '../../worker/contract/status.ts';
import { useHost } from '../bridge/host.ts';
import { act } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useWorker } from '../bridge/worker.ts';
import { OBSERVER_NAMES } from '../settings/observer-names.ts';
import { openSettings } from '../state/settings.ts';
import { IconButton } from '../ui/button.tsx';
import { briefTime, compact } from '../ui/format.ts';
import { runCommand } from './commands.ts';
import { go, useCounts, useNavigation, useStoreIsEmpty } from '../state/navigation.ts';
import { ProjectSwitcher } from './project-switcher.tsx';
import { VIEW_LINKS } from './views.ts';

const HEALTH: Record<Health, string> = {
  idle: 'Up to date',
  working: 'Working',
  paused: 'Paused',
  failing: 'Needs attention',
};

export function Sidebar(): ReactNode {
  const current = useNavigation(({ view }) => view);
  const mac = useHost((host) => host?.platform === 'darwin');
  const { messages, memories } = useCounts();
  const badges: Partial<Record<View, ReactNode>> = {
    activity: (
      <>
        {messages.failed > 0 && <Badge count={messages.failed} of="failed" className="failed" />}
        {messages.pending > 0 && <Badge count={messages.pending} of="pending" />}
      </>
    ),
    memory: memories > 0 && <Badge count={memories} of="stored" />,
  };
  return (
    <aside className="sidebar" aria-label="Sidebar">
      <ProjectSwitcher />
      <button type="button" className="nav-link" onClick={() => runCommand('palette')}>
        <Search />
        <span className="grow">Go to…</span>
        <kbd>{mac ? '⌘K' : 'Ctrl K'}</kbd>
      </button>
      <nav aria-label="Views">
        {VIEW_LINKS.map(({ view, label, icon: Icon }) => (
          <button
            key={view}
            type="button"
            className="nav-link"
            aria-current={view === current ? 'page' : undefined}
            onClick={() => go(view)}
          >
            <Icon />
            <span className="grow">{label}</span>
            {badges[view]}
          </button>
        ))}
      </nav>
      <ConnectReminder />
      <HealthLine />
    </aside>
  );
}

function Badge({ count, of, className }: { count: number; of: string; className?: string }): ReactNode {
  return (
    <span className={clsx('badge', className)}>
      {compact(count)}
      <span className="unseen"> {of}</span>
    </span>
  );
}

/** The answer runs `claude`, which should not compete with the window's first view. */
const REMINDER_DELAY_MS = 1500;

/** An empty store offers to connect in Home. */
function ConnectReminder(): ReactNode {
  const [due, setDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), REMINDER_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  const connection = useRequest('plugin.status', useStoreIsEmpty() || !due ? null : {}).value;
  return (
    connection?.agents.every(({ state }) => !isConnectedState(state)) && (
      <button type="button" className="nav-link small" onClick={() => openSettings('General')}>
        <Unplug />
        Connect an agent
      </button>
    )
  );
}

function HealthLine(): ReactNode {
  const status = useWorker((known) => known.status);
  const { observer, lastStoredAt, capturePaused } = status;
  const health = status.health === 'idle' && status.messages.failed > 0 ? 'failing' : status.health;
  const notCapturing = capturePaused && (health === 'idle' || health === 'working');
  const running = useHost((host) => host?.worker.state === 'running');
  return (
    <div className="health">
      <i className={running && !notCapturing ? health : 'paused'} />
      <div className="grow">
        <output>{!running ? 'Restarting' : notCapturing ? 'Not capturing' : HEALTH[health]}</output>
        <div className="line muted" title={lastStoredAt ? `Last result stored: ${briefTime(lastStoredAt)}` : undefined}>
          {OBSERVER_NAMES[observer]} observer
        </div>
      </div>
      <IconButton
        icon={capturePaused ? Play : Pause}
        label="Pause capture"
        aria-pressed={capturePaused}
        onClick={() => act('capture.pause', { paused: !capturePaused })}
      />
    </div>
  );
}
