import type { ToolResult } from '../../ingest/observation.ts';
import { field, isRecord } from '../../text/json.ts';
import { isFailure, outputOf } from '../kit/output.ts';
import { toolsOf } from '../kit/tools.ts';

export const { useOf } = toolsOf({
  actions: {
    command: ['bash', 'shell'],
    edit: ['edit', 'write', 'apply_patch', 'patch'],
    read: ['read', 'webfetch'],
    search: ['grep', 'glob', 'list', 'websearch', 'codesearch'],
    tasks: ['todowrite'],
    question: ['question'],
    delegate: ['task'],
  },
  ownPrefix: 'cairn_',
  fileFields: { filePath: 'file_path', oldString: 'old_string', newString: 'new_string', patchText: 'patch' },
});

const NEVER_RAN = /^(?:Tool execution aborted|The user (?:rejected permission|has specified a rule|dismissed))/;

/** From a call's state in the database, or what a plugin is handed. A command that fails is a call that completed. */
export function resultOf(state: unknown): ToolResult {
  const fields = isRecord(state) ? state : {};
  const metadata = isRecord(fields.metadata) ? fields.metadata : {};
  const error = field(fields, 'error');
  return {
    output: error || outputOf(fields.output ?? fields.content),
    isError: Boolean(error) || isFailure(metadata.exit),
    neverRan: NEVER_RAN.test(error),
    startedAgent: field(metadata, 'sessionId') || undefined,
  };
}
