import { cpSync, renameSync, rmSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { expect, test } from 'vitest';
import { takePrompt } from '../../e2e/support/from-claude.ts';
import { gitIn, repository } from '../../e2e/support/repository.ts';
import { testCore } from '../../e2e/support/test-core.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Origin } from '../conversations/origin.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { ensureProject, getProject, locate, projectsCalled } from './projects.ts';

const SHOP = 'git@example.com:team/shop.git';

async function setUp() {
  const { core, sandbox } = await testCore();
  let conversations = 0;
  /** The project of a new conversation in this folder, which is under HOME unless it is absolute. */
  const projectAt = (folder: string, recorded: Partial<Origin> = {}): number | undefined => {
    const sessionId = `s${++conversations}`;
    const cwd = win32.isAbsolute(folder) ? folder : join(sandbox.home, folder);
    takePrompt(core, { sessionId, cwd, text: 'go', ...recorded });
    return findConversation(core.db, sessionId)?.projectId;
  };
  return { core, sandbox, projectAt, at: (path: string) => join(sandbox.home, path) };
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

test('clones are one project, by their remote or by the folder that they were cloned from', async () => {
  const { core, sandbox, projectAt, at } = await setUp();
  repository(sandbox, 'shop', SHOP);
  repository(sandbox, 'review/shop-2', 'https://example.com/team/shop');
  repository(sandbox, 'fork', 'https://example.com/me/shop');
  repository(sandbox, 'local');
  const { git } = gitIn(sandbox, '.');
  git('clone', 'shop', 'copy');
  git('clone', '--origin', 'source', 'local', 'local copy');
  const folders = ['shop', 'review/shop-2', 'copy', 'fork', 'local copy', 'local'];
  expect(folders.map((folder) => projectAt(folder))).toEqual([1, 1, 1, 2, 3, 3]);
  expect(getProject(core.db, 1)).toMatchObject({ name: 'shop', path: at('shop') });
  expect(projectsCalled(core.db, at('review/shop-2/src'))).toEqual([1]);
});

test('a repository with no remote is known again after a rename, or a move to another disk', async () => {
  const { core, sandbox, projectAt, at } = await setUp();
  repository(sandbox, 'old');
  expect(projectAt('old')).toBe(1);
  renameSync(at('old'), at('new'));
  repository(sandbox, 'old');
  expect([projectAt('old'), projectAt('new')]).toEqual([2, 1]);
  cpSync(at('new'), at('disk/moved'), { recursive: true });
  rmSync(at('new'), { recursive: true });
  rmSync(at('old'), { recursive: true });
  expect(projectAt('disk/moved')).toBe(1);
  expect(getProject(core.db, 1)).toMatchObject({ name: 'moved', path: at('disk/moved') });

  cpSync(at('disk/moved'), at('begun from a copy'), { recursive: true });
  expect(projectAt('begun from a copy')).toBe(3);
});

test('a folder stays one project through a rename, git init, a new remote and a fresh clone', async () => {
  const { sandbox, projectAt, at } = await setUp();
  expect(projectAt('demo')).toBe(1);
  renameSync(at('demo'), at('shop'));
  expect(projectAt('shop')).toBe(1);
  const { git } = repository(sandbox, 'shop', 'git@example.com:me/draft.git');
  expect(projectAt('shop')).toBe(1);
  git('remote', 'set-url', 'origin', SHOP);
  expect(projectAt('shop')).toBe(1);
  rmSync(at('shop'), { recursive: true });
  repository(sandbox, 'shop', SHOP);
  expect(projectAt('shop')).toBe(1);
});

test.each([
  [SHOP, 'git@example.com:others/shop.git'],
  [SHOP, undefined],
  [undefined, SHOP],
  [undefined, undefined],
])('a repository with remote %s shares nothing with one at the same path with %s', async (first, second) => {
  const { sandbox, projectAt, at } = await setUp();
  repository(sandbox, 'shop', first);
  expect(projectAt('shop')).toBe(1);
  rmSync(at('shop'), { recursive: true });
  repository(sandbox, 'shop', second);
  expect([projectAt('shop'), projectAt('shop')]).toEqual([2, 2]);
});

test('copies of a template part once they have remotes of their own', async () => {
  const { sandbox, projectAt } = await setUp();
  const template = 'git@example.com:team/template.git';
  const [one, two] = ['one', 'two'].map((name) => repository(sandbox, name, template));
  expect([projectAt('one'), projectAt('two')]).toEqual([1, 1]);
  two?.git('remote', 'set-url', 'origin', 'git@example.com:team/two.git');
  expect([projectAt('two'), projectAt('two'), projectAt('one')]).toEqual([2, 2, 1]);
  one?.git('remote', 'set-url', 'origin', 'git@example.com:team/one.git');
  repository(sandbox, 'three', template);
  expect([projectAt('three'), projectAt('one')]).toEqual([3, 1]);
});

test('neither a relative remote nor a shared template makes two repositories one', async () => {
  const { sandbox, projectAt } = await setUp();
  for (const owner of ['a', 'b']) repository(sandbox, `${owner}/work`, '../origin.git');
  expect([projectAt('a/work'), projectAt('b/work')]).toEqual([1, 2]);
  for (const name of ['c', 'd']) repository(sandbox, name).git('remote', 'add', 'template', SHOP);
  expect([projectAt('c'), projectAt('d')]).toEqual([3, 4]);
});

test.each([
  ['code/shop-2', 'pdf', true],
  ['code/pdf', 'pdf', true],
  ['code/shop-fix-login', 'fix/login', true],
  ['code/shop.worktrees/any', 'main', true],
  ['code/shop/.claude/worktrees/any', undefined, true],
  ['workspaces/shop/lisbon', 'pdf', true],
  ['code/shop-admin', 'main', false],
  ['code/shop-admin', 'develop', false],
  ['code/shop-admin', 'feature/admin', false],
  ['code/blog', 'pdf', false],
])('history from %s, which is gone, on branch %s is of shop: %s', async (folder, branch, isShop) => {
  const { core, sandbox, projectAt, at } = await setUp();
  const { git } = repository(sandbox, 'code/shop');
  for (const name of ['pdf', 'develop']) git('branch', name);
  expect(projectAt('code/shop')).toBe(1);
  expect(projectAt(folder, { branch })).toBe(isShop ? 1 : 2);
  expect(findConversation(core.db, 's2')?.root).toBe(at(folder));
  expect(getProject(core.db, 1)?.path).toBe(at('code/shop'));
});

test('a worktree that was seen is known after its removal, and a recorded remote outweighs a name', async () => {
  const { sandbox, projectAt, at } = await setUp();
  const { git } = repository(sandbox, 'shop', SHOP);
  git('worktree', 'add', '--detach', at('spare'));
  expect(projectAt('spare')).toBe(1);
  git('worktree', 'remove', at('spare'));
  expect(projectAt('spare/src')).toBe(1);
  expect(projectAt('/elsewhere/x', { remote: 'example.com/team/shop' })).toBe(1);
  expect(projectAt('shop-fix-login', { branch: 'fix-login', remote: 'example.com/team/other' })).toBe(2);
});

test("another machine's worktrees are one project in any order, however Windows spells them", async () => {
  const { core, projectAt } = await setUp();
  expect(projectAt('c:\\code\\shop-fix-login', { branch: 'ana/fix-login' })).toBe(1);
  for (const folder of ['C:\\code\\shop', 'c:/code/shop/', '\\\\?\\C:\\code\\shop', 'C:\\code\\shop\\.worktrees\\a'])
    expect(projectAt(folder, { branch: 'main' })).toBe(1);
  expect(getProject(core.db, 1)).toMatchObject({ name: 'shop', path: 'C:\\code\\shop' });
});

test('excluding one clone keeps the others out', async () => {
  const { core, sandbox, projectAt, at } = await setUp();
  for (const name of ['first', 'second', 'third']) repository(sandbox, name, SHOP);
  expect([projectAt('first'), projectAt('second')]).toEqual([1, 1]);
  core.updateSettings({ excludedProjects: [at('second')] });
  expect(['first', 'second', 'third'].map((folder) => projectAt(folder))).toEqual([undefined, undefined, undefined]);
  expect(isKeptOut(core, { projectId: 1 })).toBe(true);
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
