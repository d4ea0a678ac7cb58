import type { Core } from '../../worker/core/core.ts';
import type { Db } from '../../worker/db/db.ts';
import { historyImporter } from '../../worker/import/history/importer.ts';
import type { Failure } from '../../worker/import/kit/importer.ts';

/** The stored messages in the order of their turns, each as its kind and label. A lone half is no message. */
export function storedMessages(db: Db): string[] {
  return db.values<string>(
    `SELECT kind || ': ' || label FROM pending_messages JOIN turns ON turns.id = turn_id
     WHERE job_id IS NOT NULL AND kind <> 'tool_result' ORDER BY started_at, turn_id, pending_messages.id`,
  );
}

/** Reads one file as an import would, with no job run. */
export async function importTranscript(core: Core, path: string, { onThread = false } = {}): Promise<void> {
  let failure: Failure | undefined;
  await historyImporter.readAll([{ path, bytes: onThread ? Infinity : 0 }], {
    core,
    importId: 1,
    local: true,
    folders: [],
    signal: new AbortController().signal,
    progress() {},
    ended: (reason) => (failure = reason),
  });
  if (failure) throw new Error(failure.reason, { cause: failure.bug });
}
