import { expect, test } from 'vitest';
import { testWorker } from '../e2e/support/test-worker.ts';
import { importFault, writeFault } from './borders.ts';
import { LAYERS } from './layers.ts';

test.for([
  ['worker/jobs/a.ts', '../recall/recall.ts', 'does not come before it'],
  ['worker/observer/local/a.ts', '../provider.ts', 'does not come before it'],
  ['worker/agents/codex/a.ts', '../claude/calls.ts', 'does not come before it'],
  ['worker/views/a.ts', '../agents/claude/calls.ts', 'only through'],
  ['worker/search-engine/a.ts', '../db/db.ts', 'is a library'],
  ['worker/new/a.ts', '../db/db.ts', 'has no place'],
  ['worker/jobs/deep/a.ts', '../jobs.ts', 'has no place'],
  ['renderer/memory/a.ts', '../../worker/core/core.ts', 'only worker/contract'],
  ['electron/a.ts', '../renderer/ui/format.ts', 'does not come before it'],
])('%s may not import %s', ([file, specifier, why]) => {
  expect(importFault(file!, specifier!)).toContain(why);
});

test('a new agent needs no entry, and imports what comes before it', () => {
  expect(importFault('worker/agents/gemini/agent.ts', '../kit/agent.ts')).toBeUndefined();
  expect(importFault('worker/agents/agents.ts', './gemini/agent.ts')).toBeUndefined();
});

test.for([
  'INSERT OR IGNORE INTO jobs VALUES (1)',
  'WITH x AS (SELECT 1)\nUPDATE jobs SET open = 0',
  'DELETE FROM main.jobs',
  'DELETE FROM ${}',
])('only its owner may run %j', (sql) => {
  expect(writeFault('worker/recall/a.ts', sql)).toBeDefined();
  expect(writeFault('worker/jobs/a.ts', sql) === undefined).toBe(sql.includes('jobs'));
});

test('each table has exactly one owner', async () => {
  const { db } = (await testWorker()).core;
  const tables = db.values<string>(
    "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'",
  );
  expect(LAYERS.flatMap(({ writes }) => writes ?? []).sort()).toEqual(tables.sort());
});
