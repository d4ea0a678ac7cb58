import './fields.css';
import { Switch } from 'radix-ui';
import { useEffect, useEffectEvent, useId, useState, type ReactNode } from 'react';
import type { SettingsPatch } from '../../worker/contract/settings.ts';
import { ask } from '../bridge/request.ts';
import { toast } from '../bridge/toast-store.ts';
import { changeSettings } from '../bridge/worker.ts';
import { Ticked } from '../ui/text.tsx';

export function Group({ title, children }: { title?: string; children: ReactNode }): ReactNode {
  return (
    <div className="stack">
      {title && <h2>{title}</h2>}
      <div className="card group">{children}</div>
    </div>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
}

/** One setting: what it is on the left, and its control on the right. */
export function Field(props: FieldProps & { id?: string; error?: string; children?: ReactNode }): ReactNode {
  const { label, hint, id, error, children } = props;
  return (
    <div className="field">
      <div className="wrap">
        {id ? <label htmlFor={id}>{label}</label> : <span>{label}</span>}
        {hint && <p className="muted small">{hint}</p>}
        {error && (
          <p className="bad small" role="alert">
            <Ticked text={error} />
          </p>
        )}
      </div>
      <div className="inline">{children}</div>
    </div>
  );
}

export function SwitchField(props: FieldProps & { on: boolean; patch: (on: boolean) => SettingsPatch }): ReactNode {
  const { on, patch, ...field } = props;
  const id = useId();
  return (
    <Field id={id} {...field}>
      <Switch.Root id={id} className="switch" checked={on} onCheckedChange={(next) => void changeSettings(patch(next))}>
        <Switch.Thumb />
      </Switch.Root>
    </Field>
  );
}

interface InputProps extends FieldProps {
  value: string;
  placeholder?: string;
  numeric?: boolean;
  /** A string is the reason why the text cannot be used. */
  patch: (text: string) => SettingsPatch | string;
}

/** A refusal names the key in settings.json. Beside its field, that says nothing. */
export function withoutKey(reason: string): string {
  return reason.replace(/^[\w.]+: (Must [^;]*).*/, '$1.');
}

/** Saves on Enter, and on leaving it in any way. A refused value stays in the field, with the reason. */
function InputField({ value, placeholder, numeric, patch, ...field }: InputProps): ReactNode {
  const id = useId();
  const [draft, setDraft] = useState<{ text: string; over: string }>();
  const [error, setError] = useState<string>();
  if (draft && draft.over !== value) setDraft(undefined);

  async function save(onRefusal: (reason: string) => void = setError): Promise<void> {
    setError(undefined);
    if (!draft || draft.text === value) return;
    const change = patch(draft.text.trim());
    if (typeof change === 'string') return onRefusal(change);
    const reply = await ask('settings.update', { patch: change });
    if (!reply.ok) onRefusal(withoutKey(reply.reason));
  }

  // A field gets no blur when a shortcut changes the view, or when the window closes.
  const leave = useEffectEvent(() => {
    void save((reason) => toast({ text: `${field.label} was not saved. ${reason}`, failed: true }));
  });
  useEffect(() => {
    const onClose = (): void => leave();
    window.addEventListener('beforeunload', onClose);
    return () => {
      window.removeEventListener('beforeunload', onClose);
      leave();
    };
  }, []);

  return (
    <Field id={id} error={draft && error} {...field}>
      <input
        id={id}
        className={numeric ? 'input numeric' : 'input'}
        spellCheck={false}
        placeholder={placeholder}
        aria-invalid={Boolean(draft && error)}
        value={draft?.text ?? value}
        onChange={(event) => setDraft({ text: event.target.value, over: value })}
        onBlur={() => void save()}
        onKeyDown={({ key }) => {
          if (key === 'Enter') void save();
          if (key === 'Escape') setDraft(undefined);
        }}
      />
    </Field>
  );
}

/** An empty field returns the setting to its default. */
export function TextField(
  props: FieldProps & { value: string | undefined; placeholder: string; patch: (text: string | null) => SettingsPatch },
): ReactNode {
  return <InputField {...props} value={props.value ?? ''} patch={(text) => props.patch(text || null)} />;
}

export function NumberField(props: FieldProps & { value: number; patch: (value: number) => SettingsPatch }): ReactNode {
  function patch(text: string): SettingsPatch | string {
    const digits = text.replace(/[ ,](?=\d{3})/g, '');
    return /^\d+$/.test(digits) ? props.patch(Number(digits)) : 'Enter a whole number.';
  }
  return <InputField {...props} numeric value={String(props.value)} patch={patch} />;
}
