// Cursor has not been run. These payloads are written from its documentation.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../../../e2e/support/files-holding.ts';
import { fireHook } from '../../../e2e/support/hook.ts';
import { run } from '../../../e2e/support/run.ts';
import { testWorker } from '../../../e2e/support/test-worker.ts';
import { storedMessages } from '../../../e2e/support/transcript.ts';
import { callById } from '../../conversations/calls.ts';
import { hooks } from './hooks.ts';

const COMMON = { conversation_id: 'one', generation_id: 'first', cursor_version: '3.20.0' };

/** `send` runs the command that Connect wrote for an event, as Cursor would. */
async function connected() {
  const machine = await testWorker();
  const { sandbox } = machine;
  await machine.ask('plugin.connect', { agent: 'cursor' });
  const text = readFileSync(join(sandbox.home, '.cursor/hooks.json'), 'utf8');
  // Its CLI drops a file that has this in a string.
  expect(text).not.toContain('//');
  const settings = JSON.parse(text) as { version: number; hooks: Record<string, { command: string }[]> };
  expect(settings.version).toBe(1);
  const send = async (event: string, fields: object = {}) => {
    const input = JSON.stringify({ ...COMMON, hook_event_name: event, workspace_roots: [sandbox.project], ...fields });
    const { code, stdout } = await run(sandbox, '/bin/sh', ['-c', settings.hooks[event]![0]!.command], {
      input,
      cwd: sandbox.home,
    });
    expect(code).toBe(0);
    return JSON.parse(stdout || '{}') as object;
  };
  return { ...machine, send };
}

const shell = (command: string, exitCode: number) => ({
  tool_name: 'Shell',
  tool_use_id: command,
  tool_input: { command },
  tool_output: JSON.stringify({ exitCode, stdout: 'printed' }),
});

test.skipIf(process.platform === 'win32')(
  'a turn is stored once, a private one is not, and the next conversation is told',
  async () => {
    const { core, sandbox, ask, send } = await connected();
    await send('sessionStart');
    await send('beforeSubmitPrompt', { prompt: 'Fix the rounding of invoice totals.' });
    for (const call of [shell('npm test', 1), shell('npm test', 1)]) await send('postToolUse', call);
    const write = {
      tool_name: 'Write',
      tool_input: { file_path: join(sandbox.project, 'totals.js'), content: 'round' },
    };
    await send('postToolUseFailure', {
      ...write,
      tool_use_id: 'denied',
      error_message: 'No.',
      failure_type: 'permission_denied',
    });
    await send('postToolUse', { ...write, tool_use_id: 'written', tool_output: '{"success":true}' });
    await send('afterAgentResponse', { text: 'Invoice totals follow the quokka rule now.' });
    await send('stop', { status: 'completed' });
    await send('beforeSubmitPrompt', { prompt: '<private>hush</private>' });
    await send('postToolUse', shell('echo hush', 0));
    await send('afterAgentResponse', { text: 'hush' });

    expect(storedMessages(core.db)).toEqual([
      'prompt: Fix the rounding of invoice totals.',
      'tool_use: npm test',
      'tool_use: totals.js',
      'tool_use: totals.js',
      'turn_end: Invoice totals follow the quokka rule now.',
    ]);
    expect(
      core.db
        .values<number>("SELECT id FROM pending_messages WHERE kind = 'tool_use' ORDER BY id")
        .map((id) => callById(core.db, id)),
    ).toMatchObject([
      { action: 'command', isError: true, output: 'printed' },
      { action: 'edit', neverRan: true },
      { action: 'edit', isError: false },
    ]);
    expect(filesHolding(sandbox.data, 'hush')).toEqual([]);
    expect(await ask('conversations.get', { sessionId: 'one' })).toMatchObject({
      agentTitle: 'Cursor',
      resumeCommand: expect.stringContaining('cursor-agent --resume one'),
    });
    await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
    expect(await send('sessionStart', { conversation_id: 'two' })).toEqual({
      additional_context: expect.stringContaining('quokka'),
    });
  },
);

test.skipIf(process.platform === 'win32')(
  'nothing is stored through Claude Code’s plugin, which Cursor runs too',
  async () => {
    const { core, sandbox } = await connected();
    await fireHook(sandbox, { ...COMMON, hook_event_name: 'UserPromptSubmit', prompt: 'Hello.' });
    await fireHook(sandbox, { hook_event_name: 'UserPromptSubmit', prompt: 'From Claude Code.' });
    expect(storedMessages(core.db)).toEqual(['prompt: From Claude Code.']);
  },
);

test('a workspace on Windows is a Windows path, and a window without one is passed over', () => {
  const start = (roots: string[]) =>
    hooks.read({ ...COMMON, hook_event_name: 'sessionStart', workspace_roots: roots }, {});
  expect(start(['/c:/work/demo'])?.event.cwd).toBe('c:\\work\\demo');
  expect(start([])).toBeUndefined();
});
