import { claudeResult, claudeUse } from '../../worker/agents/claude/calls.ts';
import type { TurnMaterial } from '../../worker/observer/task/types.ts';
import type { ToolCall, ToolInput } from '../../worker/tool-calls/call.ts';

const ROOT = '/home/dev/shop';

export function call(tool: string, input: ToolInput, output = '', isError = false): ToolCall {
  const { neverRan = false } = claudeResult(output, isError);
  return { messageId: 0, ...claudeUse(tool, input), input, output, isError, neverRan, subagent: false };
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
