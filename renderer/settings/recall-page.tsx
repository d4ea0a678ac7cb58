import type { ReactNode } from 'react';
import { useWorker } from '../bridge/worker.ts';
import { Group, NumberField, SwitchField, TextField } from './fields.tsx';
import { SemanticField } from './semantic-field.tsx';
import { SemanticStatus } from './semantic-status.tsx';

const MOMENTS = [
  ['atStart', 'At the start', 'Your rules, pinned memories, the usual checks and this branch’s work.'],
  ['onPrompt', 'On a prompt', 'The few memories that bear on it, if any do.'],
  ['onFile', 'Before a file is read or edited', 'What is known of it, if that matters.'],
  ['onError', 'When a command prints an error', 'What mended the same error before.'],
  [
    'afterCompaction',
    'After compaction',
    'Your rules, and the conversation’s dead ends, corrections and working commands.',
  ],
] as const;

export function RecallPage(): ReactNode {
  const { recall, search } = useWorker(({ settings }) => settings);
  return (
    <>
      <Group title="Semantic search">
        <SemanticField />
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
