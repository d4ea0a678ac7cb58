import { reasonOf } from '../contract/rpc.ts';
import { erasePayload } from '../conversations/messages.ts';
import { DAY } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { inSlices } from '../core/slices.ts';
import type { Db } from '../db/db.ts';
import { readNumber, writeNumber } from '../db/numbers.ts';
import { dropMemory } from '../memory/store.ts';
import { clearHookedTurns } from '../privacy/off-runs.ts';
import { removeOldBackups } from './backups.ts';

const ROWS_A_STEP = 200;
const PAGES_A_STEP = 64;

/** Erases the raw output of tool calls that are summarized and old, and deleted memories, and gives the space back. */
export async function sweep(core: Core, signal?: AbortSignal): Promise<void> {
  const { db, clock, settings } = core;
  const { rawDays } = settings.retention;
  clearHookedTurns(core);
  removeOldBackups(core);
  const deleted = db.values<number>('SELECT id FROM memories WHERE deleted_at < ?', clock.now() - DAY);
  db.transaction(() => deleted.forEach((id) => dropMemory(db, id)));

  const before = clock.now() - rawDays * DAY;
  let last = 0;
  const ageOut = (): boolean => {
    const rows = db
      .sql<{ id: number; old: number; raw: number }>(
        `SELECT message.id, ingested_at < ? AS old, message.kind = 'tool_result' AND phase = 'done' AS raw
         FROM pending_messages message LEFT JOIN jobs ON jobs.id = job_id WHERE message.id > ? ORDER BY message.id LIMIT ${ROWS_A_STEP}`,
      )
      .all(before, last);
    for (const { id, old, raw } of rows) if (old && raw) erasePayload(db, id);
    last = rows.at(-1)?.id ?? last;
    // Ids rise with the time of ingest.
    return rows.some(({ old }) => old);
  };
  if (rawDays > 0) await inSlices(db, ageOut, signal);
  core.changed('activity');
  await giveSpaceBack(db, signal);
}

export async function giveSpaceBack(db: Db, signal?: AbortSignal): Promise<void> {
  const shrink = (): boolean => {
    db.connection.pragma(`incremental_vacuum(${PAGES_A_STEP})`);
    return db.connection.pragma('freelist_count', { simple: true }) !== 0;
  };
  await inSlices(db, shrink, signal);
}

/** Sweeps a day after the last sweep, and whenever the retention changes. Returns the function that stops it. */
export function startRetention(core: Core): () => Promise<void> {
  const { db, clock } = core;
  const stop = new AbortController();
  let rawDays = core.settings.retention.rawDays;
  let sweeping = Promise.resolve();
  let cancel = (): void => {};

  const run = async (): Promise<void> => {
    try {
      await sweep(core, stop.signal);
      if (!stop.signal.aborted) writeNumber(db, 'swept at', clock.now());
      core.report('retention', null);
    } catch (error) {
      core.report('retention', `Old output could not be erased: ${core.db.storageFault(error) ?? reasonOf(error)}`);
    }
    schedule(DAY);
  };
  const schedule = (ms: number): void => {
    cancel();
    if (!stop.signal.aborted) cancel = clock.after(Math.max(0, ms), () => void (sweeping = sweeping.then(run)));
  };

  schedule(Math.min(DAY, (readNumber(db, 'swept at') ?? 0) + DAY - clock.now()));
  const unsubscribe = core.onChange(['settings'], () => {
    if (rawDays !== core.settings.retention.rawDays) schedule(0);
    rawDays = core.settings.retention.rawDays;
  });
  return async () => {
    unsubscribe();
    stop.abort();
    cancel();
    await sweeping;
  };
}
