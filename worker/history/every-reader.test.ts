import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { SCRIPTS, writerOf, type Script } from '../../e2e/support/histories.ts';
import { manualClock } from '../../e2e/support/manual-clock.ts';
import { createSandbox } from '../../e2e/support/sandbox.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { importTranscript, storedMessages } from '../../e2e/support/transcript.ts';
import { agentAskedFor } from '../agents/agents.ts';
import { HOUR, MINUTE } from '../core/clock.ts';
import { Core } from '../core/core.ts';
import { captureEvent } from '../ingest/events.ts';
import { startFollowing } from './choosing.ts';
import { readOn } from './cursors.ts';
import { startWatcher } from './watcher.ts';

const turnPlan = fc.record({
  prompt: fc.constantFrom('yes', 'yes', 'Fix it', '<private>hush</private>'),
  calls: fc.nat(3),
  oneId: fc.boolean(),
  interrupted: fc.boolean(),
  compacted: fc.boolean(),
});
const action = fc.record({
  kind: fc.constantFrom('write', 'write', 'write', 'read', 'read', 'hook', 'hook', 'restart', 'import'),
  amount: fc.nat(900),
});
type TurnPlan = typeof turnPlan extends fc.Arbitrary<infer Value> ? Value : never;

/** Plays the turns, and gives what must be stored of them. */
function play(script: Script, plans: TurnPlan[]): string[] {
  return plans.flatMap(({ prompt, calls, oneId, interrupted, compacted }, number) => {
    const hidden = prompt.includes('hush');
    const commands = Array.from({ length: calls }, (_, call) => `${hidden ? 'hush' : 'run'} ${number}.${call}`);
    script.prompt(prompt);
    for (const command of commands) script.call(command, oneId ? 'call_0' : crypto.randomUUID());
    if (interrupted) script.interrupt();
    else script.reply(hidden ? 'hush' : 'Done.');
    if (compacted) script.compact();
    const ending = `turn_end: ${interrupted ? '' : 'Done.'}`;
    return hidden ? [] : [`prompt: ${prompt}`, ...commands.map((command) => `tool_use: ${command}`), ending];
  });
}

test('a command that the user ran in OpenCode is stored with its output, and the next prompt is a new turn', async () => {
  const { core, sandbox } = await testCore();
  const script = SCRIPTS.opencode(Date.now() - 10 * MINUTE);
  const write = writerOf(sandbox, script);
  const read = () => readOn(core, agentAskedFor('opencode').history!, write(), new AbortController().signal);
  script.prompt('');
  script.call('echo hi', 'by-hand');
  script.writes.push(
    `UPDATE message SET data = json_remove(data, '$.finish'); UPDATE part SET data = replace(data, 'completed', 'running')`,
  );
  await read();
  script.writes.push("UPDATE part SET data = replace(data, 'running', 'completed')");
  script.prompt('Next.');
  script.reply('Done.');
  await read();
  expect(storedMessages(core.db)).toEqual(['tool_use: echo hi', 'turn_end: ', 'prompt: Next.', 'turn_end: Done.']);
});

describe.each(Object.entries(SCRIPTS))('%s', (name, scriptFrom) => {
  const agent = agentAskedFor(name);
  const readAll = (core: Core, path: string, signal = new AbortController().signal) =>
    readOn(core, agent.history!, path, signal);

  test(
    'however its history is split, read, imported and interrupted, each message is stored once',
    { timeout: 120_000 },
    async () => {
      await fc.assert(
        fc.asyncProperty(
          fc.array(turnPlan, { minLength: 1, maxLength: 5 }),
          fc.array(action, { minLength: 10, maxLength: 50, size: 'max' }),
          async (plans, actions) => {
            const sandbox = await createSandbox();
            const clock = manualClock();
            const open = () => new Core({ env: sandbox.env, lock: false, clock });
            let core = open();
            try {
              await startFollowing(core, agent);
              const script = scriptFrom(clock.now() - 10 * MINUTE);
              const expected = play(script, plans);
              const write = writerOf(sandbox, script);
              const path = write(300);
              for (const { kind, amount } of actions) {
                const hook = kind === 'hook' && script.hooks.shift();
                if (hook) captureEvent(core, agent.hooks.read(hook, {})!.event);
                else if (kind === 'write') write(amount);
                else if (kind === 'read') await readAll(core, path);
                else if (kind === 'import') await importTranscript(core, path);
                else if (kind === 'restart') {
                  await readAll(core, path, AbortSignal.timeout(0));
                  core.close();
                  core = open();
                }
              }
              write(1e6);
              clock.advance(2 * HOUR);
              await readAll(core, path);
              // Hooks are stored at the time of their arrival, so only the history alone keeps the order.
              const inOrder = (messages: string[]) => (name === 'codex' ? messages.toSorted() : messages);
              expect(inOrder(storedMessages(core.db))).toEqual(inOrder(expected));
              expect(core.db.value('SELECT total(messages) FROM jobs')).toBe(expected.length);
              expect(filesHolding(sandbox.data, 'hush')).toEqual([]);
            } finally {
              core.close();
              await sandbox.close();
            }
          },
        ),
        { seed: 20_260_301, numRuns: 20 },
      );
    },
  );

  test('a rewind takes back its turn, and stores nothing twice', async () => {
    const { core, sandbox } = await testCore();
    const script = scriptFrom(Date.now() - 10 * MINUTE);
    const write = writerOf(sandbox, script);
    const turn = async (prompt: string) => {
      script.prompt(prompt);
      script.call(`run ${prompt}`, crypto.randomUUID());
      script.reply('Done.');
      await readAll(core, write());
    };
    await turn('one');
    await turn('two');
    script.rewind();
    await turn('three');
    const prompts =
      "SELECT label, taken_back > 0 FROM pending_messages JOIN turns ON turns.id = turn_id WHERE kind = 'prompt' ORDER BY at";
    expect(core.db.sql(prompts).raw().all()).toEqual([
      ['one', 0],
      ['two', 1],
      ['three', 0],
    ]);
  });

  test('only what is written after it was chosen is followed, and a private turn that spans that moment stays out', async () => {
    const { core, sandbox } = await testCore();
    const script = scriptFrom(Date.now() - 10 * MINUTE);
    const write = writerOf(sandbox, script);
    script.prompt('Old.');
    script.reply('Old.');
    script.prompt('<private>hush</private>');
    write();
    await startFollowing(core, agent, core);
    const watcher = await startWatcher(core, [agent]);
    sandbox.defer(() => watcher.close());
    await watcher.catchUp();
    expect(core.db.value('SELECT count(*) FROM conversations')).toBe(0);
    script.call('hush', crypto.randomUUID());
    script.reply('hush');
    script.prompt('New.');
    script.reply('Done.');
    write();
    await expect.poll(() => storedMessages(core.db)).toEqual(['prompt: New.', 'turn_end: Done.']);
  });
});
