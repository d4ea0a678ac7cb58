import type { ToolResult } from '../../ingest/observation.ts';
import { outputOf } from '../kit/output.ts';
import { toolsOf } from '../kit/tools.ts';

export const { useOf } = toolsOf({
  actions: {
    command: ['run_shell_command'],
    edit: ['replace', 'write_file'],
    read: ['read_file', 'read_many_files', 'web_fetch'],
    search: ['glob', 'grep_search', 'search_file_content', 'list_directory', 'google_web_search'],
    tasks: ['write_todos'],
    question: ['ask_user'],
    delegate: ['invoke_agent'],
  },
  ownPrefix: 'mcp_cairn_',
  fileFields: { absolute_path: 'file_path' },
});

const [OPEN, CLOSE] = ['<hook_context>', '</hook_context>'];
const UNTRUSTED = /^<untrusted_context>\n|\n<\/untrusted_context>$/g;
/** What the shell tool puts above and below a command's output. Older versions give every field, and newer ones only those with news. */
const OPENING = /^(?:Command: [^]*?\nDirectory: .*\n)?Output: /;
const ENDING = /(?:\nError: \(none\))?(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .{0,200}){1,4}$/;

/** Gemini keeps what hooks added in its history, before a prompt or after a result. */
export function withoutHookContext(text: string): string {
  const [first = '', ...rest] = text.split(OPEN);
  const kept = rest.map((part) =>
    part.includes(CLOSE) ? part.slice(part.indexOf(CLOSE) + CLOSE.length) : OPEN + part,
  );
  return [first, ...kept].join('').trim();
}

/** From what the model was shown. A command that fails is a call that succeeded. */
export function resultOf(response: unknown, isError: boolean): ToolResult {
  const shown = outputOf(response);
  if (typeof shown !== 'string') return { output: shown, isError };
  const text = withoutHookContext(shown).replace(UNTRUSTED, '');
  const opening = OPENING.exec(text)?.[0];
  if (!opening) return { output: text, isError };
  const ending = ENDING.exec(text.slice(-1000))?.[0] ?? '';
  const output = text.slice(opening.length, text.length - ending.length);
  return {
    output: output === '(empty)' ? '' : output,
    isError: isError || /Exit Code: -?[1-9]|Signal: (?!0|\(none)/.test(ending),
  };
}
