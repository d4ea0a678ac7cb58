import { useId, useState, type ReactNode } from 'react';
import { act } from '../bridge/request.ts';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { Field, Group, SwitchField } from './fields.tsx';

export function CapturePage(): ReactNode {
  const { redactSecrets, watchTranscripts } = useWorker(({ settings }) => settings);
  return (
    <>
      <Group title="Capture">
        <SwitchField
          label="Redact secrets"
          hint="Keys, tokens and passwords are removed before anything is stored or sent."
          on={redactSecrets}
          patch={(on) => ({ redactSecrets: on })}
        />
        <SwitchField
          label="Watch transcripts"
          hint="Catches up on work done while Cairn was closed, and on agents that are not connected."
          on={watchTranscripts}
          patch={(on) => ({ watchTranscripts: on })}
        />
      </Group>
      <Exclusions />
    </>
  );
}

function Exclusions(): ReactNode {
  const id = useId();
  const excluded = useWorker(({ settings }) => settings.excludedProjects);
  const [draft, setDraft] = useState('');
  const add = (patterns: string[]): Promise<void> =>
    changeSettings({ excludedProjects: [...new Set([...excluded, ...patterns])] });

  function addDraft(): void {
    if (draft.trim()) void add([draft.trim()]);
    setDraft('');
  }

  return (
    <Group title="Excluded projects">
      <Field id={id} label="Exclude a project" hint="Nothing is captured or recalled there.">
        <input
          id={id}
          className="input"
          placeholder="A name, folder or glob"
          spellCheck={false}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={({ key }) => key === 'Enter' && addDraft()}
        />
        {draft.trim() ? (
          <Button onClick={addDraft}>Exclude</Button>
        ) : (
          <Button onClick={() => act('host.pickPaths', { pick: 'folder' }, (paths) => void add(paths))}>Choose…</Button>
        )}
      </Field>
      {excluded.map((pattern) => (
        <Field key={pattern} label={pattern}>
          <Button
            look="quiet"
            aria-label={`Remove ${pattern}`}
            onClick={() => changeSettings({ excludedProjects: excluded.filter((other) => other !== pattern) })}
          >
            Remove
          </Button>
        </Field>
      ))}
    </Group>
  );
}
