import { Copy, File, Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { plainText } from '../../worker/contract/text-lines.ts';
import { whyLines } from '../../worker/contract/why-text.ts';
import { copy } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useWorker } from '../bridge/worker.ts';
import { useProject } from '../state/navigation.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';
import { Await } from '../ui/states.tsx';
import { Line } from '../ui/text.tsx';
import { Report } from './report.tsx';

interface ProjectFile {
  projectId: number;
  path: string;
}

const CHANGES = { atFirst: 10, most: 200 };

/** Without a file, it asks for one. */
export function openWhy(file?: ProjectFile): void {
  openDialog(file ? <Story file={file} /> : <FilePicker />);
}

function FilePicker(): ReactNode {
  const [typed, setTyped] = useState('');
  const q = typed.trim();
  const projects = useWorker((known) => known.projects);
  const projectId = useProject()?.id;
  const found = useRequest('graph.find', q ? { projectId, q } : null);
  const files = found.value?.filter(({ kind }) => kind === 'file') ?? [];
  return (
    <Dialog title="Why is a file like this?" text="Find the requests, reasons and conversations that shaped it.">
      <label className="input search">
        <Search />
        <input
          type="search"
          aria-label="File"
          placeholder="Part of a file’s path"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </label>
      <div className="jumps">
        {files.map((file) => (
          <button
            key={file.id}
            type="button"
            className="jump"
            onClick={() => openWhy({ projectId: file.projectId, path: file.key })}
          >
            <File className="muted" />
            <Line className="grow mono" text={file.key} />
            <Line className="aside muted small" text={projects.find(({ id }) => id === file.projectId)?.name ?? ''} />
          </button>
        ))}
        {found.settled && files.length === 0 && (
          <p className="muted">{found.error ?? 'No memory names such a file.'}</p>
        )}
      </div>
      <DialogButtons />
    </Dialog>
  );
}

function Story({ file }: { file: ProjectFile }): ReactNode {
  const [limit, setLimit] = useState(CHANGES.atFirst);
  const loaded = useRequest('why', { ...file, limit });
  const story = loaded.value;
  return (
    <Dialog title={`Why is ${file.path} like this?`}>
      <Await loaded={loaded}>{(shown) => <Report lines={whyLines({ ...shown, earlier: 0 }, false)} />}</Await>
      <DialogButtons close="Close">
        {story && story.earlier > 0 && limit < CHANGES.most && (
          <Button onClick={() => setLimit(CHANGES.most)}>Show earlier changes</Button>
        )}
        {story && (
          <Button icon={Copy} onClick={() => copy(plainText(whyLines(story)))}>
            Copy
          </Button>
        )}
      </DialogButtons>
    </Dialog>
  );
}
