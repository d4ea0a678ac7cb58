import type { Core } from '../core/core.ts';
import type { ModelTarget } from './call/target.ts';
import { turnedAway } from './call/failure.ts';
import type { Model } from './call/model.ts';
import { askClaude } from './claude/ask.ts';
import { askOpenAi } from './openai/ask.ts';

export function modelFor(core: Core, target: ModelTarget): Model {
  return async (prompt, options) => {
    options.signal.throwIfAborted();
    switch (target.kind) {
      case 'claude':
        return askClaude(core, target, prompt, options);
      case 'openai':
        return askOpenAi(core, target, prompt, options);
      case 'local':
        return turnedAway(options, 'The local observer uses no model.');
    }
  };
}
