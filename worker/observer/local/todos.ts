import { field, isRecord } from '../../text/json.ts';
import { oneLine } from '../../text/text.ts';
import type { ToolCall } from '../../tool-calls/call.ts';

/** What the agent's own task list still had open. Some calls restate the list, and others amend it. */
export function openTodos(calls: ToolCall[]): string[] {
  let restated: unknown;
  const tasks = new Map<string, string>();
  for (const { action, input, output, isError, subagent } of calls) {
    if (action !== 'tasks' || isError || subagent) continue;
    if (input.todos ?? input.plan) restated = input.todos ?? input.plan;
    else if (!('taskId' in input)) tasks.set(/(?:#|"id":")(\w+)/.exec(output)?.[1] ?? output, field(input, 'subject'));
    else if (isClosed(input)) tasks.delete(String(input.taskId));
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
