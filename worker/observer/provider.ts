import type { Core } from '../core/core.ts';
import { turnedAway } from './call/failure.ts';
import type { Model } from './call/model.ts';
import { askClaude } from './claude/ask.ts';
import { askOpenAi } from './openai/ask.ts';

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
