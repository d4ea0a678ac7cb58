import type { ObserverKind } from '../../worker/contract/settings.ts';

export const OBSERVER_NAMES: Record<ObserverKind, string> = {
  local: 'Local',
  claude: 'Claude',
  openai: 'OpenAI-compatible',
};
