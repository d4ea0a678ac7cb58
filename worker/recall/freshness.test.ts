import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testRecall } from '../../e2e/support/test-recall.ts';
import { MINUTE, SECOND } from '../core/clock.ts';

test('labels files that changed or went, but not those that were only touched or never seen', async () => {
  const { memory, start, ask, sandbox, clock } = await testRecall();
  const [, , gone] = ['same.ts', 'changed.ts', 'gone.ts'].map((name) => sandbox.write(`demo/${name}`, 'one'));
  const id = memory('Keep it small', {
    files: ['same.ts', 'changed.ts', 'gone.ts', 'unknown.ts'],
    at: clock.now() + MINUTE,
  });
  expect(await start()).not.toContain('[');

  sandbox.write('demo/same.ts', 'one');
  sandbox.write('demo/changed.ts', 'three');
  rmSync(gone!);
  expect(await start({ session_id: 's2' })).toContain(
    'Keep it small [changed since: changed.ts] [gone since: gone.ts]\n',
  );

  rmSync(sandbox.project, { recursive: true });
  expect((await ask('memories.get', { id }))?.freshness).toEqual({ changed: [], gone: [], unmergedBranch: null });
});

test('labels a memory from another branch until that branch is merged', async () => {
  const { memory, start, ask, sandbox, clock, core } = await testRecall();
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: sandbox.project,
      env: sandbox.env,
      stdio: 'pipe',
    });
  const afterGit = (look: () => unknown) =>
    expect.poll(() => {
      clock.advance(SECOND);
      return look();
    });
  git('init', '-b', 'main');
  git('commit', '--allow-empty', '-m', 'First');
  git('checkout', '-b', 'try/redis');
  git('commit', '--allow-empty', '-m', 'Second');
  memory('Dates go through Luxon', { branch: 'main' });
  const id = memory('Cache in Redis', { branch: 'try/redis' });
  const unmerged = async () => (await ask('memories.get', { id }))?.freshness.unmergedBranch;
  expect(await start()).not.toContain('unmerged');

  git('checkout', 'main');
  expect((await start({ session_id: 's2' })).match(/.{5} \[.*/g)).toEqual(['Redis [from unmerged branch try/redis]']);
  await afterGit(() => core.db.value("SELECT merged FROM branches WHERE name = 'try/redis'")).toBe(0);
  git('pack-refs', '--all');
  expect(await unmerged()).toBe('try/redis');

  git('merge', '--no-ff', '--no-edit', 'try/redis');
  await afterGit(unmerged).toBeNull();
});
