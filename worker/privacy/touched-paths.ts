import type { Paths } from '../core/paths.ts';
import { field } from '../text/json.ts';
import { filesOf, type ToolUse } from '../tool-calls/call.ts';
import { resolved, ShellPaths } from './shell-paths.ts';

/** At a line's start, or in the heading that `head` and `tail` put above each file. */
const LISTED = /(?<=^|^==> )(?!==> )(?:[a-z]:)?[^\n:"'<>|]{0,400}[\\/]/gim;

type Call = Pick<ToolUse, 'action' | 'input'>;

/** Whatever a call's input may name as a file or folder, made absolute. It errs towards too many. */
export function pathsTouchedBy(use: ToolUse, cwd: string, paths: Paths): string[] {
  const files = [...filesOf(use), ...(field(use.input, 'patch').match(/(?<=^\*\*\* Move to: ).+/gm) ?? [])];
  const { entered, named } = readInput(use, cwd, paths);
  return [...new Set([...files.map((file) => resolved(file, cwd, paths)), ...entered, ...named])];
}

/** The paths with which lines of output begin, as those of a recursive search or listing do. */
export function pathsListedIn(output: unknown, call: Call | undefined, cwd: string, paths: Paths): string[] {
  const listed = stringsIn(output).flatMap((text) => text.match(LISTED) ?? []);
  // Indented text, comments and prose hold slashes too.
  const folders = new Set(listed.filter((folder) => /^(?:[a-z]:\\|\/[^\s/*]|[\w.~-]+[\\/])/i.test(folder)));
  if (folders.size === 0) return [];
  const starts = new Set([cwd, ...(call ? readInput(call, cwd, paths).entered.slice(-3) : [])]);
  return [...folders].flatMap((folder) => Array.from(starts, (start) => resolved(folder, start, paths)));
}

function readInput({ action, input }: Call, cwd: string, paths: Paths): ShellPaths {
  const shell = new ShellPaths(cwd, paths);
  shell.enter(field(input, 'cwd', 'workdir', 'dir_path', 'path') || '.');
  // What an edit writes is the text of its own file.
  if (action !== 'edit') for (const text of stringsIn(input)) shell.read(text);
  return shell;
}

function stringsIn(value: unknown, depth = 4): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.values(value).flatMap((inner) => stringsIn(inner, depth - 1));
}
