import { useState, type FormEvent, type ReactNode } from 'react';
import type { Project } from '../../worker/contract/activity.ts';
import { plural } from '../../worker/contract/wording.ts';
import { ask } from '../bridge/request.ts';
import { toast } from '../bridge/toast-store.ts';
import { useWorker } from '../bridge/worker.ts';
import { chooseProject, useNavigation } from '../state/navigation.ts';
import { Button } from '../ui/button.tsx';
import { closeDialog, Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';

/** Rename and Merge. An excluded project has neither, since either could let it in again. */
export function ProjectActions({ projectId }: { projectId: number }): ReactNode {
  const project = useWorker(({ projects }) => projects.find(({ id }) => id === projectId));
  const hasOthers = useWorker(({ projects }) => projects.some(({ id, excluded }) => id !== projectId && !excluded));
  if (!project || project.excluded) return <span className="muted small">excluded</span>;
  return (
    <>
      <Button
        aria-label={`Rename ${project.name}`}
        onClick={() => openDialog(<RenameDialog project={project} />, { sticky: true })}
      >
        Rename…
      </Button>
      {hasOthers && (
        <Button aria-label={`Merge ${project.name}`} onClick={() => openDialog(<MergeDialog project={project} />)}>
          Merge…
        </Button>
      )}
    </>
  );
}

function RenameDialog({ project }: { project: Project }): ReactNode {
  const [name, setName] = useState(project.name);
  const [refusal, setRefusal] = useState('');
  async function rename(event: FormEvent): Promise<void> {
    event.preventDefault();
    const reply = await ask('projects.rename', { id: project.id, name });
    if (reply.ok) closeDialog();
    else setRefusal(reply.reason);
  }
  return (
    <Dialog title={`Rename ${project.name}`} text="Only its name in Cairn changes, not its folder.">
      <form className="stack" onSubmit={(event) => void rename(event)}>
        <input
          className="input"
          aria-label="Name"
          value={name}
          maxLength={100}
          onChange={(event) => setName(event.target.value)}
        />
        <Refused reason={refusal} />
        <DialogButtons>
          <Button look="primary" type="submit">
            Rename
          </Button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}

function MergeDialog({ project }: { project: Project }): ReactNode {
  const others = useWorker((known) => known.projects).filter(({ id, excluded }) => id !== project.id && !excluded);
  const [intoId, setIntoId] = useState('');
  const [refusal, setRefusal] = useState('');
  const into = others.find(({ id }) => String(id) === intoId);
  async function merge(): Promise<void> {
    if (!into) return;
    const reply = await ask('projects.merge', { from: project.id, into: into.id });
    if (!reply.ok) return setRefusal(reply.reason);
    if (useNavigation.getState().projectId === project.id) chooseProject(into.id);
    closeDialog();
    toast({ text: `Merged ${project.name} into ${into.name}` });
  }
  return (
    <Dialog
      title={`Merge ${project.name} into another project`}
      text={`Its conversations and ${plural(project.memories, 'memory', 'memories')} move there, and so does all later work in its folders. This cannot be undone.`}
    >
      <select aria-label="Merge into" value={intoId} onChange={(event) => setIntoId(event.target.value)}>
        <option value="">Choose a project…</option>
        {others.map(({ id, name, path }) => (
          <option key={id} value={id}>
            {[name, path].filter(Boolean).join(' · ')}
          </option>
        ))}
      </select>
      <Refused reason={refusal} />
      <DialogButtons>
        <Button look="danger" disabled={!into} onClick={merge}>
          Merge for good
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

function Refused({ reason }: { reason: string }): ReactNode {
  return (
    reason && (
      <p className="bad small" role="alert">
        {reason}
      </p>
    )
  );
}
