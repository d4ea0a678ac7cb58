import type { ToolResult } from '../../ingest/observation.ts';
import { isImage } from '../../text/clean.ts';
import { field, isRecord } from '../../text/json.ts';
import { head } from '../../text/text.ts';
import { outputOf } from '../kit/output.ts';
import { toolsOf } from '../kit/tools.ts';

/** Claude Code's inputs are in Cairn's vocabulary already. */
export const { actionOf, useOf: claudeUse } = toolsOf({
  actions: {
    command: ['Bash', 'PowerShell'],
    edit: ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'],
    read: ['Read', 'NotebookRead', 'WebFetch'],
    search: ['Grep', 'Glob', 'LS', 'WebSearch', 'ToolSearch'],
    tasks: ['TodoWrite', 'TaskCreate', 'TaskUpdate'],
    question: ['AskUserQuestion'],
    delegate: ['Agent', 'Task'],
  },
  ownPrefix: 'mcp__plugin_cairn_cairn__',
});

const NEVER_RAN =
  /^(?:<tool_use_error>|The user doesn['’]t want|\[Request interrupted|Interrupted|Permission (?:to use|for this)|Claude requested permission|PreToolUse|Exit code 1(?:30|37|43)\b)|requires? approval|was blocked|has been denied|rejected by user/;

export function neverRan(errorText: string): boolean {
  return NEVER_RAN.test(head(errorText, 300));
}

/** From a hook's structured response, or from what a transcript says that the model was shown. */
export function claudeResult(response: unknown, isError: boolean): ToolResult {
  const output = isRecord(response) ? structuredOutput(response) : outputOf(response);
  return {
    output,
    isError,
    neverRan: isError && typeof output === 'string' && neverRan(output),
    startedAgent: (isRecord(response) && field(response, 'agentId')) || undefined,
  };
}

function structuredOutput(response: Record<string, unknown>): unknown {
  if (response.isImage === true || isImage(response)) return '[image]';
  // An edit's input is its diff. The response only adds a copy of the whole file.
  if ('structuredPatch' in response || 'originalFile' in response || 'original_file' in response) return '';
  const text = isRecord(response.file) ? response.file.content : (response.content ?? response.filenames);
  return outputOf(typeof text === 'string' || Array.isArray(text) ? text : response);
}
