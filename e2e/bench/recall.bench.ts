// Each recall hook as Claude Code runs it, beside a hook that has nothing to say; and a whole `claude -p`.
import { randomUUID } from 'node:crypto';
import { Core } from '../../worker/core/core.ts';
import { createSearch } from '../../worker/search/search.ts';
import { serve, succeed } from '../support/cairn.ts';
import { fireHook, postHook, type Hook } from '../support/hook.ts';
import { seeded } from '../support/random.ts';
import { runClaude } from '../support/run.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { percentile, timed, type Benchmark, type Figure } from './figures.ts';
import { seededFile, seededQuery, seedMemories } from './seed.ts';
import { ROWS, turnOnVectors } from './store.ts';

const RUNS = { hook: 60, claude: 11 };

const benchmark: Benchmark = async (size) => {
  const sandbox = await createSandbox();
  try {
    const core = new Core({ env: sandbox.env, lock: true });
    const search = createSearch(core, { background: false });
    seedMemories(core, ROWS[size]);
    await search.catchUp();
    await search.close();
    const fixes = core.db.values<string>(
      "SELECT title FROM memories WHERE project_id = 1 AND type = 'bugfix' LIMIT ?",
      RUNS.hook,
    );
    core.close();
    const worker = await serve(sandbox);
    const figures = [...(await hookFigures(sandbox, fixes)), await claudeFigure(sandbox)];
    await worker.stop();

    const reopened = new Core({ env: sandbox.env, lock: true });
    await turnOnVectors(reopened);
    reopened.close();
    await serve(sandbox);
    const withMeaning = (await hookFigures(sandbox, fixes, 3)).filter(({ name }) => name.includes('prompt'));
    return [...figures, ...withMeaning.map((figure) => ({ ...figure, name: `With meaning: ${figure.name}` }))];
  } finally {
    await sandbox.close();
  }
};
export default benchmark;

/** The kinds take turns, so that noise falls on all alike. Each run is a new conversation, which knows nothing yet. */
async function hookFigures(sandbox: Sandbox, fixes: string[], seed = 2): Promise<Figure[]> {
  const random = seeded(seed);
  const long = randomUUID();
  for (let call = 0; call < 300; call++) {
    const hook_event_name = call % 5 ? 'PostToolUse' : 'PostToolUseFailure';
    const tool_input = { command: `make ${seededFile(random)}` };
    await postHook(sandbox, {
      hook_event_name,
      session_id: long,
      tool_name: 'Bash',
      tool_input,
      error: `Error: ${seededQuery(random)}`,
    });
  }
  await postHook(sandbox, { hook_event_name: 'SessionEnd', session_id: long });

  const hooks: Record<string, () => Hook> = {
    empty: () => ({ hook_event_name: 'Notification' }),
    'At the start': () => ({ hook_event_name: 'SessionStart', source: 'startup' }),
    'On a prompt': () => ({
      hook_event_name: 'UserPromptSubmit',
      prompt: random.next() < 0.5 ? seededQuery(random) : random.pick(fixes),
    }),
    'On a long prompt': () => ({
      hook_event_name: 'UserPromptSubmit',
      prompt: Array.from({ length: 20 }, () => seededQuery(random)).join(' '),
    }),
    'Before a file': () => ({
      hook_event_name: 'PreToolUse',
      tool_name: 'Read',
      tool_input: { file_path: seededFile(random) },
    }),
    'On a failed command': () => ({
      hook_event_name: 'PostToolUseFailure',
      tool_name: 'Bash',
      tool_input: { command: 'make' },
      error: `Exit code 1\nError: ${random.next() < 0.5 ? seededQuery(random) : random.pick(fixes)}`,
    }),
    'After compaction': () => ({ hook_event_name: 'SessionStart', source: 'compact', session_id: long }),
  };
  const samples: { name: string; ms: number; told: boolean }[] = [];
  for (let run = 0; run < RUNS.hook; run++) {
    for (const [name, next] of Object.entries(hooks)) {
      let told = false;
      const ms = await timed(async () => (told = (await fireHook(sandbox, next())).stdout !== ''));
      samples.push({ name, ms, told });
    }
  }
  const [empty, ...recalls] = [...Map.groupBy(samples, ({ name }) => name)].map(([name, runs]) => ({
    name: `${name}, p50 (${runs.filter(({ told }) => told).length} of ${runs.length} recalled something)`,
    ms: percentile(
      runs.map(({ ms }) => ms),
      0.5,
    ),
  }));
  const floor = empty?.ms ?? NaN;
  return recalls.map(({ name, ms }) => ({
    name,
    value: ms,
    unit: 'ms',
    floor,
    target: { text: '≤ 2× the empty hook', met: ms <= 2 * floor },
  }));
}

async function claudeFigure(sandbox: Sandbox): Promise<Figure> {
  await succeed(sandbox, ['connect']);
  const converse = async (env = {}): Promise<void> => {
    const { code, stderr } = await runClaude(sandbox, 'Say OK', [], { env });
    if (code !== 0) throw new Error(`Claude Code failed: ${stderr}`);
  };
  const runs = { plain: [] as number[], connected: [] as number[] };
  for (let run = 0; run < RUNS.claude; run++) {
    runs.connected.push(await timed(converse));
    runs.plain.push(await timed(() => converse({ CLAUDE_CONFIG_DIR: `${sandbox.home}/plain` })));
  }
  const value = percentile(runs.connected, 0.5) - percentile(runs.plain, 0.5);
  return { name: 'Added to a one-line `claude -p`, p50', value, unit: 'ms' };
}
