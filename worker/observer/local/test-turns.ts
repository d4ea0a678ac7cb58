import type { ToolCall, ToolInput } from '../../calls/call.ts';
import type { TurnMaterial } from '../types.ts';

const ROOT = '/home/dev/shop';

export function call(tool: string, input: ToolInput, output = '', isError = false): ToolCall {
  return { messageId: 0, tool, input, output, isError, subagent: false };
}

export function edit(path: string, before: string, after: string): ToolCall {
  return call('Edit', { file_path: `${ROOT}/${path}`, old_string: before, new_string: after });
}

export function passes(command: string, output = ''): ToolCall {
  return call('Bash', { command }, output);
}

export function fails(command: string, output: string): ToolCall {
  return call('Bash', { command }, output, true);
}

export function turn(prompt: string, calls: ToolCall[] = [], reply: string | null = 'Done.'): TurnMaterial {
  return { root: ROOT, prompts: [prompt], otherPrompts: [], calls, earlierCalls: [], reply };
}
