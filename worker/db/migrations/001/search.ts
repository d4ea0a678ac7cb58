import { SEARCH_SCHEMA } from '../../../search/schema.ts';
import { oneOf } from '../../clauses.ts';

/** An upsert, since the conflict clause of the statement that fires a trigger would override OR IGNORE. */
function queue(key: string): string {
  return `BEGIN INSERT INTO search_backlog (key) VALUES (${key}) ON CONFLICT DO NOTHING; END;`;
}

const linkTriggers = ['memory_files', 'memory_concepts'].map(
  (table) => `
CREATE TRIGGER ${table}_found AFTER INSERT ON ${table} ${queue('new.memory_id')}
CREATE TRIGGER ${table}_lost AFTER DELETE ON ${table} ${queue('old.memory_id')}`,
);

function searched(row: 'old' | 'new'): string {
  return oneOf(`${row}.kind`, 'tool_use', 'prompt', 'turn_end');
}

/** A result's text is part of its call's document. */
function queueOwner(payload: 'old' | 'new'): string {
  return `BEGIN
    INSERT INTO search_backlog (key)
    SELECT -owner.id FROM pending_messages part JOIN pending_messages owner USING (session_id, tool_use_id)
    WHERE part.id = ${payload}.message_id AND owner.kind = iif(part.kind = 'tool_result', 'tool_use', part.kind)
    ON CONFLICT DO NOTHING;
  END;`;
}

export const search = `
${SEARCH_SCHEMA}

-- What has changed since it was indexed: a memory's id, or a message's id negated.
CREATE TABLE search_backlog (key INTEGER PRIMARY KEY) STRICT;

CREATE TRIGGER memories_found AFTER INSERT ON memories ${queue('new.id')}
CREATE TRIGGER memories_refound
  AFTER UPDATE OF project_id, session_id, kind, type, at, retired_at, deleted_at, title, narrative, facts, sections
  ON memories ${queue('new.id')}
CREATE TRIGGER memories_lost AFTER DELETE ON memories ${queue('old.id')}
${linkTriggers.join('')}

CREATE TRIGGER messages_found AFTER INSERT ON pending_messages
  WHEN new.job_id IS NOT NULL AND ${searched('new')} ${queue('-new.id')}
CREATE TRIGGER messages_refound AFTER UPDATE OF job_id, turn_id, label ON pending_messages
  WHEN ${searched('new')} ${queue('-new.id')}
CREATE TRIGGER messages_lost AFTER DELETE ON pending_messages WHEN ${searched('old')} ${queue('-old.id')}
CREATE TRIGGER payloads_refound AFTER UPDATE ON payloads ${queueOwner('new')}
CREATE TRIGGER payloads_lost AFTER DELETE ON payloads ${queueOwner('old')}
`;
