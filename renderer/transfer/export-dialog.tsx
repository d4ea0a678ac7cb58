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
  markdown: 'The memories, for reading.',
};

function ExportDialog(): ReactNode {
  const project = useProject();
  const [format, setFormat] = useState<Format>('jsonl');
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
          options={{ jsonl: 'JSON Lines', markdown: 'Markdown' }}
        />
      </div>
      <p className="muted">{PURPOSES[format]}</p>
      <DialogButtons>
        <Button look="primary" onClick={save}>
          Save as…
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

export function openExport(): void {
  openDialog(<ExportDialog />);
}
