import { win32 } from 'node:path';
import type { Action } from '../contract/activity.ts';
import { pathFrom, spelling } from '../projects/paths.ts';
import { projectPath } from '../projects/projects.ts';
import { field } from '../text/json.ts';
import { oneLine } from '../text/text.ts';

/**
 * A call's input, in the one vocabulary that each agent's folder translates into. Other fields are only shown.
 * - command: `command`, `description`, `run_in_background`, and `by_user` if the user ran it themselves
 * - read: `file_path` or `notebook_path`, or `url`
 * - edit: a file as for a read, with `old_string` and `new_string`, a list of such `edits`, or the whole `content` or
 *   `new_source`; or a `patch` that names its own files
 * - search: `pattern` or `query`
 * - tasks: the whole list as `todos` or `plan`; a new task's `subject`; or a `taskId` with its `status`
 */
export type ToolInput = Record<string, unknown>;

export interface ToolUse {
  /** The agent's name for the tool. It is only ever shown: code goes by `action`. */
  tool: string;
  action: Action;
  input: ToolInput;
}

/** A call with its result, as stored: cleaned and trimmed. */
export interface ToolCall extends ToolUse {
  messageId: number;
  /** Empty once it has aged out. */
  output: string;
  isError: boolean;
  /** It was turned down, blocked or interrupted, which says nothing about the project. */
  neverRan: boolean;
  subagent: boolean;
  /** What the agent said just before it. */
  remark?: string | null;
}

const PATCHED_FILE = /(?<=^\*\*\* (?:Add|Update|Delete) File: ).+/gm;

/** The files that a call reads or changes, as the agent named them. */
export function filesOf({ action, input }: ToolUse): string[] {
  if (action !== 'edit' || !input.patch) return [field(input, 'file_path', 'notebook_path')].filter(Boolean);
  return field(input, 'patch').match(PATCHED_FILE) ?? [];
}

/** What the call is about, on one line. */
export function labelOf(use: ToolUse, root = ''): string {
  const subject = field(
    use.input,
    'command',
    'pattern',
    'query',
    'url',
    'description',
    'subject',
    'path',
    'skill',
    'prompt',
    'message',
  );
  return oneLine(
    filesOf(use)
      .map((file) => projectPath(root, file))
      .join(', ') || subject,
    160,
  );
}

export function onlyLooks(action: Action | null): boolean {
  return action === 'read' || action === 'search';
}

/** A relative path is later read from the top of the working tree. So one that was given elsewhere is made whole. */
export function withWholePaths(
  input: ToolInput,
  cwd: string,
  root: string,
  clean: (path: string) => string,
): ToolInput {
  if (spelling(cwd) === spelling(root) || !win32.isAbsolute(cwd)) return input;
  const whole = (path: string): string => (win32.isAbsolute(path) ? path : clean(pathFrom(cwd, path)));
  const { file_path: file, patch } = input;
  return {
    ...input,
    ...(typeof file === 'string' && file && { file_path: whole(file) }),
    ...(typeof patch === 'string' && { patch: patch.replace(PATCHED_FILE, whole) }),
  };
}
