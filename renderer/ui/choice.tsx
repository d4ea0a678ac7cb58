import { ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';

interface Props<Value extends string> {
  label: string;
  value: Value;
  /** Each value with its wording, in order. */
  options: Record<Value, ReactNode>;
  onChange: (value: Value) => unknown;
}

export function Segmented<Value extends string>({ label, value, options, onChange }: Props<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => void onChange((chosen || value) as Value)}
    >
      {Object.entries<ReactNode>(options).map(([option, wording]) => (
        <ToggleGroup.Item key={option} value={option}>
          {wording}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

export function Select<Value extends string>({ label, value, options, onChange }: Props<Value>): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => void onChange(event.target.value as Value)}>
      {Object.entries<ReactNode>(options).map(([option, wording]) => (
        <option key={option} value={option}>
          {wording}
        </option>
      ))}
    </select>
  );
}
