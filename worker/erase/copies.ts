// Where the words of what is forgotten have been copied to. Each search runs in slices.
import type { Core } from '../core/core.ts';
import { pacer } from '../core/slices.ts';
import type { Db } from '../db/db.ts';

/** A shorter passage may well be said by chance. */
const SHORTEST = { characters: 20, words: 4 };
const LONGEST = 160;
const ROWS_A_STEP = 40;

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
  const rows = `SELECT id, concat_ws(' ', title, quote, narrative, facts, sections) AS text FROM memories WHERE id > ? ORDER BY id`;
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
