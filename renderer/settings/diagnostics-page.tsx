import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../worker/contract/wording.ts';
import { useHost } from '../bridge/host.ts';
import { act } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/choice.tsx';
import { Await } from '../ui/states.tsx';
import { Field, Group } from './fields.tsx';

export function DiagnosticsPage(): ReactNode {
  const logLevel = useWorker(({ settings }) => settings.logLevel);
  const version = useHost((host) => host?.version);
  const doctor = useRequest('doctor', {});
  return (
    <>
      <Group title="Checks">
        <Await loaded={doctor}>
          {(checks) => {
            const failed = checks.filter(({ ok }) => !ok).length;
            return (
              <>
                <Field
                  label={failed === 0 ? 'All is well' : `${plural(failed, 'check needs', 'checks need')} attention`}
                >
                  <Button onClick={doctor.reload}>Check again</Button>
                </Field>
                {checks.map(({ name, ok, detail, fix }) => (
                  <Field key={name} label={name} hint={detail} error={ok ? undefined : (fix ?? undefined)}>
                    {ok ? (
                      <CircleCheck className="good" aria-label="Passed" />
                    ) : (
                      <CircleAlert className="bad" aria-label="Failed" />
                    )}
                  </Field>
                ))}
              </>
            );
          }}
        </Await>
      </Group>
      <Group title="Worker">
        <Field label="Logs" hint="They hold no captured text.">
          <Select
            label="Log level"
            value={logLevel}
            options={{ debug: 'Everything', info: 'Information', warn: 'Warnings', error: 'Errors' }}
            onChange={(level) => changeSettings({ logLevel: level })}
          />
          <Button onClick={() => act('host.showLogs', {})}>Show logs</Button>
        </Field>
        <Field label={`Cairn ${version}`} hint="A restart loses nothing: running jobs start again.">
          <Button onClick={() => act('host.restartWorker', {})}>Restart worker</Button>
        </Field>
      </Group>
    </>
  );
}
