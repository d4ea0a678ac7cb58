import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { postHook } from '../../e2e/support/hook.ts';
import { manualClock } from '../../e2e/support/manual-clock.ts';
import { repository } from '../../e2e/support/repository.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { testWorker } from '../../e2e/support/test-worker.ts';
import { SECOND } from '../core/clock.ts';
import { readTextIfAny } from '../core/files.ts';
import { ensureProject, locate } from '../projects/projects.ts';
import { followBranches } from './branches.ts';

test('a file is recalled however Windows spells its path', async () => {
  const { core, sandbox, ask } = await testWorker();
  const projectId = ensureProject(core.db, locate(String.raw`C:\code\shop`));
  const draft = { title: 'Do not round per line', narrative: 'Totals drift.', files: ['src/cart.ts'] };
  await ask('memories.add', { ...draft, type: 'gotcha', projectId });
  const told = await postHook(sandbox, {
    hook_event_name: 'PreToolUse',
    session_id: 's',
    cwd: String.raw`c:\code\shop`,
    tool_name: 'Read',
    tool_use_id: 'one',
    tool_input: { file_path: String.raw`C:\Code\shop\src\cart.ts` },
  });
  expect(told).toContain(draft.title);
});

test("a conversation that starts above a repository gets that one's rules, once, when it gets there", async () => {
  const { sandbox } = await testWorker();
  const prompt = (session_id: string, cwd: string, text: string): Promise<string> =>
    postHook(sandbox, { hook_event_name: 'UserPromptSubmit', session_id, cwd, prompt: text });
  await prompt('earlier', repository(sandbox, 'code/shop').root, 'Never deploy on Fridays.');
  const code = join(sandbox.home, 'code');
  expect(await prompt('s', code, 'Hello')).not.toContain('Fridays');
  expect(await prompt('s', code, 'Look at shop')).toContain('Never deploy on Fridays');
  expect(await prompt('s', code, 'Go on')).not.toContain('Fridays');
});

function countWatches(): number {
  const descriptors = readdirSync('/proc/self/fdinfo');
  return descriptors.flatMap((name) => readTextIfAny(`/proc/self/fdinfo/${name}`)?.match(/^inotify/gm) ?? []).length;
}

test.runIf(process.platform === 'linux').each([
  ['win32', 0],
  ['darwin', 1],
] as const)('on %s git is asked about branches, with %i watch on its folder', async (platform, watches) => {
  const clock = manualClock();
  const { core, sandbox } = await testCore({}, clock);
  const { root } = repository(sandbox, 'shop');
  const before = countWatches();
  const branches = followBranches(core, platform);
  sandbox.defer(() => branches.close());
  branches.follow({ projectId: ensureProject(core.db, locate(root)), root });
  clock.advance(SECOND);
  await expect.poll(() => core.db.values('SELECT name FROM branches')).toEqual(['main']);
  expect(countWatches() - before).toBe(watches);
});
