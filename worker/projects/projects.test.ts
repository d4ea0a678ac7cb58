import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takePrompt } from '../../e2e/support/from-claude.ts';
import type { Sandbox } from '../../e2e/support/sandbox.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { ensureProject, locate, projectsCalled } from './projects.ts';

function repository({ home, env }: Sandbox, path: string, remote?: string) {
  const root = join(home, path);
  mkdirSync(join(root, 'src'), { recursive: true });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: root,
      env,
      stdio: 'pipe',
    });
  git('init', '-b', 'main');
  git('commit', '--allow-empty', '-m', 'Start');
  if (remote) git('remote', 'add', 'origin', remote);
  return { root, git };
}

test('subfolders and worktrees are one project; two repositories of one name are two', async () => {
  const { core, sandbox } = await testCore();
  const one = repository(sandbox, 'one/api');
  const two = repository(sandbox, 'two/api');
  const worktree = join(sandbox.home, 'elsewhere');
  one.git('worktree', 'add', '-b', 'topic', worktree);

  const ids = [one.root, join(one.root, 'src'), worktree, two.root].map((folder) =>
    ensureProject(core.db, locate(folder)),
  );
  expect(ids).toEqual([1, 1, 1, 2]);
  expect(projectsCalled(core.db, 'API')).toEqual([1, 2]);
  expect(projectsCalled(core.db, `${worktree}/`)).toEqual([1]);

  takePrompt(core, { sessionId: 's', cwd: worktree, text: 'go' });
  expect(core.db.value('SELECT branch FROM turns')).toBe('topic');
});

test('a moved repository is known again by its remote, which is stored without credentials', async () => {
  const { core, sandbox } = await testCore();
  const { root } = repository(sandbox, 'old', 'https://me:hunter2@example.com/Team/shop.git');
  expect(locate(root).remote).toBe('example.com/team/shop');
  expect(locate(repository(sandbox, 'ssh', 'git@example.com:team/shop.git').root).remote).toBe('example.com/team/shop');

  const id = ensureProject(core.db, locate(root));
  renameSync(root, join(sandbox.home, 'new'));
  expect(ensureProject(core.db, locate(join(sandbox.home, 'new')))).toBe(id);
});

test("a conversation's project does not follow its cd", async () => {
  const { core } = await testCore();
  takePrompt(core, { sessionId: 's', cwd: '/work/shop/src', startFolder: '/work/shop', text: 'a' });
  takePrompt(core, { sessionId: 's', cwd: '/var/log', text: 'b' });
  expect(core.db.values('SELECT path FROM projects')).toEqual(['/work/shop']);
});

test.each([
  ['/work/Secret/', '/work/secret/deep', true],
  ['/work/secret', '/work/secretary', false],
  ['secret', '/work/secret', true],
  ['/work/client-*', '/work/client-a/api', true],
  ['/work/a (old)', '/work/a (old)/api', true],
  ['~/demo', 'HOME/demo', true],
])('excluding %s, %s is excluded: %s', async (pattern, folder, excluded) => {
  const { core, sandbox } = await testCore({ excludedProjects: [pattern] });
  const { ok } = takePrompt(core, { sessionId: 's', cwd: folder.replace('HOME', sandbox.home), text: 'a' });
  expect(ok).toBe(!excluded);
  expect(core.db.value('SELECT count(*) FROM projects')).toBe(Number(!excluded));
});
