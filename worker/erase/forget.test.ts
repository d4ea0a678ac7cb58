import { mkdirSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { idsIn } from '../../e2e/support/hook.ts';
import { mcpClient } from '../../e2e/support/mcp.ts';
import { observerReply } from '../../e2e/support/mock-model.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { testSandbox } from '../../e2e/support/test-core.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { askerOf, testWorker, type TestWorker } from '../../e2e/support/test-worker.ts';
import { storedMessages } from '../../e2e/support/transcript.ts';
import { MINUTE } from '../core/clock.ts';
import { retireMemory } from '../memory/standing.ts';
import { startWorker } from '../worker.ts';

const RULE = 'Always deploy the quokka service first.';

async function importing(ask: TestWorker['ask'], ...paths: string[]): Promise<void> {
  await ask('imports.wait', { id: (await ask('imports.start', { paths, local: true })).id });
}

const ruleIn = async (ask: TestWorker['ask']) => (await ask('memories.list', { type: 'preference' })).items[0]!.id;

test('a captured memory takes its turn and the copies of its words, as the preview says', async () => {
  const { ask, core, sandbox, work } = await testRecall();
  await work({ prompt: RULE, calls: [['deploy quokka']], reply: 'Noted: quokka goes first.' });
  await work({ prompt: 'Tidy up', calls: [['make clean']] });
  await work(
    { prompt: 'Ship it', reply: `You said: "always deploy the\nquokka service first".` },
    { session_id: 's2' },
  );
  const target = { memoryIds: [await ruleIn(ask)] };

  const preview = await ask('forget.preview', target);
  expect(preview.messages.items.map(({ label }) => label.slice(0, 13))).toEqual([
    'Always deploy',
    'deploy quokka',
    'Noted: quokka',
    'You said: "al',
  ]);
  expect(preview.memories.items.map(({ title }) => title.slice(0, 13))).toEqual(['Always deploy', 'You said: "al']);
  expect(filesHolding(sandbox.data, 'quokka')).not.toEqual([]);

  await ask('forget', { ...target, shown: preview.fingerprint });
  expect(filesHolding(sandbox.data, 'quokka')).toEqual([]);
  expect(storedMessages(core.db)).toEqual(expect.arrayContaining(['tool_use: make clean', 'prompt: Ship it']));
  const { items } = await ask('conversations.turns', { sessionId: 's1' });
  expect(items.map(({ keptOut }) => keptOut)).toEqual(['forgotten', null]);
});

test("a memory that the agent saved takes that call, its turn's later reply, and the searches that showed it", async () => {
  const { ask, sandbox, hook, prompt } = await testRecall();
  const client = await mcpClient(sandbox);
  const useTool = async (tool: string, tool_input: Record<string, unknown>, fields: object) => {
    const call = { tool_name: `mcp__plugin_cairn_cairn__${tool}`, tool_input, tool_use_id: tool, ...fields };
    await hook('PreToolUse', call);
    const tool_response = await client.call(tool, tool_input, tool);
    await hook('PostToolUse', { ...call, tool_response });
    return tool_response;
  };
  await prompt('Note the quokka', { prompt_id: 'p' });
  const memoryIds = idsIn(
    await useTool('remember', { title: 'Use quokka', narrative: 'It is fast.' }, { prompt_id: 'p' }),
  );
  expect(await useTool('search', { query: 'fast' }, { session_id: 's2' })).toContain('quokka');

  await ask('forget', { memoryIds });
  await hook('Stop', { prompt_id: 'p', last_assistant_message: 'Saved the quokka note.' });
  expect(filesHolding(sandbox.data, 'quokka')).toEqual([]);
});

test("the next turn's summary goes if it took words from the forgotten one", async () => {
  const { ask, core, sandbox, turn } = await testWorker();
  core.updateSettings({ observer: { kind: 'openai', baseUrl: `${sandbox.model.url}/v1`, model: 'mock' } });
  sandbox.model.respond = (request) =>
    observerReply(request, request.raw.includes('quokka') ? 'Chose quokka' : 'Tidied');
  for (const prompt of ['Shall we use quokka?', 'yes', 'Tidy up']) turn({ prompt, commands: ['make'], reply: 'Done.' });
  await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
  const summaries = () => core.db.values("SELECT title FROM memories WHERE kind = 'summary' ORDER BY title");
  expect(summaries()).toEqual(['Chose quokka', 'Chose quokka', 'Tidied']);

  const messageIds = core.db.values<number>("SELECT id FROM pending_messages WHERE label GLOB 'Shall*'");
  await ask('forget', { messageIds });
  expect([summaries(), filesHolding(sandbox.data, 'quokka')]).toEqual([['Tidied'], []]);
});

test('a piece of evidence goes with its summary, and the rest of its turn stays', async () => {
  const { ask, core, sandbox, work } = await testRecall();
  await work({ prompt: 'Check it', calls: [['make quokka', 'okapi'], ['make lint']] });
  const messageIds = core.db.values<number>("SELECT id FROM pending_messages WHERE label = 'make quokka'");
  await ask('forget', { messageIds });
  expect([...filesHolding(sandbox.data, 'quokka'), ...filesHolding(sandbox.data, 'okapi')]).toEqual([]);
  expect(storedMessages(core.db)).toEqual(['prompt: Check it', 'tool_use: ', 'tool_use: make lint', 'turn_end: Done.']);
});

test('nothing is erased if more would go than was shown, or if an id is unknown', async () => {
  const { ask, sandbox, work } = await testRecall();
  await work({ prompt: RULE });
  const memoryIds = [await ruleIn(ask)];
  const { fingerprint: shown } = await ask('forget.preview', { memoryIds });
  await work({ prompt: RULE }, { session_id: 's2' });
  await expect(ask('forget', { memoryIds, shown })).rejects.toThrow('has changed');
  await expect(ask('forget', { memoryIds, messageIds: [999] })).rejects.toThrow('There is no evidence e999');
  await expect(ask('forget', {})).rejects.toThrow('Name a memory');
  expect(await ruleIn(ask)).toBe(memoryIds[0]);
  expect(filesHolding(sandbox.data, 'quokka')).not.toEqual([]);
});

test('a pinned, edited rule outlives one of its two conversations', async () => {
  const { ask, work, start } = await testRecall();
  for (const session_id of ['s1', 's2']) await work({ prompt: RULE }, { session_id });
  const id = await ruleIn(ask);
  await ask('memories.edit', { id, type: 'preference', title: 'Quokka first', narrative: 'Then the rest.' });
  await ask('memories.pin', { id, pinned: true });
  expect((await ask('forget.preview', { sessionId: 's1' })).staying).toMatchObject([{ id, why: 'also-elsewhere' }]);
  await ask('forget', { sessionId: 's1' });
  expect(await ask('memories.get', { id })).toMatchObject({ sessionId: 's2', pinned: true, current: true });
  expect(idsIn(await start({ session_id: 's3' }))).toContain(id);
});

test('what a forgotten memory replaced gets its successor, or the user is told that it has none', async () => {
  const { ask, core, memory } = await testRecall();
  const [first, second, third] = [memory('Use Redis'), memory('Use files'), memory('Use SQLite')];
  retireMemory(core, first, second);
  retireMemory(core, second, third);
  await ask('forget', { memoryIds: [second] });
  expect((await ask('forget.preview', { memoryIds: [third] })).staying).toMatchObject([{ id: first, why: 'replaced' }]);
});

test.each(['memory', 'file'])(
  'a forgotten %s of a note stays out when the file is touched, renamed or laid out anew',
  async (what) => {
    const { ask, clock, sandbox } = await testWorker();
    const path = sandbox.write(
      'demo/notes.md',
      '# Pets\n\nThe quokka is ours, and sleeps in the shed.\n\n# Food\n\nThe okapi eats leaves.\n',
    );
    await importing(ask, path);
    const { id, sessionId } = (await ask('memories.list', {})).items.find(({ preview }) => preview.includes('quokka'))!;
    await ask('forget', what === 'file' ? { sessionId: sessionId! } : { memoryIds: [id] });
    clock.advance(MINUTE);
    utimesSync(path, new Date(clock.now()), new Date(clock.now()));
    await importing(ask, path);
    renameSync(path, join(sandbox.project, 'other.md'));
    await importing(ask, sandbox.project);
    await importing(
      ask,
      sandbox.write(
        'demo/other.md',
        '# Animals\n\nThe *quokka* is ours,\nand sleeps in the shed.\n\n# Food\n\nThe okapi eats leaves.\n',
      ),
    );
    expect(filesHolding(sandbox.data, 'quokka')).toEqual([]);
    expect(filesHolding(sandbox.data, 'okapi').length > 0).toBe(what === 'memory');
  },
);

test('a forgotten project does not return with its history, and leaves no path or branch', async () => {
  const sandbox = await testSandbox();
  const transcriptOf = (talk: Talk) => {
    talk.cwd = join(sandbox.home, 'quokka');
    const text = talk.turn('go', `make ${talk.sessionId}`).replaceAll('"cwd"', '"gitBranch":"okapi","cwd"');
    return sandbox.write(talk.path.replace('demo', 'quokka'), text);
  };
  mkdirSync(join(sandbox.home, 'quokka'));
  transcriptOf(new Talk());
  const worker = await startWorker({ env: sandbox.env, mode: 'serve' });
  sandbox.defer(() => worker.close());
  const ask = askerOf(worker);
  transcriptOf(new Talk());
  await expect.poll(async () => (await ask('status')).messages.summarized).toBe(3);
  const traces = () => [...filesHolding(sandbox.data, 'quokka'), ...filesHolding(sandbox.data, 'okapi')];

  await ask('forget', { projectId: (await ask('projects.list'))[0]!.id });
  expect(traces()).toEqual([]);
  await importing(ask);
  expect(await ask('projects.list')).toEqual([]);
  await expect.poll(traces).toEqual([]);

  transcriptOf(Object.assign(new Talk(), { at: Date.now() }));
  await expect.poll(async () => (await ask('projects.list')).length).toBe(1);
});

describe('a Forget that is cut short', () => {
  async function filled() {
    const tested = await testWorker();
    for (let index = 0; index < 40; index++)
      tested.turn({ prompt: `Feed quokka ${index}`, commands: ['feed quokka'], reply: 'The quokka is fed.' });
    await expect.poll(async () => (await tested.ask('status')).messages.pending).toBe(0);
    return tested;
  }

  test('by a quit is finished at the next start', async () => {
    const { ask, sandbox, worker } = await filled();
    const forgetting = expect(ask('forget', { sessionId: 's1' })).rejects.toThrow('finishes it when it next starts');
    await Promise.all([forgetting, worker.close()]);
    expect(filesHolding(sandbox.data, 'quokka')).not.toEqual([]);
    const next = await startWorker({ env: sandbox.env, mode: 'serve' });
    sandbox.defer(() => next.close());
    await expect.poll(() => filesHolding(sandbox.data, 'quokka')).toEqual([]);
  });

  test('by a full disk is shown, and finished when there is room', async () => {
    const { ask, clock, core, sandbox } = await filled();
    await ask('search', { q: 'quokka' });
    const { connection } = core.db;
    // Stands for an index whose merge needs more room than there is.
    connection.exec(`CREATE TABLE ballast (bytes);
      CREATE TRIGGER grows AFTER DELETE ON search_documents BEGIN INSERT INTO ballast VALUES (zeroblob(100000)); END`);
    connection.pragma(`max_page_count = ${Number(connection.pragma('page_count', { simple: true })) + 5}`);
    await expect(ask('forget', { sessionId: 's1' })).rejects.toThrow(/not finished.*disk is full/);
    expect(JSON.stringify((await ask('status')).problems)).toContain('Forget is not finished');

    connection.pragma('max_page_count = 1000000');
    clock.advance(MINUTE);
    await expect.poll(async () => JSON.stringify((await ask('status')).problems)).not.toContain('Forget');
    expect(filesHolding(sandbox.data, 'quokka')).toEqual([]);
  });
});

test('calls that were stored before their private prompt was known are wiped from the files', async () => {
  const { sandbox, turn } = await testWorker();
  turn({ promptId: 'p', commands: ['make quokka'] });
  turn({ promptId: 'p', prompt: '<private>x</private>', line: { id: 'a' } });
  await expect.poll(() => filesHolding(sandbox.data, 'quokka')).toEqual([]);
});
