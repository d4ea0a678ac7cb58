import type { Paths } from '../core/paths.ts';
import { field } from '../text/json.ts';
import { filesOf, type ToolUse } from '../tool-calls/call.ts';
import { resolved, ShellPaths } from './shell-paths.ts';

/** Whatever a call's input may name as a file or folder, made absolute. It errs towards too many. */
export function pathsTouchedBy(use: ToolUse, cwd: string, paths: Paths): string[] {
  const { action, input } = use;
  const start = resolved(field(input, 'cwd', 'workdir', 'dir_path', 'path') || '.', cwd, paths);
  const files = [...filesOf(use), ...(field(input, 'patch').match(/(?<=^\*\*\* Move to: ).+/gm) ?? [])];
  // What an edit writes is the text of its own file.
  const shell = new ShellPaths(action === 'command' ? start : cwd, paths);
  if (action !== 'edit') for (const text of stringsIn(input)) shell.read(text);
  return [...new Set([start, ...files.map((file) => resolved(file, cwd, paths)), ...shell.entered, ...shell.named])];
}

/** The paths with which lines of output begin, as those of a recursive search or listing do. */
export function pathsListedIn(output: unknown, cwd: string, paths: Paths): string[] {
  const listed = stringsIn(output).flatMap((text) => text.match(/^(?:[a-z]:)?[^\n:"'<>|]{0,400}[\\/]/gim) ?? []);
  // Indented text, comments and prose hold slashes too.
  const folders = new Set(listed.filter((folder) => /^(?:[a-z]:\\|\/[^\s/*]|[\w.~-]+[\\/])/i.test(folder)));
  return Array.from(folders, (folder) => resolved(folder, cwd, paths));
}

function stringsIn(value: unknown, depth = 4): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.values(value).flatMap((inner) => stringsIn(inner, depth - 1));
}
