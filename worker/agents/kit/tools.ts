import type { Action } from '../../contract/activity.ts';
import { isRecord } from '../../text/json.ts';
import type { ToolUse } from '../../tool-calls/call.ts';

interface Vocabulary {
  actions: Partial<Record<Action, string[]>>;
  /** What the agent puts before the names of Cairn's own tools. */
  ownPrefix: string;
  /** The agent's names for a call's input fields, each with Cairn's. They are renamed in reads and edits only. */
  fileFields?: Record<string, string>;
}

export interface Tools {
  actionOf: (tool: string) => Action;
  useOf: (tool: string, input: unknown) => ToolUse;
}

/** Translates an agent's calls into the vocabulary of tool-calls/call.ts. */
export function toolsOf({ actions, ownPrefix, fileFields = {} }: Vocabulary): Tools {
  const byTool = new Map(
    Object.entries(actions).flatMap(([action, tools]) => tools.map((tool) => [tool, action as Action] as const)),
  );
  const renamed = new Map(Object.entries(fileFields));
  const actionOf = (tool: string): Action => byTool.get(tool) ?? (tool.startsWith(ownPrefix) ? 'cairn' : 'other');
  return {
    actionOf,
    useOf(tool, given) {
      const action = actionOf(tool);
      const input = isRecord(given) ? given : given === undefined || given === null ? {} : { input: given };
      if (renamed.size === 0 || (action !== 'read' && action !== 'edit')) return { tool, action, input };
      const fields = Object.entries(input).map(([name, value]) => [renamed.get(name) ?? name, value] as const);
      return { tool, action, input: Object.fromEntries(fields) };
    },
  };
}

/** An object, or one that is written as JSON in a string. */
export function fieldsOf(value: unknown): Record<string, unknown> | undefined {
  if (isRecord(value)) return value;
  if (typeof value !== 'string' || !value.startsWith('{')) return undefined;
  try {
    return JSON.parse(value) as Record<string, unknown>;
  } catch {
    // Free text may start with a brace too. The caller keeps it as text.
    return undefined;
  }
}
