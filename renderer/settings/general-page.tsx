import type { ReactNode } from 'react';
import { useHost } from '../bridge/host.ts';
import { act } from '../bridge/request.ts';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { Segmented } from '../ui/choice.tsx';
import { toast } from '../bridge/toast-store.ts';
import { ConnectionFields } from './connection.tsx';
import { Field, Group, NumberField, SwitchField } from './fields.tsx';

export function GeneralPage(): ReactNode {
  const { app, port } = useWorker(({ settings }) => settings);
  const listening = useWorker(({ status }) => status.port);
  const command = useHost((host) => host?.command);
  const install = (): Promise<void> =>
    act('host.installCommand', {}, ({ path }) => toast({ text: `Installed as ${path}` }));
  return (
    <>
      <Group title="Agents">
        <ConnectionFields detailed />
      </Group>
      <Group title="Connection">
        <NumberField
          label="Port"
          hint={`Listening on 127.0.0.1:${listening}. With 0, or if it is taken, any free port is used.`}
          value={port}
          patch={(value) => ({ port: value })}
        />
      </Group>
      <Group title="App">
        <Field label="Theme">
          <Segmented
            label="Theme"
            value={app.theme}
            options={{ system: 'System', light: 'Light', dark: 'Dark' }}
            onChange={(theme) => changeSettings({ app: { theme } })}
          />
        </Field>
        <SwitchField
          label="Start at login"
          hint="Memories are recalled only while Cairn runs."
          on={app.startAtLogin}
          patch={(startAtLogin) => ({ app: { startAtLogin } })}
        />
        {command !== 'unavailable' && (
          <Field label="The cairn command" hint="Search, import and export from a terminal.">
            {command === 'installed' ? (
              <span className="good small">On the PATH</span>
            ) : (
              <Button onClick={install}>Put on the PATH</Button>
            )}
          </Field>
        )}
      </Group>
    </>
  );
}
