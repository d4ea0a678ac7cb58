import { useState, type ReactNode } from 'react';
import { leftOutLines, plural } from '../../worker/contract/wording.ts';
import { act, type Args } from '../bridge/request.ts';
import { toast } from '../bridge/toast-store.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useProject } from '../state/navigation.ts';
import { Button } from '../ui/button.tsx';
import { Segmented } from '../ui/choice.tsx';
import { closeDialog, Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';
import { Notice } from '../ui/states.tsx';

type Format = Args<'host.export'>['format'];

const PURPOSES: Record<Format, string> = {
  jsonl: 'Everything, to restore here or to merge into Cairn on another computer.',
  markdown: 'The memories, for you to read. They include your requests and rules.',
  shared: 'What one project has learned, for a teammate to import. It has no turn summaries, notes or personal rules.',
};

/** Asks where to save, and says what was written and what was not. */
function saveAs(wanted: Args<'host.export'>): Promise<void> {
  return act('host.export', wanted, (saved) => {
    if (!saved) return;
    closeDialog();
    const written = `Exported ${plural(saved.memories, 'memory', 'memories')} to ${saved.path}`;
    toast({ text: [written, ...leftOutLines(saved.leftOut)].join('. ') });
  });
}

/** The name that a teammate will see, and its field. */
function useSignature(wanted: boolean): { by: string | undefined; field: ReactNode } {
  const [typed, setTyped] = useState<string>();
  const { value: usual = '' } = useRequest('host.userName', wanted ? {} : null);
  const name = typed ?? usual;
  const field = wanted && (
    <div className="form">
      <label className="whole">
        Signed by
        <input
          className="input"
          maxLength={200}
          placeholder="Your name"
          value={name}
          onChange={({ target }) => setTyped(target.value)}
        />
      </label>
    </div>
  );
  return { by: (wanted && name.trim()) || undefined, field };
}

function ExportDialog(): ReactNode {
  const project = useProject();
  const [format, setFormat] = useState<Format>('jsonl');
  const lacksProject = format === 'shared' && !project;
  const { by, field } = useSignature(format === 'shared' && !lacksProject);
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
      {lacksProject && <p>Choose a project first, at the top of the sidebar.</p>}
      {field}
      <DialogButtons>
        <Button look="primary" onClick={() => saveAs({ format, projectId: project?.id, by })} disabled={lacksProject}>
          Save as…
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

interface Shared {
  id: number;
  project: string;
}

function ShareDialog({ memories }: { memories: Shared[] }): ReactNode {
  const isMixed = new Set(memories.map(({ project }) => project)).size > 1;
  const { by, field } = useSignature(!isMixed);
  const memoryIds = memories.map(({ id }) => id);
  return (
    <Dialog
      title={`Share ${plural(memories.length, 'memory', 'memories')}`}
      text="A Markdown file to commit, which a teammate can import. It has no prompts, output or personal rules. Read it before you commit it."
    >
      {isMixed && <Notice tone="warn" text="These are of several projects, and a file holds the memories of one." />}
      {field}
      <DialogButtons>
        <Button look="primary" onClick={() => saveAs({ format: 'shared', memoryIds, by })} disabled={isMixed}>
          Save as…
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

export function openExport(): void {
  openDialog(<ExportDialog />);
}

export function openShare(memories: Shared[]): void {
  openDialog(<ShareDialog memories={memories} />);
}
