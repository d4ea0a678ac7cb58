import { expect, test } from 'vitest';
import { takeCall } from '../../../e2e/support/from-claude.ts';
import { testWorker } from '../../../e2e/support/test-worker.ts';
import { edit, turn } from '../../../e2e/support/turns.ts';
import type { TurnMaterial } from '../task/types.ts';
import { auditLocally, extractLocally } from './index.ts';

function relation(earlier: TurnMaterial, later: TurnMaterial) {
  const [[old], [candidate]] = [extractLocally(earlier), extractLocally(later)];
  expect(old && candidate).toBeDefined();
  return auditLocally({ ...candidate!, number: 1, at: 2, shortlist: [{ ...old!, id: 7, at: 1 }] })?.relation;
}

test.each([
  ['Use library A', 'replace A with B', 'supersedes'],
  ['Use moment.js for dates.', 'Switch from moment to date-fns, it is smaller.', 'supersedes'],
  ['Always use npm.', 'Use pnpm instead of npm.', 'supersedes'],
  ['Use tabs for indentation.', 'Use spaces for indentation.', 'supersedes'],
  ['We use lodash.', 'Stop using lodash.', 'supersedes'],
  ['Always squash commits on merge.', 'Never squash commits on merge.', 'supersedes'],
  ['Verwende Jest für Tests.', 'Ersetze Jest durch Vitest.', 'supersedes'],
  ['使用 moment 处理日期', '把 moment 替换为 dayjs', 'supersedes'],
  ['Use zod for validation.', "Let's go with Zod.", 'duplicate'],
  ['Always run the linter before committing.', 'Remember to run lint before every commit.', 'duplicate'],
  ['Always run the linter before committing.', 'Always run the tests before committing.', undefined],
  ['Use Redis for sessions.', 'Replace Redis with SQS for the job queue.', undefined],
  ['Use Redis for sessions.', 'Use Redis for rate limits.', undefined],
  ['Use Redis for sessions.', 'Use Postgres for orders.', undefined],
  ['Never use lodash.', 'Never use jQuery.', undefined],
])('"%s" and "%s": %s, in either order', (one, other, expected) => {
  expect([relation(turn(one), turn(other)), relation(turn(other), turn(one))]).toEqual([expected, expected]);
});

const fix = (reply: string, after: string, path = 'cart.ts') =>
  turn('Fix it', [edit(path, 'return total;', after)], reply);

test('the same edit in other words is a duplicate', () => {
  expect(
    relation(
      fix('Fixed the crash on an empty cart.', 'return total ?? 0;'),
      fix('Baskets with no items work now.', 'return total ?? 0;'),
    ),
  ).toBe('duplicate');
});

test('the same fix made again another way replaces the first', () => {
  expect(
    relation(
      fix('Fixed the crash on an empty cart.', 'return total ?? 0;'),
      fix('An empty cart no longer crashes.', 'return total || 0;'),
    ),
  ).toBe('supersedes');
});

test.each([
  [
    fix('Added a check of the email field in the form.', 'check(email);'),
    fix('Added a check of the phone field in the form.', 'check(phone);'),
  ],
  [fix('Fixed the crash on an empty cart.', 'return a;'), fix('Fixed the rounding of discounts.', 'return b;')],
  [fix('Fixed the stale cache in loadOrder.', 'return a;'), fix('Fixed the stale cache in saveOrder.', 'return b;')],
  [
    fix('Fixed the crash on an empty list.', 'return 0;'),
    fix('Fixed the crash on an empty list.', 'return 0;', 'wishes.ts'),
  ],
])('different work is new: %#', (earlier, later) => {
  expect(relation(earlier, later)).toBeUndefined();
});

test("a turn's last batch replaces what an earlier one knew of the same work", () => {
  const [first, second] = [edit('cart.ts', 'a', 'b'), edit('tax.ts', 'c', 'd')];
  const prompt = 'Add VAT to the cart';
  const last = {
    ...turn(prompt, [second], 'I added VAT at checkout.'),
    prompts: [],
    otherPrompts: [prompt],
    earlierCalls: [first],
  };
  expect(relation(turn(prompt, [first], null), last)).toBe('supersedes');
});

test.each([false, true])(
  'the later choice is current, whichever is processed first (reversed: %s)',
  async (reversed) => {
    const { turn: ingest, core, clock } = await testWorker();
    const turns = [
      { prompt: 'Use library A', at: clock.now() - 9000 },
      ...['zod', 'vite', 'pino'].map((name) => ({ prompt: `Use ${name}`, at: clock.now() - 5000 })),
      { prompt: 'Replace A with B', at: clock.now() - 1000 },
    ];
    for (const [index, each] of (reversed ? turns.toReversed() : turns).entries()) {
      ingest({ ...each, sessionId: `s${index}`, reply: 'OK.' });
      await expect.poll(() => core.db.value("SELECT count(*) FROM jobs WHERE status = 'pending'")).toBe(0);
    }
    expect(
      core.db
        .sql(
          'SELECT old.title AS old, new.title AS new FROM memories old JOIN memories new ON new.id = old.superseded_by',
        )
        .all(),
    ).toEqual([{ old: 'Use library A', new: 'Replace A with B' }]);
  },
);

test('five decisions survive 200 subagent reads, and 27 rewordings of one fix are one memory', async () => {
  const { turn: ingest, core, sandbox } = await testWorker();
  const decisions = [
    'Postgres for orders',
    'Redis for sessions',
    'zod for validation',
    'pino for logs',
    'SQS for mail',
  ];
  for (const decision of decisions) ingest({ prompt: `Use ${decision}.`, reply: 'Understood.' });
  const file_path = `${sandbox.project}/cart.ts`;
  const observe = (promptId: string, toolUseId: string, tool: string, input: object) =>
    takeCall(core, {
      sessionId: 's1',
      cwd: sandbox.project,
      promptId,
      toolUseId,
      subagent: tool === 'Read',
      use: { tool, input: { file_path, ...input } },
      result: { response: 'ok', isError: false },
    });
  for (let read = 0; read < 200; read++) observe('reads', `read${read}`, 'Read', { offset: read });
  ingest({ promptId: 'reads', reply: '' });
  for (const verb of ['Fixed', 'Mended', 'Stopped'])
    for (const fault of ['crash', 'exception', 'error'])
      for (const place of ['an empty cart', 'a basket with no items', 'checkout']) {
        const promptId = `${verb} the ${fault} on ${place}.`;
        ingest({ promptId, prompt: `Look into the ${fault} on ${place}` });
        observe(promptId, promptId, 'Edit', { old_string: 'return total;', new_string: 'return total ?? 0;' });
        ingest({ promptId, reply: promptId });
      }
  await expect.poll(() => core.db.value("SELECT count(*) FROM jobs WHERE status = 'pending'")).toBe(0);
  expect(core.db.values("SELECT title FROM memories WHERE current AND kind = 'observation' ORDER BY id")).toEqual([
    ...decisions.map((decision) => `Use ${decision}`),
    'Fixed the crash on an empty cart (cart.ts)',
  ]);
});
