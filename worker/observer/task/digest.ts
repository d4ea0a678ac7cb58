import { projectPath } from '../../projects/projects.ts';
import { field } from '../../text/json.ts';
import { oneLine, trim } from '../../text/text.ts';
import { filesOf, labelOf, type ToolCall } from '../../tool-calls/call.ts';
import { diffOf } from '../../tool-calls/diff.ts';
import { errorLines, errorOf, withoutIncidentals } from '../../tool-calls/errors.ts';
import { element, type Markup } from './markup.ts';

/** How many characters the model sees of an output, besides its error lines. */
const SHOWN = { failure: 1500, command: 400, page: 600, search: 160, other: 1500 };
const OTHER_INPUT = 3000;
const ERRORS = { lines: 25, length: 300 };
/** A shorter one only says what the agent is about to do. */
const REMARK = { shortest: 80, longest: 700 };

/**
 * What the model sees of a call: what the agent said before it, a command or a diff whole, its errors, and little of what
 * was merely read. `shown` gathers the errors of a request, since a failing test prints the same ones at each run.
 */
export function digestOf(call: ToolCall, root: string, shown: Set<string>): Markup[] {
  return [
    ...(call.remark && call.remark.length >= REMARK.shortest
      ? [element('agent_remark', {}, trim(call.remark, REMARK.longest))]
      : []),
    element('tool_call', attributesOf(call, root), inputOf(call), ...outputOf(call, shown)),
  ];
}

/** A call in a line or two: what it was, and if it failed, why. */
export function outlineOf(call: ToolCall, root: string): Markup {
  const label = filesOf(call).length > 0 ? '' : labelOf(call);
  const failed = call.isError || (call.action === 'command' && errorLines(call.output).length > 0);
  const why = failed && call.output ? [element('error_lines', {}, errorOf(call.output, root))] : [];
  return element('tool_call', attributesOf(call, root), label, ...why);
}

function attributesOf(call: ToolCall, root: string): Record<string, string | boolean> {
  const path = filesOf(call).map((file) => projectPath(root, file));
  return {
    tool: call.tool,
    path: path.join(', '),
    failed: call.isError,
    subagent: call.subagent,
    by_user: call.input.by_user === true,
  };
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

function outputOf(call: ToolCall, shown: Set<string>): Markup[] {
  const output = call.output.trim();
  if (!output) return [];
  if (call.isError) return excerpt(output, SHOWN.failure, shown);
  switch (call.action) {
    case 'command':
      return excerpt(output, call.input.by_user ? SHOWN.failure : SHOWN.command, shown);
    case 'edit':
      return [];
    case 'read':
      // A file can be read again, and its first lines say nothing. A page may be gone tomorrow.
      return filesOf(call).length > 0 ? [] : [element('tool_output', {}, oneLine(output, SHOWN.page))];
    case 'search':
      return [element('tool_output', {}, oneLine(output, SHOWN.search))];
    default:
      return excerpt(output, SHOWN.other, shown);
  }
}

/** Both ends of an output, then the error lines from between them that the request does not have yet. */
function excerpt(output: string, length: number, shown: Set<string>): Markup[] {
  const errors = Map.groupBy(errorLines(output), withoutIncidentals);
  const fresh = [...errors].flatMap(([error, [line = '']]) => (shown.has(error) ? [] : line));
  if (errors.size > 0 && fresh.length === 0)
    return [element('error_lines', { as_above: true }, oneLine(errorOf(output, ''), 120))];
  for (const error of errors.keys()) shown.add(error);
  const ends = trim(output, length);
  const rest = fresh.filter((line) => !ends.includes(line));
  const lines = [
    ...rest.slice(0, ERRORS.lines).map((line) => oneLine(line, ERRORS.length)),
    ...(rest.length > ERRORS.lines ? [`… and ${rest.length - ERRORS.lines} more`] : []),
  ];
  return [
    element('tool_output', {}, ends),
    ...(lines.length > 0 ? [element('error_lines', {}, lines.join('\n'))] : []),
  ];
}
