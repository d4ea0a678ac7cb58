import { Command } from 'cmdk';
import { Check, ChevronsUpDown, Folder, FolderX, Layers } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { useWorker } from '../bridge/worker.ts';
import { compact } from '../ui/format.ts';
import { Logo } from '../ui/logo.tsx';
import { Line } from '../ui/text.tsx';
import { chooseProject, useProject } from '../state/navigation.ts';

export function ProjectSwitcher(): ReactNode {
  const [open, setOpen] = useState(false);
  const name = useProject()?.name ?? 'All projects';
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger className="switcher" aria-label={`Project: ${name}`}>
        <Logo />
        <Line className="grow" text={name} />
        <ChevronsUpDown className="muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="popover picker" align="start" sideOffset={4} aria-label="Projects">
          <Command label="Find a project">
            <Command.Input placeholder="Find a project…" />
            <Command.List>
              <Command.Empty>No project matches.</Command.Empty>
              <ProjectItems done={() => setOpen(false)} />
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function ProjectItems({ done }: { done: () => void }): ReactNode {
  const projects = useWorker((known) => known.projects);
  const chosen = useProject();
  const namesakes = Map.groupBy(projects, ({ name }) => name);

  function choose(id: number | null): void {
    chooseProject(id);
    done();
  }

  return (
    <>
      <Command.Item onSelect={() => choose(null)}>
        {chosen ? <Layers className="muted" /> : <Check className="good" />}
        All projects
      </Command.Item>
      {projects.map(({ id, name, path, excluded, memories }) => {
        const Icon = excluded ? FolderX : Folder;
        return (
          <Command.Item key={id} value={`${name} ${id}`} onSelect={() => choose(id)}>
            {id === chosen?.id ? <Check className="good" /> : <Icon className="muted" />}
            <Line text={name} />
            <Line className="grow muted small" text={namesakes.get(name)?.length === 1 ? '' : (path ?? '')} />
            <span className="muted small">{excluded ? 'excluded' : compact(memories)}</span>
          </Command.Item>
        );
      })}
    </>
  );
}
