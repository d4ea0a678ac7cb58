import type { Usage } from '../../worker/contract/usage.ts';
import type { Core } from '../../worker/core/core.ts';
import { targetOf } from '../../worker/observer/call/target.ts';
import type { ModelReply } from '../../worker/observer/call/model.ts';
import { modelFor } from '../../worker/observer/provider.ts';
import { notesPrompt } from '../../worker/observer/task/prompts.ts';

interface Asked {
  reply: Promise<ModelReply>;
  /** The latest report. */
  usage: () => Usage | undefined;
  abort: () => void;
}

/** Starts one call to the chosen model, with no queue around it. */
export function askModel(core: Core, text = 'Some notes'): Asked {
  const stop = new AbortController();
  let usage: Usage | undefined;
  const reply = modelFor(core, targetOf(core))(notesPrompt({ path: 'notes.md', text }), {
    signal: stop.signal,
    onUsage: (reported) => (usage = reported),
  });
  return { reply, usage: () => usage, abort: () => stop.abort() };
}
