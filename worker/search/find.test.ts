import { expect, test } from 'vitest';
import { takeCall, takePrompt, takeReply } from '../../e2e/support/from-claude.ts';
import { testSearch } from '../../e2e/support/test-search.ts';
import { DAY, MINUTE } from '../core/clock.ts';
import { deleteMemory, retireMemory } from '../memory/standing.ts';
import { addSource, type NewMemory } from '../memory/store.ts';
import { indexFaults } from './check.ts';

type Call = [tool: string, input: object, response?: unknown];

const EDIT: Call = ['Edit', { file_path: 'src/cache.ts' }];
const lookUp = (query: string): Call => ['mcp__plugin_cairn_cairn__search', { query }];

async function setUp() {
  const tools = await testSearch();
  const { core, sandbox, clock, remember } = tools;
  let turns = 0;
  /** A turn with its record, a day after the last. Without a reply it is still under way. */
  const turn = (prompt: string, calls: Call[], reply?: string) => {
    clock.advance(DAY);
    const origin = { sessionId: `s${++turns}`, cwd: sandbox.project };
    takePrompt(core, { ...origin, text: prompt });
    for (const [index, [tool, input, response = 'ok']] of calls.entries())
      takeCall(core, {
        ...origin,
        toolUseId: `${turns}-${index}`,
        use: { tool, input },
        result: { response, isError: false },
      });
    const observe = (title: string, more?: Partial<NewMemory>): number => {
      const id = remember(title, { sessionId: origin.sessionId, author: 'claude', ...more });
      const job = core.db.value<number>('SELECT id FROM jobs WHERE session_id = ?', origin.sessionId) ?? 0;
      if (more?.author !== 'agent') addSource(core.db, id, job);
      return id;
    };
    if (reply === undefined) return { observe };
    clock.advance(MINUTE);
    takeReply(core, { ...origin, text: reply });
    observe(prompt, { kind: 'summary', type: null, author: 'local', narrative: reply });
    return { observe };
  };
  return { ...tools, turn };
}

const QUESTIONS = ['why did we choose the cache', 'Which cache did we pick?', 'cache decision', 'cache'];

test.each(['claude', 'agent'] as const)(
  'a decision by %s comes before what it replaced, and before the question',
  async (author) => {
    const { core, turn, find } = await setUp();
    const decision = { type: 'decision', author } as const;
    const old = turn('Choose a cache', [EDIT], 'I chose Redis for the cache.').observe('Redis is the cache', decision);
    const current = turn('One service too many', [EDIT], 'Done.').observe(
      'An LRU in the process serves as the cache',
      decision,
    );
    retireMemory(core, old, current);
    turn(
      'Why did we choose the cache?',
      [lookUp('why did we choose the cache')],
      'We chose the cache to save a service.',
    );
    turn('why did we choose the cache', [], 'The cache was chosen to be simple.');
    turn('Remind me: why did we choose this cache?', [lookUp('cache decision')]);

    for (const q of [...QUESTIONS, 'redis']) {
      const { results } = await find(q);
      expect(results[0], q).toMatchObject({ id: current, kind: 'observation', replacesMatch: q === 'redis' });
      expect(
        results.filter(({ current }) => !current).map(({ sessionId }) => sessionId),
        q,
      ).toEqual(['s1']);
      expect(new Set(results.map(({ sessionId }) => sessionId)).size, q).toBe(results.length);
    }
    expect((await find('decision', { kinds: ['call'] })).results).toEqual([]);
    expect((await find('redis', { kinds: ['observation', 'note'] })).results).toMatchObject([{ id: current }]);
    expect((await find('redis', { kinds: ['reply'] })).results).toMatchObject([{ kind: 'reply', current: false }]);
    expect((await find('redis', { type: 'gotcha' })).results).toEqual([]);
    expect(indexFaults(core.db)).toEqual([]);
  },
);

test('with records alone, the later turn comes first', async () => {
  const { turn, find } = await setUp();
  turn("Let's use Redis for the cache", [EDIT], 'The cache is in Redis now.');
  turn('Get rid of Redis, it is one service too many', [EDIT], 'The cache is an LRU in the process.');
  turn('Why did we choose the cache?', [lookUp('why did we choose the cache')], 'To save a service.');
  for (const q of QUESTIONS.slice(0, 2))
    expect((await find(q)).results[0], q).toMatchObject({ sessionId: 's2', kind: 'summary' });
});

test('a turn gives one hit, which has the words, and a kind gives each', async () => {
  const { turn, find } = await setUp();
  const run = (command: string): Call => ['Bash', { command }];
  turn('Mend the upload', [run('vitest upload'), run('curl upload --retry')], 'The upload waits longer.');
  const kindsFor = async (...args: Parameters<typeof find>) =>
    (await find(...args)).results.map(({ kind }) => kind).sort();
  expect(await kindsFor('upload')).toEqual(['summary']);
  expect(await kindsFor('upload curl')).toEqual(['call']);
  expect(await kindsFor('', { project: 'demo' })).toEqual(['summary']);
  expect(await kindsFor('upload', { kinds: ['prompt', 'reply', 'call'] })).toEqual(['call', 'call', 'prompt', 'reply']);
});

test('two memories of one turn are both found', async () => {
  const { turn, titles } = await setUp();
  const { observe } = turn('Mend the upload', [EDIT], 'The upload is mended.');
  const memories = ['Uploads need a length', 'Uploads time out at 30 s'];
  for (const title of memories) observe(title);
  expect((await titles('upload')).sort()).toEqual(memories);
});

test('a retired memory leads to the end of its line, and is never shown', async () => {
  const { core, turn, remember, find, titles } = await setUp();
  const first = turn('Use Redis, and mend the linter', [['Bash', { command: 'linter --fix' }]], 'Done.').observe(
    'Redis',
  );
  const [second, third] = [remember('Memcached'), remember('An LRU')];
  retireMemory(core, first, second);
  retireMemory(core, second, third);
  expect(await titles('memcached')).toEqual(['An LRU']);
  expect((await titles('redis'))[0]).toBe('An LRU');
  expect((await find('linter')).results).toMatchObject([{ kind: 'summary', current: true }]);
  deleteMemory(core, third, true);
  expect(await titles('memcached')).toEqual([]);
  expect((await find('redis')).results).toMatchObject([{ kind: 'summary', current: false }]);
});

test('a turn that was taken back is marked, and comes last', async () => {
  const { core, turn, find } = await setUp();
  turn('Add a queue', [EDIT], 'The queue is a table.');
  turn('Add a queue with Kafka', [EDIT], 'The queue is Kafka.');
  core.db.sql("UPDATE turns SET taken_back = id WHERE session_id = 's2'").run();
  expect((await find('queue')).results).toMatchObject([
    { sessionId: 's1', current: true },
    { sessionId: 's2', current: false },
  ]);
});

test("a subagent's report and the answer in a dialog are found", async () => {
  const { turn, find } = await setUp();
  const report = { content: [{ type: 'text', text: `${'Nothing here. '.repeat(900)}The culprit is a semaphore.` }] };
  const answer = { questions: [{ question: 'Which store?' }], answers: { 'Which store?': 'Neither:\nduckdb' } };
  turn('Go on', [
    ['Agent', { description: 'Find the hang' }, report],
    ['AskUserQuestion', {}, answer],
  ]);
  const [found] = (await find('semaphore')).results;
  expect(found?.title).toBe('Agent: Find the hang');
  expect(found?.snippet).toContain('The culprit is a semaphore.');
  expect((await find('duckdb')).results).toMatchObject([{ title: 'AskUserQuestion: Which store? Neither: duckdb' }]);
});

test('the report of a subagent in the background is found, cleaned, under the call that started it', async () => {
  const { core, sandbox, turn, find } = await setUp();
  turn('Go on', [['Agent', { description: 'Find the hang' }, 'Async agent launched']], 'It is under way.');
  const report = (promptId: string, result: string) => {
    const text = `<task-notification>\n<tool-use-id>1-0</tool-use-id>\n<result>${result}</result></task-notification>`;
    takePrompt(core, { sessionId: 's1', cwd: sandbox.project, promptId, text });
  };
  const first = 'A semaphore. <private>CANARY</private>';
  for (const [index, result] of [first, first, 'Also a mutex.'].entries()) report(`p${index}`, result);
  expect((await find('semaphore mutex')).results).toMatchObject([
    { title: 'Agent: Find the hang', snippet: 'Find the hang [Its report] A semaphore. [private] Also a mutex.' },
  ]);
});
