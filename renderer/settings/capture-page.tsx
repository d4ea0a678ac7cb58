import { useId, useState, type ReactNode } from 'react';
import type { Exclusion } from '../../worker/contract/settings.ts';
import { act } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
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

const COVERS: Record<Exclusion['kind'], string> = {
  name: 'Every project of this name, or in a folder of this name.',
  path: 'This folder and all below it.',
  'part of a path': 'Every path that has this part.',
  'missing folder': 'There is no such folder now.',
};
const MATCHES_SHOWN = 5;

function hintOf(exclusion: Exclusion | undefined): string | undefined {
  if (!exclusion) return undefined;
  const { kind, matches } = exclusion;
  const more = matches.length > MATCHES_SHOWN ? ` and ${matches.length - MATCHES_SHOWN} more` : '';
  const seen =
    matches.length > 0 ? `Matches ${matches.slice(0, MATCHES_SHOWN).join(', ')}${more}.` : 'No match seen yet.';
  return `${COVERS[kind]} ${seen}`;
}

function Exclusions(): ReactNode {
  const id = useId();
  const excluded = useWorker(({ settings }) => settings.excludedProjects);
  const described = useRequest('settings.exclusions', {}).value;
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
        <Field key={pattern} label={pattern} hint={hintOf(described?.find(({ entry }) => entry === pattern))}>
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
