import { stripVTControlCharacters } from 'node:util';
import { statIfAny } from '../core/files.ts';
import type { Paths } from '../core/paths.ts';
import { field } from '../text/json.ts';
import { filesOf, type ToolUse } from '../tool-calls/call.ts';
import { resolved, ShellPaths } from './shell-paths.ts';

/** At a line's start, or in the heading that `head` and `tail` put above each file. */
const LISTED = /(?<=^|^==> )(?!==> )(?:[a-z]:)?[^\n:"'<>|]{0,400}[\\/]/gim;

/** Anywhere in a line, as `du` and `diff` print them: up to a space, and with the spaces that a name may hold. */
const WITHIN_A_LINE = [String.raw`\s`, String.raw`\n\t`].map(
  (blanks) =>
    new RegExp(
      String.raw`(?<=^|[\s"'(=])(?:(?:\.\.?|~|[a-z]:)?[\\/](?=[\w.]))[^${blanks}:"'<>|]{1,400}(?:[\\/]|(?=:$))`,
      'gim',
    ),
);
/** A path up to the end of its first name. */
const FIRST_NAME = /^(?:(?:\.\.?|~|[a-z]:)?[\\/])+[^\\/]*/i;
const MOST_FIRST_NAMES = 200;

type Call = Pick<ToolUse, 'action' | 'input'>;

/** Whatever a call's input may name as a file or folder, made absolute. It errs towards too many. */
export function pathsTouchedBy(use: ToolUse, cwd: string, paths: Paths): string[] {
  const files = [...filesOf(use), ...(field(use.input, 'patch').match(/(?<=^\*\*\* Move to: ).+/gm) ?? [])];
  const { entered, named } = readInput(use, cwd, paths);
  return [...new Set([...files.map((file) => resolved(file, cwd, paths)), ...entered, ...named])];
}

/** The folders whose files some output names, as that of a recursive search or listing does. */
export function pathsListedIn(output: unknown, call: Call | undefined, cwd: string, paths: Paths): string[] {
  const texts = stringsIn(output).map(stripVTControlCharacters);
  const found = (pattern: RegExp): string[] => [...new Set(texts.flatMap((text) => text.match(pattern) ?? []))];
  // Indented text, comments and prose hold slashes too.
  const leading = found(LISTED).filter((folder) => /^(?:[a-z]:\\|\/[^\s/*]|[\w.~-]+[\\/])/i.test(folder));
  const others = Map.groupBy(WITHIN_A_LINE.flatMap(found), (folder) => FIRST_NAME.exec(folder)?.[0] ?? '');
  if (leading.length + others.size === 0) return [];
  const starts = new Set([cwd, ...(call ? readInput(call, cwd, paths).entered.slice(-3) : [])]);
  const listed = [...starts].flatMap((start) => {
    // Within a line, a route or an import looks like a path too, so it counts only if it starts at something on disk.
    const real = [...others]
      .slice(0, MOST_FIRST_NAMES)
      .flatMap(([first, folders]) => (statIfAny(resolved(first, start, paths)) ? folders : []));
    return [...leading, ...real].map((folder) => resolved(folder, start, paths));
  });
  return [...new Set(listed)];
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
