import { SHOWN_TITLE } from '../conversations/titles.ts';
import type { Erasure } from '../privacy/erasures.ts';
import type { ForgetPreview, ForgetTarget, NamedMemory } from '../contract/forget.ts';
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import type { Db } from '../db/db.ts';
import { getProject } from '../projects/projects.ts';
import { keyOf } from '../text/text.ts';
import type { Plan } from './plan.ts';

const LISTED = 300;
const AMONG = '(SELECT value FROM json_each(?))';

export async function previewOf({ db }: Core, plan: Plan, target: ForgetTarget): Promise<ForgetPreview> {
  const { conversations, memories, messages, projectId } = plan;
  const first = (ids: (number | string)[]): string => JSON.stringify(ids.slice(0, LISTED));
  const inWholes = db.value<number>(
    `SELECT total(pending + failed + summarized + cancelled) FROM conversations WHERE session_id IN ${AMONG}`,
    JSON.stringify(conversations),
  );
  const { receipts, curated } = await tally(db, plan);
  return {
    fingerprint: fingerprintOf(plan, target),
    project: projectId === undefined ? null : (getProject(db, projectId)?.name ?? null),
    conversations: {
      count: conversations.length,
      items: db
        .sql<{ sessionId: string; title: string }>(
          `SELECT session_id AS sessionId, ${SHOWN_TITLE} AS title FROM conversations WHERE session_id IN ${AMONG} ORDER BY last_at DESC`,
        )
        .all(first(conversations)),
    },
    memories: {
      count: memories.length,
      // What the user would miss most comes first.
      items: [...new Set([...target.memoryIds, ...curated, ...memories])]
        .slice(0, LISTED)
        .flatMap((id) => named(db, id)),
    },
    messages: {
      count: messages.length + (inWholes ?? 0),
      items: db
        .sql<ForgetPreview['messages']['items'][number]>(
          `SELECT id, kind, tool, label FROM pending_messages WHERE id IN ${AMONG} ORDER BY id`,
        )
        .all(first(messages)),
    },
    receipts,
    staying: [...plan.staying].slice(0, LISTED).flatMap(([id, why]) => named(db, id).map((one) => ({ ...one, why }))),
  };
}

/** Whoever forgets a conversation or a project means all of it, also what it has gained since the preview. */
export function fingerprintOf({ messages, memories }: Erasure, { sessionId, projectId }: ForgetTarget): string {
  return keyOf(JSON.stringify([messages, sessionId === undefined && projectId === undefined && memories]));
}

async function tally(db: Db, plan: Plan): Promise<{ receipts: number; curated: number[] }> {
  const pace = pacer(db);
  const wholes = new Set(plan.conversations);
  const receipts = new Set<number>();
  const curated: number[] = [];
  const count = (column: string, id: number): void => {
    const quoting = db.sql<{ id: number; sessionId: string }>(
      `SELECT id, session_id AS sessionId FROM receipt_items CROSS JOIN receipts ON id = receipt_id WHERE ${column} = ?`,
    );
    for (const receipt of quoting.all(id)) if (!wholes.has(receipt.sessionId)) receipts.add(receipt.id);
  };
  for (const id of plan.memories) {
    count('memory_id', id);
    if (named(db, id)[0]?.curated) curated.push(id);
    await pace();
  }
  for (const id of plan.messages) {
    count('message_id', id);
    await pace();
  }
  return { receipts: receipts.size, curated };
}

function named(db: Db, id: number): NamedMemory[] {
  return db
    .sql<NamedMemory>(
      "SELECT id, kind, title, pinned OR edited OR author = 'user' AS curated FROM memories WHERE id = ?",
    )
    .all(id)
    .map((row) => ({ ...row, curated: Boolean(row.curated) }));
}
