import { findConversation } from '../conversations/conversations.ts';
import type { Origin } from '../conversations/origin.ts';
import type { Core } from '../core/core.ts';
import { sealBatches } from '../jobs/batches.ts';
import type { ToolUse } from '../tool-calls/call.ts';
import { ingestObservation, type ToolResult } from './observation.ts';
import { ingestPrompt, type Prompting } from './prompt.ts';
import { ingestSummary } from './summary.ts';

/** What an agent's hook reports, in terms that are the same for every agent. */
export type HookEvent = Origin &
  (
    | { kind: 'start'; cause: 'new' | 'resume' | 'fork' | 'compaction' | 'subagent' }
    | ({ kind: 'prompt' } & Prompting)
    | { kind: 'before-call'; toolUseId: string; use: ToolUse }
    | { kind: 'after-call'; toolUseId: string; use: ToolUse; result: ToolResult }
    /** `text` is the agent's last reply, empty if the turn was cut short. */
    | { kind: 'turn-end'; text: string }
    | { kind: 'end' }
  );

/** Hands an event to the ingest function for it. Some report nothing to keep. */
export function captureEvent(core: Core, event: HookEvent): void {
  if (event.kind === 'prompt') ingestPrompt(core, event);
  else if (event.kind === 'after-call') ingestObservation(core, event);
  else if (event.kind === 'turn-end') ingestSummary(core, event);
  else if (event.kind === 'end') endConversation(core, event.sessionId);
}

/** Ends the open turn, if there is one. False if the conversation is unknown. */
export function endConversation(core: Core, sessionId: string): boolean {
  const conversation = findConversation(core.db, sessionId);
  if (!conversation) return false;
  // HEAD stands for an unknown branch: the user may have left the turn's branch long since.
  ingestSummary(core, { sessionId, agent: conversation.agent, cwd: conversation.folder, text: '', branch: 'HEAD' });
  sealBatches(core, sessionId);
  return true;
}
