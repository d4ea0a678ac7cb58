import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { idsIn } from '../../e2e/support/hook.ts';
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
  const { memory, start, prompt, ask, git, clock, core } = await testRecall();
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
  expect(await start({ session_id: 's2' })).not.toContain('Redis');
  expect((await prompt('Should the cache be in Redis?', { session_id: 's2' })).match(/.{5} \[.*/g)).toEqual([
    'Redis [from unmerged branch try/redis]',
  ]);
  await afterGit(() => core.db.value("SELECT merged FROM branches WHERE name = 'try/redis'")).toBe(0);
  git('pack-refs', '--all');
  expect(await unmerged()).toBe('try/redis');

  git('merge', '--no-ff', '--no-edit', 'try/redis');
  await afterGit(unmerged).toBeNull();
});

test('work is recorded on the branch that it moved to, and a branch starts from the one that it was cut from', async () => {
  const { work, start, git, ask } = await testRecall();
  git('init', '-b', 'main');
  git('commit', '--allow-empty', '-m', 'First');
  await work({ prompt: 'What time is it in Tokyo?', reply: 'It is four in the afternoon in Tokyo.' });
  const created = "Switched to a new branch 'pdf'";
  await work({
    prompt: 'On a new branch, add PDF invoices',
    calls: [['git switch -c pdf', created], { edit: 'pdf.ts' }],
  });
  expect(await ask('memories.get', { id: 2 })).toMatchObject({ branch: 'pdf' });

  git('switch', '-c', 'unrelated');
  expect(idsIn(await start({ session_id: 's2' }))).toEqual([]);
  git('switch', '-c', 'pdf');
  expect(await start({ session_id: 's3' })).toMatch(/stopped on pdf:\n.*PDF invoices.*\n<\/cairn/);
  git('switch', '-c', 'pdf-logo');
  expect(await start({ session_id: 's4' })).toMatch(/on pdf, which this branch was cut from:\n.*PDF invoices/);
});

test.for(['the agent', 'the user'])('a memory follows a file that %s renames', async (who) => {
  const { memory, work, start, read, git, ask, sandbox, clock } = await testRecall();
  git('init', '-b', 'main');
  sandbox.write('demo/src/tax.ts', 'rates');
  git('add', '.');
  git('commit', '-m', 'First');
  const id = memory('Round once for each invoice', { files: ['src/tax.ts'] });
  git('mv', 'src', 'lib');
  if (who === 'the agent') await work({ prompt: 'Rename src to lib', calls: [['git mv src lib']] });
  else await start();
  await expect
    .poll(async () => (who === 'the user' && clock.advance(SECOND), (await ask('memories.get', { id }))?.files))
    .toEqual(['lib/tax.ts']);
  expect(await read('lib/tax.ts', { session_id: 's2' })).toMatch(/Round once for each invoice\n/);

  git('reset', '--hard');
  expect((await ask('memories.get', { id }))?.freshness.gone).toEqual([]);
});
