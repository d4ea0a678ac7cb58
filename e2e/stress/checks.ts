import assert from 'node:assert/strict';
import { Core } from '../../worker/core/core.ts';
import { Db } from '../../worker/db/db.ts';
import { indexFaults } from '../../worker/search/check.ts';
import { createSearch } from '../../worker/search/search.ts';
import { filesHolding } from '../support/files-holding.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { checkLedger } from './ledger.ts';
import type { Bill } from './provider.ts';
import type { Released } from './upgrade.ts';

interface Run {
  promised: string[];
  forgotten: string[];
  bills: Bill[];
  released: Released;
}

export function storedMarkers(db: Db): string[] {
  return db.values(
    "SELECT label FROM pending_messages WHERE kind <> 'tool_result' AND job_id IS NOT NULL AND label LIKE '% event %'",
  );
}

/** Asserts what must hold of the store after a stress run, and counts what is in it. */
export async function checkStore(sandbox: Sandbox, run: Run): Promise<Record<string, number>> {
  const { promised, forgotten, bills, released } = run;
  assert.deepEqual(
    forgotten.flatMap((word) => filesHolding(sandbox.data, word)),
    [],
    'forgotten words are on disk',
  );
  const core = new Core({ env: sandbox.env, lock: true });
  const { db } = core;
  const count = (from: string): number => db.value<number>(`SELECT count(*) FROM ${from}`) ?? 0;
  const messages = (status: string): number =>
    count(
      `pending_messages message JOIN jobs ON jobs.id = job_id WHERE message.kind <> 'tool_result' AND status = '${status}'`,
    );
  try {
    const labels = storedMarkers(db);
    const stored = new Set(labels);
    const lost = promised.filter((marker) => !stored.has(marker));
    const doubled = labels.length - stored.size;
    assert.deepEqual(lost, [], 'acknowledged events were lost');
    assert.equal(doubled, 0, 'events were stored twice');
    const ids = new Set(db.values<number>('SELECT id FROM pending_messages'));
    assert.deepEqual(
      released.messageIds.filter((id) => !ids.has(id)),
      [],
      'the upgrade lost messages',
    );
    assert.equal(messages('pending'), 0, 'messages are neither summarized nor failed');
    assert.equal(count(`jobs WHERE status = 'cancelled' AND id > ${released.lastJob}`), 0, 'jobs were cancelled');
    assert.ok(messages('summarized') > 0, 'nothing was summarized');
    assert.equal(
      count(`pending_messages WHERE job_id IS NULL AND id > ${Math.max(...released.messageIds)}`),
      0,
      'calls are unpaired',
    );

    // The mock makes one new memory in each valid reply, so a job that was merged twice would have two.
    const results = '(SELECT count(*) FROM memory_sources WHERE job_id = jobs.id)';
    assert.equal(
      count(`jobs WHERE id > ${released.lastJob} AND observer = 'claude' AND ${results} <> (phase = 'done')`),
      0,
      'jobs were not merged exactly once',
    );
    const [summarized, failed] = [messages('summarized'), messages('failed')];
    assert.deepEqual(db.row('SELECT sum(summarized) AS summarized, sum(failed) AS failed FROM projects'), {
      summarized,
      failed,
    });

    const spending = checkLedger(db, bills, released.lastCall);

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
