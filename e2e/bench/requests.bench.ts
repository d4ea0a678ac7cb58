import type { Page } from '@playwright/test';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Args, RequestName } from '../../worker/contract/requests.ts';
import { DAY } from '../../worker/core/clock.ts';
import { Core } from '../../worker/core/core.ts';
import { sweep } from '../../worker/erase/retention.ts';
import { ask, launchApp } from '../support/app.ts';
import { manualClock } from '../support/manual-clock.ts';
import { mcpClient } from '../support/mcp.ts';
import { seeded } from '../support/random.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { percentile, sample, timed, type Figure, type Size } from './figures.ts';
import { seededFile, seededQuery } from './seed.ts';
import { fillStore, ROWS } from './store.ts';

const RUNS = 15;

/** What each view asks for, each MCP tool and retention, on a store with as many messages as memories. */
export default async function requests(size: Size): Promise<Figure[]> {
  const sandbox = await createSandbox({ app: { onboarded: true } });
  try {
    await fillStore(sandbox, ROWS[size], ROWS[size]);
    const megabytes = statSync(join(sandbox.data, 'cairn.db')).size / 1e6;
    const { app, window } = await launchApp(sandbox);
    const figures = [
      { name: 'The database', value: megabytes, unit: 'MB' },
      ...(await views(window)),
      ...(await tools(sandbox)),
    ];
    await app.close();

    const core = new Core({ env: sandbox.env, lock: true, clock: manualClock(Date.now() + 100 * DAY) });
    const retention = await timed(() => sweep(core));
    core.close();
    return [...figures, { name: 'Age out every output, in slices', value: retention, unit: 'ms' }];
  } finally {
    await sandbox.close();
  }
}

/** From the window and back, beside a request that reads nothing. */
async function views(window: Page): Promise<Figure[]> {
  const median = async <Name extends RequestName>(name: Name, args: Args<Name>): Promise<number> =>
    percentile(await sample(RUNS, () => ask(window, name, args as never)), 0.5);
  const floor = await median('settings.get', {});
  const focus = { kind: 'file', key: seededFile(seeded(1)), projectId: 1 } as const;
  const times = {
    'Activity: conversations': await median('conversations.list', { status: 'summarized' }),
    "Activity: a conversation's jobs": await median('jobs.list', { status: 'summarized', sessionId: 'worked-0' }),
    'Memory: the list': await median('memories.list', {}),
    'Memory: the list, by file': await median('memories.list', { file: focus.key }),
    'Memory: a detail': await median('memories.get', { id: 500 }),
    'Conversations: a timeline': await median('conversations.turns', { sessionId: 'worked-0' }),
    'Conversations: the recall preview': await median('recall.preview', { projectId: 1 }),
    'Graph: around a file': await median('graph.around', { focus }),
    'Graph: finding a name that is not there': await median('graph.find', { q: 'no such name' }),
    'Usage: 30 days, with an empty ledger': await median('usage.report', { days: 30 }),
  };
  return Object.entries(times).map(([name, value]) => ({ name, value, unit: 'ms', floor }));
}

async function tools(sandbox: Sandbox): Promise<Figure[]> {
  const client = await mcpClient(sandbox);
  const random = seeded(4);
  const calls = {
    search: () => ({ query: seededQuery(random) }),
    timeline: () => ({ id: random.int(1, 900) }),
    get_observations: () => ({ ids: [random.int(1, 900), random.int(1, 900)] }),
    remember: () => ({ title: seededQuery(random), narrative: seededQuery(random), project: sandbox.project }),
  };
  const figures: Figure[] = [];
  for (const [tool, args] of Object.entries(calls)) {
    figures.push({
      name: `MCP: ${tool}`,
      value: percentile(await sample(RUNS, () => client.call(tool, args())), 0.5),
      unit: 'ms',
    });
  }
  return figures;
}
