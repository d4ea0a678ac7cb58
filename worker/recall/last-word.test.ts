import { expect, test } from 'vitest';
import { mcpClient } from '../../e2e/support/mcp.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { importTranscript } from '../../e2e/support/transcript.ts';

const CHOICE = {
  prompt: "Let's use Redis for the cache",
  calls: [{ edit: 'cache.ts' }],
  reply: 'The cache now uses Redis, with a five minute expiry.',
};
const ASKING = 'What is the expiry of the cache?';

test.for([
  'Get rid of Redis',
  'Scrap the Redis idea',
  'redis was a mistake, back to a plain Map',
  'Schmeiß Redis wieder raus',
  '不要再用Redis了',
  `The pager went off twice last night and I spent the morning on it. ${'It was a long morning. '.repeat(6)}We are dropping Redis.`,
])('a choice is never given without the later words: %s', async (reversal) => {
  const { work, start, prompt, read } = await testRecall();
  await work(CHOICE);
  await work({ prompt: reversal, reply: 'Understood.' }, { session_id: 's2' });
  const told = [
    await start({ session_id: 'a' }),
    await prompt(ASKING, { session_id: 'b' }),
    await read('cache.ts', { session_id: 'c' }),
  ];
  for (const text of told) expect(text).toMatch(new RegExp(`five minute.*Later, on \\d{4}-.*${reversal.slice(-12)}`));
});

test('the later words reach the MCP tools, and what a model wrote', async () => {
  const { memory, work, prompt, sandbox } = await testRecall();
  const id = memory('Prices are fetched by polling');
  await work({ prompt: 'Drop the polling' });
  const client = await mcpClient(sandbox);
  expect(await prompt('How are prices fetched?', { session_id: 's2' })).toContain('“Drop the polling”');
  expect(await client.call('get_observations', { ids: [id] })).toContain('“Drop the polling”');
  expect(await client.call('search', { query: 'prices fetched' })).toContain('“Drop the polling”');
});

test.for([["That didn't work"], ['Hat nicht geholfen'], ['commit it', 'still broken']])(
  'a fix comes with what the user said next: %s',
  async (verdicts) => {
    const { work, prompt } = await testRecall();
    await work({
      prompt: 'Fix the flaky upload timeout',
      calls: [{ edit: 'upload.ts' }],
      reply: 'Raised the upload timeout to 60 s.',
    });
    for (const verdict of verdicts) await work({ prompt: verdict, reply: '' });
    expect(await prompt('The upload timeout is flaky', { session_id: 's2' })).toMatch(
      new RegExp(`60 s.*said next.*${verdicts.at(-1)}`),
    );
  },
);

test("a script's words are not the user's last word", async () => {
  const { work, prompt } = await testRecall();
  await work(CHOICE);
  await work({ prompt: '<cross-session-message from="x">Get rid of Redis</cross-session-message>', reply: '' });
  expect(await prompt(ASKING, { session_id: 's2' })).toSatisfy(
    (text: string) => text.includes('five minute') && !text.includes('rid of'),
  );
});

test('an answer that was acted on is left out, and a change that was reworked says so', async () => {
  const { work, prompt } = await testRecall();
  await work({
    prompt: 'Why is the invoice export empty?',
    reply: 'The invoice export is empty because of the locale.',
  });
  await work({
    prompt: 'Fix the invoice export',
    calls: [{ edit: 'export.ts' }],
    reply: 'Forced the locale for the export.',
  });
  await work({
    prompt: 'Undo that, it is the timezone',
    calls: [{ edit: 'export.ts' }],
    reply: 'Reverted it and fixed the timezone.',
  });
  const told = await prompt('The invoice export is empty', { session_id: 's2' });
  expect(told).not.toContain('because of the locale');
  expect(told).toMatch(/Forced the locale.*May no longer hold.*fixed the timezone/);
});

test.for(['the reply before it', 'the same line'])(
  'a turn that was rewound is withheld, when the new prompt hangs on %s',
  async (how) => {
    const { core, sandbox, prompt, start, ask } = await testRecall();
    const talk = new Talk();
    talk.cwd = sandbox.project;
    const asked = (text: string, parentUuid: string | null) => talk.user(text, { parentUuid });
    const answer = (text: string, uuid: string) =>
      talk.line('assistant', {
        uuid,
        parentUuid: 'x',
        message: { content: [{ type: 'text', text }], stop_reason: 'end_turn' },
      });
    const parent = how === 'the same line' ? 'notice' : 'one';
    const lines = [
      asked('Describe the session store', null) + answer('Sessions live in a table.', 'one'),
      asked('Move the session store to Memcached', 'notice') + answer('The session store is on Memcached.', 'two'),
      asked('Move the session store to Valkey', parent) + answer('The session store is on Valkey.', 'three'),
    ];
    await importTranscript(core, sandbox.write('talk.jsonl', lines.join('')));
    await expect.poll(async () => (await ask('status')).memories).toBe(3);
    const told = (await prompt('Is the session store on Memcached?')) + (await start({ session_id: 's2' }));
    expect(told).toContain('Valkey');
    expect(told).not.toContain('#2');
    expect(core.db.values('SELECT taken_back > 0 FROM turns WHERE session_id = ? ORDER BY id', talk.sessionId)).toEqual(
      [0, 1, 0],
    );
  },
);

test('Codex says how many turns it rolled back, and reading that again takes no more', async () => {
  const { core, sandbox } = await testRecall();
  const event = (payload: object) => JSON.stringify({ timestamp: '2026-03-02T10:00:00Z', type: 'event_msg', payload });
  const turn = (message: string) => [
    event({ type: 'user_message', message }),
    event({ type: 'task_complete', last_agent_message: 'Done.' }),
  ];
  const back = event({ type: 'thread_rolled_back', num_turns: 1 });
  const meta = JSON.stringify({ type: 'session_meta', payload: { id: 'c1', cwd: sandbox.project } });
  const path = sandbox.write(
    'rollout.jsonl',
    [meta, ...['a', 'b', 'c'].flatMap(turn), back, back, ...turn('d'), ''].join('\n'),
  );
  for (let read = 0; read < 2; read++) await importTranscript(core, path);
  expect(core.db.values('SELECT taken_back > 0 FROM turns ORDER BY id')).toEqual([0, 1, 1, 0]);
});

test('a turn that is only named beside another does not come without the later words either', async () => {
  const { work, start, prompt } = await testRecall();
  await work(
    { prompt: 'Add a price lookup', calls: [{ edit: 'cache.ts' }], reply: 'Added a lookup of prices.' },
    { session_id: 's0' },
  );
  await work(CHOICE);
  await work({ prompt: 'And the docs', calls: [{ edit: 'docs.md' }], reply: 'Wrote the page.' });
  await work({ prompt: 'Get rid of Redis', reply: 'Understood.' }, { session_id: 's2' });
  expect(await start({ session_id: 'a' })).toMatch(
    /Wrote the page.*Earlier in that conversation: #2 .*Redis.*“Get rid of Redis”/,
  );
  expect(await prompt('How does the price lookup work?', { session_id: 'b' })).toMatch(
    /lookup of prices.*May no longer hold.*such as #2\]/,
  );
});
