import type { SettingsPatch } from '../../worker/contract/settings.ts';
import { insertMemory, type NewMemory } from '../../worker/memory/store.ts';
import { ensureProject, locate } from '../../worker/projects/projects.ts';
import { postHook, type Hook } from './hook.ts';
import { testWorker, type TestWorker } from './test-worker.ts';

type Fields = Partial<Hook>;

interface TestRecall extends TestWorker {
  projectId: number;
  /** Stores a decision of the sandbox's project, unless told otherwise. */
  memory: (title: string, more?: Partial<NewMemory>) => number;
  /** These fire a hook of the conversation `s1`, unless told another, and give what the agent is told. */
  hook: (event: string, fields?: Fields) => Promise<string>;
  start: (fields?: Fields) => Promise<string>;
  prompt: (prompt: string, fields?: Fields) => Promise<string>;
  read: (file: string, fields?: Fields) => Promise<string>;
  /** The command fails if there is an error. */
  command: (command: string, error?: string, fields?: Fields) => Promise<string>;
}

export async function testRecall(settings?: SettingsPatch): Promise<TestRecall> {
  const worker = await testWorker(settings);
  const { core, sandbox, clock } = worker;
  const projectId = ensureProject(core.db, locate(sandbox.project));
  const hook: TestRecall['hook'] = (event, fields) =>
    postHook(sandbox, { session_id: 's1', ...fields, hook_event_name: event });
  return {
    ...worker,
    projectId,
    memory: (title, more) =>
      insertMemory(core, {
        kind: 'observation',
        type: 'decision',
        author: 'claude',
        title,
        narrative: title,
        facts: [],
        concepts: [],
        files: [],
        projectId,
        sessionId: null,
        root: sandbox.project,
        branch: null,
        at: clock.now(),
        ...more,
      }),
    hook,
    start: (fields) => hook('SessionStart', { source: 'startup', ...fields }),
    prompt: (prompt, fields) => hook('UserPromptSubmit', { prompt, ...fields }),
    read: (file, fields) =>
      hook('PreToolUse', { tool_name: 'Read', tool_input: { file_path: `${sandbox.project}/${file}` }, ...fields }),
    command: (command, error, fields) =>
      hook(error ? 'PostToolUseFailure' : 'PostToolUse', {
        tool_name: 'Bash',
        tool_input: { command },
        tool_response: 'ok',
        error,
        ...fields,
      }),
  };
}
