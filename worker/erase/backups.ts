// An upgrade's backup holds the same text as the store, so the same promises hold for it.
import Database from 'better-sqlite3';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../core/clock.ts';
import type { Core } from '../core/core.ts';
import { entriesIfAny, statIfAny } from '../core/files.ts';
import { runSlice } from '../core/slices.ts';
import { Db } from '../db/db.ts';
import { emptyIndex, TEXT_COLUMNS } from '../db/migrations/format-1-text.ts';
import { backupOf } from '../db/open.ts';
import { wipeTraces } from '../db/wipe.ts';
import { redactJson } from '../text/clean.ts';
import { REDACTED, redactSecrets } from '../text/redact.ts';
import type { Source } from '../text/secrets/files.ts';

const KEPT_FOR = 7 * DAY;

/** What the user deletes, and output that ages out, must not live on in a backup. */
export function removeOldBackups({ paths, clock }: Core): void {
  for (const name of entriesIfAny(paths.backups).filter((one) => one.startsWith('cairn-format-'))) {
    const path = join(paths.backups, name);
    if ((statIfAny(path)?.mtimeMs ?? Infinity) < clock.now() - KEPT_FOR) rmSync(path, { force: true });
  }
}

/** Call it once the store's own rows are redacted. */
export async function redactBackup({ db, paths }: Core, signal: AbortSignal): Promise<void> {
  const path = backupOf(paths.backups, 1);
  if (!existsSync(path)) return;
  const backup = new Db(new Database(path));
  try {
    backup.connection.pragma('secure_delete = ON');
    const steps = redactRows(backup, db);
    while (!signal.aborted && runSlice(backup, () => !steps.next().done)) await db.nextSlice();
    await wipeTraces(backup, signal);
  } catch (error) {
    // Forget may have removed it meanwhile.
    if (existsSync(path)) throw error;
  } finally {
    backup.close();
  }
}

/** One value at each step. */
function* redactRows(backup: Db, store: Db): Generator<void> {
  for (const { table, key, column, update } of TEXT_COLUMNS) {
    const next = backup.sql<{ id: number | string; text: string | null }>(
      `SELECT ${key} AS id, ${column} AS text FROM ${table} WHERE ${key} > ? ORDER BY ${key} LIMIT 1`,
    );
    for (let row = next.get(key === 'session_id' ? '' : 0); row; row = next.get(row.id), yield) {
      const { id, text } = row;
      const current = store.value<string | null>(`SELECT ${column} FROM ${table} WHERE ${key} = ?`, id);
      if (text === null || text === current) continue;
      // The store knew which file or command each text came from. Of a text that it no longer has, assume the worst.
      const source = table === 'payloads' ? 'secrets' : undefined;
      const redacted = current?.includes(REDACTED) ? current : redactText(text, source);
      if (redacted !== text) backup.sql(update).run(redacted, id);
    }
  }
  yield* emptyIndex(backup.connection);
}

function redactText(text: string, source: Source | undefined): string {
  try {
    return redactJson(text, source);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return redactSecrets(text, source);
  }
}
