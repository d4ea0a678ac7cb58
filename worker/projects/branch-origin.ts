import { join } from 'node:path';
import { type Checkout, textOf } from './git.ts';

/** The branch that this one was cut from, if git's logs still say so. */
export function cutFrom({ gitDir, commonDir }: Checkout, branch: string): string | undefined {
  const created = /\tbranch: Created from (?:refs\/heads\/|(?:refs\/remotes\/)?origin\/)?(\S+)/.exec(
    textOf(join(commonDir, 'logs/refs/heads', branch)),
  )?.[1];
  if (created !== 'HEAD') return created === branch ? undefined : created;
  const moves = textOf(join(gitDir, 'logs/HEAD'));
  const end = moves.indexOf(` to ${branch}\n`);
  return end === -1 ? undefined : moves.slice(moves.lastIndexOf(' ', end - 1) + 1, end);
}
