import type { ReactNode } from 'react';
import { plural } from '../../worker/contract/wording.ts';
import { useHost } from '../bridge/host.ts';
import { copy } from '../bridge/request.ts';
import { useWorker } from '../bridge/worker.ts';
import { openForget } from '../forget/forget-dialog.tsx';
import { openExport } from '../transfer/export-dialog.tsx';
import { openImport } from '../transfer/import-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { Field, Group, NumberField } from './fields.tsx';
import { ProjectActions } from './project-dialogs.tsx';

export function DataPage(): ReactNode {
  const { rawDays } = useWorker(({ settings }) => settings.retention);
  const projects = useWorker((known) => known.projects);
  const folder = useHost((host) => host?.dataFolder ?? '');
  return (
    <>
      <Group title="Moving in and out">
        <Field label="History" hint="Your agents’ history, claude-mem’s database, or an export.">
          <Button onClick={() => openImport('history')}>Import history…</Button>
        </Field>
        <Field label="Notes" hint="Markdown and text, such as CLAUDE.md or decision records.">
          <Button onClick={() => openImport('notes')}>Import notes…</Button>
        </Field>
        <Field label="Export" hint="JSON Lines to restore or merge elsewhere, or Markdown to read.">
          <Button onClick={() => openExport()}>Export…</Button>
        </Field>
      </Group>
      <Group title="Storage">
        <Field label="Data folder" hint={folder}>
          <Button onClick={() => copy(folder)}>Copy path</Button>
        </Field>
        <NumberField
          label="Days to keep raw output"
          hint="Of tool calls that are summarized. Memories and prompts stay. 0 keeps it for ever."
          value={rawDays}
          patch={(days) => ({ retention: { rawDays: days } })}
        />
      </Group>
      {projects.length > 0 && (
        <Group title="Projects">
          {projects.map(({ id, name, path, otherFolders, memories }) => (
            <Field
              key={id}
              label={name}
              hint={[plural(memories, 'memory', 'memories'), path, ...otherFolders].filter(Boolean).join(' · ')}
            >
              <ProjectActions projectId={id} />
              <Button
                aria-label={`Forget ${name}`}
                onClick={() => openForget({ what: 'project', target: { projectId: id } })}
              >
                Forget…
              </Button>
            </Field>
          ))}
        </Group>
      )}
    </>
  );
}
