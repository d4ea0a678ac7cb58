import { agentNamed } from '../agents/agents.ts';
import type { Conversation, ConversationDetail, Message, MessageCounts, Page, Turn } from '../contract/activity.ts';
import { agentTitle } from '../contract/agents.ts';
import type { Parsed } from '../contract/requests.ts';
import { findConversation, type StoredConversation } from '../conversations/conversations.ts';
import { SHOWN_TITLE } from '../conversations/titles.ts';
import type { Core } from '../core/core.ts';
import { given, pageOf } from '../db/clauses.ts';
import type { Db } from '../db/db.ts';
import { briefsWhere } from '../memory/read.ts';
import { shellQuote } from '../text/shell.ts';
import { spendOfConversation } from '../usage/report.ts';
import { evidenceWhere, messagesWhere } from './evidence.ts';
import { withCounts } from './status.ts';

function conversationsWhere(db: Db, clause: string, parameters: object): Conversation[] {
  return db
    .sql<Omit<Conversation, 'messages'> & MessageCounts>(
      `SELECT session_id AS sessionId, agent, project_id AS projectId, (SELECT name FROM projects WHERE id = project_id) AS project,
              ${SHOWN_TITLE} AS title,
              (SELECT branch FROM turns WHERE session_id = conversations.session_id ORDER BY started_at DESC LIMIT 1) AS branch,
              started_at AS startedAt, last_at AS lastAt, pending, failed, summarized, cancelled
       FROM conversations WHERE ${clause}`,
    )
    .all(parameters)
    .map(withCounts);
}

export function listConversations(db: Db, query: Parsed<'conversations.list'>): Page<Conversation> {
  const filter = given(query, {
    projectId: 'project_id = @projectId',
    cursor: '(last_at, session_id) < (@cursor ->> 0, @cursor ->> 1)',
  });
  const counted = query.status ?? 'pending + failed + summarized + cancelled';
  const items = conversationsWhere(
    db,
    `${counted} > 0 AND ${filter} ORDER BY last_at DESC, session_id DESC LIMIT @limit`,
    query,
  );
  return pageOf(items, query.limit, ({ lastAt, sessionId }) => JSON.stringify([lastAt, sessionId]));
}

export async function conversationDetail(core: Core, sessionId: string): Promise<ConversationDetail | null> {
  const [conversation] = conversationsWhere(core.db, 'session_id = @sessionId', { sessionId });
  const stored = findConversation(core.db, sessionId);
  if (!conversation || !stored) return null;
  return {
    ...conversation,
    agentTitle: agentTitle(stored.agent),
    resumeCommand: resumeCommand(stored),
    spend: await spendOfConversation(core, sessionId),
  };
}

export function listTurns(db: Db, query: Parsed<'conversations.turns'>): Page<Turn> {
  const jobs = 'FROM jobs WHERE turn_id = turns.id';
  const turns = db
    .sql<Pick<Turn, 'id' | 'startedAt' | 'calls' | 'keptOut'>>(
      `SELECT id, started_at AS startedAt, (SELECT total(calls) ${jobs}) AS calls,
              CASE WHEN held IS NOT NULL THEN 'held' WHEN private THEN coalesce(why_private, 'private') END AS keptOut FROM turns
       WHERE session_id = @sessionId AND (private OR EXISTS (SELECT 1 ${jobs})) AND ${given(query, { cursor: '(started_at, id) > (@cursor ->> 0, @cursor ->> 1)' })}
       ORDER BY started_at, id LIMIT @limit`,
    )
    .all(query)
    .map((turn) => ({
      ...turn,
      prompts: evidenceWhere(db, "turn_id = ? AND kind = 'prompt' ORDER BY id", turn.id),
      // A memory that was withdrawn with nothing in its place is not part of the story.
      memories: briefsWhere(
        db,
        'id IN (SELECT memory_id FROM jobs JOIN memory_sources ON job_id = jobs.id WHERE turn_id = ?) AND (current OR superseded_by) ORDER BY id',
        turn.id,
      ),
    }));
  return pageOf(turns, query.limit, ({ startedAt, id }) => JSON.stringify([startedAt, id]));
}

export function listCalls(db: Db, query: Parsed<'turns.calls'>): Page<Message> {
  const calls = messagesWhere(
    db,
    "job_id IN (SELECT id FROM jobs WHERE turn_id = ?) AND kind = 'tool_use' AND id > ? ORDER BY id LIMIT ?",
    query.id,
    Number(query.cursor ?? 0),
    query.limit,
  );
  return pageOf(calls, query.limit, ({ id }) => String(id));
}

/** For a POSIX shell, or PowerShell on Windows. The folder and id are captured text, so they are quoted. */
function resumeCommand({ agent, folder, sessionId }: StoredConversation): string | null {
  const words = agentNamed(agent)?.resumeCommand(sessionId);
  if (!words || sessionId.startsWith('-')) return null;
  const [shell, then] = process.platform === 'win32' ? (['powershell', ';'] as const) : (['sh', ' &&'] as const);
  const quote = (word: string): string => shellQuote(word, shell);
  return `cd ${quote(folder)}${then} ${words.map(quote).join(' ')}`;
}
