import type { Action } from '../../contract/activity.ts';
import type { ToolResult } from '../../ingest/observation.ts';
import { field, isRecord } from '../../text/json.ts';
import { head } from '../../text/text.ts';
import type { ToolUse } from '../../tool-calls/call.ts';
import { isFailure, outputOf } from '../kit/output.ts';
import { fieldsOf } from '../kit/tools.ts';

type Fields = Record<string, unknown>;

export const OWN_TOOL = 'mcp__cairn__';
const SHELLS = new Set(['Bash', 'shell', 'shell_command', 'exec_command', 'local_shell', 'container.exec']);
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)$/m;
/** Failures that come with no exit code. */
const FAILED = /^(?:execution error|failed in sandbox|exec command rejected|apply_patch verification failed|aborted)/;

const NEVER_RAN = /^(?:exec command rejected|aborted)|requires? approval|was blocked|has been denied|rejected by user/;

/** By the name that a call is stored under. Each of the shell tools is stored as Bash, as Codex's own hooks call it. */
const ACTIONS = new Map<string, Action>([
  ['Bash', 'command'],
  ['apply_patch', 'edit'],
  ['ToolSearch', 'search'],
  ['update_plan', 'tasks'],
  ['request_user_input', 'question'],
  ['spawn_agent', 'delegate'],
]);

export function actionOf(tool: string): Action {
  return ACTIONS.get(tool) ?? (tool.startsWith(OWN_TOOL) ? 'cairn' : 'other');
}

export function neverRan(errorText: string): boolean {
  return NEVER_RAN.test(head(errorText, 300));
}

function useOf(tool: string, input: Fields): ToolUse {
  return { tool, action: actionOf(tool), input };
}

function endedWith(response: unknown, isError: boolean): ToolResult {
  const output = outputOf(response);
  return { output, isError, neverRan: isError && typeof output === 'string' && neverRan(output) };
}

/** A call in the terms that the rest of Cairn knows. `input` is an object, JSON in a string, or free text. */
export function toolUseOf(name: string, input: unknown): ToolUse {
  const fields = fieldsOf(input) ?? (input ? { input } : {});
  if (name === 'apply_patch') return useOf(name, { patch: field(fields, 'input', 'patch', 'command') });
  if (!SHELLS.has(name)) return useOf(name, fields);

  const words: unknown[] = [fields.command ?? fields.cmd ?? []].flat();
  const command = (words.length === 3 && (words[1] === '-lc' || words[1] === '-c') ? words.slice(2) : words)
    .filter((word) => typeof word === 'string')
    .join(' ');
  return command.startsWith('apply_patch') && command.includes('*** Begin Patch')
    ? useOf('apply_patch', { patch: command.slice(command.indexOf('*** Begin Patch')) })
    : useOf('Bash', { command });
}

/** An output is JSON in a string, text under a header, plain text, or blocks. */
export function resultOf(output: unknown): ToolResult {
  const fields = fieldsOf(output);
  if (fields && isRecord(fields.metadata) && 'output' in fields)
    return endedWith(fields.output, isFailure(fields.metadata.exit_code));
  if (typeof output !== 'string') return endedWith(output, fields?.success === false);

  const [header = '', text] = output.slice(0, 500).split('\nOutput:\n');
  if (text === undefined || !header.includes('Wall time:')) return endedWith(output, FAILED.test(output));
  return endedWith(output.slice(header.length + '\nOutput:\n'.length), (EXIT_CODE.exec(header)?.[1] ?? '0') !== '0');
}

/** In newer versions the model writes a program, and what that program did is reported as completed items. */
export function callOfItem(item: Fields): { use: ToolUse; result: ToolResult } | undefined {
  const isError = item.status === 'failed' || item.status === 'declined' || isFailure(item.exit_code);
  const printed = field(item, 'aggregated_output') || { stdout: item.stdout, stderr: item.stderr };
  switch (item.type) {
    case 'CommandExecution':
      return { use: toolUseOf('shell', item), result: endedWith(printed, isError) };
    case 'FileChange':
      return {
        use: toolUseOf('apply_patch', { patch: patchOf(item.changes) }),
        result: endedWith(printed, isError),
      };
    case 'McpToolCall':
      return {
        use: toolUseOf(`mcp__${field(item, 'server')}__${field(item, 'tool')}`, item.arguments),
        result: endedWith(item.result ?? item.error, isError),
      };
    default:
      return undefined;
  }
}

function patchOf(changes: unknown): string {
  return Object.entries(fieldsOf(changes) ?? {})
    .map(([path, value]) => {
      const change = fieldsOf(value) ?? {};
      if (change.type === 'delete') return `*** Delete File: ${path}`;
      if (change.type === 'add')
        return `*** Add File: ${path}\n${field(change, 'content').replace(/^(?=.|\n)/gm, '+')}`;
      return `*** Update File: ${path}\n${field(change, 'unified_diff')}`;
    })
    .join('\n');
}
