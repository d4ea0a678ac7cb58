import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Args } from '../../worker/contract/requests.ts';
import { ask, launchApp } from '../support/app.ts';
import { postHook } from '../support/hook.ts';
import { seeded } from '../support/random.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { atMost, timed, type Figure, type Size } from './figures.ts';
import { seededQuery } from './seed.ts';
import { fillStore, ROWS } from './store.ts';

/** Forgets a memory, a conversation and then the largest project, while an agent works in another. */
export default async function forget(size: Size): Promise<Figure[]> {
  const sandbox = await createSandbox({ app: { onboarded: true } });
  try {
    await fillStore(sandbox, ROWS[size], ROWS[size]);
    const figures: Figure[] = [
      { name: 'The database', value: statSync(join(sandbox.data, 'cairn.db')).size / 1e6, unit: 'MB' },
    ];
    const { window } = await launchApp(sandbox);
    await slowestHookDuring(sandbox, () => sleep(3000));
    const floor = await slowestHookDuring(sandbox, () => sleep(5000));
    const targets: Record<string, Args<'forget.preview'>> = {
      'a memory': { memoryIds: [(await ask(window, 'memories.list', { type: 'decision' })).items[0]?.id ?? 0] },
      'a conversation': { sessionId: 'worked-1' },
      'the largest project': { projectId: 1 },
    };
    for (const [what, target] of Object.entries(targets)) {
      const slowest = await slowestHookDuring(sandbox, async () => {
        const preview = await timed(() => ask(window, 'forget.preview', target));
        figures.push({ name: `Show what goes with ${what}`, value: preview, unit: 'ms' });
        figures.push({ name: `Forget ${what}`, value: await timed(() => ask(window, 'forget', target)), unit: 'ms' });
      });
      figures.push(atMost('The slowest hook meanwhile', slowest, 'ms', 100, floor));
    }
    return figures;
  } finally {
    await sandbox.close();
  }
}

/** Prompts and calls, one every 10 ms. */
async function slowestHookDuring(sandbox: Sandbox, work: () => Promise<unknown>): Promise<number> {
  const random = seeded(5);
  const origin = { session_id: crypto.randomUUID(), cwd: join(sandbox.home, 'api') };
  const state = { done: false };
  const working = work().finally(() => (state.done = true));
  let slowest = 0;
  for (let count = 0; !state.done; count++) {
    const text = seededQuery(random);
    const hook =
      count % 20 === 0
        ? { hook_event_name: 'UserPromptSubmit', prompt: text }
        : { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command: 'make' }, tool_response: text };
    slowest = Math.max(slowest, await timed(() => postHook(sandbox, { ...origin, ...hook })));
    await sleep(10);
  }
  await working;
  return slowest;
}
