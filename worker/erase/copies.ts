// Where the words of what is forgotten have been copied to. Each search runs in slices.
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import type { Db } from '../db/db.ts';
import { terms } from '../search-engine/terms.ts';

/** A shorter passage may well be said by chance. */
const SHORTEST = { characters: 20, words: 4 };
const LONGEST = 160;
/** More than an observer is shown of an earlier turn's prompt or reply. */
const SHOWN = 20_000;
/** The turn that is shown is not always the one just before. */
const BORROWING_TURNS = 5;
const ROWS_A_STEP = 40;
const MEMORY_TEXT = `concat_ws(' ', title, quote, narrative, facts, (SELECT group_concat(value, ' ') FROM json_each(sections)))`;

/** Matches a word-for-word copy of these memories, also inside JSON. Undefined if they are too short to tell. */
export function wordingOf(db: Db, memoryIds: number[]): RegExp | undefined {
  const texts = memoryIds.flatMap((id) =>
    db.values<string | null>(
      // A summary's words are its turn's request and reply, which may be as plain as "run the tests again".
      "SELECT value FROM memories, json_each(json_array(title, quote, narrative)) WHERE memories.id = ? AND kind <> 'summary'",
      id,
    ),
  );
  const passages = texts
    .map((text) => (text ?? '').slice(0, LONGEST).match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((words) => words.length >= SHORTEST.words && words.join(' ').length >= SHORTEST.characters)
    .map((words) => words.join(String.raw`(?:\\[nrt]|[^\p{L}\p{N}]){1,8}`));
  return passages.length > 0 ? new RegExp([...new Set(passages)].join('|'), 'iu') : undefined;
}

export async function messagesHolding(core: Core, wording: RegExp): Promise<number[]> {
  const holding: number[] = [];
  const rows = `SELECT message_id AS id, concat_ws(' ', body, remark) AS text FROM payloads WHERE message_id > ? ORDER BY message_id`;
  for await (const { id, text } of scan(core, rows)) if (wording.test(text)) holding.push(id);
  return holding;
}

export async function memoriesHolding(core: Core, wording: RegExp): Promise<number[]> {
  const holding: number[] = [];
  const rows = `SELECT id, ${MEMORY_TEXT} AS text FROM memories WHERE id > ? ORDER BY id`;
  for await (const { id, text } of scan(core, rows)) if (wording.test(text)) holding.push(id);
  return holding;
}

/** The calls to Cairn's own tools whose result names something that goes: they saved it, or were shown it. */
export async function callsNaming(
  core: Core,
  goes: (kind: 'memory' | 'message', id: number) => boolean,
): Promise<number[]> {
  const naming: number[] = [];
  const rows = `
    SELECT call.id, body AS text FROM pending_messages call INDEXED BY messages_to_cairn
    CROSS JOIN pending_messages result USING (session_id, tool_use_id) CROSS JOIN payloads ON message_id = result.id
    WHERE call.action = 'cairn' AND call.id > ? AND result.kind = 'tool_result' ORDER BY call.id`;
  for await (const { id, text } of scan(core, rows)) {
    const named = [...text.matchAll(/(?:(#)|\be)(\d{1,15})\b/g)];
    if (named.some(([, hash, number]) => goes(hash ? 'memory' : 'message', Number(number)))) naming.push(id);
  }
  return naming;
}

/**
 * An observer is also shown an earlier turn. These are the next turns' memories that took something from this one: a
 * word that their own turn lacks, and that nothing else in the store has.
 */
export function memoriesBorrowingFrom(db: Db, turnId: number): number[] {
  const next = db.values<number>(
    `SELECT later.id FROM turns CROSS JOIN turns later USING (session_id)
     WHERE turns.id = ? AND (later.started_at, later.id) > (turns.started_at, turns.id)
     ORDER BY later.started_at, later.id LIMIT ${BORROWING_TURNS}`,
    turnId,
  );
  const lent = termsOfTurn(db, turnId);
  const isElsewhere = (term: string): unknown =>
    db.value(
      `SELECT 1 FROM search_terms CROSS JOIN search_documents document ON id = search_terms.rowid
       WHERE search_terms MATCH ? AND thread IS NOT ?
         AND (document.key < 0 OR coalesce(thread, 0) NOT IN (SELECT value FROM json_each(?)))`,
      `"${term.replaceAll('"', '')}"`,
      turnId,
      JSON.stringify(next),
    );
  const memoriesOf = db.sql<{ id: number; text: string }>(
    `SELECT id, ${MEMORY_TEXT} AS text FROM memories
     WHERE id IN (SELECT memory_id FROM jobs CROSS JOIN memory_sources ON job_id = jobs.id WHERE turn_id = ?)`,
  );
  return next.flatMap((later) => {
    const own = termsOfTurn(db, later);
    const isBorrowed = (term: string): boolean => lent.has(term) && !own.has(term) && !isElsewhere(term);
    return memoriesOf.all(later).flatMap(({ id, text }) => (terms(text).some(isBorrowed) ? id : []));
  });
}

/** Of its prompts and replies, and the labels of its calls. */
function termsOfTurn(db: Db, turnId: number): Set<string> {
  const texts = db.values<string>(
    `SELECT iif(part.kind IN ('prompt', 'turn_end'), (SELECT substr(body, 1, ${SHOWN}) FROM payloads WHERE message_id = part.id), label)
     FROM jobs CROSS JOIN pending_messages part ON job_id = jobs.id WHERE jobs.turn_id = ?`,
    turnId,
  );
  return new Set(terms(texts.join(' ')));
}

async function* scan({ db }: Core, query: string): AsyncGenerator<{ id: number; text: string }> {
  const pace = pacer(db);
  for (let after = 0; ; await pace()) {
    const rows = db.sql<{ id: number; text: string }>(`${query} LIMIT ${ROWS_A_STEP}`).all(after);
    const last = rows.at(-1);
    if (!last) return;
    yield* rows;
    after = last.id;
  }
}
