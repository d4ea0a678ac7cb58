import { useState, type ReactNode } from 'react';
import { plural } from '../../worker/contract/wording.ts';
import { act, type Args } from '../bridge/request.ts';
import { toast } from '../bridge/toast-store.ts';
import { useProject } from '../state/navigation.ts';
import { Button } from '../ui/button.tsx';
import { Segmented } from '../ui/choice.tsx';
import { closeDialog, Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';

type Format = Args<'host.export'>['format'];

const PURPOSES: Record<Format, string> = {
  jsonl: 'Everything, to restore here or to merge into Cairn on another computer.',
  markdown: 'The memories, for you to read. They include your requests and rules.',
  shared: 'What one project has learned, for a teammate to import. It has no turn summaries, notes or personal rules.',
};

function ExportDialog(): ReactNode {
  const project = useProject();
  const [format, setFormat] = useState<Format>('jsonl');
  const lacksProject = format === 'shared' && !project;
  const save = (): Promise<void> =>
    act('host.export', { format, projectId: project?.id }, (saved) => {
      if (!saved) return;
      closeDialog();
      toast({ text: `Exported ${plural(saved.memories, 'memory', 'memories')} to ${saved.path}` });
    });
  return (
    <Dialog title={`Export ${project?.name ?? 'all projects'}`}>
      <div>
        <Segmented<Format>
          label="Format"
          value={format}
          onChange={setFormat}
          options={{ jsonl: 'JSON Lines', markdown: 'Markdown', shared: 'To share' }}
        />
      </div>
      <p className="muted">{PURPOSES[format]}</p>
      {lacksProject && <p>Choose a project first.</p>}
      <DialogButtons>
        <Button look="primary" onClick={save} disabled={lacksProject}>
          Save as…
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

export function openExport(): void {
  openDialog(<ExportDialog />);
}
