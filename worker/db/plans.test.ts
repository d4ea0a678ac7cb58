import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { postHook } from '../../e2e/support/hook.ts';
import { FIXTURES } from '../../e2e/support/sandbox.ts';
import { testWorker } from '../../e2e/support/test-worker.ts';
import { MESSAGE_STATUSES } from '../contract/activity.ts';

/** A walk along an index, which its LIMIT ends, is no scan. Nor is a pass over a subquery's few rows. */
const SCAN =
  /^SCAN (pending_messages|payloads|jobs|turns|conversations|memor\w+|receipt\w*|model_\w+|search_documents|message|call|part)$/;

test("no query on a hook's or a list's path scans a table that grows", async () => {
  const { ask, core, sandbox } = await testWorker();
  const prepared = vi.spyOn(core.db, 'sql');
  const folder = join(FIXTURES, 'claude-code/hooks');
  const hooks = readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  for (const hook of [...hooks, ...hooks.map((hook) => ({ ...hook, session_id: 'next' }))])
    await postHook(sandbox, hook);
  await expect.poll(async () => (await ask('status')).memories).toBeGreaterThan(0);

  const sessionId = hooks[0].session_id;
  for (const projectId of [undefined, 1]) {
    for (const status of MESSAGE_STATUSES) {
      await ask('conversations.list', { projectId, status });
      await ask('jobs.list', { projectId, status });
      await ask('jobs.list', { projectId, status, sessionId });
    }
    await ask('jobs.failures', { projectId });
    await ask('memories.list', { projectId, type: 'bugfix' });
    await ask('memories.overview', { projectId });
    await ask('recap', { projectId, since: 0 });
    await ask('graph.around', { projectId });
    await ask('usage.report', { projectId, days: 30 });
  }
  await ask('conversations.get', { sessionId });
  await ask('conversations.turns', { sessionId });
  await ask('turns.calls', { id: 1 });
  await ask('recall.receipts', { sessionId: 'next' });
  await ask('memories.get', { id: 1 });
  await ask('why', { projectId: 1, path: 'math.js' });
  await ask('messages.get', { id: 2 });
  await ask('search', { q: 'add function' });

  const texts = new Set(prepared.mock.results.map(({ value }) => value.source as string));
  expect(texts.size).toBeGreaterThan(80);
  const scans = [...texts].filter((text) =>
    core.db.connection
      .prepare<[], { detail: string }>(`EXPLAIN QUERY PLAN ${text.replace(/\+(\?|@\w+)/g, '+1')}`)
      .all()
      .some(({ detail }) => SCAN.test(detail)),
  );
  expect(scans).toEqual([]);
});
