import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect } from 'vitest';
import type { MessageCounts } from '../../worker/contract/activity.ts';
import type { Pause } from '../../worker/contract/status.ts';
import { sealBatches } from '../../worker/jobs/batches.ts';
import type { MockModel, Responder } from './mock-model.ts';
import { testWorker, type TestWorker } from './test-worker.ts';

interface TestQueue extends TestWorker {
  model: MockModel;
  messages: () => Promise<MessageCounts>;
  paused: () => Promise<Pause | null>;
  /** How many requests await their answer. */
  open: () => number;
  /** One batch, with no summary. */
  batch: (commands: string[], sessionId?: string) => void;
  /** Waits until no call is running or about to start. */
  settle: () => Promise<void>;
  /** Skips each backoff until nothing is pending. */
  drain: () => Promise<void>;
}

/** A worker whose observer calls the mock model. */
export async function testQueue(
  kind: 'claude' | 'openai',
  respond: Responder,
  dailyTokens?: number,
): Promise<TestQueue> {
  const tested = await testWorker({ observer: { kind }, budget: { dailyTokens } });
  const { core, clock, ask, sandbox } = tested;
  const { model } = sandbox;
  if (kind === 'openai') core.updateSettings({ observer: { baseUrl: `${model.url}/v1`, model: 'small' } });
  model.respond = respond;
  const messages = async (): Promise<MessageCounts> => (await ask('status')).messages;

  async function isBusy(): Promise<boolean> {
    let changed = false;
    const unsubscribe = core.onChange(['activity', 'status', 'settings'], () => (changed = true));
    const { budget } = await ask('usage.report', { days: 1 });
    await nextTurn();
    unsubscribe();
    return (
      changed ||
      budget.reserved > 0 ||
      Boolean(core.db.value("SELECT 1 FROM jobs WHERE phase IN ('extracting', 'auditing')"))
    );
  }

  return {
    ...tested,
    model,
    messages,
    paused: async () => (await ask('status')).paused,
    open: () => model.requests.filter(({ open }) => open).length,
    batch(commands, sessionId = 's1') {
      tested.turn({ commands, sessionId });
      sealBatches(core, sessionId);
    },
    settle: () => expect.poll(isBusy, { interval: 5 }).toBe(false),
    drain: () =>
      expect
        .poll(
          async () => {
            if (!(await isBusy())) clock.advance(10_000);
            return (await messages()).pending;
          },
          { interval: 5 },
        )
        .toBe(0),
  };
}
