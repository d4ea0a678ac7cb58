import type { Core } from '../../worker/core/core.ts';
import { modelFor } from '../../worker/observer/model.ts';
import { notesPrompt } from '../../worker/observer/prompts.ts';
import type { ModelReply, Usage } from '../../worker/observer/types.ts';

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
  const reply = modelFor(core)(notesPrompt({ path: 'notes.md', text }), {
    signal: stop.signal,
    onUsage: (reported) => (usage = reported),
  });
  return { reply, usage: () => usage, abort: () => stop.abort() };
}
