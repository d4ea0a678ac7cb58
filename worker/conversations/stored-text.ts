import type { Action, MessageKind } from '../contract/activity.ts';
import type { Db } from '../db/db.ts';
import type { StoredText } from '../db/stored-text.ts';
import { redactSecrets } from '../text/redact.ts';
import { redactJson } from '../text/clean.ts';
import { oneLine } from '../text/text.ts';
import { labelOf, type ToolInput } from '../tool-calls/call.ts';
import { sourceOfInput, sourceOfOutput } from '../tool-calls/secret-source.ts';
import { hashOf } from './occurrences.ts';

export const TITLES: StoredText = {
  next: 'SELECT session_id AS key, title, agent_title FROM conversations WHERE session_id > ? ORDER BY session_id LIMIT 1',
  firstKey: '',
  update: 'UPDATE conversations SET title = @title, agent_title = @agent_title WHERE session_id = @key',
};

export const TURN_BRANCHES: StoredText = {
  next: 'SELECT id AS key, branch FROM turns WHERE id > ? ORDER BY id LIMIT 1',
  firstKey: 0,
  update: 'UPDATE turns SET branch = @branch WHERE id = @key',
};

interface Stored {
  id: number;
  sessionId: string;
  key: string;
  kind: MessageKind | 'tool_result';
  label: string;
  body: string;
  /** Those of its call, for either half of one. */
  action: Action | null;
  input: string | null;
}

/** Redacts the first message after this id by today's rules. Gives its id, or undefined if there is none. */
export function redactNextMessage(db: Db, after: number): number | undefined {
  const message = db
    .sql<Stored>(
      `SELECT own.id, own.session_id AS sessionId, own.tool_use_id AS key, own.kind, own.label, text.body, call.action,
              input.body AS input
       FROM payloads text CROSS JOIN pending_messages own ON own.id = text.message_id
       LEFT JOIN pending_messages call
         ON call.session_id = own.session_id AND call.tool_use_id = own.tool_use_id AND call.kind = 'tool_use'
       LEFT JOIN payloads input ON input.message_id = call.id
       WHERE text.message_id > ? ORDER BY text.message_id LIMIT 1`,
    )
    .get(after);
  if (!message) return undefined;

  const { id, sessionId, key, kind, label, body } = message;
  const use = { tool: '', action: message.action ?? 'other', input: JSON.parse(message.input ?? '{}') as ToolInput };
  const redacted =
    kind === 'tool_use' ? redactJson(body, sourceOfInput(use)) : redactSecrets(body, sourceOfOutput(use));
  if (redacted === body) return id;

  db.sql('UPDATE payloads SET body = ? WHERE message_id = ?').run(redacted, id);
  if (kind === 'tool_result') return id;
  // A label is made anew, since it may end in the start of a secret, which no rule would know.
  const root = db.value<string>('SELECT root FROM conversations WHERE session_id = ?', sessionId);
  const newLabel =
    kind === 'tool_use' ? labelOf({ ...use, input: JSON.parse(redacted) as ToolInput }, root) : oneLine(redacted, 160);
  db.sql('UPDATE pending_messages SET label = ? WHERE id = ?').run(newLabel, id);
  db.sql('UPDATE conversations SET title = ? WHERE session_id = ? AND title = ?').run(newLabel, sessionId, label);
  // Its other route must still find it by its text.
  db.sql('UPDATE OR IGNORE pending_messages SET tool_use_id = ? WHERE id = ?').run(
    key.replace(hashOf(body), hashOf(redacted)),
    id,
  );
  return id;
}
