import fc from 'fast-check';
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { takeHook } from '../../e2e/support/from-claude.ts';
import { createSandbox } from '../../e2e/support/sandbox.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { importTranscript } from '../../e2e/support/transcript.ts';
import { claude } from '../agents/claude/agent.ts';
import type { Hook } from '../agents/kit/agent.ts';
import { callById } from '../conversations/calls.ts';
import { Core } from '../core/core.ts';
import { readOn } from './cursors.ts';

const turnPlan = fc.record({
  prompt: fc.constantFrom('yes', 'yes', 'Fix it', '<private>secret</private>'),
  calls: fc.nat(3),
  midTurn: fc.boolean(),
  // As from a gateway that gives every call the same id.
  oneId: fc.boolean(),
  ending: fc.constantFrom('Done.', 'Done.', 'interrupt', 'crash'),
});
const action = fc.record({
  kind: fc.constantFrom(
    'hook',
    'hook',
    'hook',
    'lose hook',
    'repeat hook',
    'write',
    'write',
    'read',
    'read',
    'restart',
    'import',
  ),
  amount: fc.nat(1500),
});
type TurnPlan = typeof turnPlan extends fc.Arbitrary<infer Value> ? Value : never;
type Action = typeof action extends fc.Arbitrary<infer Value> ? Value : never;

/** One conversation, as its transcript and as its hooks. */
function stage(plans: TurnPlan[]) {
  const talk = new Talk();
  talk.at = Date.now();
  const hooks: Hook[] = [];
  const hook = (hook_event_name: string, fields = {}) =>
    hooks.push({ hook_event_name, session_id: talk.sessionId, cwd: talk.cwd, prompt_id: talk.promptId, ...fields });
  let text = '';
  for (const [number, { prompt, calls, midTurn, oneId, ending }] of [
    ...plans,
    { prompt: 'Bye', calls: 0, midTurn: false, oneId: false, ending: 'Bye.' },
  ].entries()) {
    text += talk.prompt(prompt);
    hook('UserPromptSubmit', { prompt });
    for (let call = 0; call < calls; call++) {
      const command = `${prompt.includes('secret') ? 'secret' : 'run'} ${number}.${call}`;
      const id = oneId ? 'call_0' : command;
      text += talk.call(command).replace(/(?<="(?:tool_use_)?id":")(?:run|secret) [\d.]+/g, id);
      hook('PostToolUse', { tool_use_id: id, tool_name: 'Bash', tool_input: { command }, tool_response: 'ok' });
    }
    if (midTurn) {
      text += talk.typedMidTurn('yes');
      hook('UserPromptSubmit', { prompt: 'yes' });
    }
    if (ending === 'interrupt') {
      text += talk.user('[Request interrupted by user]');
      hook('Interrupt');
    } else if (ending !== 'crash') {
      text += talk.reply(ending);
      hook('Stop', { last_assistant_message: ending });
    }
  }
  return { path: talk.path, bytes: Buffer.from(text), hooks };
}

/** Plays the actions, lets the transcript catch up, and gives the stored keys and the messages that jobs were made for. */
async function deliver({ path: name, bytes, hooks }: ReturnType<typeof stage>, actions: Action[]) {
  const sandbox = await createSandbox();
  const open = () => new Core({ env: sandbox.env, lock: false });
  let core = open();
  try {
    const path = sandbox.write(name, '');
    const read = (signal = new AbortController().signal) => readOn(core, claude.history, path, signal);
    const waiting = [...hooks];
    const sent: Hook[] = [];
    const send = (hook: Hook) => {
      sent.push(hook);
      takeHook(core, hook);
    };
    let written = 0;
    for (const { kind, amount } of actions) {
      // A prompt's hook blocks the agent, so nothing overtakes it. Calls and ends race one another.
      const racing = waiting.findIndex(({ prompt }) => prompt !== undefined);
      const next = () => waiting.splice(amount % Math.max(1, racing === -1 ? waiting.length : racing), 1);
      if (kind === 'hook') next().forEach(send);
      else if (kind === 'lose hook') next();
      else if (kind === 'repeat hook')
        for (const hook of sent.filter(({ tool_name }) => tool_name)) takeHook(core, hook);
      else if (kind === 'write') appendFileSync(path, bytes.subarray(written, (written += amount)));
      else if (kind === 'read') await read();
      else if (kind === 'import' && written > 500) await importTranscript(core, path);
      else if (kind === 'restart') {
        await read(AbortSignal.timeout(0));
        core.close();
        core = open();
      }
    }
    appendFileSync(path, bytes.subarray(written));
    await read();
    return {
      keys: core.db.values<string>("SELECT kind || ' ' || tool_use_id FROM pending_messages ORDER BY 1"),
      queued: core.db.value('SELECT total(messages) FROM jobs'),
    };
  } finally {
    core.close();
    await sandbox.close();
  }
}

test('however hooks and transcript are shuffled, lost, repeated, split and interrupted, the keys are the same', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(turnPlan, { minLength: 1, maxLength: 5 }),
      fc.array(action, { minLength: 10, maxLength: 50, size: 'max' }),
      async (plans, actions) => {
        const conversation = stage(plans);
        const delivered = await deliver(conversation, actions);
        expect(delivered).toEqual(await deliver(conversation, []));
        const calls = plans.reduce((sum, plan) => sum + (plan.prompt.includes('secret') ? 0 : plan.calls), 0);
        expect(delivered.keys.filter((key) => key.startsWith('tool_use'))).toHaveLength(calls);
        expect(delivered.keys.join()).not.toContain('secret');
        expect(delivered.queued).toBe(delivered.keys.filter((key) => !key.startsWith('tool_result')).length);
      },
    ),
    { seed: 20_260_301, numRuns: 30 },
  );
});

test('calls that a gateway gave one id are told apart by their hooks alone, and a repeated hook is not', async () => {
  const { core } = await testCore();
  const calls = [
    ['npm test', '1 failed'],
    ['ls', 'a'],
    ['npm test', '1 passed'],
  ];
  for (const [command, tool_response] of [...calls, ...calls]) {
    const fields = { tool_use_id: 'call_0', tool_name: 'Bash', tool_input: { command }, tool_response };
    takeHook(core, { hook_event_name: 'PostToolUse', session_id: 'one', cwd: '/work/demo', ...fields });
  }
  const ids = core.db.values<number>("SELECT id FROM pending_messages WHERE kind = 'tool_use' ORDER BY id");
  expect(ids.map((id) => callById(core.db, id)!).map(({ input, output }) => [input.command, output])).toEqual(calls);
});
