import type { Settings } from '../../contract/settings.ts';
import type { Core } from '../../core/core.ts';
import { apiKey } from './api-key.ts';

/** Who is called, and with which key. */
export type ModelTarget = Settings['observer'] & { key: string | undefined };

/** The chosen observer, or one that is being tried out. `typedKey` comes before a saved one. */
export function targetOf(core: Core, observer = core.settings.observer, typedKey?: string): ModelTarget {
  const { kind, auth } = observer;
  const provider = kind === 'openai' ? kind : kind === 'claude' && auth === 'api-key' ? 'anthropic' : undefined;
  const keys = typedKey && provider ? { [provider]: typedKey } : core.keys;
  return { ...observer, key: provider && apiKey({ keys, env: core.env, settings: { observer } }, provider) };
}
