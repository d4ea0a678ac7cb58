import { field } from '../text/json.ts';
import type { ToolInput, ToolUse } from './call.ts';

/** What an edit changed, as lines that start with `-`, `+` or a space. Empty for any other call. */
export function diffOf({ action, input }: ToolUse): string {
  if (action !== 'edit') return '';
  if (Array.isArray(input.edits))
    return input.edits.map((edit: unknown) => replacement(Object(edit) as ToolInput)).join('\n@@\n');
  if ('old_string' in input) return replacement(input);
  return field(input, 'patch') || prefixed('+', linesOf(field(input, 'content', 'new_source'))).join('\n');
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
    ...prefixed(' ', before.slice(Math.max(0, start - 1), start)),
    ...prefixed('-', before.slice(start, before.length - end)),
    ...prefixed('+', after.slice(start, after.length - end)),
    ...prefixed(' ', before.slice(before.length - end, before.length - end + 1)),
  ].join('\n');
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

function prefixed(sign: string, lines: string[]): string[] {
  return lines.map((line) => sign + line);
}
