import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Core } from '../../worker/core/core.ts';
import { ensureProject, locate } from '../../worker/projects/projects.ts';
import { api, serve, succeed, untilDrained } from '../support/cairn.ts';
import { takePrompt, takeReply } from '../support/from-claude.ts';
import { seeded } from '../support/random.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { percentile, sample, timed, type Benchmark, type Figure } from './figures.ts';
import { seededQuery } from './seed.ts';

const CONVERSATIONS = 5000;
const RUNS = 21;

/** The same conversations in a project each, beside the floor of five projects. One folder is excluded, as many users have it. */
const benchmark: Benchmark = async () => {
  const settings = { excludedProjects: ['~/clients'] };
  const [many, few] = [await createSandbox(settings), await createSandbox(settings)];
  try {
    const [times, floors] = [await timesOf(many, CONVERSATIONS), await timesOf(few, 5)];
    return Object.entries(times).map(([name, value]): Figure => ({ name, value, unit: 'ms', floor: floors[name] }));
  } finally {
    await Promise.all([many.close(), few.close()]);
  }
};
export default benchmark;

async function timesOf(sandbox: Sandbox, projects: number): Promise<Record<string, number>> {
  const random = seeded(5);
  const folderOf = (index: number): string => join(sandbox.home, 'code', `project-${index % projects}`);
  const core = new Core({ env: sandbox.env, lock: true });
  core.db.transaction(() => {
    for (let index = 0; index < CONVERSATIONS; index++) {
      const origin = { sessionId: `talk-${index}`, cwd: folderOf(index) };
      mkdirSync(origin.cwd, { recursive: true });
      ensureProject(core.db, locate(origin.cwd));
      takePrompt(core, { ...origin, text: seededQuery(random) });
      takeReply(core, { ...origin, text: `${seededQuery(random)} ${seededQuery(random)}` });
    }
  });
  core.close();
  await serve(sandbox);
  await untilDrained(sandbox, 600);

  const median = async (request: (run: number) => [path: string, body?: object]): Promise<number> => {
    const ask = async (run: number): Promise<void> => {
      const response = await api(sandbox, ...request(run));
      const text = await response.text();
      if (!response.ok) throw new Error(text);
    };
    return percentile(await sample(RUNS, ask), 0.5);
  };
  const search = (more: Record<string, string> = {}): [string] => [
    `/api/search?${new URLSearchParams({ q: `cache ${seededQuery(random)}`, ...more }).toString()}`,
  ];
  const start = (cwd: string): [string, object] => [
    '/api/hook',
    { hook_event_name: 'SessionStart', session_id: `new-${random.next()}`, cwd },
  ];
  const note = sandbox.write('code/project-1/notes.md', '# Deploy\n\nFrom tags only.');
  return {
    'A search': await median(() => search()),
    'A search in one project': await median(() => search({ project: 'project-1' })),
    'A search by a whole path': await median(() => search({ file: join(folderOf(1), 'src/a.ts') })),
    'A start in a known project': await median((run) => start(folderOf(run))),
    'A start in a new folder': await median((run) => start(join(sandbox.home, `fresh-${run}`))),
    'The status': await median(() => ['/api/status']),
    'The list of projects': await median(() => ['/api/request/projects.list', {}]),
    'cairn status': await timed(() => succeed(sandbox, ['status'])),
    'cairn import of a note': await timed(() => succeed(sandbox, ['import', '--local', note])),
    'cairn export as JSON Lines': await timed(() => succeed(sandbox, ['export', 'all.jsonl'])),
    'cairn export as Markdown': await timed(() => succeed(sandbox, ['export', 'all.md'])),
  };
}
