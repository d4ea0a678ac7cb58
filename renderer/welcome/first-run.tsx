import { SemanticField } from '../settings/semantic-field.tsx';
import { SemanticStatus } from '../settings/semantic-status.tsx';
import './welcome.css';
import { useEffect, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { ConnectionFields } from '../settings/connection.tsx';
import { Group } from '../settings/fields.tsx';
import { confirmDraft, useObserverDraft } from '../settings/observer-draft.ts';
import { confirmationOf, ObserverChoice } from '../settings/observer.tsx';
import { go, useStoreIsEmpty } from '../state/navigation.ts';
import { IMPORT_TEXTS } from '../transfer/import-dialog.tsx';
import { ImportPanel } from '../transfer/import-panel.tsx';
import { Button } from '../ui/button.tsx';
import { Logo } from '../ui/logo.tsx';
import { Scroller } from '../ui/view.tsx';
import { SampleField } from './getting-started.tsx';

const useBegun = create<boolean>(() => false);

/** It begins only on an empty store, and then stays until the user ends it, whatever arrives meanwhile. */
export function useFirstRun(): boolean {
  const onboarded = useWorker(({ settings }) => settings.app.onboarded);
  const empty = useStoreIsEmpty();
  const begun = useBegun();
  return !onboarded && (empty || begun);
}

const finish = (): Promise<void> => changeSettings({ app: { onboarded: true } });

function land(): void {
  go('memory');
  void finish();
}

const STEPS = [
  {
    name: 'Connect',
    title: 'Give your agents a memory',
    text: 'Cairn records what happens while the agent works, keeps what will matter later, and hands it back when it does.',
    body: (
      <>
        <ul className="promises">
          <li>
            <strong>Nothing is lost.</strong> Work done while Cairn is closed is caught up.
          </li>
          <li>
            <strong>Nothing is unseen.</strong> Every failure and every token is shown.
          </li>
          <li>
            <strong>The agent never waits.</strong> Memories are written in the background.
          </li>
        </ul>
        <Group>
          <ConnectionFields />
        </Group>
      </>
    ),
  },
  {
    name: 'Observer',
    title: 'Choose who writes the memories',
    text: 'With no model, Cairn keeps each turn in its own words, your rules, and what the agent saves. A model also writes down decisions, causes and dead ends, and notices when one is reversed. That takes two or three requests and about 5,000 tokens a turn. Secrets and anything inside <private> tags are removed first.',
    body: (
      <>
        <ObserverChoice />
        <Group>
          <SemanticField />
          <SemanticStatus />
        </Group>
      </>
    ),
  },
  {
    name: 'History',
    title: 'Start with what you have already done',
    text: IMPORT_TEXTS.history,
    body: (
      <>
        <ImportPanel what="history" onDone={land} />
        <Group>
          <SampleField onAdded={() => void finish()} />
        </Group>
      </>
    ),
  },
] as const;

export function FirstRun(): ReactNode {
  const [index, setIndex] = useState(0);
  const { name: current, title, text, body } = STEPS[index] ?? STEPS[0];
  useEffect(() => useBegun.setState(true, true), []);
  const last = index === STEPS.length - 1;
  const draft = useObserverDraft();
  // Going on must neither drop the observer that was picked, nor take it unsaid.
  const confirms = current === 'Observer' && draft.isChanged;
  async function goOn(): Promise<void> {
    if (!confirms || (await confirmDraft(draft))) setIndex(index + 1);
  }
  return (
    <div className="view">
      <Scroller label="First run" className="page first-run">
        <div className="inline">
          <Logo />
          <ol className="steps" aria-label="Steps">
            {STEPS.map(({ name }, step) => (
              <li key={name} aria-current={step === index ? 'step' : undefined}>
                {name}
              </li>
            ))}
          </ol>
        </div>
        <div>
          <h1>{title}</h1>
          <p className="muted">{text}</p>
        </div>
        <div className="stack">{body}</div>
        <div className="inline onward">
          <Button look="quiet" onClick={finish}>
            Skip setup
          </Button>
          <span className="grow" />
          {index > 0 && <Button onClick={() => setIndex(index - 1)}>Back</Button>}
          <Button onClick={last ? finish : goOn}>
            {last ? 'Finish' : confirms ? `${confirmationOf(draft)} and continue` : 'Continue'}
          </Button>
        </div>
      </Scroller>
    </div>
  );
}
