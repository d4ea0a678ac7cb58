import { readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { cairn, serve, status } from '../support/cairn.ts';
import { filesHolding } from '../support/files-holding.ts';
import { postHook } from '../support/hook.ts';
import { run, runClaude } from '../support/run.ts';
import { CLAUDE, type Sandbox } from '../support/sandbox.ts';
import { test as sandboxed } from '../support/sandboxed-test.ts';
import { approveCodexHooks } from './approve.ts';
import { fetched } from './fetch.ts';
import { machineIn, type Machine } from './machine.ts';
import type { Step } from './model.ts';
import { PROGRAMS, type Program } from './programs.ts';

const test = sandboxed.extend<{ machine: Machine }>({
  machine: async ({ sandbox }, provide) => provide(await machineIn(sandbox)),
});
test.describe.configure({ timeout: 300_000 });

const PROMPT = 'Fix the rounding of invoice totals.';
const REPLY = 'Invoice totals were truncated by the quokka rule. They are now rounded.';
const ERROR = 'AssertionError: invoice total differs from ledger balance';
const [BROKEN, MENDED] = ['MODE=truncate', 'MODE=round'];
const CHECK = 'sh check.sh';

/** The agent reads a file, sees a check fail, edits the file and sees the check pass. Gives what must be stored of that. */
async function fixBug(machine: Machine, sandbox: Sandbox, program: Program): Promise<string[]> {
  const file = sandbox.write('demo/totals.sh', `${BROKEN}\n`);
  sandbox.write('demo/check.sh', `grep -q round totals.sh && echo passed && exit\necho '${ERROR}'\nexit 3\n`);
  const { read, shell, replace } = program;
  await machine.turn(program, PROMPT, [
    read(file),
    shell(CHECK),
    replace(file, BROKEN, MENDED),
    shell(CHECK),
    { text: REPLY },
  ]);
  expect(readFileSync(file, 'utf8')).toBe(`${MENDED}\n`);
  const reading = program === PROGRAMS.codex ? 'cat totals.sh' : 'totals.sh';
  return under(
    program,
    `prompt: ${PROMPT}`,
    `tool_use: ${reading}`,
    `failed: ${CHECK}`,
    'tool_use: totals.sh',
    `tool_use: ${CHECK}`,
    `turn_end: ${REPLY}`,
  );
}

const under = ({ name }: Program, ...messages: string[]) => messages.map((message) => `${name} ${message}`);
const settled = (sandbox: Sandbox) => expect.poll(async () => (await status(sandbox)).messages.pending).toBe(0);

for (const [index, program] of Object.values(PROGRAMS).entries()) {
  const other = Object.values(PROGRAMS).at(index - 1)!;

  test.describe(program.title, () => {
    for (const closed of [false, true]) {
      test(`its work is stored once and reaches ${other.title}, with Cairn ${closed ? 'closed' : 'open'} meanwhile`, async ({
        machine,
        sandbox,
      }) => {
        if (!closed) await serve(sandbox);
        await machine.connect(program, other);
        const work = await fixBug(machine, sandbox, program);
        if (closed) await serve(sandbox);
        await expect.poll(() => machine.stored()).toEqual(work);
        await settled(sandbox);
        await machine.cairn('import');
        expect(await machine.stored()).toEqual(work);

        // A greeting shares no word with the work, so only recall at the start can give it.
        const prompt = closed ? 'Hello.' : 'Why were the invoice totals wrong?';
        const [request] = await machine.turn(other, prompt);
        expect(request).toContain('quokka');
        expect(await machine.cairn('search', 'quokka')).toContain(` · ${program.title} · `);
        await expect
          .poll(() => machine.stored())
          .toEqual([...work, ...under(other, `prompt: ${prompt}`, 'turn_end: Done.')]);
        // A script sent the prompt, and no person typed it.
        expect(await machine.cairn('export', '-')).toMatch(
          new RegExp(`"label":"${prompt.slice(0, 5)}[^}]*"untyped":true`),
        );
      });
    }

    test('is told memories on a prompt, on a file and after an error, and has the tools', async ({
      machine,
      sandbox,
    }) => {
      sandbox.write(
        '.cairn/settings.json',
        JSON.stringify({ port: 0, observer: { executable: CLAUDE }, recall: { atStart: false } }),
      );
      await serve(sandbox);
      await machine.connect(program);
      const file = sandbox.write('demo/ledger.sh', 'true\n');
      sandbox.write('demo/check.sh', `echo '${ERROR}'\nexit 3\n`);
      await machine.turn(program, 'Save what we know.', [
        program.cairn('remember', {
          type: 'decision',
          title: 'Webhooks retry with jitter',
          narrative: 'Webhooks retry with jitter, says the numbat.',
        }),
        program.cairn('remember', {
          type: 'gotcha',
          title: 'Keep entries sorted',
          narrative: 'Sort them, says the wombat.',
          files: ['ledger.sh'],
        }),
        program.cairn('remember', {
          type: 'bugfix',
          title: 'Stale cache',
          narrative: `${ERROR}. Clear the cache, says the dingo.`,
        }),
        { text: 'Saved.' },
      ]);
      await expect.poll(() => machine.stored()).toContain(`${program.name} turn_end: Saved.`);
      await settled(sandbox);

      const requests = await machine.turn(program, 'How do webhooks retry, with jitter?', [
        program.read(file),
        program.shell(CHECK),
        program.cairn('search', { query: 'webhooks' }),
      ]);
      const firstHolding = (word: string) => requests.findIndex((request) => request.includes(word));
      expect(['numbat', 'wombat', 'dingo'].map(firstHolding)).toEqual([0, 1, 2]);
      expect(requests[3]!.split('Webhooks retry with jitter').length).toBeGreaterThan(
        requests[2]!.split('Webhooks retry with jitter').length,
      );

      await expect.poll(() => machine.stored()).toContain(`${program.name} turn_end: Done.`);
      const records = (await machine.cairn('export', '-')).split('\n');
      const receipts = records.filter((line) => line.includes('"record":"receipt"'));
      for (const word of ['numbat', 'wombat', 'dingo']) expect(receipts.join()).toContain(word);
      expect(records.filter((line) => line.includes('"record":"job"')).join()).not.toMatch(
        /cairn-context|hook_context|Additional guidance/,
      );
      expect(await machine.cairn('doctor')).toMatch(new RegExp(`✓ ${program.title} +Connected. Last heard`));
    });

    test('resume, a subagent, compaction, a fork and a gateway’s call_0 give each message once', async ({
      machine,
      sandbox,
    }) => {
      await serve(sandbox);
      await machine.connect(program);
      const { shell } = program;
      await postHook(sandbox, {
        hook_event_name: 'UserPromptSubmit',
        session_id: 'rule',
        prompt: 'Always feed the kiwi first.',
      });
      await postHook(sandbox, { hook_event_name: 'Stop', session_id: 'rule', last_assistant_message: 'I will.' });
      await settled(sandbox);
      const counted = ['echo one', 'echo two', 'echo two'].map((command) => ({ ...shell(command), id: 'call_0' }));
      await machine.turn(program, 'yes', [...counted, { text: 'Counted.' }]);

      // Codex's subagent runs beside its parent, which must not end first.
      const [own, child]: Step[][] = [
        [program.delegate('Run the nested check.')],
        [shell('echo nested'), program.handBack],
      ];
      const next = async (request: string): Promise<Step> => {
        if (!request.includes('Counted.')) return child!.shift() ?? { text: 'Over.' };
        while (own!.length === 0 && child!.length > 0) await sleep(20);
        return own!.shift() ?? { text: 'Done.' };
      };
      const delegating = await machine.turn(program, 'yes', [], { again: 'resume', next });
      const subagents = delegating.find((request) => !request.includes('Counted.'));
      expect(subagents?.includes('kiwi')).toBe(program !== PROGRAMS.gemini);
      const compacting = await machine.turn(
        program,
        'Go on.',
        [{ ...shell('echo large'), tokens: program.compactsAt }],
        {
          again: 'resume',
        },
      );
      if (program === PROGRAMS.codex || program === PROGRAMS.opencode) {
        expect(compacting.at(-1)).toContain('kiwi');
        expect(await machine.cairn('export', '-')).toContain('"moment":"compaction"');
      }
      await machine.turn(program, 'Once more.', [], { again: program.forks ? 'fork' : 'resume' });

      const expected = under(
        program,
        ...['yes', 'yes', 'Go on.', 'Once more.'].map((text) => `prompt: ${text}`),
        ...['one', 'two', 'two', 'nested', 'large'].map((word) => `tool_use: echo ${word}`),
        ...['Counted.', 'Done.', 'Done.', 'Done.'].map((text) => `turn_end: ${text}`),
      ).sort();
      const stored = async () =>
        (await machine.stored()).filter((message) => !/^claude |tool_use: (?!echo)/.test(message)).sort();
      await expect.poll(stored).toEqual(expected);
      await machine.cairn('import');
      expect(await stored()).toEqual(expected);
    });

    test('a private turn, a run with CAIRN_OFF and work after Disconnect stay out', async ({ machine, sandbox }) => {
      const worker = await serve(sandbox);
      await machine.connect(program);
      const secret = [
        program.shell('echo hush'),
        program.cairn('remember', { type: 'decision', title: 'hush', narrative: 'hush' }),
        { text: 'hush' },
      ];
      await machine.turn(program, '<private>hush</private>', secret);
      await machine.turn(program, 'In the open.', [], { again: 'resume' });
      await machine.turn(program, 'hush', secret, { env: { CAIRN_OFF: '1' } });
      await machine.cairn('disconnect', program.name);
      const [request] = await machine.turn(program, 'hush');
      expect(request).not.toMatch(/cairn-context|cairn.search/);
      await machine.cairn('import');
      await expect.poll(() => machine.stored()).toEqual(under(program, 'prompt: In the open.', 'turn_end: Done.'));
      await worker.stop();
      expect(filesHolding(sandbox.data, 'hush')).toEqual([]);
    });

    test('works on when Cairn is hung, and when it is deleted', async ({ machine, sandbox }) => {
      test.skip(process.platform === 'win32', 'Windows has no signals.');
      const worker = await serve(sandbox);
      await machine.connect(program);
      const works = async () =>
        expect((await machine.turn(program, 'Count.', [program.shell('expr 4000 + 321')])).at(-1)).toContain('4321');
      worker.child.kill('SIGSTOP');
      await works();
      await worker.kill();
      rmSync(sandbox.data, { recursive: true });
      await works();
    });
  });
}

test('Codex is captured while its hooks await approval, and Claude Code is told of its work', async ({
  machine,
  sandbox,
}) => {
  await serve(sandbox);
  expect(await machine.cairn('connect', 'codex', 'claude')).toContain('approve');
  expect((await cairn(sandbox, ['doctor'])).stdout).toMatch(/✗ Codex +Its hooks await your approval/);
  const work = await fixBug(machine, sandbox, PROGRAMS.codex);
  await expect.poll(() => machine.stored()).toEqual(work);
  await settled(sandbox);
  await runClaude(sandbox, 'Why were the invoice totals wrong?');
  expect(sandbox.model.requests.at(-1)?.raw).toContain('quokka');

  await approveCodexHooks(sandbox);
  await machine.turn(PROGRAMS.codex, 'Hello.');
  expect(await machine.cairn('doctor')).toMatch(/✓ Codex +Connected/);
});

test('an agent is not captured until its history is imported, and from then on it is', async ({ machine, sandbox }) => {
  const { copilot } = PROGRAMS;
  const first = await serve(sandbox);
  await machine.turn(copilot, 'Before.');
  await first.stop();
  await serve(sandbox);
  expect(await machine.stored()).toEqual([]);
  await machine.cairn('import');
  await machine.turn(copilot, 'After.');
  await expect
    .poll(() => machine.stored())
    .toEqual(under(copilot, 'prompt: Before.', 'turn_end: Done.', 'prompt: After.', 'turn_end: Done.'));
});

test('Gemini CLI: a project in which its extension is disabled stays out', async ({ machine, sandbox }) => {
  const { gemini } = PROGRAMS;
  const [node = '', script = ''] = gemini.command(await fetched(gemini.package), '');
  const turn = async (how: string) =>
    expect(await run(sandbox, node, [script, 'extensions', how, 'cairn', '--scope', 'workspace'])).toMatchObject({
      code: 0,
    });
  await serve(sandbox);
  await machine.connect(gemini);
  await turn('disable');
  await machine.turn(gemini, 'hush');
  await machine.cairn('import');
  await turn('enable');
  await machine.turn(gemini, 'In the open.');
  await machine.cairn('import');
  await expect.poll(() => machine.stored()).toEqual(under(gemini, 'prompt: In the open.', 'turn_end: Done.'));
});
