import { VERSION } from '../core/install.ts';
import type { Db } from '../db/db.ts';
import { FORMAT, type ExportRecord } from './records.ts';

/** `project` is null for the whole store. */
export interface Scope {
  project: number | null;
  now: number;
}

const flag = (column: string): string => `json(iif(${column}, 'true', 'false'))`;
const inScope = (column: string): string => `(@project IS NULL OR ${column} = @project)`;
const TURN_IN_SCOPE = inScope('coalesce(filed_project, project_id)');
/** A title may speak of any turn of its conversation. */
const WHOLLY_IN_SCOPE = `(@project IS NULL OR NOT EXISTS (
  SELECT 1 FROM turns WHERE session_id = conversations.session_id AND coalesce(filed_project, project_id) <> @project))`;
/** A hash of a memory's text before any edit. */
const ORIGIN = 'coalesce(memories.first_fingerprint, memories.fingerprint)';
const UIDS = `json_insert((SELECT json_group_array(uid) FROM memory_aliases WHERE memory_id = memories.id), '$[#]', memories.uid)`;

const MESSAGE = `json_object('id', message.id, 'kind', message.kind, 'key', tool_use_id, 'line', message.line_id,
  'byHook', ${flag('by_hook')}, 'tool', tool, 'action', action, 'label', label, 'neverRan', ${flag('never_ran')},
  'untyped', ${flag('untyped')}, 'remark', remark, 'isError', ${flag('is_error')}, 'subagent', ${flag('subagent')},
  'at', message.at, 'body', iif(message.kind = 'tool_use', json(body), body))`;
const MESSAGES = 'pending_messages message LEFT JOIN payloads ON message_id = message.id';

/** Each record's fields and rows, in the order of the file. SQLite writes the JSON; records.ts reads it. */
const RECORDS: Record<Exclude<ExportRecord['record'], 'end'>, [fields: string, rows: string]> = {
  forgotten: ["'key', key", 'forgotten_keys'],
  forgottenConversation: ["'sessionId', session_id, 'until', until", 'forgotten_conversations'],
  // One project may be handed to someone else, whose history these intervals must not hide.
  pause: [
    "'agent', agent, 'startedAt', started_at, 'endedAt', coalesce(ended_at, CAST(@now AS INTEGER))",
    'capture_pauses WHERE @project IS NULL',
  ],
  project: [
    `'id', id, 'path', path, 'name', name, 'remote', remote, 'renamed', ${flag('renamed')},
     'folders', json((SELECT json_group_array(json_object('path', path, 'remote', remote)) FROM project_folders
                      WHERE project_id = projects.id AND NOT worktree))`,
    `projects WHERE ${inScope('id')} ORDER BY id`,
  ],
  conversation: [
    `'sessionId', session_id, 'project', coalesce(CAST(@project AS INTEGER), project_id), 'agent', agent, 'folder', folder, 'root', root,
     'title', iif(${WHOLLY_IN_SCOPE}, title, ''),
     'startedAt', started_at, 'lastAt', last_at`,
    `conversations WHERE ${inScope('project_id')} OR session_id IN (SELECT session_id FROM turns WHERE filed_project = @project)
     ORDER BY session_id`,
  ],
  turn: [
    `'id', id, 'sessionId', session_id, 'promptId', prompt_id, 'line', line_id, 'branch', branch,
     'startedAt', turns.started_at, 'private', ${flag('private')}, 'held', ${flag('held IS NOT NULL')}, 'ended', ${flag('ended')},
     'sawExcludedAt', saw_excluded_at,
     'filed', json(iif(filed_project, json_object('project', filed_project, 'root', filed_root), NULL)),
     'takenBack', ${flag('taken_back')}`,
    `turns CROSS JOIN conversations USING (session_id) WHERE ${TURN_IN_SCOPE} ORDER BY id`,
  ],
  job: [
    `'id', id, 'turn', turn_id, 'kind', kind, 'status', status, 'observer', observer, 'at', at, 'endedAt', run_at,
     'attempts', attempts, 'failedReason', failed_reason, 'rawReply', raw_reply,
     'messages', json((SELECT json_group_array(${MESSAGE}) FROM ${MESSAGES} WHERE job_id = jobs.id))`,
    `jobs WHERE ${inScope('project_id')} ORDER BY id`,
  ],
  halfCall: [
    `'turn', turn_id, 'message', ${MESSAGE}`,
    `${MESSAGES} CROSS JOIN conversations USING (session_id) CROSS JOIN turns ON turns.id = turn_id
     WHERE job_id IS NULL AND ${TURN_IN_SCOPE} ORDER BY message.id`,
  ],
  // After the work that it describes, since it stays out with any of that.
  agentTitle: [
    `'sessionId', session_id, 'text', agent_title, 'chosen', ${flag('agent_title_chosen')}, 'at', agent_title_at`,
    `conversations WHERE agent_title IS NOT NULL AND ${inScope('project_id')} AND ${WHOLLY_IN_SCOPE} ORDER BY session_id`,
  ],
  deleted: ["'uid', uid, 'edit', edit, 'at', at", 'memory_deletions'],
  // Another store must not take two for the same that this one keeps apart, or the two stores would differ.
  distinct: [
    `'uids', ${UIDS}`,
    `memories WHERE ${inScope('project_id')} AND (EXISTS (
       SELECT 1 FROM memories other INDEXED BY memories_by_fingerprint
       WHERE other.project_id = memories.project_id AND other.fingerprint = ${ORIGIN} AND other.id <> memories.id
     ) OR EXISTS (
       SELECT 1 FROM memories other INDEXED BY memories_by_first_fingerprint
       WHERE other.project_id = memories.project_id AND other.first_fingerprint = ${ORIGIN} AND other.id <> memories.id))`,
  ],
  // Another store may have made the same memory by itself, and knows it by no uid of ours.
  deletedOrigin: [
    `'uids', ${UIDS}, 'project', project_id, 'kind', kind, 'at', at, 'fingerprint', ${ORIGIN}`,
    `memories WHERE deleted_at IS NOT NULL AND author NOT IN ('user', 'teammate') AND ${inScope('project_id')}`,
  ],
  memory: [
    `'id', id, 'uid', uid, 'project', project_id, 'sessionId', session_id, 'kind', kind, 'type', type, 'author', author,
     'branch', branch, 'at', at, 'pinned', ${flag('pinned')}, 'edited', ${flag('edited')}, 'retiredAt', retired_at,
     'kept', ${flag('kept')}, 'quote', quote, 'everywhere', ${flag('everywhere')}, 'shared', json(shared), 'withdrawn', withdrawn,
     'aliases', json((SELECT json_group_array(uid) FROM memory_aliases WHERE memory_id = memories.id)),
     'versions', json_object('edits', json(edits), 'firstFingerprint', first_fingerprint, 'pinChangedAt', pin_changed_at,
                             'retirementChangedAt', retirement_changed_at, 'undeletedAt', undeleted_at),
     'title', title, 'narrative', narrative, 'facts', json(facts), 'sections', json(sections),
     'files', json((SELECT json_group_array(json_object('path', path, 'state', state)) FROM memory_files
                    WHERE memory_id = memories.id)),
     'concepts', json((SELECT json_group_array(concept) FROM memory_concepts WHERE memory_id = memories.id)),
     'jobs', json((SELECT json_group_array(job_id) FROM memory_sources CROSS JOIN jobs ON jobs.id = job_id
              WHERE memory_id = memories.id AND ${inScope('jobs.project_id')}))`,
    `memories WHERE deleted_at IS NULL AND ${inScope('project_id')} ORDER BY id`,
  ],
  superseded: [
    "'memory', old.id, 'by', new.id",
    `memories old CROSS JOIN memories new ON new.id = old.superseded_by
     WHERE old.superseded_by IS NOT NULL AND old.deleted_at IS NULL AND new.deleted_at IS NULL
       AND ${inScope('old.project_id')} AND ${inScope('new.project_id')}`,
  ],
  // The ledger outlives what it paid for, so its job and project may be gone.
  modelCall: [
    `'job', (SELECT id FROM jobs WHERE id = call.job_id), 'project', (SELECT id FROM projects WHERE id = call.project_id),
     'sessionId', session_id, 'stage', stage, 'reserved', reserved, 'at', at,
     'usage', json((SELECT json_object('model', model, 'input', input, 'output', output, 'cacheRead', cache_read,
                      'cacheWrite', cache_write, 'reasoning', reasoning) FROM model_usage WHERE call_id = call.id))`,
    `model_calls call WHERE ${inScope('project_id')} ORDER BY id`,
  ],
  // A receipt goes only where all that it quotes goes, since forgetting any of that must erase it.
  receipt: [
    `'sessionId', session_id, 'moment', moment, 'at', at, 'text', text,
     'items', json((SELECT json_group_array(json_object('memory', memory_id, 'why', why, 'title', titles ->> position, 'message', json((
                 SELECT json_object('sessionId', session_id, 'kind', kind, 'key', tool_use_id, 'line', line_id)
                 FROM pending_messages WHERE id = message_id))))
               FROM receipt_items WHERE receipt_id = receipts.id))`,
    `receipts CROSS JOIN conversations USING (session_id) WHERE ${inScope('conversations.project_id')} AND NOT EXISTS (
       SELECT 1 FROM receipt_items JOIN memories ON memories.id = memory_id
       WHERE receipt_id = receipts.id AND (deleted_at IS NOT NULL OR NOT ${inScope('memories.project_id')}))
     ORDER BY id`,
  ],
  opened: [
    "'sessionId', opened.session_id, 'memory', memory_id, 'at', opened.at",
    `opened_memories opened CROSS JOIN conversations USING (session_id) CROSS JOIN memories ON memories.id = memory_id
     WHERE deleted_at IS NULL AND ${inScope('conversations.project_id')} AND ${inScope('memories.project_id')}`,
  ],
};

/** The last line counts the others, so that a file which was cut off between two lines is noticed too. */
export function* jsonLines(db: Db, scope: Scope): Generator<string> {
  const exportedAt = new Date(scope.now).toISOString();
  yield JSON.stringify({ record: 'cairn-export', format: FORMAT, version: VERSION, exportedAt });
  let records = 0;
  for (const [name, [fields, rows]] of Object.entries(RECORDS)) {
    const lines = db.sql<string>(`SELECT json_object('record', '${name}', ${fields}) FROM ${rows}`).pluck();
    for (const line of lines.iterate(scope)) {
      records++;
      yield line;
    }
  }
  yield JSON.stringify({ record: 'end', records });
}
