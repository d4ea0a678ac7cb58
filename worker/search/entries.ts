import type { Action } from '../contract/activity.ts';
import type { MemoryKind, MemoryType, SummarySections } from '../contract/memory.ts';
import type { ResultKind } from '../contract/search.ts';
import type { Db } from '../db/db.ts';
import { projectPath } from '../projects/projects.ts';
import type { Document } from '../search-engine/documents.ts';
import { field, isRecord } from '../text/json.ts';
import { head, oneLine } from '../text/text.ts';
import { filesOf, type ToolInput } from '../tool-calls/call.ts';
import { errorLines } from '../tool-calls/errors.ts';
import { fileFacets, kindFacet, RECORD, RETIRED, typeFacet } from './facets.ts';

/** A memory or a message as the index sees it. Its key is the memory's id, or the message's id negated. */
export interface Entry extends Document {
  kind: ResultKind;
  type: MemoryType | null;
  /** What a list of results calls it. */
  label: string;
}

const MAX_COMMAND = 1000;
const MAX_LABEL = 160;
const MAX_ERRORS = 1500;

/** Leaves out the keys of what is not to be shown: gone, retired, forgotten, or half a call. */
export function entriesOf(db: Db, keys: number[]): Map<number, Entry> {
  return new Map([...documentsOf(db, keys)].filter(([, { facets }]) => !facets.includes(RETIRED)));
}

/** What the index should hold for these keys. They are read together, since a statement costs more than its row. */
export function documentsOf(db: Db, keys: number[]): Map<number, Entry> {
  const read = <Row>(query: string, ids: number[]): Row[] =>
    ids.length > 0 ? db.sql<Row>(query).raw().all(JSON.stringify(ids)) : [];
  const memoryIds = keys.filter((key) => key > 0);
  const messageIds = keys.filter((key) => key < 0).map((key) => -key);
  const entries = new Map<number, Entry>();
  for (const row of read<MemoryRow>(MEMORIES, memoryIds)) entries.set(row[0], memoryEntry(row));
  for (const row of read<MessageRow>(MESSAGES, messageIds)) {
    const entry = messageEntry(row);
    if (entry) entries.set(-row[0], entry);
  }
  return entries;
}

/** The memories that have a document. */
export const INDEXED = `(current OR deleted_at IS NULL AND (kind = 'observation' OR superseded_by IS NOT NULL))`;

/** What the agent saves has no job, and belongs to the turn that was under way. */
const MEMORIES = `
  SELECT memories.id, kind, memories.type, project_id, session_id, at, title, narrative, facts, sections,
    (SELECT group_concat(path, char(10)) FROM memory_files WHERE memory_id = memories.id),
    (SELECT group_concat(concept, ', ') FROM memory_concepts WHERE memory_id = memories.id),
    CASE
      WHEN kind = 'note' THEN NULL
      WHEN author = 'agent' THEN
        (SELECT id FROM turns WHERE session_id = memories.session_id AND started_at <= at ORDER BY started_at DESC, id DESC)
      ELSE (SELECT turn_id FROM memory_sources JOIN jobs ON jobs.id = job_id WHERE memory_id = memories.id ORDER BY job_id)
    END,
    kind = 'summary' OR author = 'local' AND NOT edited, current
  FROM json_each(?) wanted CROSS JOIN memories ON memories.id = wanted.value WHERE ${INDEXED}`;

type MemoryRow = [
  id: number,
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
  retells: number,
  current: number,
];

function memoryEntry(row: MemoryRow): Entry {
  const [
    ,
    kind,
    type,
    scope,
    conversation,
    at,
    title,
    narrative,
    facts,
    sections,
    files,
    concepts,
    thread,
    retells,
    current,
  ] = row;
  const more = sections === null ? [] : Object.values<string>({ ...(JSON.parse(sections) as SummarySections) });
  const text = [narrative, ...(JSON.parse(facts) as string[]), ...more, concepts, files].filter(Boolean).join('\n');
  const facets = current
    ? [
        kindFacet(kind),
        ...(type ? [typeFacet(type)] : []),
        ...(retells && thread !== null ? [RECORD] : []),
        ...fileFacets(files?.split('\n') ?? []),
      ]
    : [RETIRED];
  const prose = Boolean(current);
  return { kind, type, label: title, title, text, scope, facets, conversation, thread, minor: false, prose, at };
}

/**
 * A command that ends in a pipe hides its failure, so its output is read either way. Other output is if it failed, or is
 * a report or an answer. A call to Cairn only repeats a search or a memory, and would match that better than its answer.
 */
const MESSAGES = `
  SELECT message.id, message.kind, coalesce(filed_project, project_id), coalesce(filed_root, conversations.root),
    message.session_id, message.turn_id, message.at, message.tool,
    message.action, message.label, input.body, result.is_error, output.body
  FROM json_each(?) wanted
  CROSS JOIN pending_messages message ON message.id = wanted.value
  CROSS JOIN payloads input ON input.message_id = message.id
  CROSS JOIN conversations ON conversations.session_id = message.session_id
  CROSS JOIN turns ON turns.id = message.turn_id
  LEFT JOIN pending_messages result
    ON result.session_id = message.session_id AND result.tool_use_id = message.tool_use_id AND result.kind = 'tool_result'
  LEFT JOIN payloads output
    ON output.message_id = iif(result.is_error OR message.action IN ('command', 'delegate', 'question'), result.id)
  WHERE message.job_id IS NOT NULL AND message.kind IN ('prompt', 'turn_end', 'tool_use') AND message.action IS NOT 'cairn'`;

type MessageRow = [
  id: number,
  kind: 'prompt' | 'turn_end' | 'tool_use',
  scope: number,
  root: string,
  conversation: string,
  thread: number,
  at: number,
  tool: string | null,
  action: Action | null,
  label: string,
  body: string,
  failed: number | null,
  output: string | null,
];

function messageEntry(row: MessageRow): Entry | undefined {
  const [, stored, scope, root, conversation, thread, at, tool, action, storedLabel, body, failed, output] = row;
  const isTalk = action === 'delegate' || action === 'question';
  const entry = (kind: ResultKind, label: string, text: string, files: string[] = []): Entry => {
    const facets = [kindFacet(kind), ...fileFacets(files)];
    const prose = kind !== 'call' || isTalk;
    return { kind, type: null, label, title: '', text, scope, facets, conversation, thread, minor: true, prose, at };
  };
  if (stored !== 'tool_use') return entry(stored === 'prompt' ? 'prompt' : 'reply', storedLabel, body);
  if (isTalk) {
    const said = talkIn(output ?? '');
    const subject = storedLabel || oneLine(said, MAX_LABEL);
    return subject ? entry('call', `${tool}: ${subject}`, `${storedLabel}\n${said}`) : undefined;
  }

  const errors = output ? head(errorLines(output).join('\n') || (failed ? output : ''), MAX_ERRORS) : '';
  // A call that is about nothing, such as an update of the to-do list, has nothing to be found by.
  if (!storedLabel && !errors) return undefined;
  const use = { tool: tool ?? '', action: action ?? 'other', input: JSON.parse(body) as ToolInput };
  const files = filesOf(use).map((file) => projectPath(root, file));
  const label = [use.tool, files.join(', ') || storedLabel].filter(Boolean).join(': ');
  const said =
    use.action === 'command'
      ? [head(field(use.input, 'command'), MAX_COMMAND), field(use.input, 'description')]
      : [label];
  return entry('call', label, [...said, errors].filter(Boolean).join('\n'), files);
}

/** A report or an answer as text. Where it is JSON, an escape would join the words on either side of it. */
function talkIn(output: string): string {
  const textsOf = (value: unknown): string[] => {
    if (typeof value === 'string') return [value];
    return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(textsOf) : [];
  };
  return textsOf(jsonOrText(output)).join('\n');
}

function jsonOrText(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
