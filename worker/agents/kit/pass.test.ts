import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SCRIPTS } from '../../../e2e/support/histories.ts';
import { Talk } from '../../../e2e/support/talk.ts';
import { testCore } from '../../../e2e/support/test-core.ts';
import { importTranscript, storedMessages } from '../../../e2e/support/transcript.ts';

const codex = (type: string, payload: object) => `${JSON.stringify({ type, payload })}\n`;
const talk = new Talk();

/** A format's lines, from a made-up conversation. The last lines open a turn, since a damaged one may have hidden the turn before. */
function madeUp(agent: 'gemini' | 'copilot') {
  const start = () => SCRIPTS[agent](Date.now());
  const script = start();
  script.prompt('hello');
  script.call('ls', 'a');
  script.reply('Done.');
  script.compact();
  script.interrupt();
  return {
    first: () => start().writes.join(''),
    kinds: script.writes,
    last: (id: string) => {
      const ending = start();
      ending.writes.length = 0;
      ending.prompt('last');
      ending.call(id, id);
      return ending.writes.join('');
    },
  };
}

/** For each agent: a file's first line, a line of each kind that is read, and a last line that must arrive. */
const FORMATS = {
  gemini: madeUp('gemini'),
  copilot: madeUp('copilot'),
  claude: {
    first: () => new Talk().prompt('first'),
    kinds: [
      talk.prompt([{ type: 'text', text: 'hello' }]),
      talk.toolUse('ls'),
      talk.toolResult('ls', '<persisted-output>', { toolUseResult: { stdout: 'a' } }),
      talk.reply('Done.'),
      talk.typedMidTurn('more'),
      talk.user('Look.', { isSidechain: true, parentUuid: null, gitBranch: 'main' }),
      talk.line('system', { subtype: 'local_command', parentUuid: 'a', content: 'b' }),
    ],
    last: (id: string) => new Talk().turn('next', id),
  },
  codex: {
    first: () => codex('session_meta', { id: crypto.randomUUID(), cwd: '/work/demo' }),
    kinds: [
      codex('session_meta', { id: 'a', cwd: '/b', git: { branch: 'c' } }),
      codex('turn_context', { cwd: '/b' }),
      codex('response_item', { type: 'message', role: 'user', content: [{ text: 'hello' }] }),
      codex('response_item', { type: 'function_call', name: 'shell', call_id: 'a', arguments: '{"command":["ls"]}' }),
      codex('response_item', { type: 'function_call_output', call_id: 'a', output: { output: 'b', metadata: {} } }),
      codex('event_msg', { type: 'task_complete', last_agent_message: 'Done.' }),
      codex('event_msg', {
        type: 'item_completed',
        item: { type: 'FileChange', id: 'b', changes: { a: { type: 'add' } } },
      }),
    ],
    last: (id: string) =>
      codex('event_msg', { type: 'task_complete' }) +
      codex('event_msg', { type: 'user_message', message: id }) +
      codex('event_msg', { type: 'item_completed', item: { type: 'CommandExecution', id, command: id } }),
  },
};

/** Puts `value` in place of one of the values in a line, at any depth. */
function withValue(line: string, place: number, value: unknown): string {
  let count = 0;
  JSON.parse(line, (_, inner) => (count++, inner));
  let index = 0;
  return JSON.stringify(JSON.parse(line, (_, inner) => (index++ === place % count ? value : inner))) ?? '';
}

test.for(['claude', 'codex', 'gemini', 'copilot'] as const)(
  'no damaged line of %s stops the reading or counts twice',
  async (agent) => {
    const { core, sandbox } = await testCore();
    const { first, kinds, last } = FORMATS[agent];
    const odd = fc.constantFrom(
      undefined,
      '',
      '\0',
      '/\0',
      '\ud800',
      '__proto__',
      '+275760-09-13',
      '{',
      'x'.repeat(5000),
    );
    const damaged = fc.oneof(
      {
        weight: 6,
        arbitrary: fc
          .tuple(fc.constantFrom(...kinds), fc.nat(), fc.oneof(odd, fc.jsonValue()))
          .map((change) => withValue(...change)),
      },
      fc.tuple(fc.constantFrom(...kinds), fc.nat(200)).map(([line, length]) => line.slice(0, length)),
      fc.uint8Array(),
    );
    let run = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(damaged, { maxLength: 30, size: 'max' }), async (lines) => {
        const id = `survivor ${run++}`;
        const parts = [first(), ...lines, last(id)].flatMap((line) => [Buffer.from(line), Buffer.from('\n')]);
        const path = sandbox.write(`${run}.jsonl`, Buffer.concat(parts));
        await importTranscript(core, path);
        const messages = storedMessages(core.db);
        expect(messages).toContain(`tool_use: ${id}`);
        await importTranscript(core, path);
        expect(storedMessages(core.db)).toHaveLength(messages.length);
      }),
      { seed: 20_260_301, numRuns: 60 },
    );
  },
);

// Each of these would take minutes if the time were quadratic, and the test would time out.
test('long repetitive lines are read in linear time', async () => {
  const { core, sandbox } = await testCore();
  const many = (text: string) => text.repeat(200_000);
  const said = (text: string) => codex('response_item', { type: 'message', role: 'user', content: text });
  const files = [
    talk.prompt(`<command-message>${many('<command-name>')}`) + talk.prompt(many(' ')) + `${many('[')}\n${many('\n')}`,
    talk.prompt('go') + talk.toolUse('deep').replace('{"command":"deep"}', many('{"a":') + 1 + many('}')),
    FORMATS.codex.first() + said(`<${many('a_')}`) + said(many(' ')) + said(`<environment_context>${many('<cwd>')}`),
  ];
  for (const [index, text] of files.entries()) await importTranscript(core, sandbox.write(`${index}.jsonl`, text));
  expect(storedMessages(core.db)).toContain('prompt: go');
});
