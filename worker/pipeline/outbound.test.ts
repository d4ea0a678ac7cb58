import { join } from 'node:path';
import { expect, test } from 'vitest';
import { postHook } from '../../e2e/support/hook.ts';
import { Talk } from '../../e2e/support/talk.ts';
import { testWorker } from '../../e2e/support/test-worker.ts';

async function withModel() {
  const tested = await testWorker();
  const { ask, sandbox } = tested;
  return {
    ...tested,
    observer: { kind: 'openai', baseUrl: `${sandbox.model.url}/v1`, model: 'mock' } as const,
    sent: async () => {
      await expect.poll(async () => (await ask('status')).messages.pending).toBe(0);
      return sandbox.model.requests.map(({ raw }) => raw).join();
    },
  };
}

test('what was stored before its project was excluded is neither sent from the queue nor distilled', async () => {
  const { ask, core, sandbox, turn, observer, sent } = await withModel();
  const secret = { sessionId: 'secret', cwd: join(sandbox.home, 'secret') };
  turn({ ...secret, prompt: 'CANARY done', commands: ['make'], reply: 'CANARY' });
  await sent();
  core.updateSettings({ observer });
  turn({ ...secret, prompt: 'CANARY queued', commands: ['make'], reply: 'CANARY' });
  turn({ prompt: 'Compare', commands: ['cat ../secret/CANARY', 'make public'], reply: 'It says QUOTED.' });
  turn({ prompt: 'Go on', commands: ['make more'], reply: 'Went on.' });
  core.updateSettings({ excludedProjects: ['secret'] });
  expect(await ask('distil.start', {})).toBe(0);

  expect(await sent()).toContain('make public');
  expect(await sent()).not.toMatch(/CANARY|QUOTED/);
  expect((await ask('search', { q: 'CANARY' })).results).toEqual([]);
  expect((await ask('jobs.list', { status: 'cancelled' })).items[0]?.failedReason).toContain('excluded');
  core.updateSettings({ excludedProjects: [] });
  await ask('jobs.resume', {});
  expect(await sent()).toContain('CANARY queued');
});

test('a private turn whose prompt hook was missed is known from its transcript, also with watching off', async () => {
  const { core, sandbox, observer, sent } = await withModel();
  core.updateSettings({ observer });
  const talk = new Talk();
  const transcript_path = sandbox.write(talk.path, talk.turn('old', 'a') + talk.prompt('<private>x</private>'));
  const origin = { session_id: talk.sessionId, prompt_id: talk.promptId, transcript_path };
  await postHook(sandbox, { ...origin, hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response: 'CANARY' });
  await postHook(sandbox, { ...origin, hook_event_name: 'Stop', last_assistant_message: 'CANARY' });
  expect([await sent(), core.db.values('SELECT body FROM payloads')]).toEqual(['', []]);
});

test('Settings shows what each exclusion matches', async () => {
  const { ask, core, sandbox, turn } = await testWorker();
  turn({ prompt: 'Stored before' });
  core.updateSettings({ excludedProjects: ['demo', 'work/*', '~/typo'] });
  turn({ sessionId: 'other', cwd: '/work/shop', prompt: 'Kept out' });
  expect(await ask('settings.exclusions')).toEqual([
    { entry: 'demo', kind: 'name', matches: [sandbox.project] },
    { entry: 'work/*', kind: 'part of a path', matches: ['/work/shop'] },
    { entry: '~/typo', kind: 'missing folder', matches: [] },
  ]);
});
