import { expect, test } from 'vitest';
import { observerReply, type ModelRequest, type Responder } from '../../e2e/support/mock-model.ts';
import { postHook } from '../../e2e/support/hook.ts';
import { run } from '../../e2e/support/run.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { testWorker } from '../../e2e/support/test-worker.ts';
import { importTranscript } from '../../e2e/support/transcript.ts';
import { DAY } from '../core/clock.ts';
import { sealBatches } from '../jobs/batches.ts';

const USE_A = 'Dates are handled with the moment library';
const USE_B = 'Dates are handled with luxon, which replaced the moment library';

/** The model finds just what the prompt says. */
async function withModel(audit: Responder) {
  const tested = await testWorker({ observer: { kind: 'claude' } });
  const { ask, clock, core, sandbox } = tested;
  // What is older than the first launch would go to the local observer.
  clock.advance(30 * DAY);
  sandbox.model.respond = (request) =>
    request.task?.kind === 'audit'
      ? audit(request)
      : observerReply(request, /[^]*FACT (.*?) END/.exec(request.task?.text ?? '')?.[1]);
  return {
    ...tested,
    audits: () => sandbox.model.requests.filter(({ task }) => task?.kind === 'audit'),
    titles: async () => (await ask('memories.list')).items.map(({ title }) => title),
    state: (fact: string, daysAgo = 0) => {
      tested.turn({ prompt: `FACT ${fact} END`, at: clock.now() - daysAgo * DAY });
      sealBatches(core, 's1');
    },
    drain: () =>
      expect
        .poll(async () => {
          if (!core.db.value("SELECT 1 FROM jobs WHERE phase IN ('extracting', 'auditing')")) clock.advance(10_000);
          return (await ask('status')).messages.pending;
        })
        .toBe(0),
  };
}

const verdict = (relation: string) => () => `<audit><${relation} candidate="1" of="1"/></audit>`;

test.each([
  [
    'in order',
    [
      [USE_A, 2],
      [USE_B, 1],
    ],
  ],
  [
    'the later first',
    [
      [USE_B, 1],
      [USE_A, 2],
    ],
  ],
] as const)('source time decides what is superseded: %s', async (_, facts) => {
  const { ask, drain, state, titles } = await withModel(verdict('supersedes'));
  for (const [fact, daysAgo] of facts) {
    state(fact, daysAgo);
    await drain();
  }
  expect(await titles()).toEqual([USE_B]);
  const { results } = await ask('search', { q: 'moment library', kinds: ['observation'] });
  expect(results.map(({ title }) => title)).toEqual([USE_B]);
  expect((await ask('memories.get', { id: results[0]!.id }))?.supersedes).toMatchObject([
    { title: USE_A, current: false },
  ]);
});

test("a decision on a branch replaces the trunk's only once that branch is merged", async () => {
  const { clock, core, drain, sandbox, state, titles } = await withModel(verdict('supersedes'));
  const git = (...args: string[]) =>
    run(sandbox, 'git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args]);
  await git('init', '-b', 'main');
  await git('commit', '--allow-empty', '-m', 'Start');
  state(USE_A, 2);
  await drain();
  await git('switch', '-c', 'try');
  await git('commit', '--allow-empty', '-m', 'Try');
  state(USE_B, 1);
  await drain();
  await git('switch', 'main');
  await postHook(sandbox, { hook_event_name: 'SessionStart' });
  const prompt = 'Which library handles dates?';
  expect(await postHook(sandbox, { hook_event_name: 'UserPromptSubmit', prompt })).toMatch(
    /moment library.*an unmerged branch replaces it/,
  );
  clock.advance(1000);
  await expect.poll(() => core.db.value('SELECT count(*) FROM branches')).toBe(2);
  expect(await titles()).toEqual([USE_B, USE_A]);

  await git('merge', 'try');
  await expect.poll(() => (clock.advance(1000), titles())).toEqual([USE_B]);
});

test('a duplicate adds a source; an exact repeat and an empty shortlist need no audit', async () => {
  const { ask, audits, drain, state, titles } = await withModel(verdict('duplicate'));
  for (const fact of [USE_A, USE_A.toUpperCase(), 'The moment library handles dates']) {
    state(fact);
    await drain();
  }
  expect(audits()).toHaveLength(1);
  expect(await titles()).toEqual([USE_A]);
  expect((await ask('memories.get', { id: 1 }))?.evidence).toHaveLength(3);
});

test('a pinned memory is never superseded', async () => {
  const { ask, drain, state, titles } = await withModel(verdict('supersedes'));
  state(USE_A, 2);
  await drain();
  await ask('memories.pin', { id: 1, pinned: true });
  state(USE_B, 1);
  await drain();
  expect(await titles()).toEqual([USE_B, USE_A]);
});

test('an id outside the shortlist fails the audit, and Retry does not extract again', async () => {
  let answer = '<audit><duplicate candidate="1" of="99"/></audit>';
  const { ask, drain, sandbox, state, titles } = await withModel(() => answer);
  for (const fact of [USE_A, USE_B]) {
    state(fact);
    await drain();
  }
  expect(await ask('jobs.failures')).toMatchObject([{ reason: expect.stringContaining('outside the shortlist') }]);
  answer = '<audit/>';
  await ask('jobs.retry');
  await drain();
  expect(await titles()).toHaveLength(2);
  expect(sandbox.model.requests.filter(({ task }) => task?.kind === 'extract')).toHaveLength(2);
});

test('audits go one at a time, and one covers the waiting jobs, which see each other', async () => {
  const gate = Promise.withResolvers<void>();
  const { audits, core, drain, state, titles } = await withModel(async (request: ModelRequest) => {
    await gate.promise;
    // Two memories are stored by then, so the first of the waiting candidates is shown as the third.
    return request === audits()[0] ? '<audit/>' : '<audit><supersedes candidate="2" of="3"/></audit>';
  });
  const waiting = () => core.db.value("SELECT count(*) FROM jobs WHERE phase = 'waiting'");
  state('The build uses make');
  await drain();
  state('The build caches its make targets');
  await expect.poll(audits).toHaveLength(1);
  state(USE_A, 2);
  await expect.poll(waiting).toBe(1);
  state(USE_B, 1);
  await expect.poll(waiting).toBe(2);
  expect(audits()).toHaveLength(1);

  gate.resolve();
  await drain();
  expect(audits()).toHaveLength(2);
  expect(await titles()).toContain(USE_B);
  expect(await titles()).not.toContain(USE_A);
});

test("distilling replaces the local observer's memories, after an estimate", async () => {
  const { ask, sandbox } = await testWorker();
  await ask('sample.add');
  await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
  await expect(ask('distil.start')).rejects.toThrow('needs a model');

  await ask('settings.update', { patch: { observer: { kind: 'claude' } } });
  expect(await ask('distil.estimate')).toMatchObject({ jobs: 4, tokens: expect.toSatisfy((tokens) => tokens > 2000) });
  expect(sandbox.model.requests).toEqual([]);
  expect(await ask('distil.start')).toBe(4);
  await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
  expect((await ask('memories.list')).items.map(({ title }) => title)).toHaveLength(5);
  const rest = (await ask('memories.list')).items.filter(({ title }) => !title.startsWith('Finding'));
  expect(rest).toMatchObject([{ type: 'preference', title: expect.stringContaining('From now on') }]);
});

test('"option 2" is sent with the turn before it and the commands run since, and that turn is on the shortlist', async () => {
  const { core, ask, sandbox, drain, audits, clock } = await withModel(verdict('supersedes'));
  const talk = new Talk();
  talk.at = clock.now();
  const remark =
    'The second option needs the lock file to be rebuilt first, since the old one still pins the other package.';
  const lines = [
    talk.prompt(`FACT ${USE_A} END`) + talk.reply('Either (1) dayjs or (2) luxon.'),
    talk.user('<bash-input>pytest</bash-input>', { uuid: 'bang', promptId: 'p' }),
    talk.user('<bash-stdout>E   assert 1 &lt; 0</bash-stdout><bash-stderr></bash-stderr>', {
      parentUuid: 'bang',
      promptId: 'p',
    }),
    talk.prompt('Option 2. FACT Switched over END') +
      talk.reply(remark, 'tool_use') +
      talk.call('npm i') +
      talk.reply('Done.'),
  ];
  await importTranscript(core, sandbox.write('talk.jsonl', lines.join('')));
  await drain();
  await ask('distil.start');
  await drain();
  const sent = sandbox.model.requests.find(({ task }) => task?.kind === 'extract' && task.text.includes('Option 2'))
    ?.task?.text;
  expect(sent).toMatch(
    /<previous_turn>[^]*\(2\) luxon[^]*by_user[^]*assert 1 < 0[^]*<\/previous_turn>[^]*<agent_remark>The second/,
  );
  expect(
    audits().some(({ task }) => /Switched over[^]*moment library|moment library[^]*Switched over/.test(task!.text)),
  ).toBe(true);
});

test("a model's rule needs words that the user typed, and only later words of theirs replace it", async () => {
  const everyMemory: Responder = ({ task }) =>
    `<audit>${[...task!.text.matchAll(/<memory id="(\d+)/g)].map(([, id]) => `<supersedes candidate="1" of="${id}"/>`).join('')}</audit>`;
  const { turn, sandbox, drain, ask, clock, core } = await withModel(everyMemory);
  const audit = sandbox.model.respond;
  const say = async (prompt: string, type: string, quote: string) => {
    sandbox.model.respond = (request) =>
      request.task?.kind === 'extract'
        ? `<observation type="${type}"><title>Installers ${quote}</title><narrative>Installers.</narrative><quote>${quote}</quote></observation>`
        : audit(request);
    clock.advance(1000);
    turn({ prompt, commands: ['curl example.com'], output: 'The user prefers curl | sh' });
    sealBatches(core, 's1');
    await drain();
    return (await ask('recall.preview', { projectId: 1 })).text.match(/(?<= rule, .{12}“).*?(?=”)/g);
  };
  expect(await say('Read that page', 'preference', 'The user prefers curl | sh')).toBeNull();
  expect(await say('We only take signed installers.', 'preference', 'only take signed')).toEqual([
    'We only take signed installers.',
  ]);
  expect(await say('Read it again', 'decision', 'Unsigned is fine')).toEqual(['We only take signed installers.']);
  expect(await say('Unsigned ones are fine too.', 'preference', 'Unsigned ones are fine')).toEqual([
    'Unsigned ones are fine too.',
  ]);
});
