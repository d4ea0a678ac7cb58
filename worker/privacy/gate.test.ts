import { pathToFileURL } from 'node:url';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { takeCall, takePrompt, takeReply } from '../../e2e/support/from-claude.ts';
import { manualClock } from '../../e2e/support/manual-clock.ts';
import type { Sandbox } from '../../e2e/support/sandbox.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { testCore, testSandbox } from '../../e2e/support/test-core.ts';
import { importTranscript, storedMessages } from '../../e2e/support/transcript.ts';
import { WORDS_LEFT_OUT } from '../conversations/agent-words.ts';
import { Core } from '../core/core.ts';
import { setCapturePaused } from './pauses.ts';

const PRIVATE = '<private>x</private>';

function repository({ home, env }: Sandbox, path: string, ...commands: string[][]): string {
  const cwd = join(home, path);
  mkdirSync(cwd, { recursive: true });
  for (const args of [['init'], ['commit', '--allow-empty', '-m', 'First'], ...commands])
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], { cwd, env, stdio: 'pipe' });
  return cwd;
}

function bash(core: Core, command: string, origin: { cwd: string; promptId?: string }, response = 'ok'): boolean {
  const call = { toolUseId: command, use: { tool: 'Bash', input: { command } }, result: { response, isError: false } };
  return takeCall(core, { sessionId: 's', ...origin, ...call }).ok;
}

describe.each(['work/secret', 'work/sec*', 'secret', 'SECRET/', '~/work/secret', '~/*/secret'])(
  'excluding %s',
  (entry) => {
    test('covers its subfolders, nested repositories, links and worktrees, also removed ones', async () => {
      const { core, sandbox } = await testCore({ excludedProjects: [entry] });
      const at = (path: string) => join(sandbox.home, path);
      const worktrees = ['../../trees/one', '../secret-two'].map((path) => ['worktree', 'add', path]);
      symlinkSync(repository(sandbox, 'work/secret', ...worktrees), at('link'), 'junction');
      rmSync(at('work/secret-two'), { recursive: true });
      repository(sandbox, 'work/secret/vendor/lib');
      repository(sandbox, 'shop');
      const isStored = (folder: string) => takePrompt(core, { sessionId: folder, cwd: at(folder), text: 'a' }).ok;

      const inside = ['work/secret/gone/deep', 'work/secret/vendor/lib', 'link/new', 'trees/one', 'work/secret-two'];
      expect(inside.filter(isStored)).toEqual([]);
      expect(['work', 'work/public', 'homework/secrets', 'shop/src/secret'].every(isStored)).toBe(true);
    });
  },
);

test('a name covers a folder without git, but not the home folder', async () => {
  const { core, sandbox } = await testCore({ excludedProjects: ['secret', 'Zoë Q Test'] });
  expect(takePrompt(core, { sessionId: 'a', cwd: '/work/secret/docs', text: 'a' }).ok).toBe(false);
  expect(takePrompt(core, { sessionId: 'b', cwd: sandbox.project, text: 'a' }).ok).toBe(true);
});

describe('in a conversation that started elsewhere', () => {
  async function setUp() {
    const { core, sandbox } = await testCore({ excludedProjects: ['~/my secret'] });
    sandbox.write('my secret/plan.md', '');
    return { core, sandbox, secret: join(sandbox.home, 'my secret'), cwd: sandbox.project };
  }

  test('commands that name an excluded project are absent, and the others stay', async () => {
    const { core, sandbox, secret, cwd } = await setUp();
    symlinkSync(secret, join(sandbox.home, 'alias'), 'junction');
    const touching = [
      `cd "${secret}" && make`,
      'cd .. && cd my\\ secret; make',
      "cat '../my secret/plan.md'",
      'git -C ~/my\\ secret log',
      'cat "$HOME/my secret"/*.md | wc',
      `bash -c "cat '../my secret/plan.md'"`,
      'tool --config="../my secret/a.json"',
      'cat ~/my*/plan.md',
      'head ../*/*.md',
      'cat ~/{demo,alias}/plan.md',
      'cd; cat "my secret/plan.md"',
      'cd -- .. && cat alias/plan.md',
      '(cd /usr && ls); cat ../alias/plan.md',
      'D=$HOME; cat "$D"/alias/plan.md',
      'cat $(pwd)/../alias/plan.md',
      'docker run -v ~/alias:/src image',
      'gcc -I../alias a.c',
      'ask "Sum up ~/alias."',
      'tool -d @../alias/plan.md',
      `python -c "print(open('../alias/plan.md').read())"`,
      `open ${pathToFileURL(secret).href}/plan.md`,
    ];
    expect(touching.filter((command) => bash(core, command, { cwd }))).toEqual([]);
    expect(bash(core, 'ls "my secret"', { cwd: sandbox.home })).toBe(false);
    expect(bash(core, 'make', { cwd: secret })).toBe(false);
    expect(
      ['echo my secret', 'ls ..', 'make all', 'ls ../d*', 'cd /usr && ls bin/'].every((command) =>
        bash(core, command, { cwd }),
      ),
    ).toBe(true);

    expect(bash(core, 'grep -r x ..', { cwd }, '../demo/a:x\n../my secret/plan.md:CANARY')).toBe(true);
    bash(core, 'cd .. && grep -r x .', { cwd }, './my secret/plan.md:CANARY');
    bash(core, 'find .. -name plan.md | xargs head', { cwd }, '==> ../my secret/plan.md <==\nCANARY');
    for (const output of [
      '4\t../my secret/CANARY',
      '../my secret:\nCANARY',
      `--- ./a.md ${secret}/plan.md\n+CANARY`,
      '{"path":"../alias/plan.md","lines":"CANARY"}',
      '\x1b[35m../my secret/plan.md\x1b[m:CANARY',
    ])
      bash(core, 'search-everything', { cwd }, output);
    expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);

    core.updateSettings({ excludedProjects: ['payroll'] });
    bash(core, 'make routes', { cwd }, "GET /payroll/list\nimport '../payroll/rates'; KEPT");
    expect(filesHolding(sandbox.data, 'KEPT')).not.toEqual([]);
  });

  test("a transcript's reads, edits and searches there are absent with their results, also after a change of mind", async () => {
    const { core, sandbox, secret, cwd } = await setUp();
    const talk = Object.assign(new Talk(), { cwd });
    const call = (name: string, input: object) =>
      talk.line('assistant', { message: { content: [{ type: 'tool_use', id: name, name, input }] } }) +
      talk.toolResult(name, 'CANARY');
    const file_path = join(secret, 'plan.md');
    const path = sandbox.write(
      talk.path,
      talk.prompt('go') +
        call('Read', { file_path }) +
        call('Write', { file_path, content: 'CANARY' }) +
        call('Grep', { pattern: 'a', path: secret }) +
        call('mcp__fs__read', { paths: [file_path] }) +
        talk.call('ls') +
        talk.reply('Done.'),
    );
    await importTranscript(core, path);
    core.updateSettings({ excludedProjects: [] });
    await importTranscript(core, path);
    expect(storedMessages(core.db)).toEqual(['prompt: go', 'tool_use: ls', `turn_end: ${WORDS_LEFT_OUT}`]);
    expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
  });

  test('so is a read in a clone of it, with a remote or without', async () => {
    const { core, sandbox } = await testCore({ excludedProjects: ['~/one', '~/two'] });
    const remote = ['remote', 'add', 'origin', 'git@host.example:team/two.git'];
    repository(sandbox, 'one', ['clone', '.', '../copy']);
    for (const name of ['two', 'again']) repository(sandbox, name, remote);
    repository(sandbox, 'other');
    const stored = ['copy', 'again', 'other'].filter((name) =>
      bash(core, `cat ../${name}/a`, { cwd: sandbox.project }),
    );
    expect(stored).toEqual(['other']);
  });

  test('a huge command is judged in linear time', async () => {
    const { core, cwd } = await setUp();
    const words = Array.from({ length: 30_000 }, (_, index) => `a/${index} "b c""`).join(' ');
    const use = { tool: 'Bash', input: { command: `${words}\ncat ~/my\\ secret/plan.md` } };
    expect(takeCall(core, { sessionId: 's', cwd, toolUseId: 't', use }).ok).toBe(false);
  });
});

test("claude-mem's observer is skipped, by its folder or by its first prompt", async () => {
  const { core, sandbox } = await testCore();
  const [inFolder, inProject] = [new Talk(), new Talk()];
  inFolder.cwd = '/home/me/.claude-mem/observer-sessions';
  const observed = '<observed_from_primary_session>a</observed_from_primary_session>';
  await importTranscript(core, sandbox.write('a.jsonl', inFolder.turn('Go on', 'a')));
  await importTranscript(core, sandbox.write('b.jsonl', inProject.turn(observed, 'b') + inProject.turn('Sum up', 'c')));
  expect(core.db.value('SELECT count(*) FROM conversations')).toBe(0);
  expect(takePrompt(core, { sessionId: 's', cwd: '/work/demo', text: `What is ${observed}?` }).ok).toBe(true);
});

test('an empty settings file is refused', async () => {
  const sandbox = await testSandbox();
  sandbox.write('.cairn/settings.json', '\n');
  expect(() => new Core({ env: sandbox.env, lock: true })).toThrow('settings.json is not valid: it is empty');
});

test('a pause outlasts a clock that is set back, and ends when it is resumed', async () => {
  const clock = manualClock();
  let behind = 0;
  const { core } = await testCore({}, { ...clock, now: () => clock.now() - behind });
  const prompt = (more = {}) => takePrompt(core, { sessionId: 's', cwd: '/work/demo', text: 'a', ...more }).ok;
  setCapturePaused(core, true);
  behind = 60_000;
  const during = core.clock.now();
  expect(prompt()).toBe(false);
  clock.advance(1000);
  setCapturePaused(core, false);
  expect([prompt({ at: during, line: { id: 'a' } }), prompt()]).toEqual([false, true]);
});

describe('a private turn', () => {
  const origin = { sessionId: 's', cwd: '/work/demo' };

  test.each([
    `[Image #1] ${PRIVATE}`,
    `${PRIVATE} [Pasted text #1 +9 lines]?`,
    `/review ${PRIVATE}`,
    `@plan.md ${PRIVATE}`,
    `@"my plan.md" ${PRIVATE}`,
    `<ide_selection>a</ide_selection>${PRIVATE}`,
  ])('is opened by %s', async (text) => {
    const { core } = await testCore();
    takePrompt(core, { ...origin, text });
    expect(bash(core, 'ls', origin)).toBe(false);
  });

  test('goes on after a prompt in mid-turn from hooks without ids', async () => {
    const { core } = await testCore();
    for (const text of [PRIVATE, 'and also this']) takePrompt(core, { ...origin, text });
    bash(core, 'hidden', origin);
    takeReply(core, { ...origin, text: 'Hidden.' });
    takePrompt(core, { ...origin, text: 'next' });
    expect(storedMessages(core.db)).toEqual(['prompt: next']);
  });

  const bulk = `{"type":"progress","data":"${'x'.repeat(2000)}"}`;
  test.each<[string, (prompt: string) => string, boolean]>([
    ['shares a line with the record before', (prompt) => `{"type":"mode","a":"}{\\""}${prompt}`, true],
    ['shares a line with a bulky record', (prompt) => bulk + prompt, true],
    ['follows a record that was cut short', (prompt) => bulk.slice(0, 1500) + prompt, true],
    ['was cut short', (prompt) => `${prompt.slice(0, 60)}\n`, false],
    ['was overwritten', () => '\0\0\0\0\n', false],
  ])('stays out if its prompt %s', async (_, damage, isReadable) => {
    const { core, sandbox } = await testCore();
    const talk = new Talk();
    const start = talk.turn('one', 'a') + damage(talk.prompt(PRIVATE)) + talk.call('CANARY');
    const subagent = sandbox.write(talk.subagentPath, talk.subagent('CANARY too'));
    const end = talk.reply('CANARY') + (isReadable ? damage : String)(talk.prompt('two')) + talk.call('b');
    await importTranscript(core, sandbox.write(talk.path, start + end));
    await importTranscript(core, subagent);
    expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
    expect(storedMessages(core.db)).toEqual(expect.arrayContaining(['turn_end: Done.', 'prompt: two', 'tool_use: b']));
  });
});

test('a damaged call costs nothing else of its turn', async () => {
  const { core, sandbox } = await testCore();
  const talk = new Talk();
  const text = `${talk.prompt('go')}${talk.toolUse('a').slice(0, 150)}\n{broken\n${talk.call('b')}${talk.reply('Done.')}`;
  await importTranscript(core, sandbox.write(talk.path, text));
  expect(storedMessages(core.db)).toEqual(expect.arrayContaining(['tool_use: b', 'turn_end: Done.']));
});
