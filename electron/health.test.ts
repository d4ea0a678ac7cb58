import { expect, test } from 'vitest';
import type { Status } from '../worker/contract/status.ts';
import { iconOf, newTroubles, type Condition } from './health.ts';

const running = (change: Partial<Status> = {}, pending = 0): Condition => ({
  worker: { state: 'running' },
  status: {
    messages: { pending, failed: 0, summarized: 0, cancelled: 0 },
    health: pending > 0 ? 'working' : 'idle',
    paused: null,
    problems: [],
    capturePaused: false,
    ...change,
  } as Status,
});
const paused = (reason: string) => running({ health: 'paused', paused: { cause: 'provider', reason, retryAt: 0 } }, 3);
const stalled = running({ health: 'failing', problems: [{ key: 'stall', message: 'Nothing is stored.' }] }, 3);

test('a pause is told once, however often its probes come and go, and again after the queue has caught up', () => {
  const untold = newTroubles();
  const bodies = (...conditions: Condition[]) => conditions.flatMap(untold).map(({ body }) => body);
  const restarting: Condition = { worker: { state: 'starting' }, status: undefined };

  expect(bodies(paused('first'), running({}, 3), paused('second'), restarting, paused('third'))).toEqual(['first']);
  expect(bodies(running(), paused('later'))).toEqual(['later']);
});

test('a stall, a failure and a stopped worker are each told once, and open their cause', () => {
  const failed = running({ health: 'failing' });
  const stopped: Condition = { worker: { state: 'stopped', reason: 'The disk is full.' }, status: undefined };

  expect([stalled, stalled, failed, failed, stopped, stopped].flatMap(newTroubles())).toMatchObject([
    { body: 'Nothing is stored.', opens: 'activity' },
    { opens: 'failures' },
    { body: 'The disk is full.', opens: 'activity' },
  ]);
});

test('the icon shows the worst of what is going on', () => {
  expect(iconOf(running({}, 1))).toBe('working');
  expect(iconOf(running({ capturePaused: true }, 1))).toBe('paused');
  expect(iconOf(running({ capturePaused: true, health: 'failing' }))).toBe('failing');
  expect(iconOf({ worker: { state: 'restarting', reason: '' }, status: undefined })).toBe('failing');
});
