import type { Core } from '../core/core.ts';
import { askClaude } from './claude/ask.ts';
import { askOpenAi } from './openai/ask.ts';
import { turnedAway } from './failure.ts';
import type { Model } from './types.ts';

/** The chosen provider, by the settings and keys at the moment of each call. */
export function modelFor(core: Core): Model {
  return async (prompt, options) => {
    options.signal.throwIfAborted();
    switch (core.settings.observer.kind) {
      case 'claude':
        return askClaude(core, prompt, options);
      case 'openai':
        return askOpenAi(core, prompt, options);
      case 'local':
        return turnedAway(options, 'The local observer uses no model.');
    }
  };
}
