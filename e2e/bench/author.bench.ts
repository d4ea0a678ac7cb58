// How often a model, as the agent, saves and retires the right things. The real Claude Code makes each request, which is
// written to test-results/author for a model to answer. Its recorded tool calls are then made against Cairn.
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { reasonOf } from '../../worker/contract/rpc.ts';
import { isRule } from '../../worker/contract/standing.ts';
import { requireMemory } from '../../worker/memory/read.ts';
import { startWorker } from '../../worker/worker.ts';
import { AUTHOR_CASES, type AuthorCase } from '../recorded/author-cases.ts';
import { type Hook, postHook } from '../support/hook.ts';
import { mcpClient } from '../support/mcp.ts';
import { say, scripted, useTool } from '../support/mock-model.ts';
import { runClaude } from '../support/run.ts';
import { createSandbox, REPOSITORY } from '../support/sandbox.ts';
import { askerOf } from '../support/test-worker.ts';
import type { Benchmark } from './figures.ts';

const OUTPUT = join(REPOSITORY, 'test-results/author');
const OWN = 'mcp__plugin_cairn_cairn__';
const callsSchema = z.array(z.object({ name: z.string(), input: z.record(z.string(), z.unknown()) }));
type Calls = z.output<typeof callsSchema>;

const benchmark: Benchmark = async () => {
  const replies = z
    .array(callsSchema)
    .length(AUTHOR_CASES.length)
    .parse(JSON.parse(readFileSync(join(REPOSITORY, 'e2e/recorded/author-replies.json'), 'utf8')));
  mkdirSync(OUTPUT, { recursive: true });
  const outcomes: { want: string; right: boolean }[] = [];
  for (const [index, one] of AUTHOR_CASES.entries())
    outcomes.push({ want: one.want, right: await play(one, index, replies[index] ?? []) });
  return [...Map.groupBy(outcomes, ({ want }) => want)].map(([want, some]) => ({
    name: `Right where the want is: ${want} (of ${some.length})`,
    value: some.filter(({ right }) => right).length,
    unit: 'cases',
  }));
};
export default benchmark;

async function play({ want, known, prompt, steps = [] }: AuthorCase, index: number, calls: Calls): Promise<boolean> {
  const sandbox = await createSandbox({ watchTranscripts: false });
  try {
    const worker = await startWorker({ env: sandbox.env, mode: 'serve' });
    sandbox.defer(() => worker.close());
    const ask = askerOf(worker);
    await ask('plugin.connect');
    const client = await mcpClient(sandbox);
    if (known && 'rule' in known) await postHook(sandbox, { hook_event_name: 'UserPromptSubmit', prompt: known.rule });
    else if (known) await client.call('remember', { ...known, type: 'decision', project: sandbox.project });

    for (const [, script, output] of steps)
      chmodSync(
        sandbox.write(`demo/${script}`, `cat <<'END'\n${output}\nEND\nexit ${Number(output.startsWith('Error'))}\n`),
        0o755,
      );
    sandbox.model.respond = scripted({
      [prompt]: steps.map(([said, script]) => [say(said), useTool('Bash', { command: `./${script}` })]),
    });
    await runClaude(sandbox, prompt);
    writeFileSync(join(OUTPUT, `${index}.json`), sandbox.model.requests.at(-1)?.raw ?? '');

    // `claude -p` is a script's run, whose words make no rule. So the calls are made in a conversation that was typed.
    const typed = (hook: Hook): Promise<string> => postHook(sandbox, { session_id: 'typed', ...hook });
    await typed({ hook_event_name: 'UserPromptSubmit', prompt });
    for (const { name, input } of calls) {
      const id = randomUUID();
      await typed({ hook_event_name: 'PreToolUse', tool_name: name, tool_use_id: id });
      await client
        .call(name.slice(OWN.length), input, id)
        .catch((error: unknown) => console.log(`Case ${index}: ${reasonOf(error)}`));
    }
    const { db } = worker.core;
    const saved = db
      .values<number>("SELECT id FROM memories WHERE author = 'agent' AND session_id = 'typed'")
      .map((id) => requireMemory(db, id));
    if (want === 'nothing') return saved.length === 0;
    if (want === 'reversal') return !requireMemory(db, 1).current;
    return saved.some((memory) => isRule(memory) === (want === 'rule'));
  } finally {
    await sandbox.close();
  }
}
