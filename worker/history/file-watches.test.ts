import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { expect, test, vi } from 'vitest';
import { testSandbox } from '../../e2e/support/test-core.ts';
import { codex } from '../agents/codex/agent.ts';
import { Tree } from './tree.ts';

// As FSEvents does for a file that stays open, a folder's watch says nothing of writes.
vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  const watch = (path: string, options: fs.WatchOptions, listener?: fs.WatchListener<string>) =>
    listener
      ? real.watch(path, { recursive: options.recursive }, (event, name) => event === 'rename' && listener(event, name))
      : real.watch(path, options);
  return { ...real, watch };
});

test('on macOS, a write to a file that stays open is noticed, among many older files', async () => {
  const sandbox = await testSandbox();
  const files = Array.from({ length: 100 }, (_, index) => sandbox.write(`sessions/${index}.jsonl`, ''));
  for (const [index, file] of files.entries()) if (index !== 50) fs.utimesSync(file, index, index);
  const heard: Record<string, string[]> = { darwin: [], linux: [] };
  for (const platform of ['linux', 'darwin'] as const) {
    const onSource = (path: string) => heard[platform]!.push(path);
    const tree = new Tree(
      dirname(files[0]!),
      codex.history!,
      { onSource, onError: (error) => expect.unreachable(String(error)) },
      platform,
    );
    sandbox.defer(() => tree.close());
    tree.scan();
    heard[platform]!.length = 0;
  }
  fs.appendFileSync(files[50]!, '{}\n');
  await expect.poll(() => heard).toEqual({ darwin: [files[50]], linux: [] });
});
