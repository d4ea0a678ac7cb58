import { field, type ToolCall } from '../../calls/call.ts';
import { isRecord } from '../../core/json.ts';
import { oneLine } from '../../core/text.ts';

/** What the agent's own task list still had open. TodoWrite and update_plan restate the list; the Task tools amend it. */
export function openTodos(calls: ToolCall[]): string[] {
  let restated: unknown;
  const tasks = new Map<string, string>();
  for (const { tool, input, output, isError, subagent } of calls) {
    if (isError || subagent) continue;
    if (tool === 'TodoWrite' || tool === 'update_plan') restated = input.todos ?? input.plan;
    else if (tool === 'TaskCreate') tasks.set(/(?:#|"id":")(\w+)/.exec(output)?.[1] ?? output, field(input, 'subject'));
    else if (tool === 'TaskUpdate' && isClosed(input)) tasks.delete(String(input.taskId));
  }
  const listed = (Array.isArray(restated) ? (restated as unknown[]) : [])
    .filter(isRecord)
    .filter((todo) => !isClosed(todo))
    .map((todo) => field(todo, 'content', 'step'));
  return [...listed, ...tasks.values()].filter(Boolean).map((todo) => oneLine(todo, 200));
}

function isClosed({ status }: Record<string, unknown>): boolean {
  return status === 'completed' || status === 'deleted' || status === 'cancelled';
}
