import { actionOf, field, filesOf, type ToolInput } from '../calls/call.ts';
import { errorLines } from '../calls/errors.ts';
import type { MemoryKind, MemoryType, SummarySections } from '../contract/memory.ts';
import type { ResultKind } from '../contract/search.ts';
import { head } from '../core/text.ts';
import type { Db } from '../db/db.ts';
import { projectPath } from '../projects/projects.ts';
import type { Document } from '../search/documents.ts';

/** A memory or a message as the index sees it. Its key is the memory's id, or the message's id negated. */
export interface Entry extends Document {
  kind: ResultKind;
  type: MemoryType | null;
  /** What a list of results calls it. */
  label: string;
}

const MAX_COMMAND = 1000;
const MAX_ERRORS = 1500;

/** Undefined for what is not to be found: gone, superseded, forgotten, or half a call. */
export function entryOf(db: Db, key: number): Entry | undefined {
  return key > 0 ? memoryEntry(db, key) : messageEntry(db, -key);
}

export function kindFacet(kind: ResultKind): string {
  return `kind:${kind}`;
}

export function typeFacet(type: MemoryType): string {
  return `type:${type}`;
}

export function fileFacet(path: string): string {
  return `file:${path}`;
}

/** A file is found by its path and by its name alone. */
function fileFacets(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => [path, path.slice(path.lastIndexOf('/') + 1)]))].map(fileFacet);
}

type MemoryRow = [
  kind: MemoryKind,
  type: MemoryType | null,
  scope: number,
  conversation: string | null,
  at: number,
  title: string,
  narrative: string,
  facts: string,
  sections: string | null,
  files: string | null,
  concepts: string | null,
  thread: number | null,
];

function memoryEntry(db: Db, id: number): Entry | undefined {
  const row = db
    .sql<MemoryRow>(
      `SELECT kind, type, project_id, session_id, at, title, narrative, facts, sections,
         (SELECT group_concat(path, char(10)) FROM memory_files WHERE memory_id = memories.id),
         (SELECT group_concat(concept, ', ') FROM memory_concepts WHERE memory_id = memories.id),
         (SELECT turn_id FROM memory_sources JOIN jobs ON jobs.id = job_id WHERE memory_id = memories.id ORDER BY job_id)
       FROM memories WHERE id = ? AND current`,
    )
    .raw()
    .get(id);
  if (!row) return undefined;
  const [kind, type, scope, conversation, at, title, narrative, facts, sections, files, concepts, thread] = row;
  const more = Object.values<string>({ ...(JSON.parse(sections ?? '{}') as SummarySections) });
  return {
    kind,
    type,
    label: title,
    title,
    text: [narrative, ...(JSON.parse(facts) as string[]), ...more, concepts, files].filter(Boolean).join('\n'),
    scope,
    facets: [kindFacet(kind), ...(type ? [typeFacet(type)] : []), ...fileFacets(files?.split('\n') ?? [])],
    conversation,
    thread,
    minor: false,
    prose: true,
    at,
  };
}

type MessageRow = [
  kind: 'prompt' | 'turn_end' | 'tool_use',
  scope: number,
  root: string,
  conversation: string,
  thread: number,
  at: number,
  tool: string | null,
  label: string,
  body: string,
];

function messageEntry(db: Db, id: number): Entry | undefined {
  const row = db
    .sql<MessageRow>(
      `SELECT kind, project_id, root, session_id, turn_id, at, tool, label, body
       FROM pending_messages JOIN payloads ON message_id = id JOIN conversations USING (session_id)
       WHERE id = ? AND job_id IS NOT NULL AND kind IN ('prompt', 'turn_end', 'tool_use')`,
    )
    .raw()
    .get(id);
  if (!row) return undefined;
  const [stored, scope, root, conversation, thread, at, tool, label, body] = row;
  const entry = { type: null, title: '', scope, conversation, thread, minor: true, at };
  if (stored !== 'tool_use') {
    const kind = stored === 'prompt' ? 'prompt' : 'reply';
    return { ...entry, kind, label, text: body, facets: [kindFacet(kind)], prose: true };
  }
  const use = { tool: tool ?? '', input: JSON.parse(body) as ToolInput };
  const isCommand = actionOf(use.tool) === 'command';
  const files = filesOf(use).map((file) => projectPath(root, file));
  const subject = files.join(', ') || label;
  const said = isCommand
    ? [head(field(use.input, 'command'), MAX_COMMAND), field(use.input, 'description')]
    : [`${use.tool} ${subject}`];
  return {
    ...entry,
    kind: 'call',
    label: subject ? `${use.tool}: ${subject}` : use.tool,
    text: [...said, errorsOf(db, id, isCommand)].filter(Boolean).join('\n'),
    facets: [kindFacet('call'), ...fileFacets(files)],
    prose: false,
  };
}

/** A command that ends in a pipe hides its failure, so its output is read either way. Other output is only if it failed. */
function errorsOf(db: Db, callId: number, isCommand: boolean): string {
  const [output = '', failed] =
    db
      .sql<[string, number]>(
        `SELECT body, result.is_error FROM pending_messages call JOIN pending_messages result USING (session_id, tool_use_id)
         JOIN payloads ON message_id = result.id WHERE call.id = ? AND result.kind = 'tool_result' AND (result.is_error OR ?)`,
      )
      .raw()
      .get(callId, Number(isCommand)) ?? [];
  return head(errorLines(output).join('\n') || (failed ? output : ''), MAX_ERRORS);
}
