import Database from 'better-sqlite3';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Db } from '../../worker/db/db.ts';
import { startCairn } from '../support/cairn.ts';
import type { Random } from '../support/random.ts';
import { FIXTURES, type Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

/** What the store held before the run. Ids only rise, so later rows are the run's own. */
export interface Released {
  messageIds: number[];
  lastJob: number;
  lastCall: number;
}

/** Starts from a store of format 1, with enough rows that its upgrade takes a while. */
export function plantReleasedStore(sandbox: Sandbox): Released {
  const path = sandbox.write('.cairn/cairn.db', readFileSync(join(FIXTURES, 'format-1/cairn.db')));
  const db = new Db(new Database(path));
  db.connection.exec(`
    WITH RECURSIVE copy (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < 2000)
    INSERT INTO pending_messages (session_id, turn_id, job_id, kind, tool_use_id, label, at, ingested_at)
    SELECT session_id, turn_id, job_id, kind, 'copy ' || n, label, at, ingested_at FROM copy, (
      SELECT message.* FROM pending_messages message JOIN jobs ON jobs.id = job_id
      WHERE message.kind = 'prompt' AND phase = 'done' LIMIT 1);
    INSERT INTO payloads SELECT id, label FROM pending_messages WHERE tool_use_id LIKE 'copy %';
    UPDATE jobs SET messages = messages + 2000 WHERE id = (SELECT job_id FROM pending_messages WHERE tool_use_id = 'copy 1')`);
  const released = {
    messageIds: db.values<number>('SELECT id FROM pending_messages'),
    ...db.row<Omit<Released, 'messageIds'>>(
      'SELECT (SELECT max(id) FROM jobs) AS lastJob, (SELECT max(id) FROM model_calls) AS lastCall',
    ),
  };
  db.close();
  return released;
}

/** Kills the worker ever later in its upgrade, until one gets through. Gives how many were cut short. */
export async function killDuringUpgrade(sandbox: Sandbox, random: Random): Promise<number> {
  const backups = join(sandbox.data, 'backups');
  for (let kills = 0; ; kills++) {
    rmSync(backups, { recursive: true, force: true });
    const worker = startCairn(sandbox, ['serve']);
    await until('the upgrade begins', () => existsSync(backups));
    await sleep(random.int(0, 4 * 2 ** kills));
    await worker.kill();
    const store = new Database(join(sandbox.data, 'cairn.db'), { readonly: true });
    const format = store.pragma('user_version', { simple: true });
    store.close();
    if (format !== 1) return kills;
  }
}
