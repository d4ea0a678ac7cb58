import type { HookPayload } from '../contract/hook.ts';
import type { Core } from '../core/core.ts';
import { sealBatches } from '../queue/batches.ts';
import { findConversation } from './conversations.ts';
import { ingestObservation } from './observation.ts';
import type { Origin } from './origin.ts';
import { ingestPrompt } from './prompt.ts';
import { ingestSummary } from './summary.ts';

const MACHINE_SOURCES = new Set(['system', 'loop_wakeup', 'schedule_wakeup', 'poll_event']);

/** Hands what a hook reports to the ingest function for it. Most events report nothing to keep. */
export function captureHook(core: Core, hook: HookPayload, startFolder?: string): void {
  const origin: Origin = {
    sessionId: hook.session_id,
    cwd: hook.cwd,
    startFolder,
    promptId: hook.prompt_id,
    subagent: Boolean(hook.agent_id),
    agentId: hook.agent_id,
  };
  switch (hook.hook_event_name) {
    case 'UserPromptSubmit':
      ingestPrompt(core, { ...origin, text: hook.prompt ?? '', byMachine: MACHINE_SOURCES.has(hook.source ?? '') });
      break;
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const isError = hook.hook_event_name === 'PostToolUseFailure';
      ingestObservation(core, {
        ...origin,
        toolUseId: hook.tool_use_id ?? '',
        use: { tool: hook.tool_name ?? '', input: hook.tool_input },
        result: { response: isError ? hook.error : hook.tool_response, isError },
      });
      break;
    }
    case 'Stop':
      ingestSummary(core, { ...origin, text: hook.last_assistant_message ?? '' });
      break;
    // After an API error the last message is that error, not a reply.
    case 'StopFailure':
    case 'Interrupt':
      ingestSummary(core, { ...origin, text: '' });
      break;
    case 'SessionEnd':
      endConversation(core, hook.session_id);
      break;
  }
}

/** Ends the open turn, if there is one. False if the conversation is unknown. */
export function endConversation(core: Core, sessionId: string): boolean {
  const conversation = findConversation(core.db, sessionId);
  if (!conversation) return false;
  ingestSummary(core, { sessionId, cwd: conversation.folder, text: '' });
  sealBatches(core, sessionId);
  return true;
}
