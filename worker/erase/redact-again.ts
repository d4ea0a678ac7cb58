import { redactNextMessage, TITLES, TURN_BRANCHES } from '../conversations/stored-text.ts';
import { Backoff } from '../core/backoff.ts';
import type { Core } from '../core/core.ts';
import { inSlices } from '../core/slices.ts';
import type { Db } from '../db/db.ts';
import type { StoredText } from '../db/stored-text.ts';
import { wipeTraces } from '../db/wipe.ts';
import { JOB_TEXT } from '../jobs/stored-text.ts';
import { MEMORY_TEXT } from '../memory/stored-text.ts';
import { oweRedaction, redactionOwed } from '../privacy/redaction-owed.ts';
import { RECEIPT_TEXT } from '../receipts/stored-text.ts';
import type { Search } from '../search/search.ts';
import { redactJson } from '../text/clean.ts';
import { redactSecrets } from '../text/redact.ts';
import { redactBackup } from './backups.ts';

/** Each comes after those that it is made from, so that a copy made during the pass is reached too. */
const AFTER_MESSAGES = [TITLES, TURN_BRANCHES, JOB_TEXT, MEMORY_TEXT, RECEIPT_TEXT];

/** Redacts the whole store again in the background, whenever that is owed. A pass that is cut short starts over. */
export function startRedactingAgain(core: Core, search: Search): { close(): Promise<void> } {
  const { db } = core;
  const backoff = new Backoff();
  let pass: { stop: AbortController; ended: Promise<void> } | undefined;
  let cancelRetry: (() => void) | undefined;

  async function redactAll(signal: AbortSignal): Promise<void> {
    try {
      if (redactionOwed(core) === 'rows') {
        const rows = redactRows(db);
        await inSlices(db, () => !rows.next().done, signal);
        if (signal.aborted) return;
        oweRedaction(db, 'traces');
        core.changed('activity', 'memories', 'receipts');
      }
      await search.purge(signal);
      await wipeTraces(db, signal);
      await redactBackup(core, signal);
      if (signal.aborted) return;
      oweRedaction(db, 'nothing');
      core.report('redaction', null);
    } catch (error) {
      if (signal.aborted) return;
      core.report(
        'redaction',
        `Secrets are not yet removed from older text. ${core.explain(error)} Cairn keeps trying.`,
      );
      cancelRetry = core.clock.after(backoff.next(), follow);
    }
  }

  function follow(): void {
    cancelRetry?.();
    pass?.stop.abort();
    if (!core.settings.redactSecrets) oweRedaction(db, 'rows');
    if (redactionOwed(core) === 'nothing') return;
    const stop = new AbortController();
    pass = { stop, ended: (pass?.ended ?? Promise.resolve()).then(() => redactAll(stop.signal)) };
  }

  let redacts = core.settings.redactSecrets;
  const unsubscribe = core.onChange(['settings'], () => {
    if (redacts !== core.settings.redactSecrets) follow();
    redacts = core.settings.redactSecrets;
  });
  follow();

  return {
    async close() {
      unsubscribe();
      cancelRetry?.();
      pass?.stop.abort();
      await pass?.ended;
    },
  };
}

/** One row at each step. */
function* redactRows(db: Db): Generator<void> {
  for (let id: number | undefined = 0; id !== undefined; yield) id = redactNextMessage(db, id);
  for (const table of AFTER_MESSAGES)
    for (let key: StoredText['firstKey'] | undefined = table.firstKey; key !== undefined; yield)
      key = redactNextRow(db, table, key);
}

function redactNextRow<Key>(db: Db, { next, json, update }: StoredText, after: Key): Key | undefined {
  const row = db.sql<{ key: Key }>(next).get(after);
  if (!row) return undefined;
  const changed = Object.entries<unknown>(row).flatMap(([column, text]) => {
    if (column === 'key' || typeof text !== 'string') return [];
    const redacted = json?.includes(column) ? redactJson(text) : redactSecrets(text);
    return redacted === text ? [] : [[column, redacted] as const];
  });
  if (changed.length > 0) db.sql(update).run({ ...row, ...Object.fromEntries(changed) });
  return row.key;
}
