import { expect, test } from '@playwright/test';
import { cairn, serve, status, type Served } from './support/cairn.ts';
import { idsIn, postHook } from './support/hook.ts';
import { mcpClient } from './support/mcp.ts';
import { say, scripted, useTool, type Block } from './support/mock-model.ts';
import { run, runClaude } from './support/run.ts';
import { CLAUDE, createSandbox, type Sandbox } from './support/sandbox.ts';

const SESSION = '5a1d0c1e-0000-4000-8000-000000000001';
const TOOLS = ['search', 'timeline', 'get_observations', 'recap', 'why', 'remember', 'retire'].map(
  (name) => `mcp__plugin_cairn_cairn__${name}`,
);
const loadTools = [useTool('ToolSearch', { query: `select:${TOOLS.join(',')}` })];
const own = (name: string, input: unknown): Block[] => [useTool(`mcp__plugin_cairn_cairn__${name}`, input)];
const bash = (command: string): Block[] => [useTool('Bash', { command })];

let sandbox: Sandbox;
let served: Served;

test.beforeEach(async () => {
  // Room for the one rule and no more, so that the other memories are left for their own moments.
  sandbox = await createSandbox({ recall: { startTokens: 100 } });
  served = await serve(sandbox);
  expect((await cairn(sandbox, ['connect'])).code).toBe(0);
});
test.afterEach(() => sandbox.close());

async function remember(type: string, title: string, narrative: string, files: string[] = []) {
  const client = await mcpClient(sandbox);
  return idsIn(await client.call('remember', { type, title, narrative, files, project: sandbox.project }))[0]!;
}

/** Runs a conversation and gives the requests that it sent to the model. */
async function converse(prompt: string, steps: Block[][], args: string[] = []) {
  const before = sandbox.model.requests.length;
  sandbox.model.respond = scripted({ [prompt]: steps });
  expect(await runClaude(sandbox, prompt, args)).toMatchObject({ code: 0, stderr: '' });
  return sandbox.model.requests.slice(before).map(({ raw }) => raw);
}

async function prepareWork() {
  const file = sandbox.write(
    'demo/ledger.js',
    Array.from({ length: 500 }, (_, line) => `// line ${line + 1}.`).join('\n'),
  );
  sandbox.write('demo/broken.sh', 'echo "Error: cannot load the frobnicator driver" >&2; exit 1');
  sandbox.write('demo/mended.sh', 'echo fine');
  await postHook(sandbox, { hook_event_name: 'UserPromptSubmit', prompt: 'Always indent with tabs.' });
  await remember('decision', 'Invoice numbers are gapless', 'The law requires it, so they come from a counter table.');
  await remember('gotcha', 'The ledger is generated', 'Edits by hand are lost. Change its template instead.', [file]);
  await remember('bugfix', 'Reinstalled after the upgrade', 'It mends "Error: cannot load the frobnicator driver".');
  return [[useTool('Read', { file_path: file })], bash('sh broken.sh'), bash('sh mended.sh')];
}

test('each of the five injections reaches the model, at its own moment', async () => {
  const steps = await prepareWork();
  const requests = await converse('Why are invoice numbers gapless?', steps, ['--session-id', SESSION]);
  const firstWith = (text: string) => requests.findIndex((raw) => raw.includes(text));
  expect(['indent with tabs', 'counter table', 'The ledger is generated', 'Reinstalled after'].map(firstWith)).toEqual([
    0, 0, 1, 2,
  ]);
  expect(firstWith('// line 500.')).toBe(1);

  await expect.poll(async () => (await status(sandbox)).toolCalls.paired).toBe(3);
  await served.stop();
  sandbox.write('.cairn/settings.json', JSON.stringify({ port: served.port }));
  await serve(sandbox);
  await converse('/compact', [], ['--resume', SESSION]);
  const [afterwards] = await converse('Carry on', [], ['--resume', SESSION]);
  expect(afterwards).toContain('`sh broken.sh` failed');
});

test('the model calls each tool, in its own project, and still does after a restart of the worker', async () => {
  const id = await remember('decision', 'Invoice numbers are gapless', 'They come from a counter table.');
  const steps = [
    loadTools,
    own('search', { query: 'invoice' }),
    own('timeline', { id }),
    own('get_observations', { ids: [id] }),
    own('remember', { title: 'Credit notes have their own counter', narrative: 'They start at one.' }),
    [say('Done.')],
  ];
  const script = scripted({ 'Look around': steps });
  sandbox.model.respond = async (request) => {
    if (sandbox.model.requests.length === 4) {
      await served.kill();
      sandbox.write('.cairn/settings.json', JSON.stringify({ port: served.port }));
      await serve(sandbox);
    }
    return script(request);
  };
  expect(await runClaude(sandbox, 'Look around')).toMatchObject({ code: 0, stdout: 'Done.\n' });

  const results = sandbox.model.requests
    .slice(2)
    .map(({ body }) => JSON.stringify(body.messages.findLast(({ role }) => role === 'user')));
  expect(results).toEqual([
    expect.stringMatching(/- #1 decision, [\d-]+: Invoice numbers are gapless\\n/),
    expect.stringContaining('> #1 decision'),
    expect.stringContaining('They come from a counter table.'),
    expect.stringContaining('Saved as #'),
  ]);
  expect(await (await mcpClient(sandbox)).call('search', { query: 'credit notes', kinds: ['observation'] })).toContain(
    'own counter (in demo)',
  );
});

test('an excluded project gets nothing, by any route', async () => {
  const steps = await prepareWork();
  await served.stop();
  sandbox.write('.cairn/settings.json', JSON.stringify({ port: 0, excludedProjects: [sandbox.project] }));
  await serve(sandbox);
  const asking = [loadTools, own('search', { query: 'invoice', project: '*' }), own('get_observations', { ids: [1] })];
  const last = (await converse('Why are invoice numbers gapless?', [...steps, ...asking])).at(-1);
  expect(last?.match(/This project is excluded from Cairn/g)).toHaveLength(2);
  expect(last).not.toContain('Recalled notes');
});

test('the slash commands remember, recap and why reach their tools', async () => {
  const client = await mcpClient(sandbox);
  await remember('gotcha', 'The ledger is generated', 'Change its template instead.', ['ledger.js']);
  /** The last request to the model, which has the tool's answer. Only the command itself allows the tool. */
  const slash = async (line: string, cue: string, call: Block[]) => {
    sandbox.model.respond = scripted({ [cue]: [loadTools, call] });
    // What `claude -p` is sent counts as a script's, which states no rule.
    const typed = { env: { CLAUDE_CODE_ENTRYPOINT: 'claude-desktop' } };
    const ran = await run(sandbox, CLAUDE, ['-p', line, '--permission-mode', 'dontAsk'], typed);
    expect(ran).toMatchObject({ code: 0, stderr: '' });
    return sandbox.model.requests.at(-1)?.raw;
  };
  const quote = 'Indent with tabs in this project.';
  const rule = own('remember', { type: 'preference', title: 'Tabs', narrative: 'Use tabs.', quote });
  expect(await slash(`/cairn:remember ${quote}`, `wants this remembered: ${quote}`, rule)).toContain('Saved as #2.');
  expect(await client.call('get_observations', { ids: [2] })).toMatch(/#2 rule, [\d-]+: “Indent with tabs/);
  expect(await slash('/cairn:recap 2w', 'if anything: 2w', own('recap', { since: '2w' }))).toContain(
    'Dead end: The ledger',
  );
  expect(await slash('/cairn:why ledger.js', 'as it is: ledger.js', own('why', { path: 'ledger.js' }))).toContain(
    'Noted about it',
  );
});

test("a subagent is given the user's rules, and a script's prompt makes none", async () => {
  await postHook(sandbox, { hook_event_name: 'UserPromptSubmit', prompt: 'Always indent with tabs.' });
  const delegate = useTool('Agent', { description: 'Look', prompt: 'Count the files', run_in_background: false });
  const requests = await converse('Always answer with one line only.', [[delegate]]);
  const subagents = requests.find((raw) => raw.includes('Count the files') && !raw.includes('one line only'));
  expect(subagents).toContain('indent with tabs');
  const rules = await (await mcpClient(sandbox)).call('search', { type: 'preference' });
  expect(rules).toContain('indent with tabs');
  expect(rules).not.toContain('one line only');
});
