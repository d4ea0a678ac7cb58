import { field, type ToolInput, type ToolUse } from './call.ts';

/** What an edit changed, as lines that start with `-`, `+` or a space. Empty for any other call. */
export function diffOf({ tool, input }: ToolUse): string {
  switch (tool) {
    case 'Edit':
      return replacement(input);
    case 'MultiEdit':
      return (Array.isArray(input.edits) ? (input.edits as unknown[]) : [])
        .map((edit) => replacement(Object(edit) as ToolInput))
        .join('\n@@\n');
    case 'Write':
    case 'NotebookEdit':
      return marked('+', linesOf(field(input, 'content', 'new_source'))).join('\n');
    case 'apply_patch':
      return field(input, 'patch');
    default:
      return '';
  }
}

/** An edit is one hunk already, so only the lines that both ends share are left to drop. One stays as context. */
function replacement(edit: ToolInput): string {
  const before = linesOf(field(edit, 'old_string'));
  const after = linesOf(field(edit, 'new_string'));
  const shared = Math.min(before.length, after.length);
  let start = 0;
  while (start < shared && before[start] === after[start]) start++;
  let end = 0;
  while (end < shared - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return [
    ...marked(' ', before.slice(Math.max(0, start - 1), start)),
    ...marked('-', before.slice(start, before.length - end)),
    ...marked('+', after.slice(start, after.length - end)),
    ...marked(' ', before.slice(before.length - end, before.length - end + 1)),
  ].join('\n');
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

function marked(mark: string, lines: string[]): string[] {
  return lines.map((line) => mark + line);
}
