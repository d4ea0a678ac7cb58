import type { Core } from '../core/core.ts';
import { insertJob } from '../queue/batches.ts';
import { inConversation } from './admission.ts';
import type { Ingested, Origin } from './origin.ts';
import { insertRow } from './rows.ts';
import { turnOf } from './turns.ts';

/** Records a transcript line that could not be read as a failed message. Nothing of its text is stored. */
export function ingestUnreadable(
  core: Core,
  event: Origin & Required<Pick<Origin, 'line'>> & { reason: string },
): Ingested {
  return inConversation(core, event, ({ at, conversation }) => {
    const turn = turnOf(core, conversation, event, at);
    const jobId = insertJob(core, turn, event, { kind: 'unreadable', at, failedReason: event.reason });
    return {
      ok: true,
      id: insertRow(core, turn, event, {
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
