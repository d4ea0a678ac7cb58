import assert from 'node:assert/strict';
import { Core } from '../../worker/core/core.ts';
import { indexFaults } from '../../worker/search/check.ts';
import { createSearch } from '../../worker/search/search.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { checkLedger } from './ledger.ts';
import type { Bill } from './provider.ts';

/** Asserts what must hold of the store after a stress run, and counts what is in it. */
export async function checkStore(sandbox: Sandbox, promised: string[], bills: Bill[]): Promise<Record<string, number>> {
  const core = new Core({ env: sandbox.env, lock: true });
  const { db } = core;
  const count = (from: string): number => db.value<number>(`SELECT count(*) FROM ${from}`) ?? 0;
  const messages = (status: string): number =>
    count(
      `pending_messages message JOIN jobs ON jobs.id = job_id WHERE message.kind <> 'tool_result' AND status = '${status}'`,
    );
  try {
    const labels = db.values<string>(
      "SELECT label FROM pending_messages WHERE kind <> 'tool_result' AND job_id IS NOT NULL AND label <> ''",
    );
    const stored = new Set(labels);
    const lost = promised.filter((marker) => !stored.has(marker));
    const doubled = labels.length - stored.size;
    assert.deepEqual(lost, [], 'acknowledged events were lost');
    assert.equal(doubled, 0, 'events were stored twice');
    assert.equal(messages('pending') + messages('cancelled'), 0, 'messages are neither summarized nor failed');
    assert.ok(messages('summarized') > 0, 'nothing was summarized');
    assert.equal(count('pending_messages WHERE job_id IS NULL'), 0, 'calls are unpaired');

    // The mock makes one new memory in each valid reply, so a job that was merged twice would have two.
    const results = '(SELECT count(*) FROM memory_sources WHERE job_id = jobs.id)';
    assert.equal(
      count(`jobs WHERE observer = 'claude' AND ${results} <> (phase = 'done')`),
      0,
      'jobs were not merged exactly once',
    );
    const [summarized, failed] = [messages('summarized'), messages('failed')];
    assert.deepEqual(db.row('SELECT sum(summarized) AS summarized, sum(failed) AS failed FROM projects'), {
      summarized,
      failed,
    });

    const spending = checkLedger(db, bills);

    assert.deepEqual(db.connection.pragma('integrity_check'), [{ integrity_check: 'ok' }]);
    assert.deepEqual(db.connection.pragma('foreign_key_check'), []);
    const search = createSearch(core, { background: false });
    await search.catchUp();
    await search.close();
    assert.deepEqual(indexFaults(db), []);
    return { lost: lost.length, doubled, summarized, failed, ...spending };
  } finally {
    core.close();
  }
}
