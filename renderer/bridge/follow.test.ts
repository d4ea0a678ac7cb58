import { EventEmitter } from 'node:events';
import { setImmediate as settle } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { HostInfo, WorkerState } from '../../worker/contract/host.ts';
import { follow } from './follow.ts';
import { useHost } from './host.ts';

const become = (worker: WorkerState) => useHost.setState({ worker } as HostInfo, true);

/** Follows a load that the test answers by hand. */
function followed() {
  const events = new EventEmitter();
  const on = (name: string, listener: () => void) => {
    events.on(name, listener);
    return () => events.off(name, listener);
  };
  vi.stubGlobal('window', { cairn: { on } });
  become({ state: 'running' });
  const loads: { extending: boolean; answer: (value: string) => Promise<void> }[] = [];
  const shown: unknown[] = [];
  const following = follow<string>(
    ['memories'],
    (extending) =>
      new Promise((resolve) => loads.push({ extending, answer: (value) => settle(resolve({ ok: true, value })) })),
    (reply) => shown.push(reply.ok && reply.value),
  );
  onTestFinished(following.stop);
  return { ...following, loads, shown, change: (topic: string) => events.emit('changed', { topics: [topic] }) };
}

test('a burst of changes costs one more load, and other topics none', async () => {
  const { loads, shown, change } = followed();
  for (let n = 0; n < 100; n++) change('memories');
  await loads[0]!.answer('first');
  await loads[1]!.answer('second');
  change('usage');
  expect([loads.length, shown]).toEqual([2, ['first', 'second']]);
});

test('an answer from before a restart is dropped, and nothing is asked until the worker runs', async () => {
  const { loads, shown } = followed();
  become({ state: 'restarting', reason: 'It crashed' });
  await loads[0]!.answer('old');
  expect(loads).toHaveLength(1);
  become({ state: 'running' });
  await loads[1]!.answer('new');
  expect(shown).toEqual(['new']);
});

test('a change is not lost to a request for more, nor that to the change', async () => {
  const { loads, change, extend } = followed();
  change('memories');
  extend();
  for (const index of [0, 1, 2]) await loads[index]!.answer('page');
  expect(loads.map(({ extending }) => extending)).toEqual([false, true, false]);
});

test('nothing is shown or loaded once it has stopped', async () => {
  const { loads, shown, change, stop } = followed();
  stop();
  change('memories');
  await loads[0]!.answer('late');
  expect([loads.length, shown]).toEqual([1, []]);
});
