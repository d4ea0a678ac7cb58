import { useState, type ReactNode } from 'react';
import { count } from '../../worker/contract/wording.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useWorker } from '../bridge/worker.ts';
import { useProject } from '../state/navigation.ts';
import { Select } from '../ui/choice.tsx';
import { Dialog, DialogButtons, openDialog } from '../ui/dialog.tsx';
import { Await, Notice } from '../ui/states.tsx';
import { InjectionBody } from './injection.tsx';

export function openRecallPreview(): void {
  openDialog(<RecallPreview />);
}

function RecallPreview(): ReactNode {
  const projects = useWorker((known) => known.projects);
  const [projectId, setProjectId] = useState((useProject() ?? projects[0])?.id);
  const preview = useRequest('recall.preview', projectId === undefined ? null : { projectId });
  return (
    <Dialog title="What a new conversation would be told">
      {projectId === undefined ? (
        <Notice tone="info" text="Nothing, since there is no project yet." />
      ) : (
        <>
          <div className="inline">
            <Select
              label="Project"
              value={String(projectId)}
              options={Object.fromEntries(projects.map(({ id, name }) => [id, name]))}
              onChange={(id) => setProjectId(Number(id))}
            />
            {preview.value && <span className="muted small">About {count(preview.value.tokens)} tokens</span>}
          </div>
          <Await loaded={preview}>
            {(injection) =>
              injection.text ? (
                <InjectionBody injection={injection} />
              ) : (
                <Notice
                  tone="info"
                  text="Nothing: the project is excluded, has no memories, or recall at the start is off."
                />
              )
            }
          </Await>
        </>
      )}
      <DialogButtons close="Close" />
    </Dialog>
  );
}
