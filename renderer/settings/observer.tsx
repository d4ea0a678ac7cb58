import { RadioGroup } from 'radix-ui';
import { useId, useState, type ReactNode } from 'react';
import type { KeyProvider } from '../../worker/contract/host.ts';
import type { Reply } from '../../worker/contract/rpc.ts';
import type { ObserverKind, Settings } from '../../worker/contract/settings.ts';
import { count } from '../../worker/contract/wording.ts';
import { useHost } from '../bridge/host.ts';
import { ask, type Result } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { changeSettings, useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/choice.tsx';
import { compact, dollars } from '../ui/format.ts';
import { Field, Group, NumberField, TextField } from './fields.tsx';
import { OBSERVER_NAMES } from './observer-names.ts';

const TERMS: Record<ObserverKind, string> = {
  local: 'Rules, not a model. Nothing leaves this computer, and it costs nothing.',
  claude: 'Sends prompts, commands, errors and diffs to Anthropic. Billed to your key or plan.',
  openai: 'Sends the same to an endpoint you name, such as Ollama. Billed by its provider, if at all.',
};

/** The choice of observer, and what the chosen one needs. */
export function ObserverChoice(): ReactNode {
  const observer = useWorker(({ settings }) => settings.observer);
  // A model's name means nothing to another provider.
  const choose = (kind: string): void => void changeSettings({ observer: { kind: kind as ObserverKind, model: null } });
  return (
    <>
      <RadioGroup.Root className="choices" aria-label="Observer" value={observer.kind} onValueChange={choose}>
        {(Object.keys(TERMS) as ObserverKind[]).map((kind) => (
          <RadioGroup.Item key={kind} value={kind} className="card">
            <strong>{OBSERVER_NAMES[kind]}</strong>
            <span className="muted small">{TERMS[kind]}</span>
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      {observer.kind !== 'local' && <ModelFields key={observer.kind} observer={observer} />}
    </>
  );
}

function ModelFields({ observer }: { observer: Settings['observer'] }): ReactNode {
  const claude = observer.kind === 'claude';
  return (
    <Group>
      {claude ? (
        <Field
          label="Sign-in"
          hint={observer.auth === 'claude-code' && 'Use of a subscription is subject to Anthropic’s terms.'}
        >
          <Select
            label="Sign-in"
            value={observer.auth}
            options={{ 'api-key': 'An API key', 'claude-code': 'Whatever Claude Code uses' }}
            onChange={(auth) => changeSettings({ observer: { auth } })}
          />
        </Field>
      ) : (
        <TextField
          label="Base URL"
          hint="For Ollama: http://localhost:11434/v1"
          placeholder="Required"
          value={observer.baseUrl}
          patch={(baseUrl) => ({ observer: { baseUrl } })}
        />
      )}
      {(!claude || observer.auth === 'api-key') && <KeyField provider={claude ? 'anthropic' : 'openai'} />}
      <TextField
        label="Model"
        placeholder={claude ? 'haiku' : 'Required'}
        value={observer.model}
        patch={(model) => ({ observer: { model } })}
      />
      <BudgetField />
      <TestField />
    </Group>
  );
}

export function BudgetField(): ReactNode {
  const { budget, observer } = useWorker(({ settings }) => settings);
  const cost = useRequest('usage.report', observer.kind === 'local' ? null : { days: 1 }).value?.budget.estimatedCost;
  const price = cost === undefined ? '' : cost === null ? ', at an unknown price' : `, about ${dollars(cost)}`;
  return (
    <NumberField
      label="Daily token cap"
      hint={`${compact(budget.dailyTokens)} tokens a day${price}. At the cap the queue waits; capture and search go on.`}
      value={budget.dailyTokens}
      patch={(dailyTokens) => ({ budget: { dailyTokens } })}
    />
  );
}

const KEY_SOURCES = {
  saved: 'Saved, and encrypted by the system’s keychain.',
  environment: 'Taken from the environment.',
  none: 'None yet. A key saved here is encrypted by the system’s keychain.',
};

function KeyField({ provider }: { provider: KeyProvider }): ReactNode {
  const id = useId();
  const source = useHost((host) => host?.keys[provider]);
  const [key, setKey] = useState('');
  const [error, setError] = useState<string>();

  async function save(): Promise<void> {
    const reply = await ask('host.saveKey', { provider, key: key.trim() });
    setError(reply.ok ? undefined : reply.reason);
    if (reply.ok) setKey('');
  }

  return (
    <Field id={id} label="API key" hint={KEY_SOURCES[source ?? 'none']} error={error}>
      {source === 'saved' ? (
        <Button id={id} aria-label="Remove key" onClick={save}>
          Remove key
        </Button>
      ) : (
        <>
          {key.trim() && <Button onClick={save}>Save key</Button>}
          <input
            id={id}
            className="input"
            type="password"
            autoComplete="off"
            placeholder="Paste a key"
            value={key}
            onChange={(event) => setKey(event.target.value)}
            onKeyDown={(event) => event.key === 'Enter' && key.trim() && void save()}
          />
        </>
      )}
    </Field>
  );
}

function TestField(): ReactNode {
  const [reply, setReply] = useState<Reply<Result<'observer.test'>>>();
  async function test(): Promise<void> {
    setReply(undefined);
    setReply(await ask('observer.test', {}));
  }
  return (
    <Field
      label="Check that it works"
      error={reply?.ok === false ? reply.reason : undefined}
      hint={
        reply?.ok ? (
          <output className="good">
            {reply.value.model} answered in {count(Math.round(reply.value.ms))} ms.
          </output>
        ) : (
          'Makes one small call.'
        )
      }
    >
      <Button onClick={test}>Test</Button>
    </Field>
  );
}
