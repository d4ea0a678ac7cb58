import { CircleCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ask } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';
import { Field, TextField } from './fields.tsx';

/** The state of the plugin. The executable is asked for if `detailed`, or if none was found. */
export function ConnectionFields({ detailed }: { detailed?: boolean }): ReactNode {
  const executable = useWorker(({ settings }) => settings.observer.executable);
  const { value: connection, error, reload } = useRequest('plugin.status', {});
  const [refusal, setRefusal] = useState<string>();

  async function change(name: 'plugin.connect' | 'plugin.disconnect'): Promise<void> {
    const reply = await ask(name, {});
    setRefusal(reply.ok ? undefined : reply.reason);
    reload();
  }

  let hint = 'Installs Cairn’s plugin, so that work is captured and memories are recalled.';
  if (connection?.connected) hint = 'Conversations that start from now on are captured, and are given memories.';
  else if (connection?.claude === null) hint = 'Claude Code was not found. Install it, or give its path below.';

  return (
    <>
      <Field label={`Claude Code ${connection?.claude?.version ?? ''}`} hint={hint} error={refusal ?? error}>
        {connection?.connected ? (
          <>
            <output className="inline good small">
              <CircleCheck />
              Connected
            </output>
            {detailed && <Button onClick={() => change('plugin.disconnect')}>Disconnect</Button>}
          </>
        ) : (
          <Button look="primary" onClick={() => change('plugin.connect')}>
            Connect
          </Button>
        )}
      </Field>
      {(detailed || connection?.claude === null) && (
        <TextField
          label="Claude executable"
          hint={connection?.claude?.path}
          placeholder="Found automatically"
          value={executable}
          patch={(path) => ({ observer: { executable: path } })}
        />
      )}
      {connection?.claudeMemEnabled && (
        <Notice
          tone="warn"
          title="claude-mem is still on."
          text="Both would capture and inject. Import its history, then disable it with /plugin in Claude Code."
        />
      )}
    </>
  );
}
