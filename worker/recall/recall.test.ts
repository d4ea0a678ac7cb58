import { describe, expect, test } from 'vitest';
import { embeddingModel } from '../../e2e/support/embedding-model.ts';
import { filesHolding } from '../../e2e/support/files-holding.ts';
import { idsIn } from '../../e2e/support/hook.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { HOUR, MINUTE } from '../core/clock.ts';
import { retireMemory } from '../memory/standing.ts';
import { addSource } from '../memory/store.ts';
import { GATHER_MS } from '../search/indexing-task.ts';

const WEBHOOK = 'Stripe webhook signatures need the raw body';
const ASKING = 'Why does the Stripe webhook signature not verify?';
const ERROR = "Exit code 1\nsrc/db.ts:12:3 Error: Cannot find module 'pg-native'";

describe('on a prompt', () => {
  test('gives what bears on it, and nothing for small talk, machine text or private text', async () => {
    const { memory, prompt } = await testRecall();
    const id = memory(WEBHOOK);
    memory('Tests go on running after a failure');
    for (const text of [
      'ok, go on',
      'run the tests',
      'Add a dark mode',
      `<task-notification>${ASKING}`,
      `Hello <private>${ASKING}</private>`,
    ])
      expect(await prompt(text)).toBe('');
    expect(idsIn(await prompt(ASKING))).toEqual([id]);
  });

  test('gives what replaced the memory that it is about, though that has other words', async () => {
    const { memory, prompt, core } = await testRecall();
    const current = memory('Payments are polled from the ledger');
    retireMemory(core, memory(WEBHOOK), current);
    retireMemory(core, memory('A Stripe webhook signature lasts five minutes'), null);
    expect(idsIn(await prompt(ASKING))).toEqual([current]);
  });

  test(
    'with semantic search, finds a paraphrase, and does not wait for a slow model',
    { timeout: 120_000 },
    async () => {
      const { memory, prompt, ask, clock } = await testRecall({ search: { modelDir: await embeddingModel() } });
      const id = memory('Login attempts are rate limited', {
        narrative: 'Five wrong passwords lock the account for a minute.',
      });
      memory('Invoices are numbered by year');
      await expect
        .poll(async () => (clock.advance(GATHER_MS), (await ask('status')).unindexed), { timeout: 60_000 })
        .toBe(0);
      const paraphrase = 'How do we stop people brute forcing logins?';
      expect(idsIn(await prompt(paraphrase))).toEqual([id]);

      // The model's process ends when it has been idle, and takes longer to start than a prompt waits.
      clock.advance(HOUR);
      let told: string | undefined;
      void prompt(paraphrase, { session_id: 's2' }).then((text) => (told = text));
      await expect.poll(() => (clock.advance(100), told), { interval: 1 }).toBe('');
    },
  );

  test('works in a script without spaces', async () => {
    const { memory, prompt } = await testRecall();
    const id = memory('数据库连接池在部署时耗尽');
    memory('发票编号必须连续');
    expect(idsIn(await prompt('为什么数据库连接池会耗尽？'))).toEqual([id]);
  });
});

describe('before a file is read', () => {
  test('gives its decisions and gotchas, the first time only', async () => {
    const { memory, read } = await testRecall();
    memory('Reformatted it', { type: 'change', files: ['a.ts'] });
    memory('About another file', { files: ['b.ts'] });
    const gotchas = ['alpha', 'beta', 'gamma', 'delta', 'epsilon', 'zeta'].map((name) =>
      memory(name, { type: 'gotcha', files: ['a.ts'] }),
    );
    const given = idsIn(await read('a.ts'));
    expect(given).toHaveLength(4);
    expect(gotchas).toEqual(expect.arrayContaining(given));
    expect(await read('a.ts')).toBe('');
  });

  test('tells of a recent edit by another conversation, once, and while that one is open', async () => {
    const { hook, read, clock, sandbox } = await testRecall();
    const edit = () =>
      hook('PostToolUse', {
        session_id: 'other',
        tool_name: 'Edit',
        tool_input: { file_path: `${sandbox.project}/a.ts` },
      });
    await edit();
    clock.advance(2 * MINUTE);
    expect(await read('a.ts')).toContain('edited this file 2 min ago');
    expect(await read('a.ts')).toBe('');
    expect(await read('a.ts', { session_id: 'other' })).toBe('');
    clock.advance(HOUR);
    expect(await read('a.ts', { session_id: 's2' })).toBe('');
    await edit();
    expect(await read('a.ts')).toContain('just now');
    await hook('SessionEnd', { session_id: 'other' });
    expect(await read('a.ts', { session_id: 's2' })).toBe('');
  });
});

describe('on a failed command', () => {
  test('gives what the local observer saw fix the same error, and nothing for another error', async () => {
    const { prompt, command, hook, ask } = await testRecall();
    await prompt('Start the server');
    await command('npm start', ERROR);
    await command('npm rebuild');
    await command('npm start');
    await hook('Stop', { last_assistant_message: 'It runs.' });
    await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);

    const later = { session_id: 's2' };
    expect(await command('npm start', "Exit code 1\nError: Cannot find module 'left-pad'", later)).toBe('');
    expect(await command('npm start', ERROR, { ...later, is_interrupt: true })).toBe('');
    expect(await command('node server.js', ERROR.replace('12:3', '40:7'), later)).toContain('npm rebuild');
  });

  test('finds a fix that does not quote the error, through its evidence', async () => {
    const { memory, command, core } = await testRecall();
    await command('npm start', ERROR);
    const fix = memory('The driver has to be compiled after each upgrade', { type: 'bugfix', sessionId: 's1' });
    addSource(core.db, fix, core.db.value<number>('SELECT id FROM jobs')!);
    expect(idsIn(await command('npm start', ERROR, { session_id: 's2' }))).toEqual([fix]);
  });
});

test("after compaction, names this conversation's dead ends, corrections and working commands", async () => {
  const { prompt, command, start } = await testRecall();
  await prompt('Get the build going');
  await command('ls -la');
  await command('make all', 'Exit code 2\nmake: *** No rule to make target. Stop.');
  await command('cargo test', 'Exit code 1\nerror: it is broken');
  await command('git push --force', 'Permission to use Bash has been denied');
  await prompt('No, leave the Makefile alone.');
  await command('cargo build 2>&1 | tail');
  await command('cargo test');
  await command('yarn build', undefined, { session_id: 'other' });

  const text = await start({ source: 'compact' });
  expect(text).toContain('`make all` failed: make: *** No rule to make target');
  expect(text).toContain('`git push --force` was blocked');
  expect(text).toContain('`cargo build` worked');
  expect(text).toContain('`cargo test` worked');
  expect(text).toContain('No, leave the Makefile alone.');
  expect(text).not.toMatch(/cargo test` failed|ls -la|yarn|Get the build going/);
});

test('no memory is given twice, but a subagent and a compacted context start afresh', async () => {
  const { memory, start, prompt, read } = await testRecall();
  const id = memory(WEBHOOK, { files: ['hook.ts'] });
  expect(idsIn(await start())).toEqual([id]);
  expect([await prompt(ASKING), await read('hook.ts'), await start({ source: 'resume' })]).toEqual(['', '', '']);
  expect(idsIn(await read('hook.ts', { agent_id: 'sub' }))).toEqual([id]);
  expect(await read('hook.ts', { agent_id: 'sub' })).toBe('');
  await start({ source: 'compact' });
  expect(idsIn(await prompt(ASKING))).toEqual([id]);
  expect(await read('hook.ts')).toBe('');
});

test('each injection has its own switch', async () => {
  const off = { atStart: false, onPrompt: false, onFile: false, onError: false, afterCompaction: false };
  const { memory, start, prompt, read, command, ask } = await testRecall({ recall: off });
  memory(WEBHOOK);
  memory('Rebuild the driver', { type: 'gotcha', narrative: ERROR });
  memory('It is generated', { files: ['a.ts'] });
  const moments = {
    onPrompt: () => prompt(ASKING),
    onFile: () => read('a.ts'),
    onError: () => command('npm start', ERROR),
    afterCompaction: () => start({ source: 'compact' }),
    atStart: () => start(),
  };
  for (const [setting, fire] of Object.entries(moments)) {
    expect(await fire()).toBe('');
    await ask('settings.update', { patch: { recall: { [setting]: true } } });
    expect(await fire()).toContain('<cairn-context>');
  }
});

describe('receipts', () => {
  test('hold the exact text and why, without a word of the prompt', async () => {
    const { memory, prompt, ask, clock } = await testRecall();
    const id = memory(WEBHOOK);
    const text = await prompt(ASKING);
    const why = expect.not.stringMatching(/stripe/i);
    expect((await ask('recall.receipts', { sessionId: 's1' })).injected).toMatchObject([
      { moment: 'prompt', at: clock.now(), text, memories: [{ id, title: WEBHOOK, why }] },
    ]);
  });

  test('become a placeholder when one of their memories is forgotten, and go with their conversation', async () => {
    const { memory, start, command, ask, sandbox } = await testRecall();
    const memoryId = memory('Zanzibar holds the keys');
    memory(WEBHOOK);
    await start();
    await command('make quokka');
    await start({ source: 'compact' });
    await ask('forget', { memoryIds: [memoryId] });
    expect((await ask('recall.receipts', { sessionId: 's1' })).injected).toMatchObject([
      { moment: 'start', text: expect.stringContaining('erased') },
      { moment: 'compaction' },
    ]);
    expect(filesHolding(sandbox.data, 'zanzibar')).toEqual([]);
    await ask('forget', { sessionId: 's1' });
    expect(filesHolding(sandbox.data, 'quokka')).toEqual([]);
  });

  test.each(['Pause capture', 'a private turn'])('are not kept during %s, though recall goes on', async (cause) => {
    const { memory, prompt, read, ask, core } = await testRecall();
    const id = memory(WEBHOOK, { files: ['a.ts'] });
    await (cause === 'Pause capture' ? ask('capture.pause', { paused: true }) : prompt('<private>secret</private>'));
    expect(idsIn(await read('a.ts'))).toEqual([id]);
    expect(await read('a.ts')).toBe('');
    expect(core.db.value('SELECT (SELECT count(*) FROM receipts) + (SELECT count(*) FROM recalled)')).toBe(0);
  });
});

test('an excluded project gets nothing at any moment', async () => {
  const { memory, start, prompt, read, command, ask, projectId } = await testRecall();
  memory(WEBHOOK, { type: 'gotcha', narrative: ERROR, files: ['a.ts'] });
  await command('make');
  await ask('settings.update', { patch: { excludedProjects: ['DEMO'] } });
  const told = [
    await start({ session_id: 's2' }),
    await prompt(ASKING),
    await read('a.ts'),
    await command('npm start', ERROR),
    await start({ source: 'compact' }),
  ];
  expect(told.join('')).toBe('');
  expect((await ask('recall.preview', { projectId })).text).toBe('');
});
