import type { ToolResult } from '../../ingest/observation.ts';
import type { ToolUse } from '../../tool-calls/call.ts';
import { outputOf } from '../kit/output.ts';
import { fieldsOf, toolsOf } from '../kit/tools.ts';

const tools = toolsOf({
  actions: {
    command: ['bash', 'powershell'],
    edit: ['edit', 'create', 'apply_patch'],
    read: ['view', 'web_fetch'],
    search: ['grep', 'rg', 'glob', 'web_search'],
    question: ['ask_user'],
    delegate: ['task'],
  },
  ownPrefix: 'cairn-',
  fileFields: { path: 'file_path', old_str: 'old_string', new_str: 'new_string', file_text: 'content', input: 'patch' },
});

/** Where Copilot starts what a hook added to a result. */
const GUIDANCE = /\n\nTool "[^"\n]{1,200}" \w+\. Additional guidance from \w+ hooks:\n/;
const EXIT = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>$/;

/** A patch comes as free text, and some versions give the other inputs as JSON in a string. */
export function useOf(tool: string, input: unknown): ToolUse {
  return tools.useOf(tool, fieldsOf(input) ?? input);
}

/** From what the model was shown. A command that fails is a call that succeeded. */
export function resultOf(response: unknown, isError: boolean): ToolResult {
  const shown = outputOf(response);
  if (typeof shown !== 'string') return { output: shown, isError };
  const [text = ''] = shown.split(GUIDANCE, 1);
  const [ending = '', code = '0'] = EXIT.exec(text.slice(-200)) ?? [];
  return { output: text.slice(0, text.length - ending.length), isError: isError || code !== '0' };
}
