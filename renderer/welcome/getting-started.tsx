import type { ReactNode } from 'react';
import { act } from '../bridge/request.ts';
import { ConnectionFields } from '../settings/connection.tsx';
import { Field, Group } from '../settings/fields.tsx';
import { ObserverChoice } from '../settings/observer.tsx';
import { openImport } from '../transfer/import-dialog.tsx';
import { Button } from '../ui/button.tsx';
import { Scroller } from '../ui/view.tsx';

/** Home and Activity, while the store is empty. */
export function GettingStarted(): ReactNode {
  return (
    <Scroller label="Getting started">
      <div>
        <h2 className="title">Nothing captured yet</h2>
        <p className="muted">What your agents do appears here as they work.</p>
      </div>
      <Group>
        <ConnectionFields />
        <Field label="History" hint="Start with what your agents or claude-mem already have.">
          <Button onClick={() => openImport('history')}>Import history…</Button>
        </Field>
        <SampleField />
      </Group>
      <div className="stack">
        <h2>Observer</h2>
        <ObserverChoice />
      </div>
    </Scroller>
  );
}

export function SampleField({ onAdded }: { onAdded?: () => void }): ReactNode {
  return (
    <Field label="A sample" hint="A short made-up conversation goes through the observer, like a real one.">
      <Button onClick={() => act('sample.add', {}, onAdded)}>Try a sample</Button>
    </Field>
  );
}
