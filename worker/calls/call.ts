import { oneLine } from '../core/text.ts';
import { projectPath } from '../projects/projects.ts';

export type ToolInput = Record<string, unknown>;

export interface ToolUse {
  tool: string;
  input: ToolInput;
}

/** A call with its result, as stored: cleaned and trimmed. */
export interface ToolCall extends ToolUse {
  messageId: number;
  /** Empty once it has aged out. */
  output: string;
  isError: boolean;
  subagent: boolean;
}

export type Action = 'command' | 'edit' | 'read' | 'search' | 'other';

/** Other agents' adapters name their shell tool Bash, with `command`, and pass `apply_patch` its `patch`. */
const ACTIONS = new Map<string, Action>([
  ...['Bash', 'PowerShell'].map((tool) => [tool, 'command'] as const),
  ...['Edit', 'MultiEdit', 'Write', 'NotebookEdit', 'apply_patch'].map((tool) => [tool, 'edit'] as const),
  ...['Read', 'NotebookRead', 'WebFetch'].map((tool) => [tool, 'read'] as const),
  ...['Grep', 'Glob', 'LS', 'WebSearch', 'ToolSearch'].map((tool) => [tool, 'search'] as const),
]);

export function actionOf(tool: string): Action {
  return ACTIONS.get(tool) ?? 'other';
}

/** The first of these fields that holds text. */
export function field(input: ToolInput, ...names: string[]): string {
  return (
    names.map((name) => input[name]).find((value): value is string => typeof value === 'string' && value !== '') ?? ''
  );
}

/** The files that a call reads or changes, as the agent named them. */
export function filesOf({ tool, input }: ToolUse): string[] {
  if (tool !== 'apply_patch') return [field(input, 'file_path', 'notebook_path')].filter(Boolean);
  return field(input, 'patch').match(/(?<=^\*\*\* (?:Add|Update|Delete) File: ).+/gm) ?? [];
}

/** What the call is about, on one line. */
export function labelOf(use: ToolUse, root = ''): string {
  const subject = field(use.input, 'command', 'pattern', 'query', 'url', 'description', 'subject', 'path', 'skill');
  return oneLine(
    filesOf(use)
      .map((file) => projectPath(root, file))
      .join(', ') || subject,
    160,
  );
}
