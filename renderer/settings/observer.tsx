import { RadioGroup } from 'radix-ui';
import { useId, type ReactNode } from 'react';
import type { ObserverKind } from '../../worker/contract/settings.ts';
import { plural } from '../../worker/contract/wording.ts';
import { useHost } from '../bridge/host.ts';
import { act } from '../bridge/request.ts';
import { useRequest } from '../bridge/use-request.ts';
import { useWorker } from '../bridge/worker.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/choice.tsx';
import { compact, dollars } from '../ui/format.ts';
import { Notice } from '../ui/states.tsx';
import { Field, Group, NumberField } from './fields.tsx';
import {
  confirmDraft,
  editDraft,
  leaveDraft,
  type ObserverDraft,
  showObserver,
  useObserverDraft,
} from './observer-draft.ts';
import { ObserverTest } from './observer-test.tsx';
import { OBSERVER_NAMES } from './observer-names.ts';

const TERMS: Record<ObserverKind, string> = {
  local: 'Rules, not a model. Nothing leaves this computer, and it costs nothing.',
  claude: 'Sends prompts, commands, errors and diffs to Anthropic. Billed to your key or plan.',
  openai: 'Sends the same to an endpoint you name, such as Ollama. Billed by its provider, if at all.',
};

const KEY_SOURCES = {
  saved: 'Saved, and encrypted by the system’s keychain.',
  environment: 'Taken from the environment.',
  none: 'None yet. A key saved here is encrypted by the system’s keychain.',
};

/** The choice of observer, and what it needs. Choosing a card only opens its form: nothing is sent until it is confirmed. */
export function ObserverChoice(): ReactNode {
  const draft = useObserverDraft();
  return (
    <>
      <RadioGroup.Root className="choices" aria-label="Observer" value={draft.kind} onValueChange={showObserver}>
        {(Object.keys(TERMS) as ObserverKind[]).map((kind) => (
          <RadioGroup.Item key={kind} value={kind} className="card">
            <strong>{OBSERVER_NAMES[kind]}</strong>
            <span className="muted small grow">{TERMS[kind]}</span>
            {kind === draft.saved.kind && <span className="good small">In use</span>}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      {draft.kind !== 'local' && <ModelFields key={draft.kind} draft={draft} />}
      {draft.isChanged && <Confirmation draft={draft} />}
      {draft.kind !== 'local' && (
        <Group>
          <BudgetField />
        </Group>
      )}
    </>
  );
}

function ModelFields({ draft }: { draft: ObserverDraft }): ReactNode {
  const { kind, auth, provider } = draft;
  const source = useHost((host) => provider && host?.keys[provider]);
  return (
    <Group>
      {kind === 'claude' ? (
        <Field
          label="Sign-in"
          hint={auth === 'claude-code' && 'Use of a subscription is subject to Anthropic’s terms.'}
        >
          <Select
            label="Sign-in"
            value={auth}
            options={{ 'api-key': 'An API key', 'claude-code': 'Whatever Claude Code uses' }}
            onChange={(chosen) => editDraft(kind, { auth: chosen })}
          />
        </Field>
      ) : (
        <DraftField
          draft={draft}
          name="baseUrl"
          label="Base URL"
          hint="For Ollama: http://localhost:11434/v1"
          placeholder="Required"
        />
      )}
      {provider && (
        <DraftField
          draft={draft}
          name="key"
          label="API key"
          hint={KEY_SOURCES[source ?? 'none']}
          placeholder={source ? 'Paste another key' : 'Paste a key'}
        >
          {source === 'saved' && <Button onClick={() => act('host.saveKey', { provider, key: '' })}>Remove key</Button>}
        </DraftField>
      )}
      <DraftField draft={draft} name="model" label="Model" placeholder={kind === 'claude' ? 'haiku' : 'Required'} />
      {/* A result, or a running test, belongs to the values that it was made with. */}
      <ObserverTest key={JSON.stringify([auth, draft.baseUrl, draft.model, draft.key])} draft={draft} />
    </Group>
  );
}

interface DraftFieldProps {
  draft: ObserverDraft;
  name: 'baseUrl' | 'model' | 'key';
  label: string;
  hint?: string;
  placeholder: string;
  children?: ReactNode;
}

function DraftField({ draft, name, placeholder, children, ...field }: DraftFieldProps): ReactNode {
  const id = useId();
  return (
    <Field id={id} {...field}>
      {children}
      <input
        id={id}
        className="input"
        type={name === 'key' ? 'password' : 'text'}
        autoComplete="off"
        spellCheck={false}
        placeholder={placeholder}
        value={draft[name]}
        onChange={(event) => editDraft(draft.kind, { [name]: event.target.value })}
        // Another observer takes its button, so that a habit cannot switch to it.
        onKeyDown={({ key }) => key === 'Enter' && draft.kind === draft.saved.kind && void confirmDraft(draft)}
      />
    </Field>
  );
}

/** Says where text would go, and how much of it is waiting. */
function Confirmation({ draft }: { draft: ObserverDraft }): ReactNode {
  const { kind, saved, refusal } = draft;
  const pending = useWorker(({ status }) => status.messages.pending);
  const work = pending > 0 ? `new work and up to ${plural(pending, 'waiting message')}` : 'new work';
  const recipient = kind === 'claude' ? 'Anthropic' : URL.parse(draft.baseUrl)?.host || 'the endpoint';
  const fate = kind === 'local' ? 'summarized on this computer' : `sent to ${recipient}`;
  const switches = kind !== saved.kind;
  return (
    <Notice
      tone={refusal ? 'bad' : 'info'}
      title={switches ? `${OBSERVER_NAMES[saved.kind]} is still in use.` : 'Not saved yet.'}
      text={refusal ?? `Once you confirm, ${work} will be ${fate}.`}
    >
      <Button onClick={() => leaveDraft(draft)}>{switches ? `Keep ${OBSERVER_NAMES[saved.kind]}` : 'Discard'}</Button>
      <Button look="primary" onClick={() => confirmDraft(draft)}>
        {confirmationOf(draft)}
      </Button>
    </Notice>
  );
}

/** The words on a button that puts the form into force. */
export function confirmationOf({ kind, saved }: ObserverDraft): string {
  return kind === saved.kind ? 'Save' : `Use ${OBSERVER_NAMES[kind]}`;
}

/** The cap's price is that of the observer whose card is open. */
export function BudgetField(): ReactNode {
  const budget = useWorker(({ settings }) => settings.budget);
  const { kind, model } = useObserverDraft();
  const observer = { kind, model: model.trim() || undefined };
  const cost = useRequest('usage.report', kind === 'local' ? null : { days: 1, observer }).value?.budget.estimatedCost;
  const price =
    cost === undefined ? '' : cost === null ? ', at an unknown price' : `, about ${dollars(cost)} if all are used`;
  return (
    <NumberField
      label="Daily token cap"
      hint={`${compact(budget.dailyTokens)} tokens a day${price}. At the cap the queue waits; capture and search go on.`}
      value={budget.dailyTokens}
      patch={(dailyTokens) => ({ budget: { dailyTokens } })}
    />
  );
}
