// What git's own output says that a turn did.
import { posix } from 'node:path';
import { below, pathFrom } from '../projects/paths.ts';
import { field } from '../text/json.ts';
import { head, oneLine } from '../text/text.ts';
import type { Command } from './commands.ts';

const COMMITTED = /^\[([^\s\]]{1,200})(?: \([^)\n]{1,40}\))? ([\da-f]{7,12})\] (.+)/m;
const NEW_BRANCH = /^Switched to a new branch '(\S{1,200})'/m;
const GOES_TO = /(?:^|[;&(]\s*|\n)(?:cd|pushd|git -C) +(?:["']([^"'\n]+)["']|([^\s;&)]+))/g;
const MOVE = /^(?:git )?mv (?:-[fkv] )*(?:"([^"$*]+)"|([^\s"'$*]+)) (?:"([^"$*]+)"|([^\s"'$*]+))$/;

export interface Commit {
  branch: string;
  hash: string;
  subject: string;
}

/** False for a command that goes to a folder outside the project, as one does that tries something in a scratch repository. */
export function staysIn(root: string, { call }: Command): boolean {
  return [...head(field(call.input, 'command'), 2000).matchAll(GOES_TO)].every(([, quoted, folder = quoted ?? '']) => {
    if (folder.startsWith('$')) return !/mktemp|tmp|temp/i.test(folder);
    return !root || below(root, pathFrom(root, `${folder}/.git`)) !== undefined;
  });
}

export function commitsOf(commands: Command[]): Commit[] {
  return commands.flatMap(({ call, line }) => {
    const [, branch, hash = '', subject = ''] =
      (/\bgit\b.* commit\b/.test(line) && COMMITTED.exec(head(call.output, 6000))) || [];
    return branch ? { branch, hash, subject: oneLine(subject, 120) } : [];
  });
}

/** The branch that was last committed to, or else created. */
export function branchWorkedOn(commands: Command[]): string | undefined {
  const created = commands.flatMap(
    ({ call, line }) => (line.includes('git ') && NEW_BRANCH.exec(head(call.output, 2000))?.[1]) || [],
  );
  return commitsOf(commands).at(-1)?.branch ?? created.at(-1);
}

/** The files and folders that were moved within the project. After a `cd` elsewhere, their paths are unknown. */
export function movesOf(commands: Command[], root: string): { from: string; to: string }[] {
  return commands.flatMap(({ parts, failed, call }) => {
    if (failed || /\bcd /.test(field(call.input, 'command').replace(`cd ${root} `, ''))) return [];
    return parts.flatMap((part) => {
      const [, quotedFrom, from = quotedFrom, quotedTo, to = quotedTo] = MOVE.exec(part) ?? [];
      if (!from || !to || [from, to].some((path) => /^(?:[/~]|\.\.)|\.(?:bak|tmp|orig)$/.test(path))) return [];
      const intoFolder = to.endsWith('/') || (posix.extname(from) !== '' && posix.extname(to) === '');
      const clean = (path: string): string => posix.normalize(path).replace(/\/$/, '');
      return { from: clean(from), to: clean(intoFolder ? posix.join(to, posix.basename(from)) : to) };
    });
  });
}
