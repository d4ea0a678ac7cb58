import type { ToolResult } from '../../ingest/observation.ts';
import { field } from '../../text/json.ts';
import type { Hooks } from '../kit/agent.ts';
import { beforeOf, eventOf, fieldsOfPayload } from '../kit/hook-format.ts';
import { isFailure, outputOf } from '../kit/output.ts';
import { fieldsOf, toolsOf } from '../kit/tools.ts';

/** Each event that Cairn hooks, with Claude Code's name for it. */
export const EVENTS = new Map([
  ['sessionStart', 'SessionStart'],
  ['beforeSubmitPrompt', 'UserPromptSubmit'],
  ['postToolUse', 'PostToolUse'],
  ['postToolUseFailure', 'PostToolUseFailure'],
  // The first has the reply. The second comes even if there was none.
  ['afterAgentResponse', 'Stop'],
  ['stop', 'Stop'],
  ['sessionEnd', 'SessionEnd'],
]);

const tools = toolsOf({
  actions: {
    command: ['Shell'],
    edit: ['Write', 'StrReplace', 'Edit', 'Delete'],
    read: ['Read', 'WebFetch'],
    search: ['Grep', 'Glob', 'List', 'SemanticSearch', 'WebSearch'],
    tasks: ['TodoWrite'],
    delegate: ['Task'],
  },
  ownPrefix: 'MCP:cairn',
  fileFields: { path: 'file_path', contents: 'content' },
});

/** Cursor's transcripts hold no tool results, so its hooks are all that Cairn captures from. */
export const hooks: Hooks = {
  read(payload) {
    const fields = fieldsOfPayload(payload);
    const name = field(fields, 'hook_event_name');
    const [root] = [fields.workspace_roots].flat();
    const startFolder = typeof root === 'string' ? nativePath(root) : undefined;
    const cwd = nativePath(field(fields, 'cwd')) || startFolder;
    // A window with no folder open works on no project.
    if (!cwd && Array.isArray(fields.workspace_roots)) return undefined;
    const event = eventOf(
      {
        ...fields,
        hook_event_name: EVENTS.get(name) ?? name,
        session_id: field(fields, 'conversation_id', 'session_id'),
        cwd,
        tool_response: fields.tool_output,
        error: fields.error_message,
        is_interrupt: fields.is_interrupt === true || fields.failure_type === 'permission_denied',
        last_assistant_message: fields.text,
      },
      { agent: 'cursor', startFolder, useOf: (tool, input) => tools.useOf(tool, fieldsOf(input) ?? input), resultOf },
    );
    const reply = (text: string): object => ({
      ...(event?.kind === 'prompt' && { continue: true }),
      additional_context: text,
    });
    return event && { event, before: name === 'postToolUse' ? beforeOf(event) : undefined, reply };
  },
};

/** On Windows a workspace is given as the path of its URL, such as `/c:/work`. */
function nativePath(path: string): string {
  return /^\/[a-z]:\//i.test(path) ? path.slice(1).replaceAll('/', '\\') : path;
}

function resultOf(response: unknown, isError: boolean): ToolResult {
  const fields = fieldsOf(response);
  return { output: outputOf(fields?.output ?? fields ?? response), isError: isError || isFailure(fields?.exitCode) };
}
