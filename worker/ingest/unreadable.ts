import { insertMessage } from '../conversations/messages.ts';
import type { Origin } from '../conversations/origin.ts';
import type { Core } from '../core/core.ts';
import { insertJob } from '../jobs/insert.ts';
import { inConversation, type Ingested } from './admission.ts';
import { turnOf } from './turns.ts';

/** Records a transcript line that could not be read as a failed message. Nothing of its text is stored. */
export function ingestUnreadable(
  core: Core,
  event: Origin & Required<Pick<Origin, 'line'>> & { reason: string },
): Ingested {
  return inConversation(core, event, ({ at, conversation }) => {
    const turn = turnOf(core, conversation, event, at);
    const jobId = insertJob(core, turn, event, { kind: 'unreadable', at, phase: 'failed', failedReason: event.reason });
    return {
      ok: true,
      id: insertMessage(core, turn, event, {
        kind: 'unreadable',
        key: event.line.id,
        body: '',
        label: event.reason,
        at,
        jobId,
      }),
    };
  });
}
