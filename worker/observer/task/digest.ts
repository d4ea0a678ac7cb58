import { projectPath } from '../../projects/projects.ts';
import { field } from '../../text/json.ts';
import { oneLine, trim } from '../../text/text.ts';
import { filesOf, labelOf, type ToolCall } from '../../tool-calls/call.ts';
import { diffOf } from '../../tool-calls/diff.ts';
import { errorLines } from '../../tool-calls/errors.ts';
import { element, type Markup } from './markup.ts';

/** How many characters the model sees of an output, besides its error lines. */
const SHOWN = { failure: 1500, command: 400, page: 600, search: 160, other: 1500 };
const OTHER_INPUT = 3000;

/** What the model sees of a call: a command or a diff whole, every error line, and little of what was merely read. */
export function digestOf(call: ToolCall, root: string): Markup {
  return element('tool_call', attributesOf(call, root), inputOf(call), ...outputOf(call));
}

/** A call in a line or two: what it was, and if it failed, why. */
export function outlineOf(call: ToolCall, root: string): Markup {
  const label = filesOf(call).length > 0 ? '' : labelOf(call);
  const errors = call.isError || call.action === 'command' ? errorLines(call.output) : [];
  const error = errors[0] ?? (call.isError ? call.output : '');
  const why = error ? [element('error_lines', {}, oneLine(error, 200))] : [];
  return element('tool_call', attributesOf(call, root), label, ...why);
}

function attributesOf(call: ToolCall, root: string): Record<string, string | boolean> {
  const path = filesOf(call).map((file) => projectPath(root, file));
  return { tool: call.tool, path: path.join(', '), failed: call.isError, subagent: call.subagent };
}

function inputOf(call: ToolCall): string {
  switch (call.action) {
    case 'command':
      return field(call.input, 'command');
    case 'edit':
      return diffOf(call);
    case 'read':
    case 'search':
      return filesOf(call).length > 0 ? '' : labelOf(call);
    default:
      return trim(JSON.stringify(call.input), OTHER_INPUT);
  }
}

function outputOf(call: ToolCall): Markup[] {
  const output = call.output.trim();
  if (!output) return [];
  if (call.isError) return excerpt(output, SHOWN.failure);
  switch (call.action) {
    case 'command':
      return excerpt(output, SHOWN.command);
    case 'edit':
      return [];
    case 'read':
      // A file can be read again, and its first lines say nothing. A page may be gone tomorrow.
      return filesOf(call).length > 0 ? [] : [element('tool_output', {}, oneLine(output, SHOWN.page))];
    case 'search':
      return [element('tool_output', {}, oneLine(output, SHOWN.search))];
    default:
      return excerpt(output, SHOWN.other);
  }
}

/** Both ends of an output, then the error lines from between them. */
function excerpt(output: string, length: number): Markup[] {
  const ends = trim(output, length);
  const errors = errorLines(output).filter((line) => !ends.includes(line));
  return [element('tool_output', {}, ends), ...(errors.length ? [element('error_lines', {}, errors.join('\n'))] : [])];
}
