import type { ReactNode } from 'react';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { Field, Group, NumberField, SwitchField, TextField } from './fields.tsx';
import { SemanticStatus } from './semantic-status.tsx';

const MOMENTS = [
  ['atStart', 'At the start', 'Pinned memories, your preferences, next steps and what ranks highest.'],
  ['onPrompt', 'On a prompt', 'The few memories that bear on it, if any do.'],
  ['onFile', 'Before a file is read or edited', 'Its decisions and gotchas.'],
  ['onError', 'When a command fails', 'What fixed the same error before.'],
  ['afterCompaction', 'After compaction', 'The conversation’s dead ends, corrections and working commands.'],
] as const;

export function RecallPage(): ReactNode {
  const { recall, search } = useWorker(({ settings }) => settings);
  const semantic = useWorker(({ status }) => status.semantic.state !== 'off');
  return (
    <>
      <Group title="Semantic search">
        <Field
          label="Search by meaning"
          hint={
            search.modelDir
              ? 'Finds paraphrases as well as keywords, with the model in the folder below.'
              : 'Finds paraphrases as well as keywords. It downloads all-MiniLM-L6-v2, about 23 MB, from Hugging Face once, and runs on this computer.'
          }
        >
          <Button
            look={semantic ? undefined : 'primary'}
            onClick={() => changeSettings({ search: { semantic: !semantic } })}
          >
            {semantic ? 'Turn off' : search.modelDir ? 'Turn on' : 'Download and turn on'}
          </Button>
        </Field>
        <TextField
          label="Model folder"
          hint="Use a model that you already have, and download nothing."
          placeholder="None"
          value={search.modelDir}
          patch={(modelDir) => ({ search: { modelDir } })}
        />
        <SemanticStatus />
      </Group>
      <Group title="When the agent is given memories">
        {MOMENTS.map(([key, label, hint]) => (
          <SwitchField
            key={key}
            label={label}
            hint={hint}
            on={recall[key]}
            patch={(on) => ({ recall: { [key]: on } })}
          />
        ))}
      </Group>
      <Group title="How much">
        <NumberField
          label="Tokens at the start"
          hint="Also after compaction. From 100 to 2,500."
          value={recall.startTokens}
          patch={(startTokens) => ({ recall: { startTokens } })}
        />
        <NumberField
          label="Tokens at other moments"
          hint="From 100 to 2,500."
          value={recall.momentTokens}
          patch={(momentTokens) => ({ recall: { momentTokens } })}
        />
      </Group>
    </>
  );
}
