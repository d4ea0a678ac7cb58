import { expect, test as base } from '@playwright/test';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { api, cairn, serve, status } from './support/cairn.ts';
import { filesHolding } from './support/files-holding.ts';
import { say, scripted, useTool } from './support/mock-model.ts';
import { runClaude } from './support/run.ts';
import { createSandbox, type Sandbox } from './support/sandbox.ts';
import { Talk } from './support/talk.ts';

const test = base.extend<{ sandbox: Sandbox }>({
  // oxlint-disable-next-line no-empty-pattern
  async sandbox({}, provide) {
    const sandbox = await createSandbox({ logLevel: 'debug' });
    await provide(sandbox);
    await sandbox.close();
  },
});

const SESSION = '11111111-1111-4111-8111-111111111111';
const agent = (prompt: string) => useTool('Agent', { description: 'Look', prompt, run_in_background: false });

/** Six turns with six calls between them, and a private turn with a subagent. */
async function work(sandbox: Sandbox) {
  const file = sandbox.write('demo/math.js', 'export const add = (a, b) => a - b;\n');
  sandbox.write('.claude/commands/check.md', 'Check the topic $ARGUMENTS');
  sandbox.write(
    '.claude/skills/survey/SKILL.md',
    '---\nname: survey\ndescription: Surveys\ncontext: fork\n---\nSurvey it.',
  );
  sandbox.model.respond = scripted({
    'Fix add': [
      [say('Reading it.'), useTool('Read', { file_path: file })],
      // This one fails before any hook fires, so only the transcript has it.
      [useTool('Edit', { file_path: file, old_string: 'not there', new_string: 'x' })],
      [useTool('Edit', { file_path: file, old_string: 'a - b', new_string: 'a + b' })],
      [agent('Review math.js')],
      [say('It subtracted.'), say('It adds now.')],
    ],
    'Review math.js': [[useTool('Bash', { command: 'cat math.js' })]],
    'CANARY errand': [[useTool('Bash', { command: 'echo CANARY' })]],
    'CANARY request': [[agent('CANARY errand')], [say('CANARY reply')]],
    'Check the topic': [[say('Checked.')]],
    'Survey it': [[say('Surveyed.')]],
    'Try the zeppelin': [[useTool('Bash', { command: 'echo zeppelin' })], [say('It flew.')]],
    yes: [[say('OK.')]],
  });
  await runClaude(sandbox, 'Fix add', ['--session-id', SESSION]);
  for (const prompt of ['<private>CANARY request</private>', '/check sums', '/survey', 'yes', 'yes'])
    await runClaude(sandbox, prompt, ['--resume', SESSION]);
  await runClaude(sandbox, 'Try the zeppelin', ['--resume', SESSION, '--fork-session']);
}

function filesIn(folder: string): Buffer[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
}

async function expectEverythingOnce(sandbox: Sandbox) {
  const once = { messages: { pending: 0, failed: 0, summarized: 18 }, toolCalls: { paired: 6, unpaired: 0 } };
  await expect.poll(() => status(sandbox)).toMatchObject(once);
  // An import reads every line, so after it nothing can still be on its way.
  expect((await cairn(sandbox, ['import'])).code).toBe(0);
  expect(await status(sandbox)).toMatchObject(once);
  const { results } = await (await api(sandbox, '/api/search?q=zeppelin')).json();
  expect(results[0].sessionId).not.toBe(SESSION);
  expect(filesHolding(sandbox.data, 'CANARY')).toEqual([]);
}

test('work done while Cairn was closed is there at the next launch, and the transcripts are unchanged', async ({
  sandbox,
}) => {
  await (await serve(sandbox)).stop();
  await work(sandbox);
  const transcripts = filesIn(join(sandbox.home, '.claude/projects'));
  await serve(sandbox);
  await expectEverythingOnce(sandbox);
  expect(filesIn(join(sandbox.home, '.claude/projects'))).toEqual(transcripts);
});

test('work that arrives by hook and by transcript is there once', async ({ sandbox }) => {
  await serve(sandbox);
  expect((await cairn(sandbox, ['connect'])).code).toBe(0);
  await work(sandbox);
  expect(filesIn(join(sandbox.home, '.claude/projects')).join()).toContain('stop_hook_summary');
  await expectEverythingOnce(sandbox);
});

test('a call pairs with its result across kill -9, and lone halves yield nothing', async ({ sandbox }) => {
  const first = await serve(sandbox);
  const talk = new Talk();
  const path = sandbox.write(talk.path, talk.toolUse('orphan') + talk.toolResult('phantom') + talk.toolUse('make'));
  await expect.poll(() => status(sandbox)).toMatchObject({ toolCalls: { paired: 0, unpaired: 3 } });
  expect(await status(sandbox)).toMatchObject({ messages: { pending: 0, failed: 0, summarized: 0 }, memories: 0 });
  await first.kill();

  appendFileSync(path, talk.toolResult('make') + talk.reply('Built.'));
  await serve(sandbox);
  await expect
    .poll(() => status(sandbox))
    .toMatchObject({
      toolCalls: { paired: 1, unpaired: 2 },
      messages: { pending: 0, failed: 0, summarized: 2 },
    });
  const log = readFileSync(join(sandbox.data, 'logs/cairn.log'), 'utf8');
  expect(log.match(/"level":"debug","event":"half a call/g)).toHaveLength(3);
  expect(log).not.toMatch(/"level":"(warn|error)"/);
});
