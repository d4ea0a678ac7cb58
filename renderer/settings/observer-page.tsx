import type { ReactNode } from 'react';
import { useWorker } from '../bridge/worker.ts';
import { openDistil } from '../transfer/distil-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { Field, Group } from './fields.tsx';
import { useObserverDraft } from './observer-draft.ts';
import { BudgetField, ObserverChoice } from './observer.tsx';

export function ObserverPage(): ReactNode {
  const local = useWorker(({ settings }) => settings.observer.kind === 'local');
  const shown = useObserverDraft().kind;
  return (
    <>
      <div className="stack">
        <h2>Who turns the agent’s work into memories</h2>
        <ObserverChoice />
      </div>
      {shown === 'local' && (
        <Group title="Budget, once a model is chosen">
          <BudgetField />
        </Group>
      )}
      {!local && (
        <Group title="Earlier work">
          <Field
            label="Distil history with the model"
            hint="Redoes what the local observer summarized. You see an estimate first."
          >
            <Button onClick={() => openDistil({})}>Estimate…</Button>
          </Field>
        </Group>
      )}
    </>
  );
}
