import { Command } from 'cmdk';
import {
  CircleAlert,
  Download,
  Eye,
  FileQuestion,
  FileText,
  Folder,
  History,
  Layers,
  Moon,
  Pause,
  Plus,
  RotateCw,
  ScrollText,
  Stethoscope,
  type LucideIcon,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Command as AppCommand } from '../../worker/contract/host.ts';
import { act } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { openRecallPreview } from '../conversations/recall-preview.tsx';
import { KindIcon, MEMORY_ONLY } from '../memory-links/kinds.tsx';
import { openWhy } from '../memory-links/why-dialog.tsx';
import { openMemory } from '../state/memory.ts';
import { openSettings } from '../state/settings.ts';
import { closeDialog, Dialog } from '../ui/dialog.tsx';
import { Line } from '../ui/text.tsx';
import { chooseProject, useProject } from '../state/navigation.ts';
import { VIEW_LINKS } from './views.ts';

type Entry = [label: string, icon: LucideIcon, run: () => unknown];

const MOST_PROJECTS = 8;

function useEntries(run: (command: AppCommand) => void): Record<string, Entry[]> {
  const paused = useWorker(({ status }) => status.capturePaused);
  const projects = useWorker((known) => known.projects);
  return {
    'Go to': VIEW_LINKS.map(({ view, label, icon }) => [label, icon, () => run(view)]),
    Actions: [
      ['New memory', Plus, () => run('new-memory')],
      ['Show failures', CircleAlert, () => run('failures')],
      ['Why is a file like this?', FileQuestion, () => openWhy()],
      ['Preview recall', Eye, openRecallPreview],
      ['Import history…', History, () => run('import-history')],
      ['Import notes…', FileText, () => run('import-notes')],
      ['Export…', Download, () => run('export')],
      [paused ? 'Resume capture' : 'Pause capture', Pause, () => act('capture.pause', { paused: !paused })],
      ['Run diagnostics', Stethoscope, () => openSettings('Diagnostics')],
      ['Restart worker', RotateCw, () => act('host.restartWorker', {})],
      ['Show logs', ScrollText, () => act('host.showLogs', {})],
      ...(['light', 'dark', 'system'] as const).map((theme): Entry => [
        `Use ${theme} theme`,
        Moon,
        () => changeSettings({ app: { theme } }),
      ]),
    ],
    Projects: [
      ['All projects', Layers, () => chooseProject(null)],
      ...projects.map(({ id, name }): Entry => [name, Folder, () => chooseProject(id)]),
    ],
  };
}

export function Palette({ run }: { run: (command: AppCommand) => void }): ReactNode {
  const [q, setQuery] = useState('');
  const projectId = useProject()?.id;
  const found = useRequest('search', q.trim() ? { q, projectId, kinds: MEMORY_ONLY, typing: true, limit: 8 } : null);
  const words = q.toLowerCase().split(/\s+/);
  const groups = Object.entries(useEntries(run))
    .map(([heading, entries]) => ({
      heading,
      entries: entries
        .filter(([label]) => words.every((word) => label.toLowerCase().includes(word)))
        .slice(0, heading === 'Projects' ? MOST_PROJECTS : undefined),
    }))
    .filter(({ entries }) => entries.length > 0);
  const memories = found.value?.results ?? [];

  const choose = (action: () => unknown) => (): void => {
    closeDialog();
    action();
  };

  return (
    <Dialog title="Command palette" bare>
      <Command label="Search memories and commands" shouldFilter={false} loop>
        <Command.Input placeholder="Search memories and commands…" value={q} onValueChange={setQuery} />
        <Command.List>
          {found.settled && <Command.Empty>{found.error ?? 'Nothing matches.'}</Command.Empty>}
          {groups.map(({ heading, entries }) => (
            <Command.Group key={heading} heading={heading}>
              {entries.map(([label, Icon, action], index) => (
                <Command.Item
                  key={`${label} ${index}`}
                  value={`${heading} ${label} ${index}`}
                  onSelect={choose(action)}
                >
                  <Icon className="muted" />
                  <Line text={label} />
                </Command.Item>
              ))}
            </Command.Group>
          ))}
          {memories.length > 0 && (
            <Command.Group heading="Memories">
              {/* By position, so that the selection does not follow an earlier best match down the list. */}
              {memories.map((result, index) => (
                <Command.Item key={index} value={`memory ${index}`} onSelect={choose(() => openMemory(result.id))}>
                  <KindIcon of={result} />
                  <Line className="grow" text={result.title} marks={result.highlights.title} />
                  <Line className="aside muted small" text={result.project} />
                </Command.Item>
              ))}
            </Command.Group>
          )}
        </Command.List>
      </Command>
    </Dialog>
  );
}
