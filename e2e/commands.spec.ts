import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { cairn, json as jsonOf, serve, status, succeed } from './support/cairn.ts';
import { postHook } from './support/hook.ts';
import { observerReply } from './support/mock-model.ts';
import { filesHolding } from './support/files-holding.ts';
import type { RunOptions } from './support/run.ts';
import { CLAUDE, type Sandbox } from './support/sandbox.ts';
import { test } from './support/sandboxed-test.ts';
import { Talk } from './support/talk.ts';

/** `cairn ARGS`, which must succeed. */
function commandsIn(sandbox: Sandbox) {
  const text = (args: string[], options?: RunOptions) => succeed(sandbox, args, options);
  const json = (...args: string[]) => jsonOf(sandbox, ...args);
  const refused = async (args: string[], code: number, cause: string, options?: RunOptions) =>
    expect(await cairn(sandbox, args, options)).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  return { text, json, refused };
}

/** Imports a conversation of yesterday in which the agent edits cache.ts, and gives its id. */
async function importWork(sandbox: Sandbox, more = ''): Promise<string> {
  const talk = new Talk();
  talk.cwd = sandbox.project;
  talk.at = Date.now() - 86_400_000;
  const input = { file_path: `${sandbox.project}/cache.ts`, old_string: 'fetch', new_string: 'walrusCache' };
  const lines = [
    talk.prompt('Cache the price list in Memcached'),
    talk.line('assistant', { message: { content: [{ type: 'tool_use', id: 'e', name: 'Edit', input }] } }),
    talk.toolResult('e'),
    talk.reply('I cached the price list for a week, since prices never change.'),
  ];
  await cairn(sandbox, ['import', sandbox.write('old/talk.jsonl', lines.join('') + more)]);
  return talk.sessionId;
}

for (const app of ['open', 'closed']) {
  test(`a wrong memory is found, read, corrected and its conversation forgotten, with the app ${app}`, async ({
    sandbox,
  }) => {
    const { text, json, refused } = commandsIn(sandbox);
    if (app === 'open') await serve(sandbox);
    const sessionId = await importWork(sandbox);
    expect(await text(['context'])).toContain('for a week');
    expect(await text(['recap'])).toContain('- Cached the price list for a week');
    expect(await text(['why', 'cache.ts'])).toContain('Asked: “Cache the price list in Memcached”');

    const [, id = ''] = /summary #(\d+)/.exec(await text(['search', 'price', 'list']))!;
    const [, evidence = ''] = /prompt (e\d+)/.exec(await text(['search', 'memcached', '--kind', 'prompt']))!;
    expect(await text(['list'])).toMatch(new RegExp(`^${id}\tsummary\t[\\d-]{10}\tdemo\tCached the price list.*\n$`));
    expect(await text(['show', id])).toMatch(/Evidence\n[^]*in Memcached[^]*\+ ?walrusCache/);
    expect(await text(['show', evidence, sessionId])).toMatch(/in Memcached[^]*claude --resume/);

    await text([
      'edit',
      `#${id}`,
      '--title',
      'Cached prices',
      '--text',
      'They last an hour.',
      '--next-steps',
      'Warm it',
    ]);
    for (const moment of [[], ['--file', 'cache.ts'], ['--prompt', 'How long do cached prices last in cache.ts?']])
      expect(await text(['context', ...moment])).toMatch(/^(?![^]*week)[^]*They last an hour/);
    expect(await json('show', id)).toMatchObject([{ files: ['cache.ts'], sections: { nextSteps: 'Warm it' } }]);

    const target = ['forget', '--conversation', sessionId];
    expect(await text([...target, '--dry-run'])).toMatch(/1 conversation\n[^]*Cached prices \(you wrote/);
    await refused(target, 1, 'Add --yes');
    expect(filesHolding(sandbox.data, 'walrusCache')).not.toEqual([]);
    expect(await json(...target, '--yes')).toMatchObject({ forgotten: true, memories: { count: 1 } });
    expect(filesHolding(sandbox.data, 'walrusCache')).toEqual([]);
    expect(await text(['context'])).not.toContain('prices');
  });

  test(`rules are added, pinned, retired, deleted and restored, and the queue is run, with the app ${app}`, async ({
    sandbox,
  }) => {
    const { text, json, refused } = commandsIn(sandbox);
    if (app === 'open') await serve(sandbox);
    const ids = async (...args: string[]) => (await json('list', ...args)).memories.map(({ id }: { id: number }) => id);
    expect(await json('add', 'Never', 'force-push.', '--everywhere')).toMatchObject({ id: 1, type: 'preference' });
    await text(['add', '-', '--type', 'Decision', '--file', 'db.ts'], { input: 'Use SQLite. It needs no server.\n' });
    expect(await text(['context'], { cwd: sandbox.home })).toMatch(/^(?![^]*SQLite)[^]*Never force-push/);
    await text(['edit', '1', '--text', 'Never rebase main.']);
    expect(await text(['context'])).toMatch(/^(?![^]*force-push)[^]*Never rebase main/);

    await refused(['pin', '2', '99'], 1, 'There is no memory 99');
    expect(await ids('--pinned')).toEqual([2]);
    await text(['unpin', '2']);
    await text(['retire', '1']);
    await text(['delete', '2']);
    expect([await ids(), await ids('--retired'), await ids('--deleted')]).toEqual([[], [1], [2]]);
    expect((await json('restore', '1', '2')).memories).toMatchObject([
      { current: true },
      { current: true, pinned: false },
    ]);

    await importWork(sandbox, '{"type":"user","message": oops}\n');
    const { jobs } = await json('failed');
    await refused(['retry', String(jobs[0].id)], 1, 'cannot be read');
    expect(await json('dismiss', '--all')).toEqual({ dismissed: 1 });
    expect(await text(['usage'])).toContain('No model was called');
    await text(['pause']);
    expect(await json('status')).toMatchObject({ capturePaused: true, messages: { failed: 0 } });
    expect(await json('resume')).toEqual({ capturePaused: false });
  });
}

test('edit opens $EDITOR, and keeps the text if it cannot be saved', async ({ sandbox }) => {
  const { text, json, refused } = commandsIn(sandbox);
  const editor = (script: string) => ({ env: { EDITOR: `perl -pi -e '${script}'` } });
  await text(['add', 'Deploy on Fridays. It is quiet then.', '--fact', 'CI takes an hour']);
  await text(['edit', '1'], editor('s/Fridays/Mondays/'));
  const saved = { title: 'Deploy on Mondays.', facts: ['CI takes an hour'], edited: true };
  expect(await json('show', '1')).toMatchObject([saved]);

  const { code, stderr } = await cairn(sandbox, ['edit', '1'], editor('s/preference/habit/; s/quiet/calm/'));
  const [, kept = ''] = /kept in (.*)/.exec(stderr) ?? [];
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('decision') });
  expect(readFileSync(kept, 'utf8')).toContain('calm');
  await refused(['edit', '1'], 1, 'nothing was saved', { env: { EDITOR: 'false' } });
  await refused(['edit', '1'], 0, 'Nothing was changed', { env: { EDITOR: 'true' } });
  await refused(['edit', '1'], 2, 'set EDITOR');
  expect(await json('show', '1')).toMatchObject([{ ...saved, type: 'preference' }]);
});

test('a mistake names its fix', async ({ sandbox }) => {
  const { text, refused } = commandsIn(sandbox);
  await refused(['why', 'a.ts'], 1, '--project');
  await text(['add', 'Use tabs.']);
  await refused(['add', '<private>My address</private>'], 1, 'not private');
  await refused(['list', '--project', 'nope'], 1, '`cairn projects`');
  await refused(['retire', 'e3'], 2, '`cairn show e3`');
  await refused(['show', 'nonsense'], 1, '`cairn search`');
  await refused(['edit', '1', '--notes', 'x'], 2, 'Change its text');
  await refused(['list', '--type', 'rules'], 2, 'preference');
  await refused(['recap', '--since', 'soon'], 2, '7d');
  await refused(['forget', '--yes'], 2, 'Name what to forget');
  await refused(['forget', '1', '--project', 'demo', '--yes'], 2, 'whole project');
});

test('failed gives the reason, retry runs the job again, and usage counts every call', async ({ sandbox }) => {
  const { text, json } = commandsIn(sandbox);
  sandbox.write('.cairn/settings.json', JSON.stringify({ port: 0, observer: { kind: 'claude', executable: CLAUDE } }));
  sandbox.model.respond = () => 'Sure, here is some prose.';
  await serve(sandbox);
  await postHook(sandbox, { session_id: 's1', hook_event_name: 'UserPromptSubmit', prompt: 'Explain the cache' });
  await postHook(sandbox, { session_id: 's1', hook_event_name: 'Stop', last_assistant_message: 'It is an LRU.' });
  const messages = async () => (await status(sandbox)).messages;
  await expect.poll(messages, { timeout: 90_000 }).toMatchObject({ pending: 0 });
  const { jobs } = await json('failed');
  expect(await text(['failed'])).toContain(`\tExplain the cache\t${jobs[0].failedReason}`);
  expect(await text(['recap'])).toContain('1 turn whose summary is pending or failed');

  sandbox.model.respond = (request) => observerReply(request, 'The cache is an LRU');
  expect(await json('retry')).toEqual({ retried: jobs.length });
  await expect.poll(messages, { timeout: 90_000 }).toMatchObject({ pending: 0, failed: 0 });
  expect(await text(['recap'])).toContain('- The cache is an LRU');
  const { total } = await json('usage', '--days', '1');
  expect(total.calls).toBeGreaterThan(1);
  expect(await text(['usage'])).toContain(`total\t30 days\t${total.calls}\t`);
});
