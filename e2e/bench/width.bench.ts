// Every feature through the port, both kinds of MCP, the command and another agent's hooks. The store has seeded rows
// and a real history, and each feature is asked about the largest project of either.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Args, RequestName, Result } from '../../worker/contract/requests.ts';
import { valueOf, type Reply } from '../../worker/contract/rpc.ts';
import { DAY } from '../../worker/core/clock.ts';
import { api, serve, succeed } from '../support/cairn.ts';
import { hookScript } from '../../worker/agents/claude/plugin-folder.ts';
import { pathsFor } from '../../worker/core/paths.ts';
import { seeded } from '../support/random.ts';
import { seededFile, seededQuery } from './seed.ts';
import { FOLDER, SCRIPTS } from '../support/histories.ts';
import { mcpClient, stdioClient, type McpClient } from '../support/mcp.ts';
import { NODE, run } from '../support/run.ts';
import { createSandbox, REPOSITORY, type Sandbox } from '../support/sandbox.ts';
import { besideHooks } from './bystander.ts';
import { percentile, sample, timed, type Benchmark, type Figure } from './figures.ts';
import { historyFolder } from './real-history.ts';
import { fillStore, ROWS } from './store.ts';

const RUNS = 5;
/** Work that takes longer is done once more beside hooks, to see whether it holds them up. */
const LONG_MS = 50;

type Features = Record<string, () => Promise<unknown>>;
type Ask = <Name extends RequestName>(name: Name, args: Args<Name>) => Promise<Result<Name>>;

/** What to ask about in a project. */
interface Subject {
  projectId: number;
  project: string;
  id: number;
  sessionId: string;
  file: string;
  words: string;
}

const benchmark: Benchmark = async (size) => {
  const sandbox = await createSandbox();
  try {
    await fillStore(sandbox, ROWS[size], Math.min(ROWS[size], 2 * ROWS.usual));
    await succeed(sandbox, ['import', historyFolder(sandbox.home)]);
    await serve(sandbox);
    return await timeFeatures(sandbox);
  } finally {
    await sandbox.close();
  }
};
export default benchmark;

async function timeFeatures(sandbox: Sandbox): Promise<Figure[]> {
  const ask: Ask = async (name, args) =>
    valueOf((await (await api(sandbox, `/api/request/${name}`, args)).json()) as Reply<never>);
  const figures: Figure[] = [];
  const measure = async (where: string, features: Features, floor: () => Promise<unknown>): Promise<void> => {
    for (const [name, work] of Object.entries(features)) {
      const [times, floors]: [number[], number[]] = [[], []];
      for (let turn = 0; turn < RUNS; turn++) {
        times.push(await timed(work));
        floors.push(await timed(floor));
      }
      const value = percentile(times, 0.5);
      const wait = value > LONG_MS && percentile((await besideHooks(sandbox, work)).waits, 1);
      const more = `first ${times[0]?.toFixed()} ms${wait ? `, slowest hook ${wait.toFixed()} ms` : ''}`;
      figures.push({ name: `${where}: ${name} (${more})`, value, unit: 'ms', floor: percentile(floors, 0.5) });
    }
  };

  const status = (): Promise<unknown> => ask('status', {});
  const idle = (): Promise<unknown> => run(sandbox, NODE, ['-e', '0']);
  const [overHttp, overStdio] = [await mcpClient(sandbox), await stdioClient(sandbox)];
  const real = Math.max(...(await ask('projects.list', {})).map(({ id }) => id));
  await measure('All projects', overAll(ask), status);
  for (const projectId of [1, real]) {
    const subject = await subjectIn(ask, projectId);
    await measure(`${subject.project}, port`, requestsOn(ask, subject, sandbox), status);
    await measure(`${subject.project}, MCP over HTTP`, toolsOn(overHttp, subject), status);
    await measure(`${subject.project}, MCP over stdio`, toolsOn(overStdio, subject), status);
    if (projectId === real) await measure(`${subject.project}, command`, commandsOn(sandbox, subject), idle);
  }
  await measure('Start', { '`cairn mcp`, to its list of tools': () => stdioClient(sandbox) }, idle);
  figures.push(...(await otherAgents(sandbox)));
  // Last, since it cannot be undone.
  const { ms, waits } = await besideHooks(sandbox, () => ask('projects.merge', { from: 1, into: 2 }));
  const name = `Merging the largest project into another (slowest hook ${percentile(waits, 1).toFixed()} ms)`;
  return [...figures, { name, value: ms, unit: 'ms' }];
}

async function subjectIn(ask: Ask, projectId: number): Promise<Subject> {
  const { items } = await ask('memories.list', { projectId, until: Date.now() - DAY, limit: 100 });
  const details = await Promise.all(items.map(({ id }) => ask('memories.get', { id })));
  const memories = details.flatMap((memory) => (memory?.files.length ? memory : []));
  const [files = []] = [
    ...Map.groupBy(
      memories.flatMap((memory) => memory.files),
      String,
    ).values(),
  ].sort((a, b) => b.length - a.length);
  const [memory] = memories;
  if (!memory) throw new Error(`No memory of project ${projectId} names a file.`);
  const { id, project, sessionId, title } = memory;
  return { projectId, project, id, sessionId: sessionId ?? '', file: files[0] ?? '', words: title };
}

function overAll(ask: Ask): Features {
  return {
    projects: () => ask('projects.list', {}),
    'recap of a week': () => ask('recap', {}),
    'recap of all time': () => ask('recap', { since: 0 }),
    'rules and saved memories': () => ask('memories.overview', {}),
    conversations: () => ask('conversations.list', {}),
    'pinned memories': () => ask('memories.list', { pinned: true }),
    'retired memories': () => ask('memories.list', { standing: 'retired' }),
    'memories by a word that none has': () => ask('memories.list', { words: ['nonesuch'] }),
    failures: () => ask('jobs.failures', {}),
    usage: () => ask('usage.report', { days: 30 }),
  };
}

function requestsOn(ask: Ask, { projectId, id, sessionId, file, words }: Subject, { home }: Sandbox): Features {
  return {
    'recap of a week': () => ask('recap', { projectId }),
    'recap of all time': () => ask('recap', { projectId, since: 0 }),
    'why, of a file': () => ask('why', { projectId, path: file }),
    'why, of a folder': () => ask('why', { projectId, path: file.split('/')[0] ?? '' }),
    'context at the start': () => ask('recall.preview', { projectId }),
    'context of a prompt and file': () => ask('recall.preview', { projectId, prompt: words, file }),
    'rules and saved memories': () => ask('memories.overview', { projectId }),
    list: () => ask('memories.list', { projectId }),
    'list by file': () => ask('memories.list', { projectId, file }),
    'list by a file that none has': () => ask('memories.list', { projectId, file: 'nonesuch.c' }),
    'list of notes': () => ask('memories.list', { projectId, kinds: ['note'] }),
    show: () => ask('memories.get', { id }),
    'show a conversation': () => ask('conversations.turns', { sessionId }),
    search: () => ask('search', { projectId, q: words }),
    'search by filters alone': () => ask('search', { projectId, q: '', file }),
    'what Forget would take': () => ask('forget.preview', { memoryIds: [id] }),
    share: () => ask('export', { projectId, format: 'shared', by: 'A', path: join(home, `${crypto.randomUUID()}.md`) }),
  };
}

function toolsOn(client: McpClient, { project, id, file, words }: Subject): Features {
  return {
    search: () => client.call('search', { project, query: words }),
    timeline: () => client.call('timeline', { id }),
    get_observations: () => client.call('get_observations', { ids: [id] }),
    recap: () => client.call('recap', { project }),
    why: () => client.call('why', { project, path: file }),
    remember: () => client.call('remember', { project, title: crypto.randomUUID(), narrative: words }),
  };
}

/** As npm installs it, on the host's Node. */
function commandsOn(sandbox: Sandbox, { project, id, file, words }: Subject): Features {
  const here = ['--project', project];
  const lines = [['--help'], ['status'], ['search', words], ['list', ...here], ['show', `${id}`], ['recap', ...here]];
  lines.push(['why', file, ...here], ['context', ...here], ['add', words, ...here], ['pin', `${id}`], ['usage']);
  const command = async (args: string[]): Promise<void> => {
    const { code, stderr } = await run(sandbox, NODE, [join(REPOSITORY, 'dist/bin.cjs'), ...args]);
    if (code !== 0) throw new Error(`cairn ${args[0]}: ${stderr}`);
  };
  return Object.fromEntries(lines.map((args) => [args[0] ?? '', () => command(args)]));
}

/** Codex's hook has its rollout read before it is answered. Gemini CLI, OpenCode and Copilot CLI take the same path. */
async function otherAgents(sandbox: Sandbox): Promise<Figure[]> {
  await succeed(sandbox, ['connect', 'codex']);
  const script = SCRIPTS.codex(Date.now());
  const transcript_path = sandbox.write(script.path, '');
  const fire = async (payload: object): Promise<void> => {
    appendFileSync(transcript_path, script.writes.splice(0).join('').replaceAll(FOLDER, sandbox.project));
    const input = JSON.stringify({ ...payload, transcript_path, cwd: sandbox.project });
    await run(sandbox, hookScript(pathsFor(sandbox.env)), ['event', 'codex'], { input });
  };
  const random = seeded(6);
  const steps: Record<string, () => void> = {
    'a prompt': () => script.prompt(seededQuery(random)),
    'a call': () => script.call(`cat ${seededFile(random)}`, crypto.randomUUID()),
    "a turn's end": () => script.reply(seededQuery(random)),
  };
  const samples: { name: string; ms: number }[] = [];
  const floors = await sample(6 * RUNS, () => fire({ hook_event_name: 'Notification' }));
  for (let turn = 0; turn < 6 * RUNS; turn++) {
    for (const [name, step] of Object.entries(steps)) {
      step();
      samples.push({ name, ms: await timed(() => fire(script.hooks.at(-1) ?? {})) });
    }
  }
  return [...Map.groupBy(samples, ({ name }) => name)].map(([name, runs]) => ({
    name: `Codex's hook: ${name}`,
    value: percentile(
      runs.map(({ ms }) => ms),
      0.5,
    ),
    unit: 'ms',
    floor: percentile(floors, 0.5),
  }));
}
