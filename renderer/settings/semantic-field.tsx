import type { ReactNode } from 'react';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { Field } from './fields.tsx';

export function SemanticField(): ReactNode {
  const search = useWorker(({ settings }) => settings.search);
  const semantic = useWorker(({ status }) => status.semantic.state !== 'off');
  return (
    <Field
      label="Search by meaning"
      hint={
        search.modelDir
          ? 'Search and recall find paraphrases as well as keywords, with the model from the folder in Settings.'
          : 'Search and recall find paraphrases as well as keywords. It downloads all-MiniLM-L6-v2, about 23 MB, from Hugging Face once, and runs on this computer.'
      }
    >
      <Button
        look={semantic ? undefined : 'primary'}
        onClick={() => changeSettings({ search: { semantic: !semantic } })}
      >
        {semantic ? 'Turn off' : search.modelDir ? 'Turn on' : 'Download and turn on'}
      </Button>
    </Field>
  );
}
