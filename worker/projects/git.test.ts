import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { postHook } from '../../e2e/support/hook.ts';
import { repository } from '../../e2e/support/repository.ts';
import { FIXTURES, type Sandbox } from '../../e2e/support/sandbox.ts';
import { testSandbox } from '../../e2e/support/test-core.ts';
import { testWorker } from '../../e2e/support/test-worker.ts';
import { unreadableAdvice } from './access.ts';
import { branchOf, findCheckout, isTrunk, knowsBranch } from './git.ts';
import { remoteNamed } from './remotes.ts';

// Git 2.56 wrote these. Older tables have HEAD on main and a branch called gone, and the sha1 one has several blocks.
test.each(['sha1', 'sha256'])('the branches of a %s reftable repository have their names', async (format) => {
  const { project } = await testSandbox();
  cpSync(join(FIXTURES, 'reftable', format), join(project, '.git'), { recursive: true });
  const checkout = findCheckout(project);
  if (!checkout) throw new Error('It was not found.');
  expect(branchOf(checkout)).toBe('feature/pdf');
  expect(['trunk', 'feature/pdf'].map((branch) => isTrunk(checkout, branch))).toEqual([true, false]);
  expect(['main', 'gone', 'mai'].map((branch) => knowsBranch(checkout, branch))).toEqual([true, false, false]);
});

/** Root may read anything, so it works as another user meanwhile. */
async function withoutAccess({ env }: Sandbox, folder: string, work: () => Promise<void>): Promise<void> {
  const isRoot = process.geteuid?.() === 0;
  if (isRoot) execFileSync('chown', ['-R', 'nobody', env.TMPDIR ?? '']);
  chmodSync(folder, 0);
  if (isRoot) process.seteuid?.('nobody');
  try {
    await work();
  } finally {
    if (isRoot) process.seteuid?.(0);
    chmodSync(folder, 0o755);
  }
}

test.skipIf(process.platform === 'win32')(
  'work is captured when .git cannot be read, and the user is told',
  async () => {
    const { core, sandbox, ask } = await testWorker();
    const { root } = repository(sandbox, 'Documents/shop', 'git@example.com:team/shop.git');
    const converse = async (session_id: string): Promise<void> => {
      for (const event of [
        { hook_event_name: 'SessionStart', source: 'startup' },
        { hook_event_name: 'UserPromptSubmit', prompt: 'go' },
        { hook_event_name: 'Stop', last_assistant_message: 'Done.' },
      ])
        await postHook(sandbox, { session_id, cwd: root, ...event });
    };
    await converse('before');
    await withoutAccess(sandbox, join(root, '.git'), () => converse('refused'));
    expect((await ask('status')).problems).toMatchObject([{ message: unreadableAdvice(root, process.platform) }]);
    await converse('after');
    expect((await ask('status')).problems).toEqual([]);
    expect(core.db.values('SELECT branch FROM turns ORDER BY id')).toEqual(['main', null, 'main']);
    expect(await ask('projects.list')).toMatchObject([{ name: 'shop' }]);
    expect(unreadableAdvice(root, 'darwin')).toContain('Privacy & Security, Files and Folders');
  },
);

test.each([
  ['https://me:p%2Fw@GitHub.com/Team/shop.git/', 'github.com/team/shop'],
  ['ssh://git@ssh.github.com:443/team/shop', 'github.com/team/shop'],
  ['git@github.com-work:team/shop.git', 'github.com/team/shop'],
  ['https://host.example/team/shop?token=abc', 'host.example/team/shop'],
  ['git@ssh.dev.azure.com:v3/org/sales/shop', 'dev.azure.com/org/sales/_git/shop'],
  ['https://org@dev.azure.com/org/sales/_git/shop', 'dev.azure.com/org/sales/_git/shop'],
  ['https://org.visualstudio.com/sales/_git/shop', 'dev.azure.com/org/sales/_git/shop'],
  ['git@github.com:123/shop.git', 'github.com/123/shop'],
  ['https://bitbucket.example/scm/team/shop.git', 'bitbucket.example/team/shop'],
  ['ssh://git@bitbucket.example:7999/team/shop.git', 'bitbucket.example/team/shop'],
  ['C:\\code\\shop', null],
  ['../shop.git', null],
  ['file:///srv/shop.git', null],
])('the remote %s is %s', (url, remote) => expect(remoteNamed(url)).toBe(remote));
