// The ingest functions, for events written as Claude Code gives them.
import { claudeResult, claudeUse } from '../../worker/agents/claude/calls.ts';
import { hooks } from '../../worker/agents/claude/hooks.ts';
import { promptingOf } from '../../worker/agents/claude/prompts.ts';
import type { Origin } from '../../worker/conversations/origin.ts';
import type { Core } from '../../worker/core/core.ts';
import type { Ingested } from '../../worker/ingest/admission.ts';
import { captureEvent } from '../../worker/ingest/events.ts';
import { ingestObservation } from '../../worker/ingest/observation.ts';
import { ingestPrompt } from '../../worker/ingest/prompt.ts';
import { ingestSummary } from '../../worker/ingest/summary.ts';

type From = Omit<Origin, 'agent'> & { agent?: string };

interface Call extends From {
  toolUseId: string;
  use?: { tool: string; input: unknown };
  result?: { response: unknown; isError: boolean };
}

export function takePrompt(core: Core, event: From & { text: string }): Ingested {
  return ingestPrompt(core, { agent: 'claude', ...promptingOf(event.text), ...event });
}

export function takeCall(core: Core, { use, result, ...event }: Call): Ingested {
  return ingestObservation(core, {
    agent: 'claude',
    ...event,
    use: use && claudeUse(use.tool, use.input),
    result: result && claudeResult(result.response, result.isError),
  });
}

export function takeReply(core: Core, event: From & { text: string }): Ingested {
  return ingestSummary(core, { agent: 'claude', ...event });
}

export function takeHook(core: Core, payload: unknown, startFolder?: string): void {
  const hook = hooks.read(payload, { startFolder });
  if (hook) captureEvent(core, hook.event);
}
