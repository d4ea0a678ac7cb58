import { field, type ToolUse } from '../calls/call.ts';
import { isRecord } from '../core/json.ts';
import type { Observation } from '../ingest/observation.ts';

type Fields = Record<string, unknown>;
type Result = NonNullable<Observation['result']>;

const SHELLS = new Set(['shell', 'shell_command', 'exec_command', 'local_shell', 'container.exec']);
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)$/m;
const NEVER_RAN =
  /^(?:execution error|failed in sandbox|exec command rejected|apply_patch verification failed|aborted)/;

/** A call in the terms that the rest of Cairn knows. `input` is an object, JSON in a string, or free text. */
export function toolUseOf(name: string, input: unknown): ToolUse {
  const fields = fieldsOf(input) ?? (input ? { input } : {});
  if (name === 'apply_patch') return { tool: name, input: { patch: field(fields, 'input', 'patch') } };
  if (!SHELLS.has(name)) return { tool: name, input: fields };

  const words: unknown[] = [fields.command ?? fields.cmd ?? []].flat();
  const command = (words.length === 3 && (words[1] === '-lc' || words[1] === '-c') ? words.slice(2) : words)
    .filter((word) => typeof word === 'string')
    .join(' ');
  return command.startsWith('apply_patch') && command.includes('*** Begin Patch')
    ? { tool: 'apply_patch', input: { patch: command.slice(command.indexOf('*** Begin Patch')) } }
    : { tool: 'Bash', input: { command } };
}

/** An output is JSON in a string, text under a header, plain text, or blocks. */
export function resultOf(output: unknown): Result {
  const fields = fieldsOf(output);
  if (fields && isRecord(fields.metadata) && 'output' in fields)
    return { response: fields.output, isError: Boolean(fields.metadata.exit_code) };
  if (typeof output !== 'string') return { response: output, isError: fields?.success === false };

  const [header = '', text] = output.slice(0, 500).split('\nOutput:\n');
  if (text === undefined || !header.includes('Wall time:'))
    return { response: output, isError: NEVER_RAN.test(output) };
  return {
    response: output.slice(header.length + '\nOutput:\n'.length),
    isError: (EXIT_CODE.exec(header)?.[1] ?? '0') !== '0',
  };
}

/** In newer versions the model writes a program, and what that program did is reported as completed items. */
export function callOfItem(item: Fields): { use: ToolUse; result: Result } | undefined {
  const isError = item.status === 'failed' || item.status === 'declined' || Boolean(item.exit_code);
  const printed = field(item, 'aggregated_output') || { stdout: item.stdout, stderr: item.stderr };
  switch (item.type) {
    case 'CommandExecution':
      return { use: toolUseOf('shell', item), result: { response: printed, isError } };
    case 'FileChange':
      return {
        use: toolUseOf('apply_patch', { patch: patchOf(item.changes) }),
        result: { response: printed, isError },
      };
    case 'McpToolCall':
      return {
        use: toolUseOf(`mcp__${field(item, 'server')}__${field(item, 'tool')}`, item.arguments),
        result: { response: item.result ?? item.error, isError },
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

function fieldsOf(value: unknown): Fields | undefined {
  if (isRecord(value)) return value;
  if (typeof value !== 'string' || !value.startsWith('{')) return undefined;
  try {
    return JSON.parse(value) as Fields;
  } catch {
    // Free text may start with a brace too. The caller keeps it as text.
    return undefined;
  }
}
