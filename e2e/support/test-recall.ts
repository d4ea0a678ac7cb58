import { randomUUID } from 'node:crypto';
import { relative } from 'node:path';
import type { SettingsPatch } from '../../worker/contract/settings.ts';
import { MINUTE } from '../../worker/core/clock.ts';
import { insertMemory, type NewMemory } from '../../worker/memory/store.ts';
import { ensureProject, locate } from '../../worker/projects/projects.ts';
import { postHook, type Hook } from './hook.ts';
import { gitIn } from './repository.ts';
import { testWorker, type TestWorker } from './test-worker.ts';
import { until } from './until.ts';

type Fields = Partial<Hook>;

export interface Work {
  prompt: string;
  /** A command with its output, which fails if that starts with "Exit code"; or a file that is edited or written. */
  calls?: (
    | [command: string, output?: string]
    | { edit: string; from?: string; to?: string }
    | { write: string; content: string }
  )[];
  reply?: string;
}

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
  /** A whole turn through the hooks, a minute after the last, and waits for its record. Gives what the prompt was told. */
  work: (turn: Work, fields?: Fields) => Promise<string>;
  git: (...args: string[]) => void;
}

function toolUseOf(call: NonNullable<Work['calls']>[number], project: string): Fields {
  if (Array.isArray(call)) return { tool_name: 'Bash', tool_input: { command: call[0] } };
  if ('write' in call)
    return { tool_name: 'Write', tool_input: { file_path: `${project}/${call.write}`, content: call.content } };
  const { edit, from = 'old', to = 'newer' } = call;
  return { tool_name: 'Edit', tool_input: { file_path: `${project}/${edit}`, old_string: from, new_string: to } };
}

export async function testRecall(settings?: SettingsPatch): Promise<TestRecall> {
  const worker = await testWorker(settings);
  const { core, sandbox, clock } = worker;
  const projectId = ensureProject(core.db, locate(sandbox.project));
  const hook: TestRecall['hook'] = (event, fields) =>
    postHook(sandbox, { session_id: 's1', ...fields, hook_event_name: event });
  const work: TestRecall['work'] = async ({ prompt, calls = [], reply = 'Done.' }, given) => {
    const fields = { prompt_id: randomUUID(), ...given };
    clock.advance(MINUTE);
    const told = await hook('UserPromptSubmit', { prompt, ...fields });
    for (const call of calls) {
      const output = (Array.isArray(call) && call[1]) || '';
      const event = output.startsWith('Exit code') ? 'PostToolUseFailure' : 'PostToolUse';
      await hook(event, { ...toolUseOf(call, sandbox.project), tool_response: output, error: output, ...fields });
    }
    await hook('Stop', { last_assistant_message: reply, ...fields });
    await until('the turn is recorded', async () => (await worker.ask('status')).messages.pending === 0);
    return told;
  };
  return {
    ...worker,
    projectId,
    work,
    git: gitIn(sandbox, relative(sandbox.home, sandbox.project)).git,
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
